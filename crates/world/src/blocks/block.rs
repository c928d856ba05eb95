//! What a kind of block is and how it looks.

use glam::{DVec3, dvec3};

use crate::{AtlasTile, Face, space::bits::bits};

/// How a block lets light and sight through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlockKind {
    /// Nothing is drawn.
    Air,
    /// Hides the faces that it touches, and casts ambient occlusion.
    Opaque,
    /// Each texel is either solid or a hole, like leaves.
    Cutout,
    /// Blended over what is behind it, like glass.
    Translucent,
    /// Drawn like a translucent block, but not solid, like water.
    Liquid,
    /// Two crossed pictures, like a flower. It is not solid.
    Cross,
    /// Some octants of a cube, like a slab or stairs: bit `x | y << 1 | z << 2` is that octant.
    Partial(u8),
}

impl BlockKind {
    /// Whether it stops what moves into it.
    pub fn is_solid(self) -> bool {
        !matches!(self, Self::Air | Self::Liquid | Self::Cross)
    }

    /// The boxes that it takes up within its block, each as its lowest and highest corner.
    pub fn boxes(self) -> impl Iterator<Item = [DVec3; 2]> {
        let (whole, octants) = match self {
            Self::Air => (None, 0),
            Self::Cross => (Some([dvec3(0.15, 0.0, 0.15), dvec3(0.85, 1.0, 0.85)]), 0),
            Self::Partial(octants) => (None, octants),
            _ => (Some([DVec3::ZERO, DVec3::ONE]), 0),
        };
        let corner =
            |octant: usize| DVec3::from([0, 1, 2].map(|axis| (octant >> axis & 1) as f64 / 2.0));
        whole.into_iter().chain(bits(octants.into()).map(corner).map(|low| [low, low + 0.5]))
    }
}

/// How a face's texture may vary from block to block, so that no pattern repeats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shuffle {
    /// The same on every block.
    #[default]
    None,
    /// Mirrored left to right at random. Up stays up.
    Mirror,
    /// Mirrored and turned at random.
    Turn,
}

/// The definition of a kind of block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    name: String,
    kind: BlockKind,
    color: [u8; 4],
    tiles: Option<[AtlasTile; 6]>,
    shuffles: [Shuffle; 6],
    light: [u8; 3],
    is_plant: bool,
}

impl Block {
    /// A block of one plain colour: sRGB bytes, then alpha.
    pub fn colored(name: impl Into<String>, kind: BlockKind, color: [u8; 4]) -> Self {
        let shuffles = [Shuffle::None; 6];
        Self {
            name: name.into(),
            kind,
            color,
            tiles: None,
            shuffles,
            light: [0; 3],
            is_plant: false,
        }
    }

    /// A block with the same texture on every face.
    pub fn textured(name: impl Into<String>, kind: BlockKind, tile: AtlasTile) -> Self {
        Self { tiles: Some([tile; 6]), ..Self::colored(name, kind, [255; 4]) }
    }

    /// Gives one face a texture of its own. A plain block's other faces get it too.
    #[must_use]
    pub fn with_tile(mut self, face: Face, tile: AtlasTile) -> Self {
        self.tiles.get_or_insert([tile; 6])[face.index()] = tile;
        self
    }

    /// Lets the textures of the four sides, and of the top and bottom, vary from block to block.
    #[must_use]
    pub fn with_shuffle(mut self, sides: Shuffle, ends: Shuffle) -> Self {
        self.shuffles = Face::ALL.map(|face| if face.axis() == 1 { ends } else { sides });
        self
    }

    /// Makes it give light of a level up to 15, in an sRGB colour. It is then drawn at full
    /// brightness, whatever light falls on it.
    #[must_use]
    pub fn with_light(mut self, level: u8, color: [u8; 3]) -> Self {
        // Weaker colours are lifted, or the light would turn pure as it fades.
        let brightest = f32::from(color.into_iter().fold(0, u8::max));
        let share = |channel: u8| {
            if brightest == 0.0 { 1.0 } else { (f32::from(channel) / brightest).sqrt() }
        };
        self.light = color.map(|channel| (f32::from(level.min(15)) * share(channel)).round() as u8);
        self
    }

    /// The same block under another name, and of another kind.
    pub(crate) fn variant(&self, name: String, kind: BlockKind) -> Self {
        Self { name, kind, ..self.clone() }
    }

    /// The levels of the red, green and blue light that it gives, from 0 to 15.
    pub fn light(&self) -> [u8; 3] {
        self.light
    }

    /// Makes it a plant: it is not ground, and building on a site clears it away.
    #[must_use]
    pub fn into_plant(mut self) -> Self {
        self.is_plant = true;
        self
    }

    /// Whether it is a plant.
    pub fn is_plant(&self) -> bool {
        self.is_plant
    }

    /// The stable name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How the block lets light and sight through.
    pub fn kind(&self) -> BlockKind {
        self.kind
    }

    /// The colour that multiplies the texture: sRGB bytes, then alpha.
    #[inline]
    pub fn color(&self) -> [u8; 4] {
        self.color
    }

    /// A face's texture, or `None` for a plain colour.
    #[inline]
    pub fn tile(&self, face: Face) -> Option<AtlasTile> {
        self.tiles.map(|tiles| tiles[face.index()])
    }

    /// How a face's texture varies from block to block.
    pub fn shuffle(&self, face: Face) -> Shuffle {
        self.shuffles[face.index()]
    }

    /// Whether it gives any light.
    pub fn glows(&self) -> bool {
        self.light != [0; 3]
    }
}
