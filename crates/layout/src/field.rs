//! A run of bits in a packed value.

use std::ops::Range;

/// A run of bits within one of the 32-bit words of a packed value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// Which word it is in.
    pub word: usize,
    /// Its lowest bit in that word.
    pub shift: u32,
    /// The largest number that it holds.
    pub max: u32,
}

impl Field {
    pub(crate) const fn new(word: usize, bits: Range<u32>) -> Self {
        assert!(bits.start < bits.end && bits.end <= 32);
        Self { word, shift: bits.start, max: u32::MAX >> (32 - (bits.end - bits.start)) }
    }

    /// Reads the field from all the words of a packed value.
    #[inline(always)]
    pub const fn get<const N: usize>(self, words: [u32; N]) -> u32 {
        words[self.word] >> self.shift & self.max
    }

    /// Moves a number, which must fit, to the field's place in its word.
    #[inline(always)]
    pub const fn put(self, value: u32) -> u32 {
        value << self.shift
    }

    /// The field's bits in its word.
    #[inline(always)]
    pub const fn mask(self) -> u32 {
        self.put(self.max)
    }
}
