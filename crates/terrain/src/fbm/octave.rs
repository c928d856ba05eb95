//! One octave of gradient noise, a sample at a time. This defines what the AVX2 kernel computes.

/// Odd multipliers that scatter a cell's two coordinates, and then their combination.
pub(super) const SCATTER: [u32; 3] = [0x9e37_79b1, 0x85eb_ca77, 0x27d4_eb2d];
/// A place within a cell has this many bits, so that its offset from any corner fits an `i16`.
pub(super) const CELL_BITS: u32 = 14;

#[derive(Clone, Debug)]
pub(super) struct Octave {
    /// Lattice coordinates per block of x and of z, in 32.32 fixed point.
    per_x: [i64; 2],
    per_z: [i64; 2],
    offset: [i64; 2],
    pub(super) seed: u32,
    /// Turns a dot product of integers into blocks.
    pub(super) scale: f32,
}

/// The lattice coordinates of a row's first sample, and the step to the next.
#[derive(Clone, Copy)]
pub(super) struct Walk {
    pub(super) start: [i64; 2],
    pub(super) step: [i64; 2],
}

impl Octave {
    /// `axis` is the lattice's first axis, in cells per block.
    pub(super) fn new(axis: [f64; 2], amplitude: f64, random: [u64; 3]) -> Self {
        let [a, b] = axis.map(|c| (c * (1u64 << 32) as f64) as i64);
        Self {
            per_x: [a, b.wrapping_neg()],
            per_z: [b, a],
            offset: [random[0] as i64, random[1] as i64],
            seed: random[2] as u32,
            scale: (amplitude / f64::from(1 << (15 + CELL_BITS))) as f32,
        }
    }

    pub(super) fn walk(&self, x: i64, z: i64, spacing: u32) -> Walk {
        let start = |i: usize| {
            let moved = x.wrapping_mul(self.per_x[i]).wrapping_add(z.wrapping_mul(self.per_z[i]));
            moved.wrapping_add(self.offset[i])
        };
        Walk {
            start: [start(0), start(1)],
            step: self.per_x.map(|s| s.wrapping_mul(spacing.into())),
        }
    }

    pub(super) fn add_row(&self, walk: Walk, row: &mut [f32]) {
        let [mut u, mut v] = walk.start;
        for height in row {
            *height += self.sample(u, v) * self.scale;
            (u, v) = (u.wrapping_add(walk.step[0]), v.wrapping_add(walk.step[1]));
        }
    }

    #[inline(always)]
    fn sample(&self, u: i64, v: i64) -> f32 {
        let ((hash_u, du), (hash_v, dv)) = (split(u, SCATTER[0]), split(v, SCATTER[1]));
        // The two halves of a corner's hash are its gradient.
        let corner = |i: usize, j: usize| {
            let hash = (hash_u[i] ^ self.seed ^ hash_v[j]).wrapping_mul(SCATTER[2]);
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
    let t = place as f32 * (1.0 / (1 << CELL_BITS) as f32);
    (t * t * t) * ((t * 6.0 - 15.0) * t + 10.0)
}
