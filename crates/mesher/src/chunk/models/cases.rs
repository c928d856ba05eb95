//! The faces of a shape between six neighbours, worked out once and kept from chunk to chunk.

use std::{ops::Range, sync::Arc};

use cuesta_layout::quad;
use cuesta_world::{
    BlockId, Face, ModelFace, Registry,
    internal::{Area, FaceRule, Shape, shape_of, shared_shape},
};
use rustc_hash::FxHashMap;

use super::occlusion;

/// All is forgotten once there are more facets than this, which is 512 KiB of them.
const MAX_FACETS: usize = 1 << 16;
const MAX_SHAPES_OR_CASES: usize = 1 << 13;

/// A shape's place among those that have been met. The first two are for blocks that have none of
/// their own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ShapeNumber(u32);

impl ShapeNumber {
    /// Such as air, water or leaves.
    const NOTHING: Self = Self(0);
    /// A cube that hides nothing, but is joined.
    const GLASS: Self = Self(1);
    const FIRST_OWN: u32 = 2;
}

/// A shape, and all that decides its faces. The sides are bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Case {
    own: ShapeNumber,
    /// Of the neighbours that are not opaque cubes.
    pub(super) neighbors: [ShapeNumber; 6],
    pub(super) opaque_sides: u8,
    /// Where it touches a closed edge of the world, which hides like a cube and is not joined.
    pub(super) walled_sides: u8,
}

impl Case {
    pub(super) fn alone(own: ShapeNumber) -> Self {
        Self { own, neighbors: [ShapeNumber::NOTHING; 6], opaque_sides: 0, walled_sides: 0 }
    }
}

impl std::hash::Hash for Case {
    /// As four words, which is quicker than field by field.
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        let sides = u64::from(self.opaque_sides) | u64::from(self.walled_sides) << 8;
        state.write_u64(u64::from(self.own.0) | sides << 32);
        for [first, second] in self.neighbors.as_chunks().0 {
            state.write_u64(u64::from(first.0) | u64::from(second.0) << 32);
        }
    }
}

#[derive(Default)]
pub(super) struct Cases {
    /// Holding them keeps their addresses from being used again.
    shapes: Vec<Arc<Shape>>,
    numbers_by_address: FxHashMap<usize, ShapeNumber>,
    known: FxHashMap<Case, Range<u32>>,
    /// Roofs and fences are rows of one case.
    last: Option<(Case, Range<u32>)>,
    /// Facets with no place and no block, and with an [`occlusion::source`] for their occlusion.
    templates: Vec<u64>,
}

impl Cases {
    /// Numbers that were given before this no longer hold.
    pub(super) fn forget_if_full(&mut self) {
        if self.templates.len() > MAX_FACETS
            || self.shapes.len().max(self.known.len()) > MAX_SHAPES_OR_CASES
        {
            self.shapes.clear();
            self.numbers_by_address.clear();
            self.known.clear();
            self.last = None;
            self.templates.clear();
        }
    }

    pub(super) fn number(&mut self, registry: &Registry, block: BlockId) -> ShapeNumber {
        let Some(shape) = shared_shape(registry, block) else {
            let is_joined = shape_of(registry, block).solid_sides != 0;
            return if is_joined { ShapeNumber::GLASS } else { ShapeNumber::NOTHING };
        };
        *self.numbers_by_address.entry(Arc::as_ptr(shape).addr()).or_insert_with(|| {
            self.shapes.push(shape.clone());
            ShapeNumber(ShapeNumber::FIRST_OWN + self.shapes.len() as u32 - 1)
        })
    }

    #[inline(always)]
    pub(super) fn faces(&mut self, case: Case) -> &[u64] {
        let range = match &self.last {
            Some((last, range)) if *last == case => range.clone(),
            _ => {
                let range = self.known.get(&case).cloned().unwrap_or_else(|| self.work_out(case));
                self.last.insert((case, range)).1.clone()
            }
        };
        &self.templates[range.start as usize..range.end as usize]
    }

    #[cold]
    fn work_out(&mut self, case: Case) -> Range<u32> {
        let shape = |number: ShapeNumber| {
            number.0.checked_sub(ShapeNumber::FIRST_OWN).map(|index| &*self.shapes[index as usize])
        };
        let own = shape(case.own).expect("a block with faces has a shape of its own");
        let mut joined = 0;
        let covers = Face::ALL.map(|side| {
            let bit = 1 << side.index();
            let number = case.neighbors[side.index()];
            let is_opaque = case.opaque_sides & bit != 0;
            let is_joined = match shape(number) {
                Some(neighbor) => own.joins(side, neighbor),
                None => !own.groups.is_empty() && (is_opaque || number == ShapeNumber::GLASS),
            };
            joined |= if is_joined { bit } else { 0 };
            match shape(number) {
                _ if is_opaque || case.walled_sides & bit != 0 => Area::ALL,
                Some(it) => {
                    it.cover(side.opposite(), it.joins(side.opposite(), own), number == case.own)
                }
                None => Area::NONE,
            }
        });

        let start = self.templates.len() as u32;
        for (index, (face, rule)) in (0..).zip(own.faces.iter().zip(&own.rules)) {
            let cover = covers[rule.face.index()];
            let is_shown = rule.contact.is_none_or(|contact| {
                !cover.contains(contact.touched)
                    && contact.for_quarters >> cover.quarters() & 1 == 1
            });
            if is_shown && rule.condition.holds(joined) {
                self.templates.push(template(index, face, rule));
            }
        }
        let range = start..self.templates.len() as u32;
        self.known.insert(case, range.clone());
        range
    }
}

fn template(index: u32, face: &ModelFace, rule: &FaceRule) -> u64 {
    let low = cuesta_layout::facet::MODEL_FACE.put(index) | rule.outline[0];
    let high = quad::FACE.put(rule.face as u32)
        | quad::LAYER.put(face.layer as u32)
        | quad::OCCLUSION.put(occlusion::source(face, rule))
        | quad::IS_FACET.put(1)
        | rule.outline[1];
    u64::from(low) | u64::from(high) << 32
}
