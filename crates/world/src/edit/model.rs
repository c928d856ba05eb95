//! Loose blocks that can be turned, moved and stamped into a world.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::{
    BlockBox, BlockId, BlockPos, ChunkPos, LocalPos, Registry, StoreError,
    persist::record::{Reader, Writer, malformed},
    space::coords::MAX_REGION,
};

/// Why blocks do not make a [`Model`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// There are no blocks.
    #[error("a model needs at least one block")]
    Empty,
    /// There are too many blocks, or they are too far apart.
    #[error(
        "the model is too large: the limit is {} blocks, and {} along each axis",
        Model::MAX_BLOCKS,
        MAX_REGION
    )]
    TooLarge,
    /// This chunk's saved blocks are [damaged](crate::World::damage_at).
    #[error("the saved blocks from {} are damaged", .0.blocks())]
    Damaged(ChunkPos),
}

/// Some blocks, each at its own position. What lies between them is not a part of it, though air can
/// be listed like any block. Clones share their blocks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model {
    bounds: BlockBox,
    /// Sorted. From the top: y, z and x from the lowest corner, 11 bits each, and then the block.
    voxels: Arc<[u64]>,
}

fn place(offset: IVec3) -> u64 {
    (offset.y as u64) << 22 | (offset.z as u64) << 11 | offset.x as u64
}

fn offset(place: u64) -> IVec3 {
    IVec3::new(place as i32, (place >> 22) as i32, (place >> 11) as i32) & 2047
}

impl Model {
    /// The most blocks in a model.
    pub const MAX_BLOCKS: usize = 1 << 24;

    /// A model of these blocks. Of several at one position, the last counts.
    ///
    /// # Errors
    /// If there are none, too many, or they are too far apart.
    pub fn new(blocks: impl IntoIterator<Item = (BlockPos, BlockId)>) -> Result<Self, ModelError> {
        let blocks: Vec<_> = blocks.into_iter().take(Self::MAX_BLOCKS + 1).collect();
        let boxes = blocks.iter().map(|&(pos, _)| BlockBox::new(pos, pos));
        let bounds = boxes.reduce(BlockBox::union).ok_or(ModelError::Empty)?;
        if blocks.len() > Self::MAX_BLOCKS || bounds.size().iter().any(|&s| s > MAX_REGION) {
            return Err(ModelError::TooLarge);
        }
        let voxel = |(pos, block): (BlockPos, BlockId)| {
            place(IVec3::from(pos) - IVec3::from(bounds.min())) << 16 | u64::from(block.0)
        };
        let mut voxels: Vec<u64> = blocks.into_iter().rev().map(voxel).collect();
        voxels.sort_by_key(|voxel| voxel >> 16);
        voxels.dedup_by_key(|voxel| *voxel >> 16);
        Ok(Self { bounds, voxels: voxels.into() })
    }

    /// The box round its blocks.
    pub fn bounds(&self) -> BlockBox {
        self.bounds
    }

    /// Its blocks, from the bottom up.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = (BlockPos, BlockId)> {
        let low = self.bounds.min();
        self.voxels.iter().map(move |&v| (low.offset(offset(v >> 16)), BlockId(v as u16)))
    }

    /// Its block at a position, if it has one there.
    pub fn get(&self, pos: impl Into<BlockPos>) -> Option<BlockId> {
        let pos = Some(pos.into()).filter(|&pos| self.bounds.contains(pos))?;
        let place = place(IVec3::from(pos) - IVec3::from(self.bounds.min()));
        let index = self.voxels.binary_search_by_key(&place, |voxel| voxel >> 16).ok()?;
        Some(BlockId(self.voxels[index] as u16))
    }

    /// The same model with the lowest corner of its box at `corner`.
    #[must_use]
    pub fn moved_to(&self, corner: impl Into<BlockPos>) -> Self {
        let corner = corner.into();
        let reach = self.bounds.size().map(|side| side as i32 - 1);
        Self { bounds: BlockBox::new(corner, corner.offset(reach)), voxels: self.voxels.clone() }
    }

    /// The model after some quarter turns, counter-clockwise from above. Its lowest corner stays.
    #[must_use]
    pub fn turned(&self, turns: i32, registry: &Registry) -> Self {
        let [x, y, z] = self.bounds.size().map(|side| side as i32 - 1);
        let turn = |at: IVec3| match turns & 3 {
            0 => at,
            1 => IVec3::new(at.z, at.y, x - at.x),
            2 => IVec3::new(x - at.x, at.y, z - at.z),
            _ => IVec3::new(z - at.z, at.y, at.x),
        };
        let mut blocks = FxHashMap::default();
        let turned = |voxel: &u64| {
            let block = *blocks
                .entry(*voxel as u16)
                .or_insert_with(|| registry.turned(BlockId(*voxel as u16), turns));
            place(turn(offset(voxel >> 16))) << 16 | u64::from(block.0)
        };
        let mut voxels: Vec<u64> = self.voxels.iter().map(turned).collect();
        voxels.sort_unstable();
        let low = self.bounds.min();
        let reach = if turns & 1 == 0 { [x, y, z] } else { [z, y, x] };
        Self { bounds: BlockBox::new(low, low.offset(reach)), voxels: voxels.into() }
    }

    /// Its blocks, chunk by chunk and column by column.
    pub(crate) fn by_chunk(&self) -> Vec<(ChunkPos, Vec<(LocalPos, BlockId)>)> {
        let mut chunks: FxHashMap<ChunkPos, Vec<_>> = FxHashMap::default();
        for (pos, block) in self.blocks() {
            chunks.entry(pos.chunk()).or_default().push((pos.local(), block));
        }
        let mut chunks: Vec<_> = chunks.into_iter().collect();
        chunks.sort_unstable_by_key(|(pos, _)| (pos.column(), pos.y));
        chunks
    }

    /// The model, compressed and with its blocks by name, as for a [note](crate::World::note).
    pub fn to_bytes(&self, registry: &Registry) -> Vec<u8> {
        let mut record = Writer::default();
        let mut last = 0;
        self.bounds.min().to_array().into_iter().for_each(|c| record.signed(c));
        for voxel in self.voxels.iter() {
            record.number((voxel >> 16) - std::mem::replace(&mut last, voxel >> 16));
            record.block(BlockId(*voxel as u16));
        }
        record.finish(registry)
    }

    /// The reverse of [`Model::to_bytes`].
    ///
    /// # Errors
    /// If the bytes are not a model, or the registry lacks one of its blocks.
    pub fn from_bytes(bytes: &[u8], registry: &Registry) -> Result<Self, StoreError> {
        let mut record = Reader::new(bytes, 8 * Self::MAX_BLOCKS, registry)?;
        let low = BlockPos::new(record.signed()?, record.signed()?, record.signed()?);
        let mut blocks = Vec::new();
        let mut place = 0u64;
        while !record.is_at_end() && blocks.len() <= Self::MAX_BLOCKS {
            place = place.saturating_add(record.number()?);
            blocks.push((low.offset(offset(place)), record.block()?));
        }
        Self::new(blocks).map_err(|_| malformed())
    }
}
