//! A survey's spans, rounded to whole blocks and made ready for meshing.

use cuesta_world::{BlockBox, Face, Samples, Span, Spans};

use super::{
    far_light::FarLight,
    far_mesh::{Material, pack_color, pack_slope},
    rim::{GroundSkirt, Skirt},
};

pub(super) const FLOOR: i32 = BlockBox::WORLD.min().y;
pub(super) const CEILING: i32 = BlockBox::WORLD.max().y + 1;
/// The slope of level ground.
pub(super) const FLAT: u8 = pack_slope(8, 8);

/// A span in whole blocks.
#[derive(Clone, Copy)]
pub(super) struct BlockSpan {
    pub(super) bottom: i32,
    pub(super) top: i32,
    top_color: u16,
    side_color: u16,
    alpha: u8,
    /// Of the air over it.
    pub(super) light: FarLight,
}

impl BlockSpan {
    fn is_liquid(self) -> bool {
        self.alpha < 255
    }

    /// Solids hide everything, and liquids hide only liquids.
    pub(super) fn hides(self, other: Self) -> bool {
        !self.is_liquid() || other.is_liquid()
    }

    #[inline]
    pub(super) fn material(self, face: Face, slope: u8) -> Material {
        let color = if face == Face::PosY { self.top_color } else { self.side_color };
        let material = if self.is_liquid() {
            Material::liquid(color, self.alpha, self.top - self.bottom)
        } else {
            Material::solid(color, slope)
        };
        material.in_light(self.light)
    }
}

/// The surveyed columns, row by row.
#[derive(Default)]
pub(super) struct Columns {
    pub(super) width: usize,
    spans: Vec<BlockSpan>,
    /// Where each column's spans start, and then where the last one's end.
    starts: Vec<u32>,
    /// The top of each column's first span, or [`FLOOR`] if it has none.
    grounds: Vec<i32>,
    /// The ground's normal, as x and z in sevenths. Far columns are about a pixel wide, so they are
    /// lit partly by this: lit only by their own faces, they would shimmer.
    pub(super) slopes: Vec<u8>,
}

impl Columns {
    /// Takes in the survey of a grid.
    pub(super) fn read(&mut self, surveyed: &Spans, samples: Samples) {
        self.width = samples.size[0];
        self.spans.clear();
        self.starts.resize(samples.count() + 1, 0);
        self.grounds.resize(samples.count(), FLOOR);
        self.slopes.clear();
        self.slopes.resize(samples.count(), FLAT);

        let columns = surveyed.columns().chain(std::iter::repeat(&[][..]));
        for (index, ((ground, end), column)) in
            self.grounds.iter_mut().zip(&mut self.starts[1..]).zip(columns).enumerate()
        {
            *ground = FLOOR;
            for (span, light) in column.iter().zip(surveyed.lights(index)) {
                let [r, g, b, alpha] = span.color;
                let bottom = whole_blocks(span.bottom);
                let top = whole_blocks(span.top);
                if bottom < top {
                    *ground = if *ground == FLOOR { top } else { *ground };
                    self.spans.push(BlockSpan {
                        bottom,
                        top,
                        top_color: pack_color([r, g, b]),
                        side_color: pack_color(span.side_color),
                        alpha,
                        light: FarLight::new(light),
                    });
                }
            }
            *end = self.spans.len() as u32;
        }
    }

    /// Finds the slopes of all but the outermost columns.
    pub(super) fn find_slopes(&mut self, spacing: u32) {
        find_slopes(&self.grounds, self.width, spacing, &mut self.slopes);
    }

    #[inline]
    pub(super) fn at(&self, index: usize) -> &[BlockSpan] {
        &self.spans[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    /// The spans of each of the 64 columns from `first` on.
    #[inline]
    pub(super) fn row(&self, first: usize) -> impl Iterator<Item = &[BlockSpan]> {
        let starts = self.starts[first..=first + 64].windows(2);
        starts.map(|starts| &self.spans[starts[0] as usize..starts[1] as usize])
    }

    #[inline]
    fn beside(&self, index: usize, side: Face) -> &[BlockSpan] {
        let [x, _, z] = side.normal();
        self.at(index.wrapping_add_signed(x as isize + z as isize * self.width as isize))
    }

    /// The skirt of the ground in a column on a tile's side. Those of what is above it go to `add`.
    pub(super) fn skirt(
        &self,
        index: usize,
        side: Face,
        add: &mut dyn FnMut(Skirt),
    ) -> GroundSkirt {
        let spans = self.at(index);
        let mut under = FarLight::DARK;
        for (n, own) in spans.iter().enumerate() {
            for other in self.beside(index, side).iter().skip(usize::from(n == 0)) {
                let heights = own.bottom.max(other.bottom)..own.top.min(other.top);
                if !own.is_liquid() && !other.is_liquid() && !heights.is_empty() {
                    add(Skirt { heights, material: own.material(side, self.slopes[index]), under });
                }
            }
            under = own.light;
        }
        let ground = |spans: &[BlockSpan]| spans.first().copied().filter(|span| !span.is_liquid());
        let Some(own) = ground(spans) else { return GroundSkirt::NONE };
        let hidden_to = ground(self.beside(index, side)).map_or(own.bottom, |other| other.top);
        GroundSkirt {
            top: own.top,
            open_from: spans.iter().rfind(|span| !span.is_liquid()).unwrap_or(&own).top,
            skirt: Skirt {
                heights: own.bottom..hidden_to.min(own.top),
                material: own.material(side, self.slopes[index]),
                under: FarLight::DARK,
            },
        }
    }
}

/// A span's end in whole blocks, within the world.
#[inline]
pub(super) fn whole_blocks(y: f32) -> i32 {
    Span::round(y.clamp(FLOOR as f32, CEILING as f32))
}

/// Writes the slopes of a grid of grounds. Those of the outermost columns mean nothing.
pub(super) fn find_slopes(grounds: &[i32], width: usize, spacing: u32, slopes: &mut [u8]) {
    let count = grounds.len() - 2 * width;
    let line = |start: usize| &grounds[start..][..count];
    let own = line(width);
    let west = line(width - 1);
    let east = line(width + 1);
    let north = line(0);
    let south = line(2 * width);
    let slopes = &mut slopes[width..][..count];
    let y = 2.0 * spacing as f32;
    // Adding 2²³ leaves a small whole number in a float's low bits.
    let nibble = |sevenths: f32| (sevenths + 8.0 + 8_388_608.0).to_bits() as u8 & 15;
    for i in 0..count {
        // Read before the choice, or the loop does not vectorise.
        let here = own[i];
        let ground = |other: i32| if other == FLOOR { here } else { other };
        let x = (ground(west[i]) - ground(east[i])) as f32;
        let z = (ground(north[i]) - ground(south[i])) as f32;
        let scale = 7.0 / (x * x + y * y + z * z).sqrt();
        slopes[i] = pack_slope(nibble(x * scale), nibble(z * scale));
    }
}
