//! From levels in blocks to smooth light on faces.
//!
//! Light is kept at the corners of blocks, as the mean of the clear blocks that meet there, and a
//! shader blends between corners. The two sides of a wall share no corner, so no light leaks through.
//! A brick of 8³ blocks that is evenly lit, as most are, is a single word. So is one with no face to
//! light, which has the light of its centre for the props that are there.

use cuesta_layout::light::{BRICK_SIDE, CORNERS_PER_SIDE, KNOWN, OPEN_SKY};

use glam::{IVec3, Vec3Swizzles};

use super::{
    flood::{Channel, Levels, WANTED, WANTED_BITS},
    masks::{Neighborhood, Rows},
    soft::SoftShade,
};
use crate::BlockId;

/// The blocks and the corners along a brick, as indices.
const SIDE: usize = BRICK_SIDE as usize;
const CORNERS: usize = CORNERS_PER_SIDE as usize;

/// The light of 32³ blocks. A word has a byte each for sky, red, green and blue, in eighths of a level.
#[derive(Debug, PartialEq)]
pub struct OctantLight {
    /// For brick `x | y << 2 | z << 4`: its light, or where its corners start.
    pub(super) table: [u32; 64],
    /// 9³ for a brick, with x running fastest and then y.
    pub(super) corners: Vec<u32>,
}

/// Ten bits as ten bytes.
static SPREAD: [u128; 1024] = {
    let (mut table, mut i) = ([0; 1024], 1);
    while i < 1024 {
        table[i] = table[i / 2] << 8 | (i % 2) as u128;
        i += 1;
    }
    table
};

/// Over the rows of a line of bricks and of the blocks round it, from `first`: where along x some
/// block `within` a mask has its bit set, and where some has it clear.
fn split([_, y, z]: [usize; 3], bits: &[[u64; 64]; 64], within: &[[u64; 64]; 64]) -> [u64; 2] {
    let mut set = 0;
    let mut unset = 0;
    for (bits, within) in bits[y..y + 10].iter().zip(&within[y..y + 10]) {
        for (bits, within) in bits[z..z + 10].iter().zip(&within[z..z + 10]) {
            set |= bits & within;
            unset |= !bits & within;
        }
    }
    [set, unset]
}

/// The sum over the eight blocks at each corner of a brick, a byte for each along x.
fn sums(first: [usize; 3], row: impl Fn(usize, usize) -> u128) -> [[u128; CORNERS]; CORNERS] {
    let pairs: [[u128; 10]; 10] = std::array::from_fn(|z| {
        std::array::from_fn(|y| row(first[1] + y, first[2] + z)).map(|row| row + (row >> 8))
    });
    std::array::from_fn(|z| {
        std::array::from_fn(|y| {
            pairs[z][y] + pairs[z][y + 1] + pairs[z + 1][y] + pairs[z + 1][y + 1]
        })
    })
}

/// For each bit of a channel, the [`split`] of a line of bricks.
fn split_bits(start: [usize; 3], channel: &Channel, clear: &Rows) -> [[u64; 2]; 4] {
    match channel {
        Channel::Dark => [[0, !0]; 4],
        Channel::Full => [[!0, 0]; 4],
        Channel::Varies(planes) => planes.each_ref().map(|plane| split(start, plane, clear)),
    }
}

/// The light in an octant's neighbourhood.
struct Flooded<'a> {
    clear: &'a Rows,
    levels: Levels<'a>,
    soft: Option<SoftShade<'a>>,
}

impl Flooded<'_> {
    /// The light in the middle of the brick after the block `first`.
    fn at_centre(&self, first: [usize; 3]) -> u32 {
        let centre = first.map(|it| it + 1 + SIDE / 2);
        let mut light = self.levels.at(centre).map(|level| 8 * level);
        if let Some(soft) = self.soft.as_ref().filter(|_| light[0] < 8 * 15) {
            let reached = 8 * u32::from(soft.reached.at(centre, self.clear));
            let shade = soft.in_brick(first.map(|it| it + 1)).sky([SIDE / 2; 3], reached);
            light[0] = light[0].max(shade as u8);
        }
        KNOWN | u32::from_le_bytes(light)
    }

    /// Adds the light at each corner of that brick.
    fn add_corners(&self, first: [usize; 3], has_soft_shade: bool, corners: &mut Vec<u32>) {
        /// 8 over the number of clear blocks, in 4096ths.
        const SHARES: [u32; 9] = [0, 32768, 16384, 10923, 8192, 6554, 5461, 4681, 4096];
        let clear = self.clear;
        let spread = |row: u64| SPREAD[(row >> first[0] & 1023) as usize];
        let counts = sums(first, |y, z| spread(clear[y][z]));
        let total = |channel: &Channel| match channel {
            Channel::Dark => [[0; CORNERS]; CORNERS],
            Channel::Full => counts.map(|rows| rows.map(|row| 15 * row)),
            Channel::Varies(planes) => sums(first, |y, z| {
                planes
                    .iter()
                    .rfold(0, |level, plane| level << 1 | spread(plane[y][z] & clear[y][z]))
            }),
        };
        let totals = self.levels.channels.each_ref().map(total);
        let soft = self.soft.as_ref().filter(|_| has_soft_shade);
        let soft = soft.map(|soft| (soft.in_brick(first.map(|it| it + 1)), total(&soft.reached)));

        for (z, y) in (0..CORNERS * CORNERS).map(|i| (i / CORNERS, i % CORNERS)) {
            let counts = counts[z][y].to_le_bytes();
            let mean = |totals: &[u8; 16], x: usize| {
                (u32::from(totals[x]) * SHARES[usize::from(counts[x])] + 2048) >> 12
            };
            let [sky, red, green, blue] = totals.each_ref().map(|total| total[z][y].to_le_bytes());
            let row = corners.len();
            corners.extend((0..CORNERS).map(|x| {
                let known = if counts[x] > 0 { KNOWN } else { 0 };
                mean(&sky, x)
                    | mean(&red, x) << 8
                    | mean(&green, x) << 16
                    | mean(&blue, x) << 24
                    | known
            }));
            if let Some((shade, reached)) = &soft {
                let reached = reached[z][y].to_le_bytes();
                for (x, corner) in corners[row..].iter_mut().enumerate() {
                    *corner =
                        (*corner).max(*corner & !0xff | shade.sky([x, y, z], mean(&reached, x)));
                }
            }
        }
    }
}

impl OctantLight {
    /// `None` if it is all open sky.
    pub(super) fn new(around: &Neighborhood) -> Option<Self> {
        let clear = around.clear();
        if clear[WANTED].iter().all(|layer| layer[WANTED].iter().all(|row| row & WANTED_BITS == 0))
        {
            return None;
        }
        let levels = Levels::new(around, &clear);
        if matches!(levels.channels, [Channel::Full, Channel::Dark, Channel::Dark, Channel::Dark]) {
            return None;
        }
        let is_shaded = !matches!(levels.channels[0], Channel::Full);
        let soft = if is_shaded { SoftShade::new(around, &clear) } else { None };
        let flooded = Flooded { clear: &clear, levels, soft };
        let air = around.gather(|block| block == BlockId::AIR);
        let mut octant = Self { table: [OPEN_SKY; 64], corners: Vec::new() };
        (0..16).for_each(|line| octant.light_line(line, &flooded, &air));
        octant.corners.shrink_to_fit();
        (octant.table != [OPEN_SKY; 64]).then_some(octant)
    }

    /// The same for an octant that holds only air. With no lamp near, soft shade is all that it needs.
    pub(super) fn of_air(around: &Neighborhood) -> Option<Self> {
        if !around.lamps().is_empty() {
            return Self::new(around);
        }
        let shade = around.shade()?;
        let table = std::array::from_fn(|entry| {
            let brick = IVec3::from([0, 2, 4].map(|shift| (entry >> shift & 3) as i32));
            let lowest = around.origin() + 16 + 8 * brick;
            KNOWN | u32::from(shade.in_air(lowest.xz() / 8, lowest.y))
        });
        (table != [OPEN_SKY; 64]).then_some(Self { table, corners: Vec::new() })
    }

    /// Lights the four bricks of a line along x.
    fn light_line(&mut self, line: usize, flooded: &Flooded, air: &Rows) {
        let clear = flooded.clear;
        let start = [0, 15 + SIDE * (line % 4), 15 + SIDE * (line / 4)];
        let bits = flooded.levels.channels.each_ref().map(|it| split_bits(start, it, clear));
        let reached = flooded.soft.as_ref().map(|soft| split_bits(start, &soft.reached, clear));
        let has_clear = split(start, clear, clear)[0];
        let has_block = split(start, air, &[[u64::MAX; 64]; 64])[1];
        for (x, entry) in (0..4).map(|x| (15 + SIDE * x, 4 * line + x)) {
            let here = |mask: u64| mask >> x & 1023 != 0;
            if !here(has_clear) {
                continue;
            }
            let first = [x, start[1], start[2]];
            let varies = bits.as_flattened().iter().any(|&[set, unset]| here(set) && here(unset));
            let has_soft_shade = bits[0].iter().any(|&[_, unset]| here(unset))
                && reached.iter().flatten().any(|&[set, _]| here(set));
            self.table[entry] = if !here(has_block) {
                flooded.at_centre(first)
            } else if varies || has_soft_shade {
                let start = self.corners.len() as u32;
                flooded.add_corners(first, has_soft_shade, &mut self.corners);
                start
            } else {
                let level = |bits: [[u64; 2]; 4]| {
                    bits.iter().rfold(0, |level, bit| level << 1 | u8::from(here(bit[0])))
                };
                KNOWN | u32::from_le_bytes(bits.map(|bits| 8 * level(bits)))
            };
        }
    }

    pub(super) fn corner(&self, [x, y, z]: [usize; 3], corner: [u8; 3]) -> u32 {
        let entry = self.table[x / SIDE + 4 * (y / SIDE) + 16 * (z / SIDE)];
        let [x, y, z] = [(x, corner[0]), (y, corner[1]), (z, corner[2])]
            .map(|(c, step)| c % SIDE + usize::from(step.min(1)));
        let index = x + CORNERS * (y + CORNERS * z);
        if entry & KNOWN == 0 { self.corners[entry as usize + index] } else { entry }
    }
}
