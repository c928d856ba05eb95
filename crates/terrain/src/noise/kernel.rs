//! An octave for a vector of samples at a time, with the same bits as the portable code.
//!
//! A vector holds a *group* of samples: four along x, in each row of a *band* of `ROWS` rows. In the
//! wide octaves most groups lie within one cell of the lattice, so that cell's corners are hashed once
//! for all of them.

/// Defines `sum_octaves` for one instruction set. The calling module provides `ROWS`, the types `Ints`
/// and `Floats`, and the operations on them.
macro_rules! octave_kernel {
    ($features:literal) => {
        use cuesta_world::Samples;

        use super::octave::{
            CELL_BITS, FADE, HASH_CORNER, HASH_U, HASH_V, LatticeGrid, Octave, corner_hashes,
        };

        const LANES: usize = 4 * ROWS;

        /// Writes the sum of the octaves at each sample. There must be a height for each.
        #[target_feature(enable = $features)]
        fn sum_octaves(octaves: &[Octave], samples: Samples, heights: &mut [f32]) {
            let [width, rows] = samples.size;
            let groups_in_band = width.div_ceil(4);
            // The sums stay in groups, which are whole vectors, until all the octaves are in.
            let mut sums = vec![[0.0; LANES]; groups_in_band * rows.div_ceil(ROWS)];
            for octave in octaves {
                add_octave(octave, samples, &mut sums, groups_in_band);
            }
            for (z, heights) in samples.rows(heights) {
                let band = &sums[z / ROWS * groups_in_band..][..groups_in_band];
                let row_of = |group: usize| band[group].as_chunks::<4>().0[z % ROWS];
                let (fours, rest) = heights.as_chunks_mut::<4>();
                for (group, four) in fours.iter_mut().enumerate() {
                    *four = row_of(group);
                }
                // A loop of a fixed length, since a copy of `rest.len()` would be a call.
                let last = row_of(groups_in_band - 1);
                for column in 0..3 {
                    if let Some(height) = rest.get_mut(column) {
                        *height = last[column];
                    }
                }
            }
        }

        /// Adds an octave to the groups of a grid, which go band by band.
        #[target_feature(enable = $features)]
        fn add_octave(
            octave: &Octave,
            samples: Samples,
            sums: &mut [[f32; LANES]],
            groups_in_band: usize,
        ) {
            let grid = octave.lattice_grid(samples);
            let scale = splat_f32(octave.scale);
            let mut u = Axis::new(&grid, 0);
            let mut v = Axis::new(&grid, 1);
            let mut hashes = [splat(0); 4];
            let add = |corners: &Corners, sum: &mut [f32; LANES]| {
                *sum = to_array(add_f32(from_array(*sum), mul_f32(corners.blend(), scale)));
            };

            // Each step of a sample waits for the one before it. Blending a group only once the next
            // is begun gives the processor two chains to work on. The first to wait is a dummy.
            let mut waiting = Corners::new(hashes, splat(0), splat(0));
            let mut waiting_sum = &mut [0.0; LANES];
            for (number, band) in sums.chunks_mut(groups_in_band).enumerate() {
                u.start_band(number);
                v.start_band(number);
                for sum in band {
                    if !(u.is_in_last_cell() && v.is_in_last_cell()) {
                        hashes = if let Some(u_cell) = u.find_cell()
                            && let Some(v_cell) = v.find_cell()
                        {
                            splat_corners([u_cell, v_cell])
                        } else {
                            u.forget_cell();
                            hash_corners(u.cells(), v.cells())
                        };
                    }
                    let corners = Corners::new(hashes, u.fractions, v.fractions);
                    add(&waiting, waiting_sum);
                    waiting = corners;
                    waiting_sum = sum;
                    u.next_group();
                    v.next_group();
                }
            }
            add(&waiting, waiting_sum);
        }

        /// One lattice coordinate, u or v, of the group at hand. Each `i64` is 32.32 fixed point.
        struct Axis {
            /// Of the grid's first sample, and the steps to the next group and the next band.
            start: i64,
            per_group: i64,
            per_band: i64,
            /// From a group's first sample to each of its samples: the high and the low halves.
            lane_cells: Ints,
            lane_fractions: Ints,
            /// From a group's first sample to its lowest.
            to_lowest: i64,
            /// How far a group can move and stay within a cell.
            room: u64,
            /// A group is in the last cell if its first sample is less than this room past this start.
            last_cell_start: i64,
            last_cell_room: u64,
            /// Of the group's first sample.
            first: i64,
            /// The low halves of all its samples.
            fractions: Ints,
        }

        impl Axis {
            #[inline]
            #[target_feature(enable = $features)]
            fn new(grid: &LatticeGrid, axis: usize) -> Self {
                let across = grid.across[axis];
                let down = grid.down[axis];
                let offsets: [i64; LANES] = std::array::from_fn(|lane| {
                    let along_x = across.wrapping_mul(lane as i64 % 4);
                    along_x.wrapping_add(down.wrapping_mul(lane as i64 / 4))
                });
                let lowest = offsets.into_iter().fold(0, i64::min);
                let extent = offsets.into_iter().fold(0, i64::max).abs_diff(lowest);
                // Where so few groups would fit a cell, asking costs more in mispredicted branches.
                let is_narrow = extent > (1 << 32) / 4;
                Self {
                    start: grid.start[axis],
                    per_group: across.wrapping_mul(4),
                    per_band: down.wrapping_mul(ROWS as i64),
                    lane_cells: from_lanes(offsets.map(|offset| (offset >> 32) as u32)),
                    lane_fractions: from_lanes(offsets.map(|offset| offset as u32)),
                    to_lowest: lowest,
                    room: if is_narrow { 0 } else { (1 << 32) - extent },
                    last_cell_start: 0,
                    last_cell_room: 0,
                    first: 0,
                    fractions: splat(0),
                }
            }

            #[inline]
            #[target_feature(enable = $features)]
            fn start_band(&mut self, number: usize) {
                self.first = self.start.wrapping_add(self.per_band.wrapping_mul(number as i64));
                self.fractions = add_i32(splat(self.first as i32), self.lane_fractions);
            }

            #[inline]
            #[target_feature(enable = $features)]
            fn next_group(&mut self) {
                self.first = self.first.wrapping_add(self.per_group);
                self.fractions = add_i32(self.fractions, splat(self.per_group as i32));
            }

            /// The cell that the whole group is in, if there is one. It becomes the *last cell*.
            #[inline]
            fn find_cell(&mut self) -> Option<u32> {
                let cell = self.first.wrapping_add(self.to_lowest) >> 32;
                self.last_cell_start = (cell << 32).wrapping_sub(self.to_lowest);
                self.last_cell_room = self.room;
                self.is_in_last_cell().then_some(cell as u32)
            }

            #[inline]
            fn is_in_last_cell(&self) -> bool {
                (self.first.wrapping_sub(self.last_cell_start) as u64) < self.last_cell_room
            }

            #[inline]
            fn forget_cell(&mut self) {
                self.last_cell_room = 0;
            }

            /// The cell of each sample.
            #[inline]
            #[target_feature(enable = $features)]
            fn cells(&self) -> Ints {
                let cells = add_i32(splat((self.first >> 32) as i32), self.lane_cells);
                // A sum of low halves has carried if it is less than one of its terms.
                increment_where_less(cells, self.fractions, self.lane_fractions)
            }
        }

        /// The hashes of one cell's corners, in every lane.
        #[inline]
        #[target_feature(enable = $features)]
        fn splat_corners(cell: [u32; 2]) -> [Ints; 4] {
            let hashes = corner_hashes(cell);
            let corner = |corner: usize| splat(hashes[corner] as i32);
            [corner(0), corner(1), corner(2), corner(3)]
        }

        /// [`corner_hashes`] of another cell in each lane.
        #[inline]
        #[target_feature(enable = $features)]
        fn hash_corners(u_cells: Ints, v_cells: Ints) -> [Ints; 4] {
            let lines = |cells: Ints, multiplier: u32| {
                let low = mul_i32(cells, splat(multiplier as i32));
                let high = add_i32(low, splat(multiplier as i32));
                [xor(low, shift_right::<15>(low)), xor(high, shift_right::<15>(high))]
            };
            let u = lines(u_cells, HASH_U);
            let v = lines(v_cells, HASH_V);
            let corner = |i: usize, j: usize| mul_i32(xor(u[i], v[j]), splat(HASH_CORNER as i32));
            [corner(0, 0), corner(1, 0), corner(0, 1), corner(1, 1)]
        }

        /// For each sample of a group: the dot product at each corner of its cell, and its fades.
        struct Corners {
            dots: [Floats; 4],
            fade_u: Floats,
            fade_v: Floats,
        }

        impl Corners {
            /// From the corners' hashes and the low halves of the coordinates.
            #[inline]
            #[target_feature(enable = $features)]
            fn new(hashes: [Ints; 4], u: Ints, v: Ints) -> Self {
                let u = shift_right::<{ 32 - CELL_BITS as Shift }>(u);
                let v = shift_right::<{ 32 - CELL_BITS as Shift }>(v);
                let offsets = or(u, shift_left::<16>(v));
                let dot = |i: usize, j: usize| {
                    // Setting the top two bits of a 14-bit fraction takes a whole cell from it. Hash and
                    // offsets are then both pairs of `i16`, and their dot product is one instruction.
                    let far = splat((i * 0xc000 + j * 0xc000_0000) as i32);
                    to_f32(dot_i16(hashes[i + 2 * j], or(offsets, far)))
                };
                let dots = [dot(0, 0), dot(1, 0), dot(0, 1), dot(1, 1)];
                Self { dots, fade_u: fade(u), fade_v: fade(v) }
            }

            /// The noise.
            #[inline]
            #[target_feature(enable = $features)]
            fn blend(&self) -> Floats {
                let lerp = |a, b, t| add_f32(a, mul_f32(sub_f32(b, a), t));
                let near = lerp(self.dots[0], self.dots[1], self.fade_u);
                let far = lerp(self.dots[2], self.dots[3], self.fade_u);
                lerp(near, far, self.fade_v)
            }
        }

        #[inline]
        #[target_feature(enable = $features)]
        fn fade(fraction: Ints) -> Floats {
            let t = to_f32(fraction);
            let inner = exact_mul_add(t, splat_f32(FADE[0]), splat_f32(FADE[1]));
            let outer = add_f32(mul_f32(inner, t), splat_f32(FADE[2]));
            mul_f32(mul_f32(mul_f32(t, t), t), outer)
        }
    };
}

pub(super) use octave_kernel;
