//! The shape of a block that is not a plain cube, as its maker describes it.

use glam::{Affine3A, Mat3, Vec3};

use crate::{Face, FaceLook, Layer};

/// A block made of boxes and planes. Lengths are in sixteenths of a block.
///
/// ```
/// use cuesta_world::{Block, BlockModel, Face, FaceLook, Part, Registry};
///
/// let oak = FaceLook::colored([150, 110, 60, 255]);
/// let post = Part::new([6.0, 0.0, 6.0], [10.0, 16.0, 10.0]).faces(oak);
/// let rail = Part::new([7.0, 11.0, 0.0], [9.0, 14.0, 6.0]).faces(oak).when_joined(Face::NegZ, true);
/// let rails = (0..4).map(|quarters| rail.clone().turned(Face::PosY, quarters));
/// let fence = BlockModel::new(rails.chain([post])).joins("fence");
///
/// let mut registry = Registry::standard();
/// let fence = registry.add(Block::modelled("fence", fence))?;
/// assert_eq!(registry.model_faces(fence).len(), 6 + 4 * 5); // a rail's end on the post is left out
/// # Ok::<(), cuesta_world::RegistryError>(())
/// ```
///
/// A model that is one whole cube becomes a cube, and is meshed as fast as any. That is how a cube gets a
/// tint for each face, an overlay, or a turned picture.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct BlockModel {
    pub(crate) parts: Vec<Part>,
    pub(crate) joins: Vec<String>,
    pub(crate) layer: Option<Layer>,
    pub(crate) blocks_light: Option<bool>,
}

// A registry refuses a model that has a NaN.
impl Eq for BlockModel {}

impl BlockModel {
    /// The most parts in a model.
    pub const MAX_PARTS: usize = 256;
    /// The most faces that can be seen on it.
    pub const MAX_FACES: usize = cuesta_layout::facet::MODEL_FACE.max as usize + 1;

    /// A model of these parts.
    pub fn new(parts: impl IntoIterator<Item = Part>) -> Self {
        Self {
            parts: parts.into_iter().collect(),
            joins: Vec::new(),
            layer: None,
            blocks_light: None,
        }
    }

    /// Puts it in a group. It joins the neighbours that share a group with it, and those that are solid
    /// over all the side between them, but for cut-out cubes such as leaves.
    pub fn joins(mut self, group: impl Into<String>) -> Self {
        self.joins.push(group.into());
        self
    }

    /// Draws every face in one layer. By default each is in the one that its picture's alpha suggests.
    pub fn layer(self, layer: Layer) -> Self {
        Self { layer: Some(layer), ..self }
    }

    /// Whether it stops sky light and lamplight. By default it does if it is opaque over a whole side, and
    /// fills nearly half of its block.
    pub fn blocks_light(self, blocks_light: bool) -> Self {
        Self { blocks_light: Some(blocks_light), ..self }
    }

    /// The model after [turning](Part::turned) every part.
    pub fn turned(self, axis: Face, quarters: i32) -> Self {
        let parts = self.parts.into_iter().map(|part| part.turned(axis, quarters)).collect();
        Self { parts, ..self }
    }
}

/// A box of a [`BlockModel`], or a plane if it has no thickness.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Part {
    /// In blocks, before the transform.
    pub(crate) low: Vec3,
    pub(crate) high: Vec3,
    pub(crate) transform: Affine3A,
    pub(crate) faces: [Option<FaceLook>; 6],
    pub(crate) condition: Condition,
    pub(crate) is_solid: bool,
    pub(crate) is_shaded: bool,
}

/// The sides on which a block must be joined, and must not be, for a part of it to be there. Bit
/// [`Face::index`] is a side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Condition {
    pub(crate) joined: u8,
    pub(crate) unjoined: u8,
}

impl Condition {
    /// Whether it holds for a block that is joined on these sides.
    #[inline]
    pub fn holds(self, joined: u8) -> bool {
        self.joined & !joined == 0 && self.unjoined & joined == 0
    }

    /// The sides that it depends on.
    pub(crate) fn sides(self) -> u8 {
        self.joined | self.unjoined
    }
}

impl Part {
    /// The box between two corners, with no faces yet. It is solid, so as it is, it only collides.
    ///
    /// It may reach up to a block beyond its own. Rays do not meet what does, and only what is straight
    /// over the block collides.
    pub fn new(from: [f32; 3], to: [f32; 3]) -> Self {
        let [from, to] = [from, to].map(|corner| Vec3::from(corner) / 16.0);
        let is_reversed = from.cmpgt(to);
        Self {
            low: Vec3::select(is_reversed, to, from),
            high: Vec3::select(is_reversed, from, to),
            transform: Affine3A::IDENTITY,
            faces: [None; 6],
            condition: Condition::default(),
            is_solid: true,
            is_shaded: true,
        }
    }

    /// The whole block, with no faces yet.
    pub fn cube() -> Self {
        Self::new([0.0; 3], [16.0; 3])
    }

    /// Gives all its faces one look.
    pub fn faces(self, look: FaceLook) -> Self {
        Self { faces: [Some(look); 6], ..self }
    }

    /// Gives one face a look, or with `None` leaves it out. The face is named as before any turn.
    pub fn face(mut self, face: Face, look: impl Into<Option<FaceLook>>) -> Self {
        self.faces[face.index()] = look.into();
        self
    }

    /// Tilts it about a line through `origin`, counter-clockwise as seen from the side `axis`. It then
    /// collides as the upright box round it.
    pub fn tilted(self, axis: Face, degrees: f32, origin: [f32; 3]) -> Self {
        self.moved(Mat3::from_axis_angle(normal(axis), degrees.to_radians()), origin)
    }

    /// Turns it about the middle of the block, counter-clockwise as seen from the side `axis`. The
    /// sides that it joins on turn too.
    pub fn turned(mut self, axis: Face, quarters: i32) -> Self {
        let angle = (quarters & 3) as f32 * std::f32::consts::FRAC_PI_2;
        let turn = Mat3::from_axis_angle(normal(axis), angle).to_cols_array().map(f32::round);
        let turn = Mat3::from_cols_array(&turn);
        let turn_sides = |sides: u8| {
            let faces = Face::ALL.into_iter().filter(|face| sides >> face.index() & 1 == 1);
            faces.map(|face| 1 << nearest_face(turn * normal(face)).index()).sum()
        };
        let Condition { joined, unjoined } = self.condition;
        self.condition = Condition { joined: turn_sides(joined), unjoined: turn_sides(unjoined) };
        self.moved(turn, [8.0; 3])
    }

    fn moved(self, matrix: Mat3, origin: [f32; 3]) -> Self {
        let origin = Vec3::from(origin) / 16.0;
        let about_origin = Affine3A::from_mat3_translation(matrix, origin - matrix * origin);
        Self { transform: about_origin * self.transform, ..self }
    }

    /// Makes it exist only while the block [joins](BlockModel::joins) its neighbour on a side, or only
    /// while it does not.
    pub fn when_joined(mut self, side: Face, is_joined: bool) -> Self {
        let Condition { joined, unjoined } = &mut self.condition;
        *if is_joined { joined } else { unjoined } |= 1 << side.index();
        self
    }

    /// Whether it stops what moves into it. Rays meet it either way, if it has a face.
    pub fn solid(self, is_solid: bool) -> Self {
        Self { is_solid, ..self }
    }

    /// With `false`, its faces are lit like the ground under it, as a plant's are.
    pub fn shaded(self, is_shaded: bool) -> Self {
        Self { is_shaded, ..self }
    }
}

pub(crate) fn normal(face: Face) -> Vec3 {
    face.normal().map(|step| step as f32).into()
}

/// The face that looks most nearly in a direction.
pub(crate) fn nearest_face(direction: Vec3) -> Face {
    let axis = direction.abs().max_position();
    Face::ALL[2 * axis + usize::from(direction[axis] > 0.0)]
}
