//! The 64³ blocks round an octant of a chunk, as rows of bits.

use std::collections::BTreeMap;

use glam::IVec3;

use super::{
    LightSnapshot, is_clear,
    shelter::{Shade, Shelter},
};
use crate::{
    Block, BlockId, Chunk,
    storage::{
        chunk::planes_of,
        planes::{Planes, entry_bit},
        selection::Selection,
    },
};

/// A bit for each block along x, in rows by y and then z.
pub(super) type Rows = Box<[[u64; 64]; 64]>;

pub(super) fn no_rows() -> Rows {
    vec![[0; 64]; 64].try_into().expect("that is its length")
}

/// Along one axis, the part of the 64 blocks that is in one chunk.
#[derive(Clone, Copy)]
struct Piece {
    chunk: i32,
    from: usize,
    to: usize,
    length: usize,
}

const PIECES: [[Piece; 2]; 2] = [
    [
        Piece { chunk: -1, from: 48, to: 0, length: 16 },
        Piece { chunk: 0, from: 0, to: 16, length: 48 },
    ],
    [
        Piece { chunk: 0, from: 16, to: 0, length: 48 },
        Piece { chunk: 1, from: 0, to: 48, length: 16 },
    ],
];

/// Adds a part of a chunk's layer to a layer of the neighbourhood.
fn paste(layer: &[u64; 64], x: Piece, z: Piece, into: &mut [u64; 64]) {
    let rows = into[z.to..][..z.length].iter_mut().zip(&layer[z.from..]);
    rows.for_each(|(into, row)| *into |= row >> x.from << x.to);
}

/// The octant itself is blocks 16 to 47 along each axis.
pub(super) struct Neighborhood<'a> {
    snapshot: &'a LightSnapshot,
    octant: [usize; 3],
    pieces: [[Piece; 2]; 3],
}

impl<'a> Neighborhood<'a> {
    pub(super) fn new(snapshot: &'a LightSnapshot, octant: [usize; 3]) -> Self {
        Self { snapshot, octant, pieces: octant.map(|half| PIECES[half]) }
    }

    /// Its lowest block: x and z in the chunk's column, and y in the world.
    pub(super) fn origin(&self) -> IVec3 {
        IVec3::from(self.octant.map(|half| 32 * half as i32 - 16))
            + IVec3::Y * 64 * self.snapshot.height
    }

    pub(super) fn shade(&self) -> Option<&'a Shade> {
        self.snapshot.shelter.as_deref().map(Shelter::shade)
    }

    /// The clear blocks of a layer over it, at a y of the world.
    pub(super) fn clear_layer_above(&self, y: i32) -> [u64; 64] {
        let LightSnapshot { near, overhead, height, .. } = self.snapshot;
        let [xs, _, zs] = self.pieces;
        let mut clear = [0; 64];
        for (x, z) in xs.into_iter().flat_map(|x| zs.map(|z| (x, z))) {
            let offset = [x.chunk, (y >> 6) - height, z.chunk];
            let chunk = match offset[1] {
                ..=1 => Some(near.chunk(offset)),
                _ => overhead.iter().find(|(at, _)| *at == offset).map(|(_, chunk)| chunk),
            };
            let layer = chunk.map_or([u64::MAX; 64], |chunk| {
                Selection::new(chunk, |block| is_clear(near.registry(), block))
                    .layer(y as usize & 63)
            });
            paste(&layer, x, z, &mut clear);
        }
        clear
    }

    fn chunks(&self) -> impl Iterator<Item = ([Piece; 3], &'a Chunk)> {
        let pieces = (0..8).map(|i| [0, 1, 2].map(|axis| self.pieces[axis][i >> axis & 1]));
        pieces.map(|pieces| (pieces, self.snapshot.near.chunk(pieces.map(|piece| piece.chunk))))
    }

    pub(super) fn gather(&self, is_chosen: impl Fn(BlockId) -> bool) -> Rows {
        let mut rows = no_rows();
        for ([x, y, z], chunk) in self.chunks() {
            let choice = Selection::new(chunk, &is_chosen);
            for step in (0..y.length).take_while(|_| !choice.is_empty()) {
                let layer = choice.layer_within(y.from + step, z.from..z.from + z.length);
                paste(&layer, x, z, &mut rows[y.to + step]);
            }
        }
        rows
    }

    pub(super) fn clear(&self) -> Rows {
        self.gather(|block| is_clear(self.snapshot.near.registry(), block))
    }

    /// Where the sky shines in from above, by z.
    pub(super) fn skylight(&self) -> [u64; 64] {
        let near = &self.snapshot.near;
        let [xs, [_, top], zs] = self.pieces;
        let mut open = [0; 64];
        for (x, z) in xs.into_iter().flat_map(|x| zs.map(|z| (x, z))) {
            let higher = self.snapshot.overhead.iter();
            let higher = higher.filter(|(at, _)| [at[0], at[2]] == [x.chunk, z.chunk]);
            let beside = (top.chunk..=1).map(|y| {
                (near.chunk([x.chunk, y, z.chunk]), if y == top.chunk { top.length } else { 0 })
            });
            let mut shaft = [u64::MAX; 64];
            for (chunk, first) in beside.chain(higher.map(|(_, chunk)| (chunk, 0))) {
                let clear = Selection::new(chunk, |block| is_clear(near.registry(), block));
                for y in (first..64).filter(|&y| clear.fills_layer(y) != Some(true)) {
                    if shaft == [0; 64] {
                        break;
                    }
                    shaft.iter_mut().zip(clear.layer(y)).for_each(|(open, clear)| *open &= clear);
                }
            }
            paste(&shaft, x, z, &mut open);
        }
        open
    }

    /// The blocks that glow, by the levels of their red, green and blue.
    pub(super) fn lamps(&self) -> BTreeMap<[u8; 3], Rows> {
        let glow = |block| self.snapshot.near.registry().get(block).map_or([0; 3], Block::light);
        let mut lamps = BTreeMap::new();
        for ([_, y, _], chunk) in self.chunks() {
            let Planes { palette, layers: summaries, .. } = planes_of(chunk);
            let present = summaries[y.from..][..y.length].iter().fold(0, |all, layer| all | layer);
            for (index, levels) in palette.iter().map(|&block| glow(block)).enumerate() {
                if levels != [0; 3] && present & entry_bit(index) != 0 {
                    lamps
                        .entry(levels)
                        .or_insert_with(|| self.gather(|block| glow(block) == levels));
                }
            }
        }
        lamps.retain(|_, rows| rows.as_flattened().iter().any(|&row| row != 0));
        lamps
    }
}
