//! The rule for ambient occlusion, and the same rule as tables.

/// How dark a face's corner is, given the three opaque blocks that can touch it from the front.
/// Two sides make a nook whatever is between them.
pub(crate) const fn corner(side: bool, other_side: bool, between: bool) -> u8 {
    if side && other_side { 3 } else { side as u8 + other_side as u8 + between as u8 }
}

/// The same rule for all four corners at once, from three lines of three blocks along u.
///
/// Each table has an entry for every line, with two bits for each corner. `middle` is 1 where the
/// corner's side in that line is opaque. The outer lines give the sum of their side and the block
/// between, and eight bits higher a 1 where only the side is opaque. So the corners are
/// `sum + middle + (middle & only_side)`.
pub(crate) struct LineTables {
    pub(crate) before: [u32; 8],
    pub(crate) middle: [u32; 8],
    pub(crate) after: [u32; 8],
}

impl LineTables {
    /// The corners are in the order `u + 2 * v`, or `v + 2 * u` if transposed.
    pub(crate) fn get(is_transposed: bool) -> &'static Self {
        static TABLES: [LineTables; 2] = [LineTables::new(1, 2), LineTables::new(2, 1)];
        &TABLES[usize::from(is_transposed)]
    }

    const fn new(u_stride: usize, v_stride: usize) -> Self {
        let mut tables = Self { before: [0; 8], middle: [0; 8], after: [0; 8] };
        let mut i = 0;
        while i < 8 * 2 {
            let (line, u) = (i / 2, i % 2);
            let end = line as u32 >> (2 * u) & 1;
            let centre = line as u32 >> 1 & 1;
            let outer = (centre + end) | (centre & !end) << 8;
            let shift_before = 2 * u * u_stride;
            let shift_after = shift_before + 2 * v_stride;
            tables.before[line] |= outer << shift_before;
            tables.after[line] |= outer << shift_after;
            tables.middle[line] |= end << shift_before | end << shift_after;
            i += 1;
        }
        tables
    }
}
