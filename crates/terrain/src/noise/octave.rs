//! One octave of gradient noise, a sample at a time. This defines what the AVX2 kernel computes.

use cuesta_world::Samples;

/// Odd multipliers that scatter a cell's two coordinates, and then their combination.
pub(super) const SCATTER: [u32; 3] = [0x9e37_79b1, 0x85eb_ca77, 0x27d4_eb2d];
/// A place within a cell has this many bits, so that its offset from any corner fits an `i16`.
pub(super) const CELL_BITS: u32 = 14;

/// The fade's coefficients, for a place that is not yet divided by the size of the cell.
pub(super) const FADE: [f32; 3] = {
    let cell = (1 << CELL_BITS) as f32;
    let cubed = cell * cell * cell;
    [6.0 / (cubed * cell * cell), -15.0 / (cubed * cell), 10.0 / cubed]
};

#[derive(Clone, Debug)]
pub(super) struct Octave {
    /// Lattice coordinates per block of x and of z, in 32.32 fixed point.
    per_x: [i64; 2],
    per_z: [i64; 2],
    /// The seed chooses where in its 2³² cells a side the lattice starts.
    offset: [i64; 2],
    /// Turns a dot product of integers into blocks.
    pub(super) scale: f32,
}

/// The lattice coordinates of a grid's first sample, and the steps to the next column and row.
#[derive(Clone, Copy)]
pub(super) struct Walk {
    pub(super) start: [i64; 2],
    pub(super) across: [i64; 2],
    pub(super) down: [i64; 2],
}

impl Octave {
    /// `axis` is the lattice's first axis, in cells per block.
    pub(super) fn new(axis: [f64; 2], amplitude: f64, random: [u64; 2]) -> Self {
        let [a, b] = axis.map(|c| (c * (1u64 << 32) as f64) as i64);
        Self {
            per_x: [a, b.wrapping_neg()],
            per_z: [b, a],
            offset: [random[0] as i64, random[1] as i64],
            scale: (amplitude / f64::from(1 << (15 + CELL_BITS))) as f32,
        }
    }

    pub(super) fn walk(&self, Samples { origin: [x, z], spacing, .. }: Samples) -> Walk {
        let start = |i: usize| {
            let moved = x.wrapping_mul(self.per_x[i]).wrapping_add(z.wrapping_mul(self.per_z[i]));
            moved.wrapping_add(self.offset[i])
        };
        let [across, down] =
            [self.per_x, self.per_z].map(|per| per.map(|c| c.wrapping_mul(spacing.into())));
        Walk { start: [start(0), start(1)], across, down }
    }

    pub(super) fn add(&self, samples: Samples, heights: &mut [f32]) {
        let Walk { mut start, across, down } = self.walk(samples);
        let step = |[u, v]: [i64; 2], by: [i64; 2]| [u.wrapping_add(by[0]), v.wrapping_add(by[1])];
        for (_, row) in samples.rows(heights) {
            let mut place = start;
            for height in row {
                *height += Self::sample(place[0], place[1]) * self.scale;
                place = step(place, across);
            }
            start = step(start, down);
        }
    }

    #[inline(always)]
    fn sample(u: i64, v: i64) -> f32 {
        let ((hash_u, du), (hash_v, dv)) = (split(u, SCATTER[0]), split(v, SCATTER[1]));
        // The two halves of a corner's hash are its gradient.
        let corner = |i: usize, j: usize| {
            let hash = (hash_u[i] ^ hash_v[j]).wrapping_mul(SCATTER[2]);
            let offset = [du - ((i as i32) << CELL_BITS), dv - ((j as i32) << CELL_BITS)];
            (i32::from(hash as i16) * offset[0] + (hash as i32 >> 16) * offset[1]) as f32
        };
        let lerp = |a: f32, b: f32, t: f32| a + (b - a) * t;
        let (s, t) = (fade(du), fade(dv));
        lerp(lerp(corner(0, 0), corner(1, 0), s), lerp(corner(0, 1), corner(1, 1), s), t)
    }
}

/// The hashes of the lattice lines on both sides of a coordinate, and its place between them.
#[inline(always)]
fn split(coordinate: i64, scatter: u32) -> ([u32; 2], i32) {
    let low = ((coordinate >> 32) as u32).wrapping_mul(scatter);
    let high = low.wrapping_add(scatter);
    ([low ^ low >> 15, high ^ high >> 15], (coordinate as u32 >> (32 - CELL_BITS)) as i32)
}

/// 6t⁵ − 15t⁴ + 10t³, whose first two derivatives vanish at the cell's walls.
#[inline(always)]
fn fade(place: i32) -> f32 {
    let t = place as f32;
    (t * t * t) * ((t * FADE[0] + FADE[1]) * t + FADE[2])
}
