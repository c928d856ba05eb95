//! What a kind of block is and how it looks.

use std::{collections::BTreeMap, sync::Arc};

use glam::{DVec3, dvec3};

use super::{
    shape::{Shape, from_kind, from_model},
    states,
};
use crate::{
    Atlas, AtlasTile, BlockModel, Face, Layer, Paint, Property, RegistryError, space::bits::bits,
};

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
    /// A [`BlockModel`] that is not a whole cube.
    #[non_exhaustive]
    Model {
        /// Whether any part of it stops what moves into it.
        is_solid: bool,
    },
}

impl BlockKind {
    /// Whether it stops what moves into it.
    pub fn is_solid(self) -> bool {
        !matches!(self, Self::Air | Self::Liquid | Self::Cross | Self::Model { is_solid: false })
    }

    /// The layer that a cube of this kind is drawn in.
    pub(crate) fn layer(self) -> Option<Layer> {
        Shape::of_cube(self).cube
    }

    /// The boxes that it takes up within its block, each as its lowest and highest corner. For a
    /// model that is the whole block; [`World::collision_boxes`](crate::World::collision_boxes) has its own.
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
    pub(crate) name: String,
    pub(crate) kind: BlockKind,
    pub(crate) color: [u8; 4],
    pub(crate) tiles: Option<[AtlasTile; 6]>,
    pub(crate) shuffles: [Shuffle; 6],
    pub(crate) light: [u8; 3],
    pub(crate) is_plant: bool,
    pub(crate) is_climbable: bool,
    /// Whether it only keeps the place of a name that nothing defines.
    is_placeholder: bool,
    pub(crate) model: Option<Arc<BlockModel>>,
    pub(crate) liquid: Option<Arc<Liquid>>,
    pub(crate) default_state: Vec<(String, String)>,
    pub(crate) properties: BTreeMap<String, Property>,
    shape: OwnShape,
}

/// The liquid in a block that is not a whole cube of it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Liquid {
    pub(crate) name: String,
    pub(crate) sixteenths: u8,
    /// Whether there is nothing else in the block.
    pub(crate) is_alone: bool,
}

/// What a registry has worked out from the rest, and so makes no two blocks differ. A plain cube has none.
#[derive(Clone, Debug, Default)]
struct OwnShape(Option<Arc<Shape>>);

impl PartialEq for OwnShape {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for OwnShape {}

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
            is_climbable: false,
            is_placeholder: false,
            model: None,
            liquid: None,
            default_state: Vec::new(),
            properties: BTreeMap::new(),
            shape: OwnShape::default(),
        }
    }

    /// A block of any shape. Once it is registered, its kind and its tiles are those that fit its model.
    pub fn modelled(name: impl Into<String>, model: BlockModel) -> Self {
        let is_solid = model.parts.iter().any(|part| part.is_solid);
        Self::colored(name, BlockKind::Model { is_solid }, [255; 4]).with_model(model)
    }

    /// A magenta block that keeps the place of a name.
    pub(crate) fn placeholder(name: &str) -> Self {
        Self { is_placeholder: true, ..Self::colored(name, BlockKind::Opaque, [255, 0, 255, 255]) }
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

    /// Fills the rest of its block with a liquid, which must be registered first.
    #[must_use]
    pub fn standing_in(self, liquid: impl Into<String>) -> Self {
        let liquid = Liquid { name: liquid.into(), sixteenths: 16, is_alone: false };
        Self { liquid: Some(Arc::new(liquid)), ..self }
    }

    /// Makes it a liquid. That is how one gets a [tint](crate::FaceLook::tint): give it a model that is a cube.
    #[must_use]
    pub fn into_liquid(self) -> Self {
        self.with_kind(BlockKind::Liquid)
    }

    /// This block as a liquid at up to 15 lower levels, evenly spaced: `NAME[level=1]` is the highest.
    /// Their tops slope to meet each other. Register them after this one.
    pub fn levels(&self, count: u8) -> Vec<Self> {
        let steps = u16::from(count.min(15)) + 1;
        let at_level = |level: u16| {
            let sixteenths = ((16 * (steps - level) + steps / 2) / steps) as u8;
            let liquid = Liquid { name: self.name.clone(), sixteenths, is_alone: true };
            let level = level.to_string();
            let (stem, mut state) = states::split(&self.name);
            state.insert("level", &level);
            let block = self.renamed(states::join(stem, &state)).with_kind(BlockKind::Liquid);
            Self { liquid: Some(Arc::new(liquid)), ..block.with_default_state("level", "0") }
        };
        (1..steps).map(at_level).collect()
    }

    /// Says what a key of its state is in the names that leave it out. With a default `facing` of
    /// `north`, `door` faces north, and [turns](crate::Registry::turned) into `door[facing=west]`.
    #[must_use]
    pub fn with_default_state(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.default_state.push((key.into(), value.into()));
        self
    }

    /// Gives it a fact of the game's own, such as a `hardness`.
    #[must_use]
    pub fn with_property(mut self, key: impl Into<String>, value: Property) -> Self {
        self.properties.insert(key.into(), value);
        self
    }

    /// One of the game's own facts about it.
    pub fn property(&self, key: &str) -> Option<&Property> {
        self.properties.get(key)
    }

    /// Lets a [`Walker`](crate::Walker) climb in it, as on a ladder.
    #[must_use]
    pub fn into_climbable(self) -> Self {
        Self { is_climbable: true, ..self }
    }

    /// Whether a walker can climb in it.
    pub fn is_climbable(&self) -> bool {
        self.is_climbable
    }

    /// The name of the liquid that it stands in or is a level of, and that liquid's height in sixteenths.
    pub fn liquid(&self) -> Option<(&str, u8)> {
        self.liquid.as_ref().map(|liquid| (liquid.name.as_str(), liquid.sixteenths))
    }

    /// How much of its height is liquid, from 0 to 1.
    pub(crate) fn liquid_height(&self) -> f64 {
        match self.liquid() {
            Some((_, sixteenths)) => f64::from(sixteenths) / 16.0,
            None => (self.kind == BlockKind::Liquid).into(),
        }
    }

    /// What is on a face of it. For a model, that is what most of it has from that side.
    #[inline]
    pub fn paint(&self, face: Face) -> Paint {
        match self.shape.0.as_ref().and_then(|shape| shape.paints.as_ref()) {
            Some(paints) => paints[face.index()],
            None => Paint {
                tile: self.tile(face),
                shuffle: self.shuffle(face),
                ..Paint::plain(self.color)
            },
        }
    }

    #[inline]
    pub(crate) fn shape(&self) -> &Shape {
        self.shape.0.as_deref().unwrap_or_else(|| Shape::of_cube(self.kind))
    }

    pub(crate) fn own_shape(&self) -> Option<&Arc<Shape>> {
        self.shape.0.as_ref()
    }

    /// Works out its shape, which may add tiles to the atlas.
    pub(crate) fn find_shape(&mut self, atlas: &mut Atlas) -> Result<(), RegistryError> {
        let modelled =
            self.model.as_ref().map(|model| from_model(self, model, atlas)).transpose()?;
        let paints = modelled.as_ref().and_then(|shape| shape.paints);
        self.shape = OwnShape(modelled.map(Arc::new));
        if let Some(paints) = paints {
            let is_textured = paints.iter().any(|paint| paint.tile.is_some());
            self.tiles = is_textured.then(|| paints.map(|paint| atlas.or_white(paint.tile)));
            self.shuffles = paints.map(|paint| paint.shuffle);
        }
        // Levels, slabs, stairs and plants take only their paints from a model.
        let level = self.liquid.as_ref().filter(|liquid| liquid.is_alone);
        match level.map(|liquid| Shape::of_level(liquid.sixteenths)).or_else(|| from_kind(self)) {
            Some(shape) => {
                let has_place_tint = self.shape().has_place_tint;
                self.shape = OwnShape(Some(Arc::new(Shape { paints, has_place_tint, ..shape })));
            }
            None => self.kind = self.shape.0.as_ref().map_or(self.kind, |shape| shape.kind()),
        }
        Ok(())
    }

    /// The same block for another atlas.
    pub(crate) fn with_other_tiles(
        &self,
        mut other: impl FnMut(AtlasTile) -> Result<AtlasTile, RegistryError>,
    ) -> Result<Self, RegistryError> {
        let mut block = self.clone();
        let parts = block.model.iter_mut().flat_map(|model| &mut Arc::make_mut(model).parts);
        let looks = parts.flat_map(|part| part.faces.iter_mut().flatten());
        let in_model = looks.flat_map(|look| look.tile.iter_mut().chain(&mut look.overlay));
        for tile in in_model.chain(block.tiles.iter_mut().flatten()) {
            *tile = other(*tile)?;
        }
        Ok(block)
    }

    pub(crate) fn renamed(&self, name: String) -> Self {
        Self { name, ..self.clone() }
    }

    pub(crate) fn with_kind(self, kind: BlockKind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) fn with_model(self, model: BlockModel) -> Self {
        Self { model: Some(Arc::new(model)), ..self }
    }

    pub(crate) fn model(&self) -> Option<&BlockModel> {
        self.model.as_deref()
    }

    pub(crate) fn default_state(&self) -> &[(String, String)] {
        &self.default_state
    }

    pub(crate) fn is_placeholder(&self) -> bool {
        self.is_placeholder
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
