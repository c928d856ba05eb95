//! Indices into a palette, packed into 64-bit words from the lowest bit up.

/// The bits that an index into a palette of this length needs.
pub(crate) fn for_palette(length: usize) -> usize {
    length.next_power_of_two().ilog2() as usize
}

/// A word, as `fastnbt` gives it or as the file has it.
pub(crate) trait Word: Copy {
    fn get(self) -> u64;
}

impl Word for i64 {
    fn get(self) -> u64 {
        self as u64
    }
}

impl Word for [u8; 8] {
    fn get(self) -> u64 {
        u64::from_be_bytes(self)
    }
}

/// The index at a place, where they follow each other with no gap, so that some span two words.
pub(crate) fn spanning(words: &[impl Word], bits: usize, place: usize) -> usize {
    let (word, shift) = (place * bits / 64, place * bits % 64);
    let next = words.get(word + 1).map_or(0, |next| next.get());
    let pair = u128::from(words[word].get()) | u128::from(next) << 64;
    (pair >> shift) as usize & ((1 << bits) - 1)
}

/// The index at a place, where each word holds a whole number of them, with its top bits unused.
pub(crate) fn padded(words: &[impl Word], bits: usize, place: usize) -> Option<usize> {
    let word = words.get(place / (64 / bits))?.get();
    Some((word >> (place % (64 / bits) * bits)) as usize & ((1 << bits) - 1))
}

/// The palette's entry for each of `count` such indices, unless one is past its end. There must be words for all.
pub(crate) fn look_up_padded(
    words: &[impl Word],
    bits: usize,
    palette: &[u16],
    count: usize,
) -> Option<Vec<u16>> {
    let quickly = match bits {
        // Nearly all sections have one of these. With a constant width, a table gives two entries at once.
        4 => look_up_pairs::<4, 256, 16>(words, palette),
        5 => look_up_pairs::<5, 1024, 12>(words, palette),
        _ => None,
    };
    let mut entries = quickly.or_else(|| look_up_singly(words, bits, palette, count))?;
    entries.truncate(count);
    Some(entries)
}

fn look_up_singly(
    words: &[impl Word],
    bits: usize,
    palette: &[u16],
    count: usize,
) -> Option<Vec<u16>> {
    let mut entries = vec![0; count];
    for (entries, word) in entries.chunks_mut(64 / bits).zip(words) {
        let mut rest = word.get();
        for entry in entries {
            *entry = *palette.get(rest as usize & ((1 << bits) - 1))?;
            rest >>= bits;
        }
    }
    Some(entries)
}

/// `None` if any index is past the palette, even one that only fills up the last word.
fn look_up_pairs<const BITS: usize, const PAIRS: usize, const PER_WORD: usize>(
    words: &[impl Word],
    palette: &[u16],
) -> Option<Vec<u16>> {
    /// If a block does have this id, its section is only looked up more slowly.
    const PAST: u16 = u16::MAX;
    let mut pairs = [[PAST; 2]; PAIRS];
    for (row, &second) in pairs.chunks_exact_mut(1 << BITS).zip(palette) {
        row.iter_mut().zip(palette).for_each(|(pair, &first)| *pair = [first, second]);
    }
    let mut entries = vec![0; words.len() * PER_WORD];
    for (entries, word) in entries.as_chunks_mut::<PER_WORD>().0.iter_mut().zip(words) {
        for (place, pair) in entries.as_chunks_mut().0.iter_mut().enumerate() {
            *pair = pairs[(word.get() >> (2 * BITS * place)) as usize % PAIRS];
        }
    }
    let is_past = entries.iter().fold(false, |is_past, &entry| is_past | (entry == PAST));
    (!is_past).then_some(entries)
}

/// The four bits at a place, from the byte that has them. Its low half comes first.
pub(crate) fn nibble(byte: u8, place: usize) -> u8 {
    byte >> (place % 2 * 4) & 15
}
