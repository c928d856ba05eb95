//! A far tile as blocks: the parts of each column's spans that no neighbouring span hides.

use cuesta_world::{Face, FarGenerator, TilePos};

use super::{
    FarMesh, Rim, along, centres,
    columns::{Columns, FLOOR, LEVEL},
    far_mesh::Builder,
};
use crate::Mesher;

/// Where a tile's column is among the 66×66 that are surveyed for it.
fn index([x, z]: [usize; 2]) -> usize {
    66 * (z + 1) + x + 1
}

fn places() -> impl Iterator<Item = [usize; 2]> {
    (0..64 * 64).map(|i| [i % 64, i / 64])
}

impl Mesher {
    /// Meshes a tile as columns of blocks. Towards a tile of the same level it needs nothing more;
    /// towards any other, its [`Rim`] makes a seam.
    #[doc(hidden)]
    pub fn far_tile(&mut self, tile: TilePos, far: &dyn FarGenerator) -> (FarMesh, Rim) {
        let scratch = &mut self.tiles;
        scratch.columns.survey(far, centres(tile).grown(), &mut scratch.spans);
        let (columns, builder) = (&mut scratch.columns, &mut scratch.builder);
        columns.find_slopes(tile.spacing());
        if columns.is_plain() {
            mesh_plain(columns, builder);
        } else {
            places().for_each(|place| mesh_column(columns, place, builder));
        }
        let rim =
            Rim::blocky(tile, |side, i, add| columns.footing(index(along(side, i, 63)), side, add));
        (scratch.builder.finish(scratch.quads.take()), rim)
    }

    /// The rim of a column of real chunks, so that it too can be sealed against far tiles.
    #[doc(hidden)]
    pub fn chunk_rim(&mut self, tile: TilePos, far: &dyn FarGenerator) -> Rim {
        let (scratch, whole) = (&mut self.tiles, centres(tile));
        Rim::blocky(tile, |side, i, add| {
            // Only a strip is surveyed: the side's columns, and those just outside it.
            let (across, positive) = (side.axis() / 2, side.is_positive());
            if i == 0 {
                let mut strip = whole;
                strip.origin[across] += i64::from(whole.spacing) * if positive { 63 } else { -1 };
                strip.size[across] = 2;
                scratch.columns.survey(far, strip, &mut scratch.spans);
            }
            let [x, z] = along(side.opposite(), i, 1);
            scratch.columns.footing(z * scratch.columns.width + x, side, add)
        })
    }
}

/// The usual tile: one ground in every column, and at most one level sea on it. Each face is then a
/// comparison of two heights.
fn mesh_plain(columns: &Columns, builder: &mut Builder) {
    for place in places() {
        let (pieces, slope) = (columns.at(index(place)), columns.slopes[index(place)]);
        for &piece in pieces {
            builder.level(Face::PosY, place, piece.top, piece.paint(Face::PosY, slope));
        }
        if pieces[0].bottom > FLOOR {
            builder.level(Face::NegY, place, pieces[0].bottom, pieces[0].paint(Face::NegY, LEVEL));
        }
    }
    for (side, step) in TilePos::SIDES.into_iter().zip([-1, 1, -66, 66]) {
        for z in 0..64 {
            let first = index([0, z]);
            let (own, other) = (
                &columns.grounds[first..][..64],
                &columns.grounds[first.wrapping_add_signed(step)..][..64],
            );
            // Which columns have a wall is a coin toss, so they are found without a branch.
            let mut walled = own
                .iter()
                .zip(other)
                .rfold(0u64, |mask, (own, other)| mask << 1 | u64::from(own > other));
            while walled != 0 {
                let x = walled.trailing_zeros() as usize;
                walled &= walled - 1;
                let paint = columns.at(first + x)[0].paint(side, columns.slopes[first + x]);
                builder.wall(side, [x, z], other[x]..own[x], paint);
            }
        }
    }
}

/// Any column at all.
fn mesh_column(columns: &Columns, place: [usize; 2], builder: &mut Builder) {
    let index = index(place);
    let (pieces, slope) = (columns.at(index), columns.slopes[index]);
    for (n, &piece) in pieces.iter().enumerate() {
        if !pieces.get(n + 1).is_some_and(|above| above.bottom <= piece.top && above.hides(piece)) {
            builder.level(Face::PosY, place, piece.top, piece.paint(Face::PosY, slope));
        }
        let rests =
            pieces[..n].last().is_some_and(|under| under.top >= piece.bottom && under.hides(piece));
        if !rests && piece.bottom > FLOOR {
            builder.level(Face::NegY, place, piece.bottom, piece.paint(Face::NegY, LEVEL));
        }
        for side in TilePos::SIDES {
            // Walk up the neighbour, and wall off each gap in it.
            let (mut from, paint) = (piece.bottom, piece.paint(side, slope));
            for other in columns.beside(index, side).iter().filter(|other| other.hides(piece)) {
                builder.wall(side, place, from..other.bottom.min(piece.top), paint);
                from = from.max(other.top);
            }
            builder.wall(side, place, from..piece.top, paint);
        }
    }
}
