//! The usual far tile: one ground in every column, and at most one level sea on it.
//!
//! Such a tile is a grid of heights and colours, so its spans are rounded in loops that vectorise.
//! `plain_mesh` turns the grid into quads.

use cuesta_world::{Face, Span, Spans};

use super::{
    columns::{CEILING, FLOOR, find_slopes, near_rim, whole_blocks},
    far_mesh::{Material, pack_color, quarters_deep},
    rim::{GroundSkirt, Skirt},
};

/// A tile is surveyed with one more column on every side.
pub(super) const WIDTH: usize = 66;
const COUNT: usize = WIDTH * WIDTH;

/// The surveyed columns, row by row.
#[derive(Default)]
pub(super) struct PlainTile {
    /// Where the ground starts, in every column.
    pub(super) floor: i32,
    /// Where it ends, in each.
    pub(super) grounds: Vec<i32>,
    pub(super) top_colors: Vec<u16>,
    pub(super) side_colors: Vec<u16>,
    pub(super) slopes: Vec<u8>,
    /// It covers all ground that is lower than its level.
    pub(super) sea: Option<Sea>,
    /// The ground before it is rounded and packed.
    surveyed: Surveyed,
}

#[derive(Clone, Copy)]
pub(super) struct Sea {
    pub(super) level: i32,
    /// The same before it was rounded.
    height: f32,
    pub(super) color: u16,
    pub(super) alpha: u8,
}

#[derive(Default)]
struct Surveyed {
    heights: Vec<f32>,
    /// Red is the low byte.
    top_colors: Vec<u32>,
    side_colors: Vec<u32>,
}

impl PlainTile {
    /// Takes in a survey of 66×66 columns, or returns `None` if that is not plain.
    pub(super) fn read(&mut self, spans: &Spans, spacing: u32) -> Option<&Self> {
        let floor = spans.column(0).first().filter(|_| !spans.has_light())?.bottom;
        let water = spans.columns().find_map(|column| column.get(1));
        self.surveyed.copy(spans, floor, water)?;

        self.floor = whole_blocks(floor);
        self.sea = water.map(|&Span { top, color: [r, g, b, alpha], .. }| Sea {
            level: whole_blocks(top),
            height: top,
            color: pack_color([r, g, b]),
            alpha,
        });
        self.grounds.clear();
        self.grounds.extend(self.surveyed.heights.iter().map(|&height| round_height(height)));
        if self.grounds.iter().fold(false, |any, &ground| any | (ground <= self.floor)) {
            return None;
        }
        pack_colors(&self.surveyed.top_colors, &mut self.top_colors);
        pack_colors(&self.surveyed.side_colors, &mut self.side_colors);
        self.slopes.resize(COUNT, 0);
        find_slopes(&self.grounds, WIDTH, spacing, &mut self.slopes);
        Some(self)
    }

    /// How the top or a side of the ground looks, in the 64 columns from `first` on.
    #[inline]
    pub(super) fn materials(&self, face: Face, first: usize) -> impl Fn(usize) -> Material {
        let colors = if face == Face::PosY { &self.top_colors } else { &self.side_colors };
        let colors = row(colors, first);
        let slopes = row(&self.slopes, first);
        |x| Material::solid(colors[x], slopes[x])
    }

    /// The depth of the sea in the 64 columns from `first` on, in quarters of a block. Dry ones have 0.
    pub(super) fn depths(&self, sea: Sea, first: usize) -> [u8; 64] {
        let grounds = row(&self.grounds, first);
        let heights = row(&self.surveyed.heights, first);
        std::array::from_fn(|x| {
            if grounds[x] < sea.level { quarters_deep(sea.height - heights[x]) } else { 0 }
        })
    }

    /// The skirt of a column on a tile's side.
    pub(super) fn skirt(&self, index: usize, side: Face) -> GroundSkirt {
        let top = self.grounds[index];
        GroundSkirt {
            top,
            open_from: top,
            skirt: Skirt {
                heights: self.floor..top.min(self.grounds[beside(index, side)]),
                material: Material::solid(self.side_colors[index], self.slopes[index]),
                lit_from: near_rim(index, WIDTH, side)
                    .filter_map(|it| self.grounds.get(it))
                    .fold(top, |a, &b| a.min(b)),
            },
        }
    }
}

impl Surveyed {
    /// Copies the ground, unless a column is other than ground on `floor`, under `water` or over it.
    fn copy(&mut self, spans: &Spans, floor: f32, water: Option<&Span>) -> Option<()> {
        if water.is_some_and(|water| water.color[3] == 255) {
            return None;
        }
        let sea_level = water.map_or(f32::NEG_INFINITY, |water| water.top);
        let sea_color = water.map(|water| water.color);
        self.heights.resize(COUNT, 0.0);
        self.top_colors.resize(COUNT, 0);
        self.side_colors.resize(COUNT, 0);

        let mut columns = spans.columns();
        let colors = self.top_colors.iter_mut().zip(&mut self.side_colors);
        for (height, (top_color, side_color)) in self.heights.iter_mut().zip(colors) {
            let ground = match columns.next()? {
                [ground] if ground.top >= sea_level => ground,
                [ground, water]
                    if water.bottom == ground.top
                        && water.top == sea_level
                        && Some(water.color) == sea_color =>
                {
                    ground
                }
                _ => return None,
            };
            if ground.bottom != floor || ground.color[3] < 255 {
                return None;
            }
            let [r, g, b] = ground.side_color;
            *height = ground.top;
            *top_color = u32::from_le_bytes(ground.color);
            *side_color = u32::from_le_bytes([r, g, b, 0]);
        }
        Some(())
    }
}

/// The values of the 64 columns from `first` on.
#[inline]
pub(super) fn row<T>(values: &[T], first: usize) -> &[T; 64] {
    values[first..].first_chunk().expect("a row is within the survey")
}

/// The column next to another.
#[inline]
pub(super) fn beside(index: usize, side: Face) -> usize {
    let [x, _, z] = side.normal();
    index.wrapping_add_signed(x as isize + z as isize * WIDTH as isize)
}

/// [`whole_blocks`] of any height but NaN, without the cast, which does not vectorise.
#[inline]
fn round_height(height: f32) -> i32 {
    // Adding 2²³ rounds to the nearest whole number, and leaves that in a float's low bits.
    const SHIFT: f32 = 8_388_608.0;
    let height = height.clamp(FLOOR as f32, CEILING as f32);
    let size = height.abs() + 0.5f32.next_down();
    let nearest = size + SHIFT;
    let was_rounded_up = nearest - SHIFT > size;
    let whole = (nearest.to_bits() - SHIFT.to_bits()) as i32 - i32::from(was_rounded_up);
    if height < 0.0 { -whole } else { whole }
}

fn pack_colors(colors: &[u32], packed: &mut Vec<u16>) {
    packed.clear();
    packed.extend(
        colors.iter().map(|&rgb| pack_color([rgb as u8, (rgb >> 8) as u8, (rgb >> 16) as u8])),
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_without_a_cast_agrees_with_one_round_every_half() {
        for half in (2 * FLOOR - 4..2 * CEILING + 4).map(|halves| halves as f32 / 2.0) {
            for height in [half.next_down(), half, half.next_up()] {
                assert_eq!(round_height(height), whole_blocks(height));
            }
        }
    }
}
