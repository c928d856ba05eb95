//! A world cut into the plain arrays that a host with its own storage would mesh.

use std::{array::from_fn, collections::BTreeSet};

use cuesta_mesher::{ArrayShape, AxisOrder, Opacity, OpacityTable};
use cuesta_world::{
    BlockBox, BlockId, BlockKind, BlockPos, Chunk, ChunkPos, Face, Registry, World,
};
use glam::IVec3;

/// One chunk of 16-bit ids, with a border of one. x runs fastest, and z slowest.
#[derive(Clone, Debug)]
pub struct Array {
    /// The chunk's lowest block, inside the border.
    pub origin: BlockPos,
    /// Its size and order.
    pub shape: ArrayShape,
    /// The ids.
    pub ids: Box<[u16]>,
}

/// How a registry's blocks hide one another. Those that are not cubes are empty.
pub fn opacity_table(registry: &Registry, all_opaque: bool) -> OpacityTable {
    let opacity = |kind| match kind {
        BlockKind::Air => Opacity::Empty,
        _ if all_opaque => Opacity::Opaque,
        BlockKind::Cross | BlockKind::Partial(_) | BlockKind::Model { .. } => Opacity::Empty,
        BlockKind::Cutout => Opacity::Cutout,
        BlockKind::Translucent | BlockKind::Liquid => Opacity::Translucent,
        _ => Opacity::Opaque,
    };
    registry.blocks().iter().map(|block| opacity(block.kind())).collect()
}

/// Cuts a loaded world into cubes of `edge` blocks, from its lowest corner. Those with no face are
/// left out.
pub fn cut_arrays<'a>(
    world: &'a World,
    edge: u8,
    table: &'a OpacityTable,
) -> impl Iterator<Item = Array> + 'a {
    let corner = world.extent().map(BlockBox::min).unwrap_or_default();
    let walls = closed_bounds(world);
    let chunks = world.chunks().filter(|&(pos, chunk)| may_have_faces(world, pos, chunk, table));
    let chunks: BTreeSet<ChunkPos> = chunks.map(|(pos, _)| pos).collect();

    let with_chunks = chunks.clone().into_iter().flat_map(move |chunk| {
        cubes_touching(chunk.blocks(), corner, edge).map(move |cube| (chunk, cube))
    });
    with_chunks
        // A cube that touches several of the chunks is made for the first of them.
        .filter(move |(chunk, cube)| cube.chunks().find(|pos| chunks.contains(pos)) == Some(*chunk))
        .filter_map(move |(_, cube)| Array::read(world, cube, walls))
        .filter(|array| array.faces(table).next().is_some())
}

/// The world's bounds, if there are to be no faces on them.
fn closed_bounds(world: &World) -> Option<BlockBox> {
    let bounds = world.bounds()?;
    world.snapshot(bounds.min().chunk())?.wall(Face::NegX).map(|_| bounds)
}

/// False for sky and for solid ground, which need not be read.
fn may_have_faces(world: &World, pos: ChunkPos, chunk: &Chunk, table: &OpacityTable) -> bool {
    let Some(block) = chunk.as_uniform() else { return true };
    let may_show = |face: Face| {
        let front = world.chunk(pos.offset(face.normal())).and_then(Chunk::as_uniform);
        front.is_none_or(|front| shows(table, block.0, front.0))
    };
    block != BlockId::AIR && Face::ALL.into_iter().any(may_show)
}

/// Whether `block` has a face towards `front`.
fn shows(table: &OpacityTable, block: u16, front: u16) -> bool {
    front != block && table.get(front) != Opacity::Opaque && table.get(block) != Opacity::Empty
}

/// Of a grid of cubes that has a corner at `corner`, those that overlap `region`.
fn cubes_touching(region: BlockBox, corner: BlockPos, edge: u8) -> impl Iterator<Item = BlockBox> {
    let edge = i32::from(edge);
    let [xs, ys, zs] = from_fn(|axis| {
        let [low, high, corner] = [region.min(), region.max(), corner].map(|p| p.to_array()[axis]);
        let overhang = (low % edge - corner % edge).rem_euclid(edge);
        (low - overhang..=high).step_by(edge as usize)
    });
    let rows = zs.flat_map(move |z| ys.clone().map(move |y| (y, z)));
    let origins = rows.flat_map(move |(y, z)| xs.clone().map(move |x| BlockPos::new(x, y, z)));
    origins.map(move |origin| BlockBox::new(origin, origin.offset([edge - 1; 3])))
}

/// Every block of a box, with x running fastest.
fn blocks_in(region: BlockBox) -> impl Iterator<Item = BlockPos> {
    let min = region.min();
    let max = region.max();
    let row = move |y, z| (min.x..max.x + 1).map(move |x| BlockPos::new(x, y, z));
    (min.z..max.z + 1).flat_map(move |z| (min.y..max.y + 1).flat_map(move |y| row(y, z)))
}

impl Array {
    /// An array ends at a wall. There its border repeats the blocks inside, which hides their faces.
    fn read(world: &World, cube: BlockBox, walls: Option<BlockBox>) -> Option<Self> {
        let inner = cube.intersection(walls.unwrap_or(cube))?;
        let outer = inner.grown(1);
        let origin = inner.min();
        let shape = ArrayShape::new(inner.size().map(|side| side as usize), AxisOrder::Xyz);
        let index = |pos: IVec3| shape.index((pos - IVec3::from(origin)).into());

        let mut ids = vec![BlockId::AIR.0; shape.array_len()].into_boxed_slice();
        for pos in outer.chunks() {
            let Some(chunk) = world.chunk(pos) else { continue };
            blocks_in(outer.intersection(pos.blocks())?)
                .for_each(|block| ids[index(block.into())] = chunk.get(block.local()).0);
        }
        if let Some(walls) = walls {
            for beyond in blocks_in(outer).filter(|&block| !walls.contains(block)).map(IVec3::from)
            {
                let inside = beyond.clamp(walls.min().into(), walls.max().into());
                ids[index(beyond)] = ids[index(inside)];
            }
        }
        Some(Self { origin, shape, ids })
    }

    /// Each exposed face, by looking at every side of every block: where, which way, and of what.
    pub fn faces<'a>(
        &'a self,
        table: &'a OpacityTable,
    ) -> impl Iterator<Item = (BlockPos, Face, BlockId)> + 'a {
        let shape = self.shape;
        let last = shape.size().map(|side| side as i32 - 1);
        let steps =
            Face::ALL.map(|face| shape.index(face.normal()).wrapping_sub(shape.index([0; 3])));
        blocks_in(BlockBox::new([0; 3], last)).flat_map(move |local| {
            let index = shape.index(local.to_array());
            let block = self.ids[index];
            let front = move |face: Face| self.ids[index.wrapping_add(steps[face.index()])];
            let exposed =
                Face::ALL.into_iter().filter(move |&face| shows(table, block, front(face)));
            exposed.map(move |face| (self.origin.offset(local.to_array()), face, BlockId(block)))
        })
    }
}
