//! Seals a tile against neighbours of other levels.
//!
//! Tiles of one level agree about their border, because each samples one column past it. Tiles of
//! different levels do not, and a fixed skirt cannot make up for that: no depth is enough for every
//! cliff, and a deep one is all overdraw. So each tile keeps the heights along its sides, and
//! whenever its neighbours change, a small mesh is made that goes exactly down to theirs.
//!
//! Chunks may have caves that no survey knows of. So towards them a skirt goes on down, in the dark.

use std::ops::Range;

use cuesta_kernel::internal::Buffer;
use cuesta_world::{Face, Span, TilePos};

use super::{
    FarLight, FarMesh, SmoothMesh, along,
    far_mesh::{Builder, Material},
};
use crate::GridVertex;

/// How far under the ground, and under y = 0, a skirt closes the caves of chunks.
const CAVE_DEPTH: i32 = 256;

/// The part of a span's outer face that its tile's mesh left out, as hidden at its own level.
#[derive(Clone, Debug)]
pub(super) struct Skirt {
    pub(super) heights: Range<i32>,
    /// In the light of the air over the span.
    pub(super) material: Material,
    /// The lowest that daylight gets in the columns round it.
    pub(super) lit_from: i32,
}

/// What a seam needs to hang a skirt from the ground of one column on a blocky tile's side.
#[derive(Clone, Debug)]
pub(super) struct GroundSkirt {
    pub(super) top: i32,
    /// The top of the column's highest solid, over which it is open to the sky.
    pub(super) open_from: i32,
    pub(super) skirt: Skirt,
}

impl GroundSkirt {
    pub(super) const NONE: Self = Self {
        top: i32::MIN,
        open_from: i32::MIN,
        skirt: Skirt { heights: 0..0, material: Material::solid(0, 0), lit_from: 0 },
    };
}

/// What the tiles of other levels have beyond one column of a side.
#[derive(Clone, Copy)]
struct Beyond {
    /// How low their ground gets, and how low the open sky reaches.
    lowest: i32,
    open_from: i32,
    has_chunks: bool,
}

/// The ground along a tile's four sides, from which [`Rim::seam`] makes its skirts.
///
/// Tiles of different levels of detail disagree about the height of their common border, which would
/// leave cracks. A streamer keeps the rim that comes with each tile from
/// [`Mesher::far_tile`](crate::Mesher::far_tile), [`smooth_tile`](crate::Mesher::smooth_tile) or
/// [`chunk_rim`](crate::Mesher::chunk_rim), and makes a tile's seam again whenever its neighbours change.
#[derive(Clone, Debug)]
pub struct Rim {
    tile: TilePos,
    sides: Sides,
    overhangs: Vec<Overhang>,
}

/// The skirt of a bridge, a roof or the like, and where on the rim it is. Another level draws such things
/// at another width, so a seam always closes them.
#[derive(Clone, Debug)]
struct Overhang {
    side: Face,
    /// Its column, counted along that side.
    place: usize,
    skirt: Skirt,
}

/// A tile's skirts, in the form of the tile's own mesh.
pub(crate) enum Seam {
    Far(FarMesh),
    Smooth(SmoothMesh),
}

/// For each side that has a neighbour of another level, and each column along it.
type Lows = [Option<[Beyond; 64]>; 4];

/// In the order of [`TilePos::SIDES`].
#[derive(Clone, Debug)]
enum Sides {
    Blocky(Box<[[GroundSkirt; 64]; 4]>),
    Smooth(Box<[[GridVertex; 65]; 4]>),
}

/// Where a side is in [`TilePos::SIDES`].
fn side_index(side: Face) -> usize {
    side.axis() + side.index() % 2
}

impl Rim {
    pub(super) fn blocky(
        tile: TilePos,
        mut ground_skirt: impl FnMut(Face, usize, &mut dyn FnMut(Skirt)) -> GroundSkirt,
    ) -> Self {
        let mut overhangs = Vec::new();
        let sides = TilePos::SIDES.map(|side| {
            std::array::from_fn(|i| {
                ground_skirt(side, i, &mut |skirt| {
                    overhangs.push(Overhang { side, place: i, skirt })
                })
            })
        });
        Self { tile, sides: Sides::Blocky(Box::new(sides)), overhangs }
    }

    pub(super) fn smooth(tile: TilePos, vertex: impl Fn(Face, usize) -> GridVertex) -> Self {
        let sides = TilePos::SIDES.map(|side| std::array::from_fn(|i| vertex(side, i)));
        Self { tile, sides: Sides::Smooth(Box::new(sides)), overhangs: Vec::new() }
    }

    /// The memory that it holds, for a streamer's budget: a few kilobytes.
    pub fn bytes(&self) -> usize {
        match &self.sides {
            Sides::Blocky(sides) => size_of_val(&**sides) + size_of_val(&*self.overhangs),
            Sides::Smooth(sides) => size_of_val(&**sides),
        }
    }

    /// What it has along the `i`th 64th of a side.
    fn seen_from_outside(&self, side: Face, i: usize) -> Beyond {
        match &self.sides {
            Sides::Blocky(sides) => {
                let GroundSkirt { top, open_from, .. } = sides[side_index(side)][i];
                Beyond { lowest: top, open_from, has_chunks: self.tile.level() == 0 }
            }
            Sides::Smooth(sides) => {
                let ends = &sides[side_index(side)][i..=i + 1];
                let lowest =
                    Span::round(ends[0].position[1].min(ends[1].position[1])).saturating_sub(1);
                Beyond { lowest, open_from: lowest, has_chunks: false }
            }
        }
    }

    pub(crate) fn skirts<'a>(&self, neighbors: impl IntoIterator<Item = (Face, &'a Self)>) -> Seam {
        let lows = self.lows(neighbors);
        match &self.sides {
            Sides::Blocky(sides) => Seam::Far(self.blocky_skirts(sides, &lows)),
            Sides::Smooth(sides) => Seam::Smooth(self.smooth_skirts(sides, &lows)),
        }
    }

    fn lows<'a>(&self, neighbors: impl IntoIterator<Item = (Face, &'a Self)>) -> Lows {
        let mut lows: Lows = [None; 4];
        for (side, other) in neighbors {
            if side.axis() == 1 || other.tile.level() == self.tile.level() {
                continue;
            }
            // Walk the shared stretch in steps of the finer tile.
            let axis = 1 - side.axis() / 2;
            let finer = if other.tile.level() < self.tile.level() { other.tile } else { self.tile };
            let nothing = Beyond { lowest: i32::MAX, open_from: i32::MAX, has_chunks: false };
            let lows = lows[side_index(side)].get_or_insert([nothing; 64]);
            for at in (0..64).map(|step| finer.origin()[axis] + step * i64::from(finer.spacing())) {
                let [ours, theirs] = [self, other]
                    .map(|rim| ((at - rim.tile.origin()[axis]) >> rim.tile.level()) as usize & 63);
                let (all, new) =
                    (&mut lows[ours], other.seen_from_outside(side.opposite(), theirs));
                all.lowest = all.lowest.min(new.lowest);
                all.open_from = all.open_from.min(new.open_from);
                all.has_chunks |= new.has_chunks;
            }
        }
        lows
    }

    fn blocky_skirts(&self, sides: &[[GroundSkirt; 64]; 4], lows: &Lows) -> FarMesh {
        let mut builder = Builder::default();
        for side in TilePos::SIDES {
            let Some(lows) = &lows[side_index(side)] else { continue };
            for (i, GroundSkirt { skirt, .. }) in sides[side_index(side)].iter().enumerate() {
                // One block further, so that no light shows where the two grounds are level.
                let bottom = skirt.heights.start.max(lows[i].lowest.saturating_sub(1));
                let shown = Skirt { heights: bottom..skirt.heights.end, ..skirt.clone() };
                self.hang(&shown, side, i, lows[i], &mut builder);
                if lows[i].has_chunks {
                    let top = bottom.min(skirt.heights.end);
                    let caves = skirt.heights.start.max(top.min(0).saturating_sub(CAVE_DEPTH))..top;
                    let material = skirt.material.in_light(FarLight::DARK);
                    builder.wall(side, along(side, i, 63), caves, material);
                }
            }
        }
        for Overhang { side, place, skirt } in &self.overhangs {
            if let Some(lows) = &lows[side_index(*side)] {
                self.hang(skirt, *side, *place, lows[*place], &mut builder);
            }
        }
        builder.finish(Buffer::default())
    }

    /// Adds a skirt. What is well under all the daylight near it is dark: that can be seen only from a cave
    /// which this tile lacks.
    fn hang(&self, skirt: &Skirt, side: Face, i: usize, beyond: Beyond, builder: &mut Builder) {
        let Range { start: bottom, end: top } = skirt.heights;
        let unevenness = 4 + 2 * self.tile.spacing() as i32;
        let lit_from =
            skirt.lit_from.saturating_sub(unevenness).min(beyond.open_from.saturating_sub(1));
        let column = along(side, i, 63);
        builder.wall(
            side,
            column,
            bottom..lit_from.min(top),
            skirt.material.in_light(FarLight::DARK),
        );
        builder.wall(side, column, lit_from.max(bottom)..top, skirt.material);
    }

    fn smooth_skirts(&self, sides: &[[GridVertex; 65]; 4], lows: &Lows) -> SmoothMesh {
        let mut vertices = Buffer::default();
        for side in TilePos::SIDES {
            let Some(lows) = &lows[side_index(side)] else { continue };
            let top = sides[side_index(side)];
            let mut bottom = top;
            for (i, vertex) in bottom.iter_mut().enumerate() {
                let low = lows[i.saturating_sub(1)].lowest.min(lows[i.min(63)].lowest) as f32;
                vertex.position[1] =
                    vertex.position[1].min(low) - 1.0 - self.tile.spacing() as f32 / 8.0;
            }
            // A grid faces up when its rows go along x and follow one another along z.
            let rows =
                if matches!(side, Face::PosZ | Face::NegX) { [top, bottom] } else { [bottom, top] };
            vertices.extend(rows.as_flattened());
        }
        SmoothMesh { vertices, rows: 2 }
    }
}
