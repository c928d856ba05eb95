//! A cache from ids to palette indices that is small enough to live in SIMD registers.
//!
//! It is set-associative, like a processor's. An id's hash picks a set, and each way has one entry
//! for every set. A way is three tables of bytes, so three byte shuffles look up a whole vector of
//! ids in it. A chunk is mostly made of a few kinds of block, which soon stay in the cache. The
//! rest miss, and are looked up one at a time.

use crate::Simd;

/// The most entries in a set.
const WAYS: usize = 4;
/// The most sets: the bytes that an AVX-512 shuffle chooses from. AVX2's has 16.
const MAX_SETS: usize = 64;

/// One entry of each set: the two bytes of an id, and its index.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Way {
    pub(super) id_low: [u8; MAX_SETS],
    pub(super) id_high: [u8; MAX_SETS],
    pub(super) index: [u8; MAX_SETS],
}

#[derive(Debug)]
pub(super) struct IndexCache {
    ways: [Way; WAYS],
    /// Lookups cost more with each way, so they skip those that are empty.
    ways_in_use: usize,
    sets: usize,
    /// How many entries each set was given. When it is full, a new one replaces the oldest.
    insertions: [usize; MAX_SETS],
}

impl IndexCache {
    /// A cache in which every entry says that `first_id` has index 0, so none needs a "valid" bit.
    pub(super) fn new(simd: Simd, first_id: u16) -> Self {
        let [low, high] = first_id.to_le_bytes();
        let way = Way { id_low: [low; MAX_SETS], id_high: [high; MAX_SETS], index: [0; MAX_SETS] };
        let sets = if simd.is_avx512() { MAX_SETS } else { 16 };
        let mut cache = Self { ways: [way; WAYS], ways_in_use: 1, sets, insertions: [0; MAX_SETS] };
        cache.insertions[cache.set_of(first_id)] = 1;
        cache
    }

    /// The ways that a lookup must try.
    #[cfg_attr(
        not(target_arch = "x86_64"),
        expect(dead_code, reason = "only SIMD kernels read it")
    )]
    #[inline]
    pub(super) fn ways(&self) -> &[Way] {
        &self.ways[..self.ways_in_use]
    }

    /// Adds an id, unless it is there already. A full set takes it only if it `is_common`.
    #[inline]
    pub(super) fn offer(&mut self, id: u16, index: u8, is_common: bool) {
        let set = self.set_of(id);
        if self.insertions[set] >= WAYS && !is_common {
            return;
        }
        let [low, high] = id.to_le_bytes();
        if self.ways.iter().any(|way| [way.id_low[set], way.id_high[set]] == [low, high]) {
            return;
        }
        let way = self.insertions[set] % WAYS;
        self.ways[way].id_low[set] = low;
        self.ways[way].id_high[set] = high;
        self.ways[way].index[set] = index;
        self.insertions[set] += 1;
        self.ways_in_use = self.ways_in_use.max(way + 1);
    }

    /// The hash: an XOR of all four nibbles, which spreads out ids that are consecutive or are
    /// multiples of 16. The SIMD kernels work out the same.
    #[inline]
    fn set_of(&self, id: u16) -> usize {
        let [low, high] = id.to_le_bytes();
        let folded = low ^ high;
        usize::from(folded ^ folded >> 4) & (self.sets - 1)
    }
}
