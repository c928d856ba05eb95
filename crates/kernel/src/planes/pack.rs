//! From an array of ids to a palette and bit planes, reading each id from memory once.
//!
//! Each batch of rows goes through three steps:
//!
//! 1. SIMD looks its ids up in an [`IndexCache`].
//! 2. The misses are looked up one at a time, which is also how the palette grows.
//! 3. Each bit of the indices is gathered into its plane.
//!
//! A batch of one id, such as sky or solid rock, skips all three. The planes are built in the array's
//! own axis order and transposed at the end, when a voxel is a few bits instead of sixteen.

use super::{
    Plane, ROWS,
    batch::{BATCH_ROWS, Batch, BatchBits, Id, Indices},
    cache::IndexCache,
    dispatch::{extract_bit, look_up_indices, prefetch},
    palette::PaletteBuilder,
    transpose::to_storage_order,
};
use crate::{AxisOrder, BlockId, Simd, simd::vectorize, voxel::Ids};

/// A row with this many misses probably holds an id worth caching.
const COMMON_MISSES: u32 = 6;
/// From this many, looking up the whole row is faster than picking them out.
const DENSE_MISSES: u32 = 32;
/// One line is prefetched from this many batches ahead, so that its page is in the TLB in time.
const PAGE_LOOKAHEAD: usize = 16;

/// Packs the 64³ ids of one chunk, which it is given all at once or in pieces.
#[derive(Debug)]
pub struct Packer {
    simd: Simd,
    palette: PaletteBuilder,
    cache: IndexCache,
    indices: Indices,
    /// The rows of each plane, in the array's axis order.
    planes: Vec<[u64; ROWS]>,
    batches_done: usize,
}

impl Packer {
    /// A packer with no ids yet.
    pub fn new(simd: Simd) -> Self {
        Self {
            simd,
            palette: PaletteBuilder::default(),
            cache: IndexCache::new(simd, 0),
            indices: Indices::ZERO,
            planes: Vec::new(),
            batches_done: 0,
        }
    }

    /// Takes the next ids.
    ///
    /// # Panics
    /// Unless they are whole batches, as any multiple of 64² is.
    pub fn push(&mut self, ids: Ids<'_>) {
        match ids {
            Ids::Narrow(ids) => self.push_batches::<u8>(bytemuck::cast_slice(ids)),
            Ids::Wide(ids) => self.push_batches::<u16>(bytemuck::cast_slice(ids)),
        }
    }

    /// The distinct ids so far, in order of first appearance.
    pub fn palette(&self) -> &[BlockId] {
        self.palette.entries()
    }

    /// Writes the rows of as many planes as the palette needs, but not the copies of their sides.
    /// `order` is that in which the ids came.
    pub fn write_rows(mut self, order: AxisOrder, planes: &mut [Plane]) {
        assert_eq!(self.batches_done * BATCH_ROWS, ROWS, "a chunk has 64³ ids");
        assert_eq!(planes.len(), self.planes.len());
        for (rows, plane) in self.planes.iter_mut().zip(planes) {
            to_storage_order(self.simd, order, rows, plane);
        }
    }

    fn push_batches<T: Id>(&mut self, batches: &[Batch<T>]) {
        vectorize(
            self.simd,
            #[inline(always)]
            || {
                for (i, ids) in batches.iter().enumerate() {
                    if let Some(later) = batches.get(i + PAGE_LOOKAHEAD) {
                        prefetch(self.simd, later);
                    }
                    self.push_batch(ids);
                }
            },
        );
    }

    #[inline(always)]
    fn push_batch<T: Id>(&mut self, ids: &Batch<T>) {
        let first_id = ids[0][0].into();
        if self.batches_done == 0 {
            self.cache = IndexCache::new(self.simd, first_id);
        }
        let first_index = self.palette.index_of(first_id);
        if is_all(ids, first_id) {
            self.fill_planes(first_index);
        } else {
            let misses = look_up_indices(self.simd, &self.cache, ids, &mut self.indices.low);
            self.resolve_misses(ids, &misses);
            self.split_into_planes();
        }
        self.batches_done += 1;
    }

    /// Finds the indices that the cache did not have.
    #[inline(always)]
    fn resolve_misses<T: Id>(&mut self, ids: &Batch<T>, misses: &BatchBits) {
        if self.planes.len() > 8 {
            // The cache holds only indices whose high byte is 0.
            self.indices.high = Indices::ZERO.high;
        }
        let rows_with_misses = misses.iter().rfold(0, |rows, &row| rows << 1 | u64::from(row != 0));
        for row in set_bits(rows_with_misses) {
            self.resolve_row(row, &ids[row], misses[row]);
        }
    }

    #[inline(always)]
    fn resolve_row<T: Id>(&mut self, row: usize, ids: &[T; 64], misses: u64) {
        let low = &mut self.indices.low[row];
        let high = &mut self.indices.high[row];
        if misses.count_ones() >= DENSE_MISSES {
            let indices = self.palette.indices_of(ids);
            for x in 0..64 {
                [low[x], high[x]] = indices[x].to_le_bytes();
            }
        } else {
            for x in set_bits(misses) {
                [low[x], high[x]] = self.palette.index_of(ids[x].into()).to_le_bytes();
            }
        }
        // One miss stands for the row, so the ids that miss most are the likeliest to be cached.
        let sample = misses.trailing_zeros() as usize;
        if high[sample] == 0 {
            self.cache.offer(ids[sample].into(), low[sample], misses.count_ones() >= COMMON_MISSES);
        }
    }

    /// Gives every voxel of the current batch one index.
    #[inline(always)]
    fn fill_planes(&mut self, index: u16) {
        self.add_planes();
        for p in set_bits(index.into()) {
            self.planes[p].as_chunks_mut().0[self.batches_done] = [u64::MAX; BATCH_ROWS];
        }
    }

    #[inline(always)]
    fn split_into_planes(&mut self) {
        self.add_planes();
        for (p, plane) in self.planes.iter_mut().enumerate() {
            let rows = &mut plane.as_chunks_mut().0[self.batches_done];
            extract_bit(self.simd, self.indices.bytes_of_plane(p), p % 8, rows);
        }
    }

    /// Adds planes of zeros until there are enough for the palette.
    #[inline(always)]
    fn add_planes(&mut self) {
        while 1 << self.planes.len() < self.palette.entries().len() {
            self.add_plane();
        }
    }

    #[cold]
    fn add_plane(&mut self) {
        if self.planes.len() == self.planes.capacity() {
            self.planes.reserve_exact(8);
        }
        self.planes.push([0; ROWS]);
    }
}

#[inline(always)]
fn is_all<T: Id>(ids: &Batch<T>, only: u16) -> bool {
    // A branch for every few rows, not for every id, lets the comparisons be vectorized.
    for ids in ids.as_flattened().as_chunks::<256>().0 {
        if ids.iter().fold(0, |differences, &id| differences | (id.into() ^ only)) != 0 {
            return false;
        }
    }
    true
}

/// The places of a word's ones, from the lowest.
#[inline(always)]
fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}
