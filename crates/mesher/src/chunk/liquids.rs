//! Liquid that is not a whole cube: a level under the full one, or the water that a model stands in.
//!
//! The surface's height at a corner depends only on the four blocks that meet there, so neighbours
//! agree on it, and no wall is needed between them.

use cuesta_kernel::internal::cut_translucent;
use cuesta_layout::{facet, quad};
use cuesta_world::{
    BlockId, BlockKind, Face, LocalPos, Registry, Snapshot,
    glam::{IVec3, ivec3},
    internal::{Area, planes_of, shape_of},
};

use super::block_at;
use crate::{Facet, Layer, Mesh, Quad};

const FULL: u32 = 16;

/// The liquid that a block stands in or is a level of. For any other block, that is the block itself.
pub(super) fn liquid_in(registry: &Registry, block: BlockId) -> BlockId {
    let name = registry.get(block).and_then(|block| block.liquid());
    name.and_then(|(name, _)| registry.find(name)).unwrap_or(block)
}

fn is_wet(registry: &Registry, block: BlockId) -> bool {
    registry.get(block).is_some_and(|block| block.liquid().is_some())
}

fn offset_of(pos: LocalPos) -> IVec3 {
    pos.to_array().map(i32::from).into()
}

/// One liquid in a snapshot.
struct Liquid<'a> {
    snapshot: &'a Snapshot,
    id: BlockId,
    name: &'a str,
}

impl<'a> Liquid<'a> {
    fn new(snapshot: &'a Snapshot, id: BlockId) -> Self {
        Self { snapshot, id, name: snapshot.registry().get(id).map_or("", |block| block.name()) }
    }

    /// How high it is in a block, in sixteenths.
    fn level(&self, pos: IVec3) -> u32 {
        let block = block_at(self.snapshot, pos);
        match self.snapshot.registry().get(block).and_then(|block| block.liquid()) {
            _ if block == self.id => FULL,
            Some((name, sixteenths)) if name == self.name => sixteenths.into(),
            _ => 0,
        }
    }

    /// How far its surface is under the top of the blocks at one of their corners, in sixteenths. `pos` is
    /// the south-eastern of the four, and at least one of them has some.
    fn drop_at(&self, pos: IVec3) -> u32 {
        let (mut sum, mut count) = (0, 0);
        for pos in [ivec3(0, 0, 0), ivec3(-1, 0, 0), ivec3(0, 0, -1), ivec3(-1, 0, -1)]
            .map(|step| pos + step)
        {
            let level = self.level(pos);
            if level == FULL || (level > 0 && self.level(pos + IVec3::Y) > 0) {
                return 0;
            }
            sum += level;
            count += u32::from(level > 0);
        }
        FULL - (sum + count / 2) / count
    }

    fn add_facets(&self, local: LocalPos, block: BlockId, facets: &mut Vec<Facet>) {
        let registry = self.snapshot.registry();
        let pos = offset_of(local);
        let [north, south] = [0, 1]
            .map(|z| self.drop_at(pos + ivec3(0, 0, z)) | self.drop_at(pos + ivec3(1, 0, z)) << 4);
        let layer = shape_of(registry, self.id).cube.unwrap_or(Layer::Translucent);
        let own_shape = shape_of(registry, block);
        for face in Face::ALL {
            let beyond = pos + IVec3::from(face.normal());
            let is_on_side = face != Face::PosY || north | south == 0;
            let is_against_wall = self.snapshot.wall(face) == Some(local.to_array()[face.axis()])
                || shape_of(registry, block_at(self.snapshot, beyond)).cube == Some(Layer::Opaque)
                || own_shape.cover(face, false, false) == Area::ALL;
            if self.level(beyond) > 0 || (is_on_side && is_against_wall) {
                continue;
            }
            let is_inset =
                own_shape.cube.is_some() || own_shape.cover(face, true, true) != Area::NONE;
            let [x, y, z] = local.to_array().map(u32::from);
            let low = quad::X.put(x)
                | quad::Y.put(y)
                | quad::Z.put(z)
                | facet::DROPS_NORTH.put(north)
                | facet::IS_INSET.put(is_inset.into());
            let high = quad::BLOCK.put(self.id.0.into())
                | quad::FACE.put(face as u32)
                | quad::LAYER.put(layer as u32)
                | quad::IS_FACET.put(1)
                | facet::DROPS_SOUTH.put(south)
                | facet::FORM.put(facet::LIQUID);
            facets.push(bytemuck::cast(u64::from(low) | u64::from(high) << 32));
        }
    }

    /// Whether every face of a quad looks into something else.
    fn is_dry(&self, quad: Quad) -> bool {
        let in_front = |face: Quad| offset_of(face.min()) + IVec3::from(face.face().normal());
        quad.unit_faces().all(|face| self.level(in_front(face)) == 0)
    }

    /// Adds the rows of a quad that are dry, and the dry faces of the others.
    fn add_dry_pieces(&self, quad: Quad, pieces: &mut Vec<Quad>) {
        if self.is_dry(quad) {
            return pieces.push(quad);
        }
        let is_level = quad.face().axis() == 1;
        for row in quad.slices([false, !is_level, is_level]) {
            if self.is_dry(row) {
                pieces.push(row);
            } else {
                pieces.extend(row.unit_faces().filter(|&face| self.is_dry(face)));
            }
        }
    }
}

pub(super) fn add_facets(snapshot: &Snapshot, facets: &mut Vec<Facet>) {
    let (chunk, registry) = (snapshot.chunk([0; 3]), snapshot.registry());
    for &block in planes_of(chunk).palette.iter().filter(|&&block| is_wet(registry, block)) {
        let liquid = Liquid::new(snapshot, liquid_in(registry, block));
        if liquid.id != block {
            chunk.places_of(block).for_each(|pos| liquid.add_facets(pos, block, facets));
        }
    }
}

/// To the kernel such a block is air, so a whole cube of the same liquid has a face towards it. This
/// takes those out.
pub(super) fn remove_inner_walls(snapshot: &Snapshot, mesh: &mut Mesh) {
    let registry = snapshot.registry();
    let has_wet_blocks = |offset: [i32; 3]| {
        planes_of(snapshot.chunk(offset)).palette.iter().any(|&block| is_wet(registry, block))
    };
    let mut near = Face::ALL.map(Face::normal).into_iter().chain([[0; 3]]);
    if mesh.layer(Layer::Translucent).is_empty() || !near.any(has_wet_blocks) {
        return;
    }
    cut_translucent(mesh, |quad, pieces| match registry.kind(quad.block()) {
        BlockKind::Liquid => Liquid::new(snapshot, quad.block()).add_dry_pieces(quad, pieces),
        _ => pieces.push(quad),
    });
}
