//! Chunks from a host's flat arrays of ids, and back.

use cuesta_kernel::internal::Ids;

use crate::{ArrayError, AxisOrder, BlockId, Chunk, LocalPos, VoxelId};

impl Chunk {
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
        Ok(Self::from_fn(|pos| match Ids::of(blocks) {
            Ids::Narrow(ids) => BlockId(ids[offset(pos, order)].into()),
            Ids::Wide(ids) => BlockId(ids[offset(pos, order)]),
        }))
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
        let mut ids = vec![0u16; blocks.len()];
        LocalPos::all().for_each(|pos| ids[offset(pos, order)] = self.get(pos).0);
        if size_of::<T>() == 2 {
            blocks.copy_from_slice(bytemuck::cast_slice(&ids));
            return Ok(());
        }
        let narrow = |&id: &u16| u8::try_from(id).map_err(|_| ArrayError::IdTooLarge { id });
        let bytes: Vec<u8> = ids.iter().map(narrow).collect::<Result<_, _>>()?;
        blocks.copy_from_slice(bytemuck::cast_slice(&bytes));
        Ok(())
    }
}

fn offset(pos: LocalPos, order: AxisOrder) -> usize {
    order.axes().iter().rfold(0, |offset, &axis| 64 * offset + usize::from(pos.to_array()[axis]))
}

fn check_length(found: usize) -> Result<(), ArrayError> {
    let expected = Chunk::VOLUME as usize;
    if found == expected { Ok(()) } else { Err(ArrayError::Length { expected, found }) }
}
