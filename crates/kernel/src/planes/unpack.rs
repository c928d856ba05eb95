//! From a palette and bit planes to an array of ids: the steps of `pack.rs` in reverse.

use super::{
    Planes, ROWS,
    batch::{BATCH_ROWS, Batch, BatchBits, Indices},
    dispatch::{insert_bit, look_up_ids},
    transpose::from_storage_order,
};
use crate::{ArrayError, AxisOrder, BlockId, Simd, VoxelId};

/// Writes a chunk's ids to an array of 64³.
///
/// # Errors
/// If the array is of `u8`, and some block's id does not fit. Nothing is written then.
pub fn unpack<T: VoxelId>(
    simd: Simd,
    chunk: Planes<'_>,
    order: AxisOrder,
    ids: &mut [T],
) -> Result<(), ArrayError> {
    assert_eq!(ids.len(), 64 * ROWS, "a chunk has 64³ ids");
    let unpacker = Unpacker::new(simd, chunk, order);
    match size_of::<T>() {
        1 => unpacker.write_narrow(bytemuck::cast_slice_mut(ids))?,
        _ => unpacker.write_wide(bytemuck::cast_slice_mut(ids)),
    }
    Ok(())
}

struct Unpacker<'a> {
    simd: Simd,
    palette: &'a [BlockId],
    /// The palette's start, padded so that any byte is an index in it.
    byte_palette: [BlockId; 256],
    /// The rows of each plane, in the array's axis order.
    planes: Vec<[u64; ROWS]>,
}

impl<'a> Unpacker<'a> {
    fn new(simd: Simd, chunk: Planes<'a>, order: AxisOrder) -> Self {
        let mut planes = vec![[0; ROWS]; chunk.planes.len()];
        for (plane, rows) in chunk.planes.iter().zip(&mut planes) {
            from_storage_order(simd, order, plane, rows);
        }
        let byte_palette = std::array::from_fn(|i| *chunk.palette.get(i).unwrap_or(&BlockId::AIR));
        Self { simd, palette: chunk.palette, byte_palette, planes }
    }

    fn write_wide(&self, batches: &mut [Batch<u16>]) {
        for (batch, ids) in batches.iter_mut().enumerate() {
            self.read_batch(batch, ids);
        }
    }

    fn write_narrow(&self, batches: &mut [Batch<u8>]) -> Result<(), ArrayError> {
        self.check_ids_fit_a_byte()?;
        let mut wide = [[0; 64]; BATCH_ROWS];
        for (batch, ids) in batches.iter_mut().enumerate() {
            self.read_batch(batch, &mut wide);
            for (id, &wide) in ids.as_flattened_mut().iter_mut().zip(wide.as_flattened()) {
                *id = wide as u8;
            }
        }
        Ok(())
    }

    fn check_ids_fit_a_byte(&self) -> Result<(), ArrayError> {
        let is_too_large = |id: u16| id > u8::MAX.into();
        if !self.palette.iter().any(|block| is_too_large(block.0)) {
            return Ok(());
        }
        // Edits leave entries that nothing uses, so only the blocks themselves can tell.
        let mut ids = [[0; 64]; BATCH_ROWS];
        for batch in 0..ROWS / BATCH_ROWS {
            self.read_batch(batch, &mut ids);
            if let Some(&id) = ids.as_flattened().iter().find(|&&id| is_too_large(id)) {
                return Err(ArrayError::IdTooLarge { id });
            }
        }
        Ok(())
    }

    fn read_batch(&self, batch: usize, ids: &mut Batch<u16>) {
        if let Some(index) = self.only_index(batch) {
            ids.as_flattened_mut().fill(self.palette[index].0);
            return;
        }
        let mut indices = Indices::ZERO;
        for (p, rows) in self.rows_of(batch).enumerate() {
            insert_bit(self.simd, rows, p % 8, indices.bytes_of_plane(p));
        }
        if self.palette.len() <= self.byte_palette.len() {
            look_up_ids(self.simd, &self.byte_palette, self.palette.len(), &indices.low, ids);
            return;
        }
        let bytes = indices.low.as_flattened().iter().zip(indices.high.as_flattened());
        for (id, (&low, &high)) in ids.as_flattened_mut().iter_mut().zip(bytes) {
            *id = self.palette[usize::from(u16::from_le_bytes([low, high]))].0;
        }
    }

    /// The index, if all of a batch has the same.
    fn only_index(&self, batch: usize) -> Option<usize> {
        let mut index = 0;
        for (p, rows) in self.rows_of(batch).enumerate() {
            if *rows == [u64::MAX; BATCH_ROWS] {
                index |= 1 << p;
            } else if *rows != [0; BATCH_ROWS] {
                return None;
            }
        }
        Some(index)
    }

    /// A batch's rows in each plane.
    fn rows_of(&self, batch: usize) -> impl Iterator<Item = &BatchBits> {
        self.planes.iter().map(move |plane| &plane.as_chunks().0[batch])
    }
}
