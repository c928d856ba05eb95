//! Chunks from a host's flat arrays of ids, and back.

use cuesta_kernel::{
    Simd,
    internal::{Ids, Packer, unpack},
};

use super::{chunk::planes_of, planes::Packed};
use crate::{ArrayError, AxisOrder, BlockId, Chunk, LocalPos, VoxelId};

impl Chunk {
    /// A chunk of the blocks that a function gives, asked in the order of [`LocalPos::all`].
    ///
    /// For blocks that are already in an array, [`Chunk::from_slice`] is faster.
    ///
    /// ```
    /// use cuesta_world::{BlockId, Chunk};
    ///
    /// let rock = BlockId(3);
    /// let floor = Chunk::from_fn(|pos| if pos.to_array()[1] == 0 { rock } else { BlockId::AIR });
    /// assert_eq!(floor.count(rock), 64 * 64);
    /// ```
    pub fn from_fn(mut block_at: impl FnMut(LocalPos) -> BlockId) -> Self {
        let simd = Simd::detect();
        let mut packer = Packer::new(simd);
        let mut layer = [[BlockId::AIR; 64]; 64];
        for y in 0..64 {
            for (z, row) in layer.iter_mut().enumerate() {
                for (x, block) in row.iter_mut().enumerate() {
                    *block = block_at(LocalPos::new(x as u8, y, z as u8));
                }
            }
            packer.push(Ids::of(layer.as_flattened()));
        }
        finish(simd, packer, AxisOrder::Xzy)
    }

    /// A chunk of the 64³ ids in a flat array, whose axes are in any order.
    ///
    /// This is the fastest way to make a chunk from blocks that are already in memory.
    ///
    /// ```
    /// use cuesta_world::{AxisOrder, BlockId, Chunk, LocalPos};
    ///
    /// let mut blocks = vec![0u16; 64 * 64 * 64];
    /// let [x, y, z] = [1, 2, 3];
    /// blocks[x + 64 * (y + 64 * z)] = 7;
    ///
    /// let chunk = Chunk::from_slice(&blocks, AxisOrder::Xyz)?;
    /// assert_eq!(chunk.get(LocalPos::new(1, 2, 3)), BlockId(7));
    /// # Ok::<(), cuesta_world::ArrayError>(())
    /// ```
    ///
    /// # Errors
    /// [`ArrayError::Length`] unless there are exactly [`Chunk::VOLUME`] ids.
    pub fn from_slice<T: VoxelId>(blocks: &[T], order: AxisOrder) -> Result<Self, ArrayError> {
        check_length(blocks.len())?;
        Ok(pack(Simd::detect(), Ids::of(blocks), order))
    }

    /// Writes the chunk's 64³ ids to a flat array: the reverse of [`Chunk::from_slice`].
    ///
    /// ```
    /// use cuesta_world::{AxisOrder, BlockId, Chunk, LocalPos};
    ///
    /// let mut chunk = Chunk::EMPTY;
    /// chunk.set(LocalPos::new(1, 2, 3), BlockId(7));
    ///
    /// let mut blocks = vec![0u8; 64 * 64 * 64];
    /// chunk.copy_to_slice(&mut blocks, AxisOrder::Xyz)?;
    /// assert_eq!(blocks[1 + 64 * (2 + 64 * 3)], 7);
    /// # Ok::<(), cuesta_world::ArrayError>(())
    /// ```
    ///
    /// # Errors
    /// [`ArrayError::Length`] unless the array is exactly [`Chunk::VOLUME`] long, and
    /// [`ArrayError::IdTooLarge`] if it is of `u8` and a block's id is above 255. Either way,
    /// nothing is written.
    pub fn copy_to_slice<T: VoxelId>(
        &self,
        blocks: &mut [T],
        order: AxisOrder,
    ) -> Result<(), ArrayError> {
        check_length(blocks.len())?;
        unpack(Simd::detect(), planes_of(self), order, blocks)
    }
}

/// [`Chunk::from_slice`] with a chosen kernel, for exactly 64³ ids.
pub fn pack(simd: Simd, ids: Ids<'_>, order: AxisOrder) -> Chunk {
    let mut packer = Packer::new(simd);
    packer.push(ids);
    finish(simd, packer, order)
}

fn finish(simd: Simd, packer: Packer, order: AxisOrder) -> Chunk {
    if let [only] = *packer.palette() {
        return Chunk::filled(only);
    }
    let mut packed = Packed::new(packer.palette().to_vec());
    packer.write_rows(order, &mut packed.planes);
    packed.seal(simd);
    Chunk::from_packed(packed)
}

fn check_length(found: usize) -> Result<(), ArrayError> {
    let expected = Chunk::VOLUME as usize;
    if found == expected { Ok(()) } else { Err(ArrayError::Length { expected, found }) }
}
