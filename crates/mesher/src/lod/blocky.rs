//! A far tile as blocks: the parts of each column's spans that no neighbouring span hides.

use cuesta_world::{Face, FarGenerator, Samples, TilePos};

use super::{
    FarMesh, Rim, TileMesher, along, centres,
    columns::{Columns, FLAT, FLOOR},
    far_mesh::Builder,
};

/// Where a tile's column is among the 66×66 that are surveyed for it.
fn index([x, z]: [usize; 2]) -> usize {
    66 * (z + 1) + x + 1
}

fn places() -> impl Iterator<Item = [usize; 2]> {
    (0..64 * 64).map(|i| [i % 64, i / 64])
}

impl TileMesher {
    pub(crate) fn far_tile(&mut self, tile: TilePos, far: &dyn FarGenerator) -> (FarMesh, Rim) {
        let Self { spans, columns, builder, quads, .. } = self;
        columns.survey(far, centres(tile).grown(), spans);
        columns.find_slopes(tile.spacing());
        if columns.is_plain() {
            mesh_plain(columns, builder);
        } else {
            places().for_each(|place| mesh_column(columns, place, builder));
        }
        let rim =
            Rim::blocky(tile, |side, i, add| columns.skirt(index(along(side, i, 63)), side, add));
        (builder.finish(quads.take()), rim)
    }

    pub(crate) fn chunk_rim(&mut self, tile: TilePos, far: &dyn FarGenerator) -> Rim {
        Rim::blocky(tile, |side, i, add| {
            if i == 0 {
                self.columns.survey(far, border_strip(tile, side), &mut self.spans);
            }
            let [x, z] = along(side.opposite(), i, 1);
            self.columns.skirt(z * self.columns.width + x, side, add)
        })
    }
}

/// The columns along a side of a tile, and those just outside it.
fn border_strip(tile: TilePos, side: Face) -> Samples {
    let mut strip = centres(tile);
    let across = side.axis() / 2;
    let first = if side.is_positive() { 63 } else { -1 };
    strip.origin[across] += first * i64::from(strip.spacing);
    strip.size[across] = 2;
    strip
}

/// The usual tile: one ground in every column, and at most one level sea on it. Each face is then a
/// comparison of two heights.
fn mesh_plain(columns: &Columns, builder: &mut Builder) {
    for place in places() {
        let spans = columns.at(index(place));
        let slope = columns.slopes[index(place)];
        for &span in spans {
            builder.horizontal(Face::PosY, place, span.top, span.material(Face::PosY, slope));
        }
        if spans[0].bottom > FLOOR {
            builder.horizontal(
                Face::NegY,
                place,
                spans[0].bottom,
                spans[0].material(Face::NegY, FLAT),
            );
        }
    }
    for (side, step) in TilePos::SIDES.into_iter().zip([-1, 1, -66, 66]) {
        for z in 0..64 {
            let first = index([0, z]);
            let own = &columns.grounds[first..][..64];
            let other = &columns.grounds[first.wrapping_add_signed(step)..][..64];
            // Which columns have a wall is a coin toss, so they are found without a branch.
            let mut walled = own
                .iter()
                .zip(other)
                .rfold(0u64, |mask, (own, other)| mask << 1 | u64::from(own > other));
            while walled != 0 {
                let x = walled.trailing_zeros() as usize;
                walled &= walled - 1;
                let material = columns.at(first + x)[0].material(side, columns.slopes[first + x]);
                builder.wall(side, [x, z], other[x]..own[x], material);
            }
        }
    }
}

/// Any column at all.
fn mesh_column(columns: &Columns, place: [usize; 2], builder: &mut Builder) {
    let index = index(place);
    let spans = columns.at(index);
    let slope = columns.slopes[index];
    for (n, &span) in spans.iter().enumerate() {
        if !spans.get(n + 1).is_some_and(|above| above.bottom <= span.top && above.hides(span)) {
            builder.horizontal(Face::PosY, place, span.top, span.material(Face::PosY, slope));
        }
        let rests =
            spans[..n].last().is_some_and(|under| under.top >= span.bottom && under.hides(span));
        if !rests && span.bottom > FLOOR {
            builder.horizontal(Face::NegY, place, span.bottom, span.material(Face::NegY, FLAT));
        }
        for side in TilePos::SIDES {
            // Walk up the neighbour, and wall off each gap in it.
            let mut from = span.bottom;
            let material = span.material(side, slope);
            for other in columns.beside(index, side).iter().filter(|other| other.hides(span)) {
                builder.wall(side, place, from..other.bottom.min(span.top), material);
                from = from.max(other.top);
            }
            builder.wall(side, place, from..span.top, material);
        }
    }
}
