//! Sets of a row's 64 columns, with a bit for each.

/// The columns that pass a test. The tests vectorise, and nothing branches on them.
#[inline(always)]
pub(super) fn columns_where(test: impl Fn(usize) -> bool) -> u64 {
    let mut passes = [0; 64];
    for (x, passes) in passes.iter_mut().enumerate() {
        *passes = u8::from(test(x));
    }
    // One multiplication moves the low bits of eight bytes into the top byte:
    //
    //   .......h .......g  …  .......b .......a
    //   hgfedcba
    let gather = |&bytes| u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    passes.as_chunks().0.iter().rfold(0, |mask, bytes| mask << 8 | gather(bytes))
}

/// Each column of a mask, in order. The iterator's length is known, so a `Vec` grows just once for it.
#[inline(always)]
pub(super) fn each_column(mut mask: u64) -> impl Iterator<Item = usize> {
    (0..mask.count_ones()).map(move |_| {
        let x = mask.trailing_zeros() as usize % 64;
        mask &= mask - 1;
        x
    })
}

/// The number of columns from `x` to the next of the `starts`, or to the row's end.
#[inline(always)]
pub(super) fn run_length(starts: u64, x: usize) -> i32 {
    let row_end = 1 << 63;
    ((starts >> 1 | row_end) >> x).trailing_zeros() as i32 + 1
}
