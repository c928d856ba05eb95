//! Seals a tile against neighbours of other levels.
//!
//! Tiles of one level agree about their border, because each samples one column past it. Tiles of
//! different levels do not, and a fixed skirt cannot make up for that: no depth is enough for every
//! cliff, and a deep one is all overdraw. So each tile keeps the heights along its sides, and
//! whenever its neighbours change, a small mesh is made that goes exactly down to theirs.

use std::ops::Range;

use cuesta_kernel::internal::Buffer;
use cuesta_world::{Face, Span, TilePos};

use super::{
    FarMesh, SmoothMesh, along,
    far_mesh::{Builder, Material},
};
use crate::GridVertex;

/// What a seam needs to hang a skirt from the ground of one column on a blocky tile's side.
#[derive(Clone, Debug)]
pub(super) struct GroundSkirt {
    pub(super) top: i32,
    /// The part of its outer face that the tile's mesh left out, as hidden at its own level.
    pub(super) unwalled: Range<i32>,
    pub(super) material: Material,
}

impl GroundSkirt {
    pub(super) const NONE: Self = Self {
        top: i32::MIN,
        unwalled: 0..0,
        material: Material { color: 0, detail: 0, liquid: false },
    };
}

/// A part of a bridge, a roof or the like whose outer face the tile's mesh left out. Another level
/// draws such things at another width, so a seam always closes them.
#[derive(Clone, Debug)]
pub(super) struct OverhangSkirt {
    pub(super) heights: Range<i32>,
    pub(super) material: Material,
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

/// A [`OverhangSkirt`], and where on the rim it is.
#[derive(Clone, Debug)]
struct Overhang {
    side: Face,
    /// Its column, counted along that side.
    place: usize,
    skirt: OverhangSkirt,
}

/// A tile's skirts, in the form of the tile's own mesh.
pub(crate) enum Seam {
    Far(FarMesh),
    Smooth(SmoothMesh),
}

/// For each side that has a neighbour of another level: how low its ground gets beyond each column.
type Lows = [Option<[i32; 64]>; 4];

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
        mut ground_skirt: impl FnMut(Face, usize, &mut dyn FnMut(OverhangSkirt)) -> GroundSkirt,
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

    /// How low the ground gets along the `i`th 64th of a side.
    fn lowest(&self, side: Face, i: usize) -> i32 {
        match &self.sides {
            Sides::Blocky(sides) => sides[side_index(side)][i].top,
            Sides::Smooth(sides) => {
                let ends = &sides[side_index(side)][i..=i + 1];
                Span::round(ends[0].position[1].min(ends[1].position[1])).saturating_sub(1)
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
            let lows = lows[side_index(side)].get_or_insert([i32::MAX; 64]);
            for at in (0..64).map(|step| finer.origin()[axis] + step * i64::from(finer.spacing())) {
                let [ours, theirs] = [self, other]
                    .map(|rim| ((at - rim.tile.origin()[axis]) >> rim.tile.level()) as usize & 63);
                lows[ours] = lows[ours].min(other.lowest(side.opposite(), theirs));
            }
        }
        lows
    }

    fn blocky_skirts(&self, sides: &[[GroundSkirt; 64]; 4], lows: &Lows) -> FarMesh {
        let mut builder = Builder::default();
        for side in TilePos::SIDES {
            let Some(lows) = &lows[side_index(side)] else { continue };
            for (i, skirt) in sides[side_index(side)].iter().enumerate() {
                // One block further, so that no light shows where the two grounds are level.
                let bottom = skirt.unwalled.start.max(lows[i].saturating_sub(1));
                builder.wall(side, along(side, i, 63), bottom..skirt.unwalled.end, skirt.material);
            }
        }
        for Overhang { side, place, skirt } in &self.overhangs {
            if lows[side_index(*side)].is_some() {
                builder.wall(
                    *side,
                    along(*side, *place, 63),
                    skirt.heights.clone(),
                    skirt.material,
                );
            }
        }
        builder.finish(Buffer::default())
    }

    fn smooth_skirts(&self, sides: &[[GridVertex; 65]; 4], lows: &Lows) -> SmoothMesh {
        let mut vertices = Buffer::default();
        for side in TilePos::SIDES {
            let Some(lows) = &lows[side_index(side)] else { continue };
            let top = sides[side_index(side)];
            let mut bottom = top;
            for (i, vertex) in bottom.iter_mut().enumerate() {
                let low = lows[i.saturating_sub(1)].min(lows[i.min(63)]) as f32;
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
