//! A far tile as blocks: the parts of each column's spans that no neighbouring span hides.

use cuesta_world::{BlockBox, Face, FarGenerator, Samples, Span, Spans, TilePos};

use super::{
    FarMesh, Rim, along, centres,
    far_mesh::{Builder, Paint, pack_color},
    rim::Footing,
};
use crate::Mesher;

const FLOOR: i32 = BlockBox::WORLD.min().y;
const CEILING: i32 = BlockBox::WORLD.max().y + 1;

/// A span in whole blocks.
#[derive(Clone, Copy)]
struct Piece {
    bottom: i32,
    top: i32,
    colors: [u16; 2],
    alpha: u8,
}

impl Piece {
    fn is_liquid(self) -> bool {
        self.alpha < 255
    }

    /// Solids hide everything, and liquids hide only liquids.
    fn hides(self, other: Self) -> bool {
        !self.is_liquid() || other.is_liquid()
    }

    fn paint(self, face: Face, slope: u8) -> Paint {
        let detail = if self.is_liquid() { self.alpha } else { slope };
        Paint {
            color: self.colors[usize::from(face != Face::PosY)],
            detail,
            liquid: self.is_liquid(),
        }
    }
}

/// A grid of columns, rounded.
#[derive(Default)]
pub(super) struct Columns {
    pieces: Vec<Piece>,
    starts: Vec<u32>,
    width: usize,
}

impl Columns {
    fn survey(&mut self, far: &dyn FarGenerator, samples: Samples, spans: &mut Spans) {
        spans.clear();
        far.survey(samples, spans);
        self.width = samples.size[0];
        self.pieces.clear();
        self.starts.clear();
        self.starts.push(0);
        for column in 0..samples.count() {
            for span in spans.column(column) {
                let [bottom, top] =
                    [span.bottom, span.top].map(|y| Span::round(y).clamp(FLOOR, CEILING));
                let [r, g, b, alpha] = span.color;
                if bottom < top {
                    self.pieces.push(Piece {
                        bottom,
                        top,
                        colors: [[r, g, b], span.side_color].map(pack_color),
                        alpha,
                    });
                }
            }
            self.starts.push(self.pieces.len() as u32);
        }
    }

    #[inline]
    fn at(&self, index: usize) -> &[Piece] {
        &self.pieces[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    #[inline]
    fn beside(&self, index: usize, side: Face) -> &[Piece] {
        let [x, _, z] = side.normal();
        self.at(index.wrapping_add_signed(x as isize + z as isize * self.width as isize))
    }

    /// The ground's normal, as x and z in sevenths. Far columns are about a pixel wide, so they
    /// are lit partly by this: lit only by their own faces, they would shimmer.
    #[inline]
    fn slope(&self, index: usize, own: i32, spacing: u32) -> u8 {
        let [west, east, north, south] =
            TilePos::SIDES.map(|side| self.beside(index, side).first().map_or(own, |p| p.top));
        let (x, y, z) = ((west - east) as f32, 2.0 * spacing as f32, (north - south) as f32);
        let scale = 7.0 / (x * x + y * y + z * z).sqrt();
        (x * scale + 8.5) as u8 | ((z * scale + 8.5) as u8) << 4
    }

    /// What a seam needs to know of a column on a tile's side.
    fn footing(&self, index: usize, side: Face, slope: impl Fn(i32) -> u8) -> Footing {
        let ground = |pieces: &[Piece]| pieces.first().copied().filter(|piece| !piece.is_liquid());
        ground(self.at(index)).map_or(Footing::NONE, |own| Footing {
            top: own.top,
            unwalled: own.bottom
                ..ground(self.beside(index, side))
                    .map_or(own.bottom, |other| other.top.min(own.top)),
            paint: own.paint(side, slope(own.top)),
        })
    }
}

impl Mesher {
    /// Meshes a tile as columns of blocks. Towards a tile of the same level it needs nothing more;
    /// towards any other, its [`Rim`] makes a seam.
    pub fn far_tile(&mut self, tile: TilePos, far: &dyn FarGenerator) -> (FarMesh, Rim) {
        let scratch = &mut self.tiles;
        scratch.columns.survey(far, centres(tile).grown(), &mut scratch.spans);
        let (columns, index) = (&scratch.columns, |[x, z]: [usize; 2]| 66 * (z + 1) + x + 1);
        for place in (0..64 * 64).map(|i| [i % 64, i / 64]) {
            mesh_column(columns, index(place), place, tile.spacing(), &mut scratch.builder);
        }
        let rim = Rim::blocky(tile, |side, i| {
            let at = index(along(side, i, 63));
            columns.footing(at, side, |top| columns.slope(at, top, tile.spacing()))
        });
        (scratch.builder.finish(scratch.quads.take()), rim)
    }

    /// The rim of a column of real chunks, so that it too can be sealed against far tiles.
    pub fn chunk_rim(&mut self, tile: TilePos, far: &dyn FarGenerator) -> Rim {
        const LEVEL_GROUND: u8 = 0x88;

        let (scratch, whole) = (&mut self.tiles, centres(tile));
        Rim::blocky(tile, |side, i| {
            // Only a strip is surveyed: the side's columns, and those just outside it.
            let (across, positive) = (side.axis() / 2, side.is_positive());
            if i == 0 {
                let mut strip = whole;
                strip.origin[across] += i64::from(whole.spacing) * if positive { 63 } else { -1 };
                strip.size[across] = 2;
                scratch.columns.survey(far, strip, &mut scratch.spans);
            }
            let [x, z] = along(side.opposite(), i, 1);
            scratch.columns.footing(z * scratch.columns.width + x, side, |_| LEVEL_GROUND)
        })
    }
}

#[inline]
fn mesh_column(
    columns: &Columns,
    index: usize,
    place: [usize; 2],
    spacing: u32,
    builder: &mut Builder,
) {
    let pieces = columns.at(index);
    let Some(ground) = pieces.first() else { return };
    let slope = columns.slope(index, ground.top, spacing);
    for (n, &piece) in pieces.iter().enumerate() {
        if !pieces.get(n + 1).is_some_and(|above| above.bottom <= piece.top && above.hides(piece)) {
            builder.level(Face::PosY, place, piece.top, piece.paint(Face::PosY, slope));
        }
        let rests =
            pieces[..n].last().is_some_and(|under| under.top >= piece.bottom && under.hides(piece));
        if !rests && piece.bottom > FLOOR {
            builder.level(Face::NegY, place, piece.bottom, piece.paint(Face::NegY, 0x88));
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
