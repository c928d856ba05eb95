//! Merges a chunk's solid blocks into few boxes.
//!
//! It is greedy meshing in three dimensions, on rows of bits: take a run along x, grow it along z and then
//! upwards while all that it would take in is set, clear that, and go on. Cubes are one set of bits. Each box of
//! a model is another, which grows only along the axes on which that box spans its whole block.

use std::collections::BTreeSet;

use glam::{BVec3, UVec3, Vec3, uvec3};

use crate::{
    BlockBox, BlockId, Chunk, ChunkPos, LocalPos, World,
    blocks::shape::{Collider, Shape},
    space::bits::bits,
    storage::selection::{LayerBits, Selection},
};

/// A box's lowest and highest corner, from those of its chunk.
pub(super) type LocalBox = [Vec3; 2];

/// Scratch memory, in which every bit is clear between uses.
pub(super) struct Merger {
    layers: Box<[LayerBits; 64]>,
    /// A bit for each layer that may have any.
    used: u64,
}

/// The part of a chunk that is wanted.
#[derive(Clone, Copy)]
struct Window {
    layers: u64,
    rows: LayerBits,
}

impl Window {
    fn new(within: BlockBox) -> Self {
        let low = within.min().local().to_array();
        let high = within.max().local().to_array();
        let [xs, layers, zs] =
            [0, 1, 2].map(|axis| u64::MAX << low[axis] & u64::MAX >> (63 - high[axis]));
        Self { layers, rows: std::array::from_fn(|z| if zs >> z & 1 == 1 { xs } else { 0 }) }
    }

    /// The layers in which a selection has blocks, with those of them that are within this.
    fn layers_of(&self, selection: &Selection) -> impl Iterator<Item = (usize, LayerBits)> {
        bits(self.layers).filter(|&y| selection.may_be_in(y)).map(|y| {
            let layer = selection.layer(y);
            (y, std::array::from_fn(|z| layer[z] & self.rows[z]))
        })
    }
}

impl Default for Merger {
    fn default() -> Self {
        Self { layers: Box::new([[0; 64]; 64]), used: 0 }
    }
}

impl Merger {
    /// The boxes of the blocks `within` a loaded chunk.
    pub(super) fn boxes(
        &mut self,
        world: &World,
        chunk: &Chunk,
        within: BlockBox,
    ) -> Vec<LocalBox> {
        let registry = world.registry();
        let window = Window::new(within);
        let mut boxes = Vec::new();
        let cubes = Selection::new(chunk, |block| registry.shape(block).is_solid_cube);
        window.layers_of(&cubes).for_each(|(y, layer)| self.set_layer(y, layer));
        self.take_boxes([Vec3::ZERO, Vec3::ONE], &mut boxes);

        // A palette's order depends on the chunk's past, and that of the boxes must not.
        let is_model = |&block: &BlockId| !registry.shape(block).colliders.is_empty();
        for block in chunk.kinds().filter(is_model).collect::<BTreeSet<_>>() {
            let layers: Vec<_> =
                window.layers_of(&Selection::new(chunk, |it| it == block)).collect();
            self.add_model(world, within.min().chunk(), block, &layers, &mut boxes);
        }
        boxes
    }

    fn add_model(
        &mut self,
        world: &World,
        chunk: ChunkPos,
        block: BlockId,
        layers: &[(usize, LayerBits)],
        boxes: &mut Vec<LocalBox>,
    ) {
        let shape = world.registry().shape(block);
        let joins =
            if shape.joining_sides == 0 { Vec::new() } else { joins(world, chunk, shape, layers) };
        for part in merged_parts(&shape.colliders) {
            if part.condition.sides() == 0 {
                layers.iter().for_each(|&(y, layer)| self.set_layer(y, layer));
            } else {
                let has_part = joins.iter().filter(|(_, sides)| part.condition.holds(*sides));
                has_part.for_each(|&(place, _)| self.set(place));
            }
            self.take_boxes(part.ends.map(|end| end.as_vec3()), boxes);
        }
    }

    fn set_layer(&mut self, y: usize, layer: LayerBits) {
        self.layers[y] = layer;
        self.used |= 1 << y;
    }

    fn set(&mut self, place: LocalPos) {
        let [x, y, z] = place.to_array().map(usize::from);
        self.layers[y][z] |= 1 << x;
        self.used |= 1 << y;
    }

    /// Clears every bit, and adds boxes for them. Each bit stands for `ends` within its block.
    fn take_boxes(&mut self, ends: LocalBox, boxes: &mut Vec<LocalBox>) {
        let grows = ends[0].cmple(Vec3::ZERO) & ends[1].cmpge(Vec3::ONE);
        for y in bits(std::mem::take(&mut self.used)) {
            for z in bits(rows_with_bits(&self.layers[y])) {
                while self.layers[y][z] != 0 {
                    let [first, last] = self.take_box(y, z, grows);
                    boxes.push([first.as_vec3() + ends[0], last.as_vec3() + ends[1]]);
                }
            }
        }
    }

    /// Clears the box that starts at the first bit of a row, and returns its first and last block.
    #[inline]
    fn take_box(&mut self, y: usize, z: usize, grows: BVec3) -> [UVec3; 2] {
        let row = self.layers[y][z];
        let lowest = row & row.wrapping_neg();
        // Adding the lowest bit carries through its run, and so clears just that.
        let run = if grows.x { row & !row.wrapping_add(lowest) } else { lowest };
        self.layers[y][z] = row & !run;

        let mut z_end = z + 1;
        while grows.z && z_end < 64 && self.layers[y][z_end] & run == run {
            self.layers[y][z_end] &= !run;
            z_end += 1;
        }
        let mut y_end = y + 1;
        while grows.y
            && let Some(above) = self.layers.get_mut(y_end).map(|layer| &mut layer[z..z_end])
            && above.iter().all(|row| row & run == run)
        {
            above.iter_mut().for_each(|row| *row &= !run);
            y_end += 1;
        }
        [
            uvec3(run.trailing_zeros(), y as u32, z as u32),
            uvec3(63 - run.leading_zeros(), y_end as u32 - 1, z_end as u32 - 1),
        ]
    }
}

fn rows_with_bits(layer: &LayerBits) -> u64 {
    if layer.iter().fold(0, |any, row| any | row) == 0 {
        return 0;
    }
    layer.iter().rfold(0, |rows, &row| rows << 1 | u64::from(row != 0))
}

/// Each block of some layers, with the sides on which it joins its neighbours.
fn joins(
    world: &World,
    chunk: ChunkPos,
    shape: &Shape,
    layers: &[(usize, LayerBits)],
) -> Vec<(LocalPos, u8)> {
    let mut joins = Vec::new();
    for (y, layer) in layers {
        for z in bits(rows_with_bits(layer)) {
            let places = bits(layer[z]).map(|x| LocalPos::new(x as u8, *y as u8, z as u8));
            joins
                .extend(places.map(|place| (place, world.joined_sides(chunk.block(place), shape))));
        }
    }
    joins
}

/// The same space in fewer parts: the four octants of a slab become one, which then spans its block.
fn merged_parts(parts: &[Collider]) -> Vec<Collider> {
    let mut parts = parts.to_vec();
    for axis in [0, 2, 1] {
        let mut merged: Vec<Collider> = Vec::new();
        for part in parts {
            match merged.iter_mut().find(|other| is_one_box(other, &part, axis)) {
                Some(Collider { ends: [low, high], .. }) => {
                    *low = low.min(part.ends[0]);
                    *high = high.max(part.ends[1]);
                }
                None => merged.push(part),
            }
        }
        parts = merged;
    }
    let is_needless = |part: &Collider| parts.iter().any(|other| is_strictly_within(part, other));
    parts.iter().filter(|part| !is_needless(part)).copied().collect()
}

/// Whether `outer` is there whenever `inner` is, and is larger.
fn is_strictly_within(inner: &Collider, outer: &Collider) -> bool {
    (outer.condition == inner.condition || outer.condition.sides() == 0)
        && inner.ends != outer.ends
        && outer.ends[0].cmple(inner.ends[0]).all()
        && inner.ends[1].cmple(outer.ends[1]).all()
}

/// Whether two parts differ only along an axis, and meet there.
fn is_one_box(a: &Collider, b: &Collider, axis: usize) -> bool {
    let is_same = |other: usize| (0..2).all(|end| a.ends[end][other] == b.ends[end][other]);
    a.condition == b.condition
        && (0..3).all(|other| other == axis || is_same(other))
        && a.ends[0][axis] <= b.ends[1][axis]
        && b.ends[0][axis] <= a.ends[1][axis]
}
