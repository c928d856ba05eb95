//! Indices into a palette, packed into 64-bit words from the lowest bit up.

/// The bits that an index into a palette of this length needs.
pub(crate) fn for_palette(length: usize) -> usize {
    length.next_power_of_two().ilog2() as usize
}

/// The index at a place, where they follow each other with no gap, so that some span two words.
pub(crate) fn spanning(words: &[i64], bits: usize, place: usize) -> usize {
    let (word, shift) = (place * bits / 64, place * bits % 64);
    let next = words.get(word + 1).map_or(0, |&next| next as u64);
    let pair = u128::from(words[word] as u64) | u128::from(next) << 64;
    (pair >> shift) as usize & ((1 << bits) - 1)
}

/// Unpacks indices of which each word holds a whole number, with its top bits unused.
pub(crate) fn unpack_padded(words: impl Iterator<Item = i64>, bits: usize, indices: &mut [u16]) {
    match bits {
        // Nearly all sections have one of these, and a constant width unrolls the loop.
        4 => unpack_words(words, 4, indices),
        5 => unpack_words(words, 5, indices),
        _ => unpack_words(words, bits, indices),
    }
}

#[inline(always)]
fn unpack_words(words: impl Iterator<Item = i64>, bits: usize, indices: &mut [u16]) {
    for (indices, word) in indices.chunks_mut(64 / bits).zip(words) {
        for (place, index) in indices.iter_mut().enumerate() {
            *index = (word as u64 >> (place * bits) & ((1 << bits) - 1)) as u16;
        }
    }
}

/// The four bits at a place, where the low half of each byte comes first.
pub(crate) fn nibble(bytes: &[i8], place: usize) -> u8 {
    bytes[place / 2] as u8 >> (place % 2 * 4) & 15
}
