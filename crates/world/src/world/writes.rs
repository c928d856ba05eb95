//! Shapes of blocks, written a row or a whole chunk at a time.

use crate::{
    BlockBox, BlockId, BlockPos, Chunk, ChunkPos, ColumnPos, Damage, LocalPos, Model, StoreError,
    World, edit::history::Contents, persist::patch::Patch, space::coords::MAX_REGION,
    storage::chunk::Stroke, storage::planes::row_and_bit,
};

/// Why an edit was refused. A refused edit changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// Some of it is outside the world, or outside its closed edges.
    #[error("{region} is not within the world, which runs from {limits}")]
    OutOfBounds {
        /// The blocks that were to change.
        region: BlockBox,
        /// The box that they must lie in.
        limits: BlockBox,
    },
    /// A side of this box is over [`World::MAX_REGION`].
    #[error("{0} is too large: the limit is {max} blocks along each axis", max = World::MAX_REGION)]
    TooLarge(BlockBox),
    /// Together, the regions reach more chunks than this.
    #[error("the regions reach more than the limit of {0} chunks")]
    TooManyChunks(usize),
    /// A sphere's radius is negative, too large or not a number.
    #[error("a radius must be at least 0 and under {max}, not {0}", max = World::MAX_REGION / 2)]
    Radius(f64),
    /// A block is not registered.
    #[error("block {} is not in the world's registry", .0.0)]
    UnknownBlock(BlockId),
    /// This box must be loaded first.
    #[error("part of {0} is not loaded")]
    NotLoaded(BlockBox),
    /// It needs saved blocks that are damaged.
    #[error(transparent)]
    Damaged(Damage),
    /// The store has failed. If that is [only for now](StoreError::is_transient), the same edit may
    /// work later.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// A message is not one, or has been changed on its way.
    #[error("the message cannot be read: {0}")]
    Message(StoreError),
    /// This column would have another block under its stored chunks.
    #[error("column ({}, {}) cannot be given another block to fill all that is under it", .0.x, .0.z)]
    OtherFloor(ColumnPos),
    /// So many bytes are over [`World::MAX_BLOCK_DATA`].
    #[error("a block carries at most {max} bytes of data, not {0}", max = World::MAX_BLOCK_DATA)]
    DataTooLarge(usize),
    /// This block is air, and so cannot be given data.
    #[error("the block at {0} is air, which carries no data")]
    DataOnAir(BlockPos),
    /// It would replace saved data that is damaged. [`World::discard_damaged_data`] gives that up.
    #[error("the saved data of the block at {pos} is damaged: {cause}")]
    DamagedData {
        /// The block's.
        pos: BlockPos,
        /// What went wrong.
        cause: StoreError,
    },
}

impl World {
    /// The longest side of a box that can be filled or cut out, in blocks.
    pub const MAX_REGION: u64 = MAX_REGION;

    /// Changes one block. Returns 1, or 0 if it was that block already.
    ///
    /// Like every edit, this [loads](World::load_temporarily) the columns that it needs, can be undone, and is refused in a
    /// [damaged](Damage) chunk or while the store cannot be read.
    ///
    /// # Errors
    /// If the position is outside the world, or the block is not registered.
    pub fn set(&mut self, pos: impl Into<BlockPos>, block: BlockId) -> Result<u64, EditError> {
        let pos = pos.into();
        self.fill(BlockBox::new(pos, pos), block)
    }

    /// Fills a box. Returns the number of blocks that changed.
    ///
    /// # Errors
    /// If the box is too large or not within the world, or the block is not registered.
    pub fn fill(&mut self, region: BlockBox, block: BlockId) -> Result<u64, EditError> {
        self.paint(region, block, |_, _| Some((region.min().x, region.max().x)))
    }

    /// Fills the blocks whose centres are within `radius` of the centre of block `center`.
    /// Returns the number of blocks that changed.
    ///
    /// # Errors
    /// If the sphere is too large or not within the world, or the block is not registered.
    pub fn sphere(
        &mut self,
        center: impl Into<BlockPos>,
        radius: f64,
        block: BlockId,
    ) -> Result<u64, EditError> {
        if !(0.0..(Self::MAX_REGION / 2) as f64).contains(&radius) {
            return Err(EditError::Radius(radius));
        }
        let center = center.into();
        let squared = (radius * radius) as i32;
        self.paint(BlockBox::new(center, center).grown(radius as u16), block, |y, z| {
            let half = (squared - (y - center.y).pow(2) - (z - center.z).pow(2)).checked_isqrt()?;
            Some((center.x - half, center.x + half))
        })
    }

    /// Fills a convex shape within `region`. `span` gives its first and last x at each y and z.
    fn paint(
        &mut self,
        region: BlockBox,
        block: BlockId,
        span: impl Fn(i32, i32) -> Option<(i32, i32)>,
    ) -> Result<u64, EditError> {
        check_region(region, self.limits())?;
        self.registry().get(block).ok_or(EditError::UnknownBlock(block))?;
        self.transaction(|world| {
            region.chunks().map(|pos| world.paint_chunk(pos, region, block, &span)).sum()
        })
    }

    fn paint_chunk(
        &mut self,
        pos: ChunkPos,
        region: BlockBox,
        block: BlockId,
        span: impl Fn(i32, i32) -> Option<(i32, i32)>,
    ) -> Result<u64, EditError> {
        let chunk = self.chunk_to_edit(pos)?;
        let Some(within) = region.intersection(pos.blocks()) else { return Ok(0) };
        let row = |y, z| span(y, z).map_or(0, |(first, last)| row_mask(pos, first, last));

        // A convex shape that holds a chunk's four edges along x holds the whole chunk.
        let low = within.min();
        let high = within.max();
        let edges = [(low.y, low.z), (low.y, high.z), (high.y, low.z), (high.y, high.z)];
        if within != pos.blocks() || edges.iter().any(|&(y, z)| row(y, z) != u64::MAX) {
            let strokes = strokes(chunk, within, block, row);
            return self.write_new_strokes(within, strokes);
        }
        let count = Chunk::VOLUME - chunk.count(block);
        if count > 0 {
            self.write(within, Contents::Whole(Patch::Filled(block)))?;
        }
        Ok(count)
    }

    /// Writes a model's blocks, where they are. Returns the number that changed.
    ///
    /// # Errors
    /// If the model is not within the world, or one of its blocks is not registered.
    pub fn stamp(&mut self, model: &Model) -> Result<u64, EditError> {
        check_region(model.bounds(), self.limits())?;
        if let Some((_, block)) = model.blocks().find(|(_, b)| self.registry().get(*b).is_none()) {
            return Err(EditError::UnknownBlock(block));
        }
        self.transaction(|world| {
            model.by_chunk().into_iter().map(|(pos, blocks)| world.stamp_chunk(pos, blocks)).sum()
        })
    }

    fn stamp_chunk(
        &mut self,
        pos: ChunkPos,
        blocks: Vec<(LocalPos, BlockId)>,
    ) -> Result<u64, EditError> {
        let chunk = self.chunk_to_edit(pos)?;
        let mut strokes = Vec::<Stroke>::new();
        for (local, block) in blocks.into_iter().filter(|&(local, block)| chunk.get(local) != block)
        {
            let single = Stroke::single(local, block);
            match strokes.last_mut() {
                Some(last) if last.row == single.row && last.block == block => {
                    last.mask |= single.mask
                }
                _ => strokes.push(single),
            }
        }
        Stroke::bounds(pos, &strokes)
            .map_or(Ok(0), |region| self.write_new_strokes(region, strokes))
    }

    pub(super) fn chunk_to_edit(&mut self, pos: ChunkPos) -> Result<&Chunk, EditError> {
        self.prepare_to_write(pos)?;
        self.chunk(pos).ok_or(EditError::NotLoaded(pos.blocks()))
    }

    /// Writes strokes, each block of which is a change, and returns how many those are.
    pub(super) fn write_new_strokes(
        &mut self,
        region: BlockBox,
        strokes: Vec<Stroke>,
    ) -> Result<u64, EditError> {
        let count = strokes.iter().map(|stroke| u64::from(stroke.mask.count_ones())).sum();
        if count > 0 {
            self.write(region, Contents::Strokes(strokes))?;
        }
        Ok(count)
    }

    /// A finite world of only the blocks in `region`, at the same coordinates.
    ///
    /// # Errors
    /// If the region is too large, not within the world, not loaded, or damaged.
    pub fn cut(&self, region: BlockBox) -> Result<World, EditError> {
        Self::check_region(region)?;
        if let Some(damage) = self.damage_in(region) {
            return Err(EditError::Damaged(damage.clone()));
        }
        let mut chunks = Vec::new();
        for pos in region.chunks() {
            let mut chunk = self.chunk(pos).ok_or(EditError::NotLoaded(region))?.clone();
            let outside = |y, z| match region.contains([region.min().x, y, z]) {
                true => !row_mask(pos, region.min().x, region.max().x),
                false => !0,
            };
            if region.intersection(pos.blocks()) != Some(pos.blocks()) {
                chunk.write(&strokes(&chunk, pos.blocks(), BlockId::AIR, outside));
            }
            chunks.push((pos, chunk));
        }
        let tints = self.tints.clone();
        Ok(World { tints, ..World::from_chunks(self.registry().clone(), region, chunks) })
    }

    /// Checks that a box can be cut out, before the work of loading it is done.
    ///
    /// # Errors
    /// If the region is too large or not within [`BlockBox::WORLD`].
    pub fn check_region(region: BlockBox) -> Result<(), EditError> {
        check_region(region, BlockBox::WORLD)
    }
}

pub(super) fn check_region(region: BlockBox, limits: BlockBox) -> Result<(), EditError> {
    if region.size().iter().any(|&side| side > World::MAX_REGION) {
        return Err(EditError::TooLarge(region));
    }
    match [BlockBox::WORLD, limits].into_iter().find(|limits| limits.union(region) != *limits) {
        Some(limits) => Err(EditError::OutOfBounds { region, limits }),
        None => Ok(()),
    }
}

/// The bits of a chunk's row from world coordinate `first` to `last`.
fn row_mask(chunk: ChunkPos, first: i32, last: i32) -> u64 {
    let from = |x: i32| u64::MAX.unbounded_shl((x - chunk.origin().x).max(0) as u32);
    from(first) & !from(last + 1)
}

/// The strokes that put `block` wherever `row` asks for it and it is not there yet.
fn strokes(
    chunk: &Chunk,
    within: BlockBox,
    block: BlockId,
    row: impl Fn(i32, i32) -> u64,
) -> Vec<Stroke> {
    let low = within.min();
    let high = within.max();
    let mut strokes = Vec::new();
    for y in low.y..=high.y {
        for z in low.z..=high.z {
            let index = row_and_bit(BlockPos::new(0, y, z).local()).0 as u16;
            let mask = row(y, z) & !chunk.row_of(index, block);
            if mask != 0 {
                strokes.push(Stroke { row: index, mask, block });
            }
        }
    }
    strokes
}
