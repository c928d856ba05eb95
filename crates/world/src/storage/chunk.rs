//! A cube of 64³ blocks that is cheap to clone.

use std::{fmt, ops::Range, sync::Arc};

use cuesta_kernel::Simd;
use rustc_hash::FxHashMap;

use crate::{
    BlockBox, BlockId, ChunkPos, LocalPos,
    space::bits::bits,
    storage::{
        air::AirBricks,
        planes::{Packed, Plane, Planes, ROWS, entry_bit, only_entry, row_and_bit},
    },
};

/// 64³ blocks: a single value if they are all the same, otherwise a palette and packed indices.
///
/// A clone shares its storage until either copy is written to, so it is a snapshot that another
/// thread can read without a lock.
#[derive(Clone)]
pub struct Chunk(Storage);

#[derive(Clone)]
enum Storage {
    Uniform(BlockId),
    Packed(Arc<Packed>),
}

/// One kind of block in some places of one row. Edits and their undoing are made of these.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stroke {
    pub(crate) row: u16,
    pub(crate) mask: u64,
    pub(crate) block: BlockId,
}

impl Stroke {
    pub(crate) fn single(pos: LocalPos, block: BlockId) -> Self {
        let (row, x) = row_and_bit(pos);
        Self { row: row as u16, mask: 1 << x, block }
    }

    fn place(self, x: u32) -> LocalPos {
        LocalPos::new(x as u8, (self.row >> 6) as u8, self.row as u8)
    }

    pub(crate) fn blocks(self) -> impl Iterator<Item = (LocalPos, BlockId)> {
        bits(self.mask).map(move |x| (self.place(x as u32), self.block))
    }

    /// The box round the blocks of some strokes in a chunk, if they have any.
    pub(crate) fn bounds(chunk: ChunkPos, strokes: &[Self]) -> Option<BlockBox> {
        let span = |stroke: &Self| {
            let ends = [stroke.mask.trailing_zeros(), stroke.mask.checked_ilog2()?];
            let [first, last] = ends.map(|x| chunk.block(stroke.place(x)));
            Some(BlockBox::new(first, last))
        };
        strokes.iter().filter_map(span).reduce(BlockBox::union)
    }
}

impl Chunk {
    /// A chunk of air.
    pub const EMPTY: Self = Self::filled(BlockId::AIR);
    /// The number of blocks in a chunk.
    pub const VOLUME: u64 = 64 * 64 * 64;

    /// A chunk of one kind of block. It allocates nothing.
    pub const fn filled(block: BlockId) -> Self {
        Self(Storage::Uniform(block))
    }

    /// A chunk of planes whose rows were written directly.
    pub(crate) fn seal(mut packed: Packed) -> Self {
        packed.seal(Simd::detect());
        Self::from_packed(packed)
    }

    /// A chunk of planes whose sides and summaries are up to date.
    pub(super) fn from_packed(packed: Packed) -> Self {
        packed.only_block().map_or_else(|| Self(Storage::Packed(Arc::new(packed))), Self::filled)
    }

    /// The same blocks, in fewer planes if the kinds that are really there fit in fewer.
    pub(crate) fn compacted(self) -> Self {
        self.packed().and_then(Packed::compacted).map_or(self, Self::seal)
    }

    /// The block at a place.
    #[inline]
    pub fn get(&self, pos: LocalPos) -> BlockId {
        let (row, x) = row_and_bit(pos);
        match &self.0 {
            Storage::Uniform(block) => *block,
            Storage::Packed(packed) => packed.palette[packed.index(row, x)],
        }
    }

    /// Changes the block at a place. If a clone shares the storage, it is copied first.
    pub fn set(&mut self, pos: LocalPos, block: BlockId) {
        if self.as_uniform() != Some(block) {
            let (row, x) = row_and_bit(pos);
            let packed = self.unshare();
            let index = packed.find_or_add(block);
            packed.write(row, 1 << x, index);
        }
    }

    /// The chunk's only kind of block, if it is stored as a single value.
    #[inline]
    pub fn as_uniform(&self) -> Option<BlockId> {
        match self.0 {
            Storage::Uniform(block) => Some(block),
            Storage::Packed(_) => None,
        }
    }

    /// How many of the chunk's blocks are of this kind.
    pub fn count(&self, block: BlockId) -> u64 {
        match &self.0 {
            Storage::Uniform(only) => Self::VOLUME * u64::from(*only == block),
            Storage::Packed(packed) => packed.find(block).map_or(0, |index| {
                (0..ROWS).map(|row| u64::from(packed.matches(row, index).count_ones())).sum()
            }),
        }
    }

    /// The memory that the chunk holds, shared or not.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + match &self.0 {
                Storage::Uniform(_) => 0,
                Storage::Packed(packed) => {
                    size_of::<Packed>()
                        + packed.palette.capacity() * size_of::<BlockId>()
                        + packed.planes.len() * size_of::<Plane>()
                }
            }
    }

    /// Whether the two share their storage, and so are equal. Equal chunks need not.
    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Storage::Uniform(ours), Storage::Uniform(theirs)) => ours == theirs,
            (Storage::Packed(ours), Storage::Packed(theirs)) => Arc::ptr_eq(ours, theirs),
            _ => false,
        }
    }

    pub(crate) fn air_bricks(&self) -> AirBricks {
        match &self.0 {
            Storage::Uniform(block) => [u64::from(*block == BlockId::AIR).wrapping_neg(); 8],
            Storage::Packed(packed) => *packed.air_bricks.get_or_init(|| packed.find_air_bricks()),
        }
    }

    /// The same blocks under other ids. No two may be given the same one.
    pub(crate) fn renumber(&mut self, new_id: impl Fn(BlockId) -> BlockId) {
        if let Storage::Uniform(block) = &mut self.0 {
            *block = new_id(*block);
        } else if self.kinds().any(|block| new_id(block) != block) {
            self.unshare().palette.iter_mut().for_each(|block| *block = new_id(*block));
        }
    }

    /// Every kind of block that it has, and perhaps some that it once had.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = BlockId> {
        planes_of(self).palette.iter().copied()
    }

    /// The places in a row that hold this kind of block.
    pub(crate) fn row_of(&self, row: u16, block: BlockId) -> u64 {
        match &self.0 {
            Storage::Uniform(only) => u64::from(*only == block).wrapping_neg(),
            Storage::Packed(packed) => {
                packed.find(block).map_or(0, |index| packed.matches(row.into(), index))
            }
        }
    }

    /// The strokes that would restore the places which `strokes` cover.
    pub(crate) fn read(&self, strokes: &[Stroke]) -> Vec<Stroke> {
        let mut present = Vec::with_capacity(strokes.len());
        for &Stroke { row, mut mask, .. } in strokes {
            while mask != 0 {
                let x = mask.trailing_zeros() as u8;
                let block = self.get(LocalPos::new(x, (row >> 6) as u8, row as u8));
                let same = mask & self.row_of(row, block);
                present.push(Stroke { row, mask: same, block });
                mask &= !same;
            }
        }
        present
    }

    /// The strokes that make `original` into this chunk, within some layers and rows, in order.
    pub(crate) fn differences(
        &self,
        original: &Self,
        layers: Range<usize>,
        zs: Range<usize>,
    ) -> Vec<Stroke> {
        let Planes { palette, layers: summaries, .. } = planes_of(self);
        let Planes { palette: theirs, layers: their_summaries, .. } = planes_of(original);
        let places: FxHashMap<BlockId, usize> = theirs.iter().copied().zip(0..).collect();
        let twins: Vec<Option<usize>> = palette.iter().map(|b| places.get(b).copied()).collect();
        let mut strokes = Vec::new();
        for y in layers {
            let only = |summaries: &[u32; 64]| only_entry(summaries[y]);
            if only(summaries)
                .is_some_and(|i| twins[i].is_some() && twins[i] == only(their_summaries))
            {
                continue;
            }
            for row in zs.clone().map(|z| 64 * y + z) {
                let mut left = u64::MAX;
                while left != 0 {
                    let index = self.packed().map_or(0, |p| p.index(row, left.trailing_zeros()));
                    let matches =
                        |chunk: &Self, i| chunk.packed().map_or(!0, |p| p.matches(row, i));
                    let same = matches(self, index);
                    let mask = same & !twins[index].map_or(0, |twin| matches(original, twin));
                    if mask != 0 {
                        strokes.push(Stroke { row: row as u16, mask, block: palette[index] });
                    }
                    left &= !same;
                }
            }
        }
        strokes
    }

    fn packed(&self) -> Option<&Packed> {
        if let Storage::Packed(packed) = &self.0 { Some(packed) } else { None }
    }

    /// Every block that is not air, layer by layer. It costs what it finds, not the chunk's volume.
    pub fn blocks(&self) -> impl Iterator<Item = (LocalPos, BlockId)> + use<> {
        self.differences(&Self::EMPTY, 0..64, 0..64).into_iter().flat_map(Stroke::blocks)
    }

    /// Where the blocks of one kind are, in the order of [`LocalPos::all`].
    pub fn places_of(&self, block: BlockId) -> impl Iterator<Item = LocalPos> {
        let Planes { palette, layers: summaries, .. } = planes_of(self);
        let index = palette.iter().position(|&entry| entry == block);
        let layers = (0..64)
            .filter(move |&y| index.is_some_and(|index| summaries[y] & entry_bit(index) != 0));
        layers.flat_map(|y| 64 * y..64 * y + 64).flat_map(move |row| {
            let mask = self
                .packed()
                .zip(index)
                .map_or(u64::MAX, |(packed, index)| packed.matches(row, index));
            bits(mask).map(move |x| LocalPos::new(x as u8, (row >> 6) as u8, row as u8))
        })
    }

    /// Applies strokes, and goes back to a single value if that is all that is left.
    pub(crate) fn write(&mut self, strokes: &[Stroke]) {
        let packed = self.unshare();
        let mut layers = 0;
        for stroke in strokes {
            let index = packed.find_or_add(stroke.block);
            packed.write(stroke.row.into(), stroke.mask, index);
            layers |= 1 << (stroke.row >> 6);
        }
        packed.recheck_layers(layers);
        if let Some(block) = packed.only_block() {
            *self = Self::filled(block);
        }
    }

    fn unshare(&mut self) -> &mut Packed {
        if let Storage::Uniform(block) = self.0 {
            self.0 = Storage::Packed(Arc::new(Packed::new(vec![block])));
        }
        match &mut self.0 {
            Storage::Packed(packed) => {
                let packed = Arc::make_mut(packed);
                packed.air_bricks.take();
                packed
            }
            Storage::Uniform(_) => unreachable!("it was packed just above"),
        }
    }
}

/// A chunk's storage, in place.
#[inline]
pub fn planes_of(chunk: &Chunk) -> Planes<'_> {
    match &chunk.0 {
        Storage::Uniform(block) => {
            Planes { palette: std::slice::from_ref(block), planes: &[], layers: &[1; 64] }
        }
        Storage::Packed(it) => {
            Planes { palette: &it.palette, planes: &it.planes, layers: &it.layers }
        }
    }
}

impl Default for Chunk {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl fmt::Debug for Chunk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chunk").field("palette", &planes_of(self).palette).finish_non_exhaustive()
    }
}
