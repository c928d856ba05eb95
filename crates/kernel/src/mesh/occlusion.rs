//! The rule for ambient occlusion, and the same rule as a table.

/// How dark a face's corner is, given the three opaque blocks that can touch it from the front.
/// Two sides make a nook whatever is between them.
pub(crate) const fn corner(side: bool, other_side: bool, between: bool) -> u8 {
    if side && other_side { 3 } else { side as u8 + other_side as u8 + between as u8 }
}

/// A face's four corners, two bits each, for every 3×3 square of blocks in front of it. The block
/// at `(u, v)` is bit `u * u_stride + v * v_stride` of the index.
pub(crate) const fn table(u_stride: usize, v_stride: usize) -> [u8; 512] {
    let mut table = [0; 512];
    let mut i = 0;
    while i < 512 * 4 {
        let neighbors = i / 4;
        let which = i % 4;
        let u = which % 2 * 2 * u_stride;
        let v = which / 2 * 2 * v_stride;
        let side = neighbors >> (u + v_stride) & 1 == 1;
        let other_side = neighbors >> (u_stride + v) & 1 == 1;
        table[neighbors] |= corner(side, other_side, neighbors >> (u + v) & 1 == 1) << (2 * which);
        i += 1;
    }
    table
}
