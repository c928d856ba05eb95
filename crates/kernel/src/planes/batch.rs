//! The unit of work in packing and unpacking: a few rows, which stay in the L1 cache between steps.

/// Rows in a batch.
pub(super) const BATCH_ROWS: usize = 16;

/// An id, or a byte of a palette index, for each voxel of a batch.
pub(super) type Batch<T> = [[T; 64]; BATCH_ROWS];

/// A bit for each voxel of a batch.
pub(super) type BatchBits = [u64; BATCH_ROWS];

/// The palette indices of a batch, with their low and high bytes apart.
#[derive(Debug)]
#[repr(align(64))]
pub(super) struct Indices {
    pub(super) low: Batch<u8>,
    /// All zeros while the palette has at most 256 entries.
    pub(super) high: Batch<u8>,
}

impl Indices {
    pub(super) const ZERO: Self = Self { low: [[0; 64]; BATCH_ROWS], high: [[0; 64]; BATCH_ROWS] };

    /// The bytes that hold a plane's bit.
    pub(super) fn bytes_of_plane(&mut self, plane: usize) -> &mut Batch<u8> {
        if plane < 8 { &mut self.low } else { &mut self.high }
    }
}

/// The types that ids come in: `u8` and `u16`.
pub(super) trait Id: bytemuck::Pod + Into<u16> {}

impl Id for u8 {}
impl Id for u16 {}
