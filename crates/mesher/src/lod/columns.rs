//! A survey's spans, rounded to whole blocks and made ready for meshing.

use cuesta_world::{BlockBox, Face, FarGenerator, Samples, Span, Spans};

use super::{
    far_mesh::{Paint, pack_color},
    rim::{Footing, Stump},
};

pub(super) const FLOOR: i32 = BlockBox::WORLD.min().y;
const CEILING: i32 = BlockBox::WORLD.max().y + 1;
/// The slope of level ground.
pub(super) const LEVEL: u8 = 0x88;

/// A span in whole blocks.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) bottom: i32,
    pub(super) top: i32,
    colors: [u16; 2],
    alpha: u8,
}

impl Piece {
    fn is_liquid(self) -> bool {
        self.alpha < 255
    }

    /// Solids hide everything, and liquids hide only liquids.
    pub(super) fn hides(self, other: Self) -> bool {
        !self.is_liquid() || other.is_liquid()
    }

    #[inline]
    pub(super) fn paint(self, face: Face, slope: u8) -> Paint {
        let depth = (self.top - self.bottom).min(15) as u8;
        let detail = if self.is_liquid() {
            (self.alpha.saturating_add(8) / 17).clamp(1, 14) << 4 | depth
        } else {
            slope
        };
        Paint {
            color: self.colors[usize::from(face != Face::PosY)],
            detail,
            liquid: self.is_liquid(),
        }
    }
}

#[derive(Default)]
pub(super) struct Columns {
    pub(super) width: usize,
    pieces: Vec<Piece>,
    starts: Vec<u32>,
    /// The top of each column's first piece, or [`FLOOR`] if it has none.
    pub(super) grounds: Vec<i32>,
    /// The ground's normal, as x and z in sevenths. Far columns are about a pixel wide, so they are
    /// lit partly by this: lit only by their own faces, they would shimmer.
    pub(super) slopes: Vec<u8>,
}

impl Columns {
    pub(super) fn survey(&mut self, far: &dyn FarGenerator, samples: Samples, spans: &mut Spans) {
        spans.clear();
        far.survey(samples, spans);
        self.width = samples.size[0];
        self.pieces.clear();
        self.starts.resize(samples.count() + 1, 0);
        self.grounds.resize(samples.count(), FLOOR);
        self.slopes.clear();
        self.slopes.resize(samples.count(), LEVEL);

        let whole = |y: f32| Span::round(y.clamp(FLOOR as f32, CEILING as f32));
        let columns = spans.columns().chain(std::iter::repeat(&[][..]));
        for ((ground, end), column) in
            self.grounds.iter_mut().zip(&mut self.starts[1..]).zip(columns)
        {
            *ground = FLOOR;
            for span in column {
                let ([r, g, b, alpha], bottom, top) =
                    (span.color, whole(span.bottom), whole(span.top));
                if bottom < top {
                    *ground = if *ground == FLOOR { top } else { *ground };
                    self.pieces.push(Piece {
                        bottom,
                        top,
                        colors: [pack_color([r, g, b]), pack_color(span.side_color)],
                        alpha,
                    });
                }
            }
            *end = self.pieces.len() as u32;
        }
    }

    /// Finds the slopes of all but the outermost columns.
    pub(super) fn find_slopes(&mut self, spacing: u32) {
        let (width, count) = (self.width, self.grounds.len() - 2 * self.width);
        let line = |start: usize| &self.grounds[start..][..count];
        let (own, west, east, north, south) =
            (line(width), line(width - 1), line(width + 1), line(0), line(2 * width));
        let (slopes, y) = (&mut self.slopes[width..][..count], 2.0 * spacing as f32);
        // Adding 2²³ leaves a small whole number in a float's low bits.
        let nibble = |sevenths: f32| (sevenths + 8.0 + 8_388_608.0).to_bits() as u8 & 15;
        for i in 0..count {
            let ground = |other: i32| if other == FLOOR { own[i] } else { other };
            let (x, z) = (
                (ground(west[i]) - ground(east[i])) as f32,
                (ground(north[i]) - ground(south[i])) as f32,
            );
            let scale = 7.0 / (x * x + y * y + z * z).sqrt();
            slopes[i] = nibble(x * scale) | nibble(z * scale) << 4;
        }
    }

    /// Whether every column is ground on the same floor, under a level sea or clear of it.
    pub(super) fn is_plain(&self) -> bool {
        let floor = self.pieces.first().map(|piece| piece.bottom);
        let sea =
            self.pieces.iter().find(|piece| piece.is_liquid()).map_or(FLOOR, |piece| piece.top);
        let is_ground = |piece: &Piece| !piece.is_liquid() && Some(piece.bottom) == floor;
        (0..self.grounds.len()).all(|index| match self.at(index) {
            [ground] => is_ground(ground) && ground.top >= sea,
            [ground, water] => {
                is_ground(ground)
                    && water.is_liquid()
                    && (water.bottom, water.top) == (ground.top, sea)
            }
            _ => false,
        })
    }

    #[inline]
    pub(super) fn at(&self, index: usize) -> &[Piece] {
        &self.pieces[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    #[inline]
    pub(super) fn beside(&self, index: usize, side: Face) -> &[Piece] {
        let [x, _, z] = side.normal();
        self.at(index.wrapping_add_signed(x as isize + z as isize * self.width as isize))
    }

    /// What a seam needs to know of a column on a tile's side.
    pub(super) fn footing(&self, index: usize, side: Face, add: &mut dyn FnMut(Stump)) -> Footing {
        for (n, own) in self.at(index).iter().enumerate() {
            for other in self.beside(index, side).iter().skip(usize::from(n == 0)) {
                let heights = own.bottom.max(other.bottom)..own.top.min(other.top);
                if !own.is_liquid() && !other.is_liquid() && !heights.is_empty() {
                    add(Stump { heights, paint: own.paint(side, self.slopes[index]) });
                }
            }
        }
        let ground = |pieces: &[Piece]| pieces.first().copied().filter(|piece| !piece.is_liquid());
        ground(self.at(index)).map_or(Footing::NONE, |own| Footing {
            top: own.top,
            unwalled: own.bottom
                ..ground(self.beside(index, side))
                    .map_or(own.bottom, |other| other.top.min(own.top)),
            paint: own.paint(side, self.slopes[index]),
        })
    }
}
