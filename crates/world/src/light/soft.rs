//! Soft shade, from bricks of air to the blocks round them.
//!
//! A flood fill from the shelters says which blocks are reached, and the shelters' own levels, blended,
//! say how brightly. The product is as smooth as the one, and stops at walls as exactly as the other.

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::{
    flood::{Channel, flood},
    gaps::Area,
    masks::{Neighborhood, Rows, no_rows},
    shelter::{Shade, ShadedGap},
};

/// The flood's level, in eighths, from which a block has all the light of its shelter. That goes as far
/// as any block can be from a brick of air beside it.
const REACHED: f32 = 8.0 * 8.0;

/// The soft shade in one octant's neighbourhood.
pub(super) struct SoftShade<'a> {
    shade: &'a Shade,
    /// The neighbourhood's lowest block: x and z in its column, and y in the world.
    origin: IVec3,
    pub(super) reached: Channel,
}

impl<'a> SoftShade<'a> {
    /// `None` if no shelter shines into the neighbourhood.
    pub(super) fn new(around: &Neighborhood<'a>, clear: &Rows) -> Option<Self> {
        let mut soft =
            Self { shade: around.shade()?, origin: around.origin(), reached: Channel::Dark };
        let mut lit = no_rows();
        // Like the sky, a shelter shines straight down with no loss.
        let mut shaft = soft.shaft_from_above(around);
        let mut any = 0;
        for layer in (0..8).rev() {
            let y = soft.origin.y + 8 * layer as i32;
            let shining = soft.rows_where(|gap| (gap.bottom..gap.top).contains(&y));
            for y in (8 * layer..8 * layer + 8).rev() {
                shaft = std::array::from_fn(|z| shaft[z] & clear[y][z] | shining[z]);
                any = shaft.iter().fold(any, |any, row| any | row);
                lit[y] = shaft;
            }
        }
        soft.reached =
            (any != 0).then(|| Channel::Varies(flood(clear, lit, &[], &[0..64, 0..64])))?;
        Some(soft)
    }

    /// A layer of blocks, set under each brick that has a shining shelter which passes a test.
    fn rows_where(&self, test: impl Fn(&ShadedGap) -> bool) -> [u64; 64] {
        let mut rows = [0; 8];
        for step in Area::square_at(IVec2::ZERO, 8).places() {
            if self.shade.at(self.origin.xz() / 8 + step).iter().any(|gap| gap.shines && test(gap))
            {
                rows[step.y as usize] |= 0xff << (8 * step.x);
            }
        }
        std::array::from_fn(|z| rows[z / 8])
    }

    /// Where shelters that are higher up shine in at the top of the neighbourhood.
    fn shaft_from_above(&self, around: &Neighborhood) -> [u64; 64] {
        let mut lit = [0; 64];
        // What has a clear way up so far, and no shelter yet.
        let mut rising = [u64::MAX; 64];
        for y in (self.origin.y + 64..).step_by(8) {
            let here = self.rows_where(|gap| (gap.bottom..gap.top).contains(&y));
            let higher = self.rows_where(|gap| gap.bottom > y);
            for z in 0..64 {
                lit[z] |= rising[z] & here[z];
                rising[z] &= higher[z] & !here[z];
            }
            for y in y..y + 8 {
                if rising == [0; 64] {
                    return lit;
                }
                let clear = around.clear_layer_above(y);
                rising.iter_mut().zip(clear).for_each(|(rising, clear)| *rising &= clear);
            }
        }
        lit
    }

    /// The shade within the brick whose lowest block is at a place in the neighbourhood.
    pub(super) fn in_brick(&self, lowest: [usize; 3]) -> BrickShade {
        let lowest = self.origin + IVec3::from(lowest.map(|it| it as i32));
        let corner = |index: usize| {
            let [x, y, z] = [0, 1, 2].map(|axis| (index >> axis & 1) as i32);
            self.shade.at_corner(lowest.xz() / 8 + IVec2::new(x, z), lowest.y + 8 * y)
        };
        BrickShade(std::array::from_fn(corner))
    }
}

/// The level at each corner of a brick, `x | y << 1 | z << 2`, in eighths.
pub(super) struct BrickShade([f32; 8]);

impl BrickShade {
    /// The sky light at a corner of blocks, from 0 to 8 along each axis, that the flood has `reached` by
    /// so much. Both are in eighths of a level.
    #[inline]
    pub(super) fn sky(&self, [x, y, z]: [usize; 3], reached: u32) -> u32 {
        let mix = |low: f32, high: f32, step: usize| low + (high - low) * (step as f32 / 8.0);
        let along_z = |first: usize| mix(self.0[first], self.0[first + 4], z);
        let along_y = |first: usize| mix(along_z(first), along_z(first + 2), y);
        (mix(along_y(0), along_y(1), x) * (reached as f32 / REACHED).min(1.0) + 0.5) as u32
    }
}
