//! The SplitMix64 generator. It is written out because seeds must give the same terrain for ever,
//! which no crate promises.

/// A sequence of random numbers.
pub(crate) struct SplitMix64 {
    state: u64,
}

impl SplitMix64 {
    pub(crate) fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    #[inline]
    pub(crate) fn next_u64(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut z = self.state;
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }
}

/// Random bits that depend only on `key`: the first number of the sequence that it seeds.
#[inline]
pub(crate) fn hash(key: u64) -> u64 {
    SplitMix64::new(key).next_u64()
}

/// Packs an x and a z into one key for [`hash`].
#[inline]
pub(crate) fn position_key([x, z]: [i64; 2]) -> u64 {
    ((x << 32) ^ z) as u64
}
