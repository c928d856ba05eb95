//! Seals a tile against neighbours of other levels.
//!
//! Tiles of one level agree about their border, because each samples one column past it. Tiles of
//! different levels do not, and a fixed skirt cannot make up for that: no depth is enough for every
//! cliff, and a deep one is all overdraw. So each tile keeps the heights along its sides, and
//! whenever its neighbours change, a small mesh is made that goes exactly down to theirs.

use std::ops::Range;

use cuesta_world::{Face, Span, TilePos};

use super::{
    SmoothMesh, along,
    far_mesh::{Builder, Paint},
};
use crate::{GridVertex, MeshData, buffer::Buffer};

/// The ground of one column on a blocky tile's side.
#[derive(Clone, Debug)]
pub(super) struct Footing {
    pub(super) top: i32,
    /// The part of its outer face that the tile's mesh left out, as hidden at its own level.
    pub(super) unwalled: Range<i32>,
    pub(super) paint: Paint,
}

impl Footing {
    pub(super) const NONE: Self =
        Self { top: i32::MIN, unwalled: 0..0, paint: Paint { color: 0, detail: 0, liquid: false } };
}

/// A part of a bridge, a roof or the like whose outer face the tile's mesh left out. Another level
/// draws such things at another width, so a seam always closes them.
#[derive(Clone, Debug)]
pub(super) struct Stump {
    pub(super) heights: Range<i32>,
    pub(super) paint: Paint,
}

/// The ground along a tile's four sides.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Rim {
    tile: TilePos,
    sides: Sides,
    /// Each with its side, and its place along that.
    stumps: Vec<(Face, usize, Stump)>,
}

/// In the order of [`TilePos::SIDES`].
#[derive(Clone, Debug)]
enum Sides {
    Blocky(Box<[[Footing; 64]; 4]>),
    Smooth(Box<[[GridVertex; 65]; 4]>),
}

fn number(side: Face) -> usize {
    side.axis() + side.index() % 2
}

impl Rim {
    pub(super) fn blocky(
        tile: TilePos,
        mut footing: impl FnMut(Face, usize, &mut dyn FnMut(Stump)) -> Footing,
    ) -> Self {
        let mut stumps = Vec::new();
        let sides = TilePos::SIDES.map(|side| {
            std::array::from_fn(|i| footing(side, i, &mut |stump| stumps.push((side, i, stump))))
        });
        Self { tile, sides: Sides::Blocky(Box::new(sides)), stumps }
    }

    pub(super) fn smooth(tile: TilePos, vertex: impl Fn(Face, usize) -> GridVertex) -> Self {
        let sides = TilePos::SIDES.map(|side| std::array::from_fn(|i| vertex(side, i)));
        Self { tile, sides: Sides::Smooth(Box::new(sides)), stumps: Vec::new() }
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        match &self.sides {
            Sides::Blocky(sides) => size_of_val(&**sides) + size_of_val(&*self.stumps),
            Sides::Smooth(sides) => size_of_val(&**sides),
        }
    }

    /// How low the ground gets along the `i`th 64th of a side.
    fn lowest(&self, side: Face, i: usize) -> i32 {
        match &self.sides {
            Sides::Blocky(sides) => sides[number(side)][i].top,
            Sides::Smooth(sides) => {
                let ends = &sides[number(side)][i..=i + 1];
                Span::round(ends[0].position[1].min(ends[1].position[1])).saturating_sub(1)
            }
        }
    }

    /// The walls from this tile's ground down to that of the tiles beyond its sides. Neighbours of
    /// its own level need none, and are passed over.
    pub fn seam<'a>(&self, neighbors: impl IntoIterator<Item = (Face, &'a Self)>) -> MeshData {
        let mut lows: [Option<[i32; 64]>; 4] = [None; 4];
        for (side, other) in neighbors {
            if side.axis() == 1 || other.tile.level() == self.tile.level() {
                continue;
            }
            // Walk the shared stretch in steps of the finer tile.
            let axis = 1 - side.axis() / 2;
            let finer = if other.tile.level() < self.tile.level() { other.tile } else { self.tile };
            let lows = lows[number(side)].get_or_insert([i32::MAX; 64]);
            for at in (0..64).map(|step| finer.origin()[axis] + step * i64::from(finer.spacing())) {
                let [ours, theirs] = [self, other]
                    .map(|rim| ((at - rim.tile.origin()[axis]) >> rim.tile.level()) as usize & 63);
                lows[ours] = lows[ours].min(other.lowest(side.opposite(), theirs));
            }
        }

        let open = TilePos::SIDES
            .into_iter()
            .zip(&lows)
            .filter_map(|(side, lows)| Some((side, lows.as_ref()?)));
        match &self.sides {
            Sides::Blocky(sides) => {
                let mut builder = Builder::default();
                for (side, lows) in open {
                    for (i, (Footing { unwalled, paint, .. }, &low)) in
                        sides[number(side)].iter().zip(lows).enumerate()
                    {
                        // One block further, so that no light shows where the two grounds are level.
                        builder.wall(
                            side,
                            along(side, i, 63),
                            unwalled.start.max(low.saturating_sub(1))..unwalled.end,
                            *paint,
                        );
                    }
                }
                for (side, i, Stump { heights, paint }) in &self.stumps {
                    if lows[number(*side)].is_some() {
                        builder.wall(*side, along(*side, *i, 63), heights.clone(), *paint);
                    }
                }
                MeshData::Far(builder.finish(Buffer::default()))
            }
            Sides::Smooth(sides) => {
                let mut vertices = Buffer::default();
                for (side, lows) in open {
                    let edge = sides[number(side)];
                    let mut hem = edge;
                    for (i, vertex) in hem.iter_mut().enumerate() {
                        let low = lows[i.saturating_sub(1)].min(lows[i.min(63)]) as f32;
                        vertex.position[1] =
                            vertex.position[1].min(low) - 1.0 - self.tile.spacing() as f32 / 8.0;
                    }
                    // A grid faces up when its rows go along x and follow one another along z.
                    let rows = if matches!(side, Face::PosZ | Face::NegX) {
                        [edge, hem]
                    } else {
                        [hem, edge]
                    };
                    vertices.extend(rows.as_flattened());
                }
                MeshData::Smooth(SmoothMesh { vertices, rows: 2 })
            }
        }
    }
}
