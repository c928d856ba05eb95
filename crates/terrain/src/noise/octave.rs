//! One octave of gradient noise, a sample at a time. This defines what the SIMD kernels compute.

use cuesta_world::Samples;

/// Odd multipliers that hash a lattice point: one for each of its coordinates, u and v, and one for
/// their combination.
pub(super) const HASH_U: u32 = 0x9e37_79b1;
pub(super) const HASH_V: u32 = 0x85eb_ca77;
pub(super) const HASH_CORNER: u32 = 0x27d4_eb2d;
/// The fraction of a lattice coordinate has this many bits, so that its offset from any corner
/// fits an `i16`.
pub(super) const CELL_BITS: u32 = 14;

/// The fade's coefficients, for a fraction that is not yet divided by the size of the cell.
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
pub(super) struct LatticeGrid {
    pub(super) start: [i64; 2],
    pub(super) across: [i64; 2],
    pub(super) down: [i64; 2],
}

impl Octave {
    /// `axis` is the lattice's first axis, in cells per block.
    pub(super) fn new(axis: [f64; 2], amplitude: f64, offset: [u64; 2]) -> Self {
        let [cos, sin] = axis.map(|component| (component * (1u64 << 32) as f64) as i64);
        Self {
            per_x: [cos, sin.wrapping_neg()],
            per_z: [sin, cos],
            offset: offset.map(|bits| bits as i64),
            scale: (amplitude / f64::from(1 << (15 + CELL_BITS))) as f32,
        }
    }

    /// Where a grid of samples lies on the lattice.
    pub(super) fn lattice_grid(&self, samples: Samples) -> LatticeGrid {
        let [x, z] = samples.origin;
        let start = |axis: usize| {
            let from_x = x.wrapping_mul(self.per_x[axis]);
            let from_z = z.wrapping_mul(self.per_z[axis]);
            from_x.wrapping_add(from_z).wrapping_add(self.offset[axis])
        };
        let per_sample = |per_block: i64| per_block.wrapping_mul(samples.spacing.into());
        LatticeGrid {
            start: [start(0), start(1)],
            across: self.per_x.map(per_sample),
            down: self.per_z.map(per_sample),
        }
    }

    /// Adds the octave's value at each sample to its height.
    pub(super) fn add(&self, samples: Samples, heights: &mut [f32]) {
        let LatticeGrid { mut start, across, down } = self.lattice_grid(samples);
        let step = |[u, v]: [i64; 2], by: [i64; 2]| [u.wrapping_add(by[0]), v.wrapping_add(by[1])];
        for (_, row) in samples.rows(heights) {
            let mut point = start;
            for height in row {
                *height += Self::sample(point[0], point[1]) * self.scale;
                point = step(point, across);
            }
            start = step(start, down);
        }
    }

    #[inline(always)]
    fn sample(u: i64, v: i64) -> f32 {
        let hashes = corner_hashes([(u >> 32) as u32, (v >> 32) as u32]);
        let u = fraction(u);
        let v = fraction(v);
        // The dot product of a corner's gradient with the sample's offset from that corner. The two
        // halves of the corner's hash are its gradient.
        let corner = |i: usize, j: usize| {
            let hash = hashes[i + 2 * j];
            let gradient_u = i32::from(hash as i16);
            let gradient_v = hash as i32 >> 16;
            let offset_u = u - ((i as i32) << CELL_BITS);
            let offset_v = v - ((j as i32) << CELL_BITS);
            (gradient_u * offset_u + gradient_v * offset_v) as f32
        };
        let lerp = |a: f32, b: f32, t: f32| a + (b - a) * t;
        let s = fade(u);
        let t = fade(v);
        lerp(lerp(corner(0, 0), corner(1, 0), s), lerp(corner(0, 1), corner(1, 1), s), t)
    }
}

/// The hashes of a cell's four corners, with u running fastest.
#[inline(always)]
pub(super) fn corner_hashes([u, v]: [u32; 2]) -> [u32; 4] {
    let lines = |cell: u32, multiplier: u32| {
        let low = cell.wrapping_mul(multiplier);
        let high = low.wrapping_add(multiplier);
        [low ^ (low >> 15), high ^ (high >> 15)]
    };
    let u = lines(u, HASH_U);
    let v = lines(v, HASH_V);
    let corner = |i: usize, j: usize| (u[i] ^ v[j]).wrapping_mul(HASH_CORNER);
    [corner(0, 0), corner(1, 0), corner(0, 1), corner(1, 1)]
}

/// How far a coordinate is into its cell, in [`CELL_BITS`] bits.
#[inline(always)]
fn fraction(coordinate: i64) -> i32 {
    (coordinate as u32 >> (32 - CELL_BITS)) as i32
}

/// 6t⁵ − 15t⁴ + 10t³, whose first two derivatives vanish at the cell's walls.
#[inline(always)]
fn fade(fraction: i32) -> f32 {
    let t = fraction as f32;
    (t * t * t) * ((t * FADE[0] + FADE[1]) * t + FADE[2])
}
