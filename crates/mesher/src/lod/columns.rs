//! A survey's spans, rounded to whole blocks and made ready for meshing.

use cuesta_world::{BlockBox, Face, Samples, Span, Spans};

use super::{
    far_light::FarLight,
    far_mesh::{Material, pack_color, pack_slope, quarters_deep},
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
    pub(super) top_color: u16,
    pub(super) side_color: u16,
    pub(super) alpha: u8,
    /// Before it was rounded, in quarters of a block.
    pub(super) depth: u8,
    /// The ground's normal, as x and z in sevenths. Far columns are about a pixel wide, so they are
    /// lit partly by this: lit only by their own faces, they would shimmer.
    pub(super) slope: u8,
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
    pub(super) fn material(self, face: Face) -> Material {
        let color = if face == Face::PosY { self.top_color } else { self.side_color };
        let material = if self.is_liquid() {
            Material::liquid(color, self.alpha, self.depth)
        } else {
            Material::solid(color, self.slope)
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
    /// Those of the grounds.
    slopes: Vec<u8>,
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
                        depth: quarters_deep(span.top - span.bottom),
                        slope: FLAT,
                        light: FarLight::new(light),
                    });
                }
            }
            *end = self.spans.len() as u32;
        }
    }

    /// Finds the slopes of all but the outermost columns. Whatever is over a column's ground has the slope of
    /// that, as trees do, unless the tile `has_storeys`: caves or islands.
    pub(super) fn find_slopes(&mut self, spacing: u32, has_storeys: bool) {
        find_slopes(&self.grounds, self.width, spacing, &mut self.slopes);
        let is_layered = |index| {
            self.at(index).last().is_some_and(|it| !it.is_liquid() && it.top != self.grounds[index])
        };
        let layered: Vec<bool> =
            (0..self.grounds.len()).map(|index| has_storeys && is_layered(index)).collect();
        for index in self.width..self.grounds.len() - self.width {
            let beside = [index - 1, index + 1, index - self.width, index + self.width];
            let is_plain =
                !(layered[index] || has_storeys && beside.iter().any(|&other| layered[other]));
            for span in self.starts[index] as usize..self.starts[index + 1] as usize {
                self.spans[span].slope = if is_plain {
                    self.slopes[index]
                } else {
                    let [west, east, north, south] =
                        beside.map(|other| self.ground_beside(self.spans[span], other));
                    slope_of((west - east) as f32, (north - south) as f32, spacing)
                };
            }
        }
    }

    /// How high a span's own storey is in another column, or its own top if that does not go on there.
    #[inline]
    fn ground_beside(&self, span: BlockSpan, index: usize) -> i32 {
        let other =
            self.at(index).iter().rfind(|other| !other.is_liquid() && other.bottom < span.top);
        other.filter(|other| other.top > span.bottom).map_or(span.top, |other| other.top)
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
        let near = near_rim(index, self.width, side).filter(|&it| it < self.grounds.len());
        let lit_floor =
            |it| self.at(it).iter().find(|span| span.light.levels().sky > 0).map(|span| span.top);
        let lit_from = near.filter_map(lit_floor).min().unwrap_or(CEILING);
        for (n, own) in spans.iter().enumerate() {
            for other in self.beside(index, side).iter().skip(usize::from(n == 0)) {
                let heights = own.bottom.max(other.bottom)..own.top.min(other.top);
                if !own.is_liquid() && !other.is_liquid() && !heights.is_empty() {
                    add(Skirt { heights, material: own.material(side), lit_from });
                }
            }
        }
        let ground = |spans: &[BlockSpan]| spans.first().copied().filter(|span| !span.is_liquid());
        let Some(own) = ground(spans) else { return GroundSkirt::NONE };
        let hidden_to = ground(self.beside(index, side)).map_or(own.bottom, |other| other.top);
        GroundSkirt {
            top: own.top,
            open_from: spans.iter().rfind(|span| !span.is_liquid()).unwrap_or(&own).top,
            skirt: Skirt {
                heights: own.bottom..hidden_to.min(own.top),
                material: own.material(side),
                lit_from,
            },
        }
    }
}

/// A column on a tile's side, the two beside it along that, and the one outside each, in a grid of some width.
#[inline]
pub(super) fn near_rim(index: usize, width: usize, side: Face) -> impl Iterator<Item = usize> {
    let [x, _, z] = side.normal().map(|step| step as isize);
    let (out, along) = (x + z * width as isize, z + x * width as isize);
    [0, along, -along, out, out + along, out - along]
        .into_iter()
        .filter_map(move |step| index.checked_add_signed(step))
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
    for i in 0..count {
        // Read before the choice, or the loop does not vectorise.
        let here = own[i];
        let ground = |other: i32| if other == FLOOR { here } else { other };
        let x = (ground(west[i]) - ground(east[i])) as f32;
        let z = (ground(north[i]) - ground(south[i])) as f32;
        slopes[i] = slope_of(x, z, spacing);
    }
}

/// From how far the ground falls along x and along z, over two columns.
#[inline(always)]
fn slope_of(x: f32, z: f32, spacing: u32) -> u8 {
    let y = 2.0 * spacing as f32;
    // Adding 2²³ leaves a small whole number in a float's low bits.
    let nibble = |sevenths: f32| (sevenths + 8.0 + 8_388_608.0).to_bits() as u8 & 15;
    let scale = 7.0 / (x * x + y * y + z * z).sqrt();
    pack_slope(nibble(x * scale), nibble(z * scale))
}
