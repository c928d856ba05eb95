//! A column of chunks, which is the unit that is generated, loaded and dropped.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::{BlockBox, BlockId, CHUNK_SIZE, Chunk, ColumnPos, planes::Packed};

/// The source of a world's blocks. It is called on worker threads.
pub trait Generator: Send + Sync {
    /// The blocks of one column. The same position must always give the same blocks, because a
    /// world drops columns and asks for them again.
    ///
    /// Nothing far under the stored chunks is meshed, so neighbouring columns should have the same
    /// [`Column::below`], and in a finite world that should be air.
    fn generate(&self, column: ColumnPos) -> Column;

    /// The box outside which there is nothing, or `None` for endless terrain.
    fn bounds(&self) -> Option<BlockBox> {
        None
    }
}

/// The chunks above one 64×64 square: a stored run, with air over it and one block under it.
#[derive(Clone, Debug, Default)]
pub struct Column {
    /// The height of the first stored chunk, in chunks.
    bottom: i32,
    chunks: Vec<Chunk>,
    below: Chunk,
}

const HEIGHTS: Range<i32> = BlockBox::WORLD.min().chunk().y..BlockBox::WORLD.max().chunk().y + 1;
static AIR: Chunk = Chunk::EMPTY;

impl Column {
    /// A column of air.
    pub const EMPTY: Self = Self { bottom: 0, chunks: Vec::new(), below: Chunk::EMPTY };

    /// A column of layers, which is far quicker to make than one of single blocks. `stack_at` is
    /// called for each x and z from 0 to 63; under what it stacks is `below`, without end.
    ///
    /// ```
    /// # use cuesta_world::{BlockId, Column, LocalPos};
    /// let (grass, rock) = (BlockId(1), BlockId(3));
    /// let slope = Column::from_stacks(rock, |x, _z, stack| {
    ///     stack.up_to(i32::from(x), rock).up_to(i32::from(x) + 1, grass);
    /// });
    /// assert_eq!(slope.chunk(0).get(LocalPos::new(5, 5, 0)), grass);
    /// ```
    pub fn from_stacks(below: BlockId, mut stack_at: impl FnMut(u8, u8, &mut Stack)) -> Self {
        let mut stack = Stack { layers: Vec::with_capacity(4 << 12), first: 0, place: 0 };
        let (mut lowest, mut highest) = (i32::MAX, i32::MIN);
        for place in 0..1 << 12 {
            (stack.first, stack.place) = (stack.layers.len(), place);
            stack.push(i32::MIN, below);
            stack_at((place & 63) as u8, (place >> 6) as u8, &mut stack);
            let layers = &stack.layers[stack.first..];
            if layers.len() > 1 || below != BlockId::AIR {
                lowest = lowest.min(layers[0].top);
                highest = highest.max(layers[layers.len() - 1].top);
            }
            stack.push(i32::MAX, BlockId::AIR);
        }
        let bottom = (lowest >> 6).clamp(HEIGHTS.start, HEIGHTS.end);
        let top = ((highest.saturating_sub(1) >> 6) + 1).clamp(bottom, HEIGHTS.end);
        let chunks = (bottom..top).map(|y| slice(&stack.layers, y * CHUNK_SIZE)).collect();
        let mut column = Self { bottom, chunks, below: Chunk::filled(below) };
        column.trim();
        column
    }

    /// Drops stored chunks that say no more than what is over and under the run.
    pub(crate) fn trim(&mut self) {
        while self.chunks.pop_if(|chunk| chunk.as_uniform() == Some(BlockId::AIR)).is_some() {}
        let below = self.below.as_uniform();
        let plain = self.chunks.iter().take_while(|chunk| chunk.as_uniform() == below).count();
        self.chunks.drain(..plain);
        self.bottom += plain as i32;
    }

    /// The chunk at a height, counted in chunks.
    #[inline]
    pub fn chunk(&self, y: i32) -> &Chunk {
        if y < self.bottom {
            return &self.below;
        }
        self.chunks.get(y.abs_diff(self.bottom) as usize).unwrap_or(&AIR)
    }

    /// Replaces the chunk at a height. One outside [`BlockBox::WORLD`] is dropped.
    pub fn set_chunk(&mut self, y: i32, chunk: Chunk) {
        if HEIGHTS.contains(&y) {
            *self.chunk_mut(y) = chunk;
        }
    }

    pub(crate) fn chunk_mut(&mut self, y: i32) -> &mut Chunk {
        if self.is_empty() {
            self.bottom = y;
        }
        if y < self.bottom {
            self.chunks.splice(..0, (y..self.bottom).map(|_| self.below.clone()));
            self.bottom = y;
        }
        let index = (y - self.bottom) as usize;
        if index >= self.chunks.len() {
            self.chunks.resize(index + 1, Chunk::EMPTY);
        }
        &mut self.chunks[index]
    }

    /// The heights of the stored chunks.
    pub fn stored(&self) -> Range<i32> {
        self.bottom..self.bottom + self.chunks.len() as i32
    }

    /// The block that fills everything under the stored chunks.
    pub fn below(&self) -> BlockId {
        self.below.as_uniform().unwrap_or_default()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.chunks.is_empty() && self.below() == BlockId::AIR
    }
}

/// The blocks above one spot, from the bottom up. See [`Column::from_stacks`].
#[derive(Debug)]
pub struct Stack {
    /// The layers of all the column's stacks so far. This one's start at `first`.
    layers: Vec<Layer>,
    first: usize,
    place: u16,
}

#[derive(Clone, Copy, Debug)]
struct Layer {
    /// One above the layer's highest block. It starts at the top of the layer before it.
    top: i32,
    block: BlockId,
    /// `64 * z + x`
    place: u16,
}

impl Stack {
    /// Piles `block` on until its surface is at `top`. If the stack is already that high, nothing
    /// happens.
    #[inline]
    pub fn up_to(&mut self, top: i32, block: BlockId) -> &mut Self {
        let top = top.min(i32::MAX - 1);
        match self.layers.last_mut() {
            Some(last) if top <= last.top => {}
            Some(last) if last.block == block => last.top = top,
            _ => self.push(top, block),
        }
        self
    }

    #[inline]
    fn push(&mut self, top: i32, block: BlockId) {
        self.layers.push(Layer { top, block, place: self.place });
    }
}

/// The chunk of the stacks that starts at height `floor`.
///
/// Where a layer starts, its bit is flipped in the planes in which its index differs from the
/// layer under it. A running XOR up the chunk then fills every layer in, 64 blocks at a time.
fn slice(layers: &[Layer], floor: i32) -> Chunk {
    let (mut palette, mut known) = (Vec::new(), FxHashMap::default());
    let mut flips: Vec<(usize, u16, usize)> = Vec::with_capacity(layers.len());
    for stack in layers.chunk_by(|a, b| a.place == b.place) {
        let (mut start, mut under) = (floor, 0);
        for layer in stack.iter().skip_while(|layer| layer.top <= floor) {
            let index = *known.entry(layer.block).or_insert_with(|| {
                palette.push(layer.block);
                palette.len() - 1
            });
            let row = 64 * (start - floor) as usize + usize::from(layer.place >> 6);
            flips.push((row, layer.place & 63, index ^ under));
            (start, under) = (layer.top, index);
            if start >= floor + CHUNK_SIZE {
                break;
            }
        }
    }
    let mut packed = Packed::new(palette);
    for (p, plane) in packed.planes.iter_mut().enumerate() {
        let rows = plane.rows_mut();
        for &(row, x, change) in &flips {
            rows[row] ^= (change as u64 >> p & 1) << x;
        }
        for row in 64..rows.len() {
            rows[row] ^= rows[row - 64];
        }
    }
    Chunk::seal(packed)
}
