//! The one table that meshing, light, rays, collision and export read: what a block's shape comes to.
//!
//! ```text
//! from_model   the shape of a block with a model
//! from_kind    the same for slabs, stairs and plants
//! rectangle    the corners of a face, and where they are in its picture
//! paints       from a face's look to its paint
//! area         the sixteenths of a side that a face covers
//! ```

mod area;
mod from_kind;
mod from_model;
mod paints;
mod rectangle;

use glam::{DAffine3, DVec3};

pub use self::{area::Area, from_kind::liquid_face};
pub(crate) use self::{from_kind::from_kind, from_model::from_model};
use super::model::Condition;
use crate::{BlockKind, Face, Layer, Paint};

/// One face of a registered block that is not a cube.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelFace {
    /// From the block's lowest corner, in blocks, counter-clockwise from the front.
    pub corners: [[f32; 3]; 4],
    /// Where each corner is in the tile, from 0 to 1, right and down.
    pub uv: [[f32; 2]; 4],
    /// The outward unit normal.
    pub normal: [f32; 3],
    /// What is on it.
    pub paint: Paint,
    /// How it is drawn.
    pub layer: Layer,
    /// If not, it is lit as if it looked up, and has no ambient occlusion.
    pub is_shaded: bool,
}

/// When a [`ModelFace`] is made, and what it hides.
#[derive(Clone, Copy, Debug)]
pub struct FaceRule {
    /// The direction that it most nearly looks in.
    pub face: Face,
    /// The joins that it needs.
    pub condition: Condition,
    /// If it lies on the block's side, how it meets the neighbour there.
    pub contact: Option<Contact>,
    /// The fields of `cuesta_layout::facet` that give its corners without a registry, if any do.
    pub outline: [u32; 2],
}

/// How a face on a block's side meets the neighbour beyond.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// It is hidden if the neighbour covers all of this.
    pub touched: Area,
    /// What it covers of a neighbour that is the same block.
    pub covered: Area,
    /// Whether it covers that of any other neighbour too.
    pub is_opaque: bool,
    /// Bit `n` is set if it is made when the neighbour covers the [quarters](Area::quarters) `n`. So a
    /// slab's side can be one rectangle, or a smaller one.
    pub for_quarters: u16,
}

/// A box that rays meet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub(crate) ends: [DVec3; 2],
    /// If it is tilted, from the block's space to that of its ends.
    pub(crate) untilt: Option<DAffine3>,
    pub(crate) condition: Condition,
}

/// A box that stops what moves into it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Collider {
    pub(crate) ends: [DVec3; 2],
    pub(crate) condition: Condition,
}

/// What stands for a block in far terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FromAfar {
    Nothing,
    SeeThrough,
    Solid,
}

/// All that follows from a block's kind or model.
#[derive(Clone, Debug)]
pub struct Shape {
    /// For a whole cube, the layer of its quads.
    pub cube: Option<Layer>,
    /// For any other block, its faces.
    pub faces: Vec<ModelFace>,
    /// One for each of those.
    pub rules: Vec<FaceRule>,
    /// The groups that it joins.
    pub groups: Vec<String>,
    /// The sides on which any block that has a group joins it, as bits.
    pub solid_sides: u8,
    /// The sides whose joins change it, as bits.
    pub joining_sides: u8,
    /// The sides that any of its faces lies on, as bits.
    pub touching_sides: u8,
    /// Whether any of its faces takes a tint by place.
    pub has_place_tint: bool,
    /// For a block with a model, the paint that most of it has from each side.
    pub(crate) paints: Option<[Paint; 6]>,
    pub(crate) targets: Vec<Target>,
    pub(crate) colliders: Vec<Collider>,
    /// Whether it collides as a whole cube, whatever its `colliders`.
    pub(crate) is_solid_cube: bool,
    pub(crate) blocks_light: bool,
    pub(crate) from_afar: FromAfar,
}

const ALL_SIDES: u8 = 0b11_1111;

impl Shape {
    const fn empty() -> Self {
        Self::plain(None, false, FromAfar::Nothing)
    }

    const fn plain(cube: Option<Layer>, is_solid: bool, from_afar: FromAfar) -> Self {
        Self {
            cube,
            faces: Vec::new(),
            rules: Vec::new(),
            groups: Vec::new(),
            solid_sides: if is_solid && !matches!(cube, Some(Layer::Cutout)) {
                ALL_SIDES
            } else {
                0
            },
            joining_sides: 0,
            touching_sides: 0,
            has_place_tint: false,
            paints: None,
            targets: Vec::new(),
            colliders: Vec::new(),
            is_solid_cube: is_solid,
            blocks_light: matches!(cube, Some(Layer::Opaque)),
            from_afar,
        }
    }

    /// The shape of a block that has none of its own.
    #[inline]
    pub(crate) fn of_cube(kind: BlockKind) -> &'static Self {
        static AIR: Shape = Shape::empty();
        static OPAQUE: Shape = Shape::plain(Some(Layer::Opaque), true, FromAfar::Solid);
        static CUTOUT: Shape = Shape::plain(Some(Layer::Cutout), true, FromAfar::Solid);
        static GLASS: Shape = Shape::plain(Some(Layer::Translucent), true, FromAfar::SeeThrough);
        static LIQUID: Shape = Shape::plain(Some(Layer::Translucent), false, FromAfar::SeeThrough);
        match kind {
            BlockKind::Air => &AIR,
            BlockKind::Cutout => &CUTOUT,
            BlockKind::Translucent => &GLASS,
            BlockKind::Liquid => &LIQUID,
            _ => &OPAQUE,
        }
    }

    /// The shape of a liquid that fills its block up to a height. The mesher makes its faces, which
    /// slope.
    pub(crate) fn of_level(sixteenths: u8) -> Self {
        let ends = [DVec3::ZERO, DVec3::ONE.with_y(f64::from(sixteenths) / 16.0)];
        let targets = vec![Target { ends, untilt: None, condition: Condition::default() }];
        Self { targets, ..Self::plain(None, false, FromAfar::SeeThrough) }
    }

    /// The kind of a block whose model has this shape.
    pub(crate) fn kind(&self) -> BlockKind {
        match self.cube {
            Some(Layer::Opaque) => BlockKind::Opaque,
            Some(Layer::Cutout) => BlockKind::Cutout,
            Some(Layer::Translucent) if self.is_solid_cube => BlockKind::Translucent,
            Some(Layer::Translucent) => BlockKind::Liquid,
            None => BlockKind::Model { is_solid: !self.colliders.is_empty() },
        }
    }

    /// Whether it joins a neighbour that is on its `side`.
    pub fn joins(&self, side: Face, neighbor: &Self) -> bool {
        let shares_a_group = || self.groups.iter().any(|group| neighbor.groups.contains(group));
        !self.groups.is_empty()
            && (neighbor.solid_sides >> side.opposite().index() & 1 == 1 || shares_a_group())
    }

    /// What it covers of the neighbour on a side, whatever its other neighbours are. Of a twin, which is
    /// the same block, its see-through faces cover some too.
    pub fn cover(&self, side: Face, is_joined: bool, is_twin: bool) -> Area {
        if self.cube == Some(Layer::Opaque) {
            return Area::ALL;
        }
        let bit = 1 << side.index();
        let is_there = |rule: &&FaceRule| {
            let condition = rule.condition;
            rule.face == side
                && condition.sides() & !bit == 0
                && condition.holds(if is_joined { bit } else { 0 })
        };
        let contacts = self.rules.iter().filter(is_there).filter_map(|rule| rule.contact);
        let hiding = contacts.filter(|contact| contact.is_opaque || is_twin);
        hiding.fold(Area::NONE, |all, contact| all.union(contact.covered))
    }

    fn add_face(&mut self, face: ModelFace, rule: FaceRule) {
        self.touching_sides |= u8::from(rule.contact.is_some()) << rule.face.index();
        self.faces.push(face);
        self.rules.push(rule);
    }

    /// The sides that it covers whole, as bits.
    fn covered_sides(&self) -> u8 {
        let sides =
            Face::ALL.into_iter().filter(|&side| self.cover(side, false, false) == Area::ALL);
        sides.map(|side| 1 << side.index()).sum()
    }
}
