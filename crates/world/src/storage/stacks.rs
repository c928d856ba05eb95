//! Builds a column from layers, without visiting its blocks one by one.
//!
//! Where a layer starts, its bit is flipped in the planes in which its palette index differs from
//! the layer under it. A running XOR up the column then fills every layer in, 64 blocks at a time.

use crate::{
    BlockBox, BlockId, Chunk, Column,
    storage::planes::{Packed, Plane},
};

/// The blocks above one spot, from the bottom up. See [`Column::from_stacks`].
#[derive(Debug)]
pub struct Stack {
    palette: Vec<BlockId>,
    /// For each block id, its index in the palette if it has one.
    indices: Vec<Option<u16>>,
    flips: Vec<Flip>,
    /// The spot being stacked, as `64 * z + x`; its height so far; and its top block's index.
    place: u16,
    top: i32,
    index: u16,
}

#[derive(Clone, Copy, Debug)]
struct Flip {
    y: i32,
    place: u16,
    change: u16,
}

const FLOOR: i32 = BlockBox::WORLD.min().y;
const CEILING: i32 = BlockBox::WORLD.max().y + 1;

impl Stack {
    /// Piles `block` on until its surface is at `top`. If the stack is already that high, nothing
    /// happens.
    #[inline]
    pub fn up_to(&mut self, top: i32, block: BlockId) -> &mut Self {
        let top = top.min(CEILING);
        if top > self.top {
            self.switch_to(block);
            self.top = top;
        }
        self
    }

    #[inline]
    fn switch_to(&mut self, block: BlockId) {
        let known = self.indices.get(usize::from(block.0)).copied().flatten();
        let index = known.unwrap_or_else(|| self.add_to_palette(block));
        if index != self.index {
            self.flips.push(Flip { y: self.top, place: self.place, change: index ^ self.index });
            self.index = index;
        }
    }

    #[cold]
    fn add_to_palette(&mut self, block: BlockId) -> u16 {
        let id = usize::from(block.0);
        let index = self.palette.len() as u16;
        self.palette.push(block);
        self.indices.resize(self.indices.len().max(id + 1), None);
        self.indices[id] = Some(index);
        index
    }
}

impl Column {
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
        let mut stack = Stack {
            palette: Vec::new(),
            indices: Vec::new(),
            flips: Vec::with_capacity(6 << 12),
            place: 0,
            top: 0,
            index: 0,
        };
        stack.add_to_palette(below);
        for place in 0..1 << 12 {
            stack.place = place;
            stack.top = FLOOR;
            stack.index = 0;
            stack_at((place & 63) as u8, (place >> 6) as u8, &mut stack);
            stack.switch_to(BlockId::AIR);
        }
        let Stack { palette, flips, .. } = stack;
        if flips.is_empty() {
            return Self::EMPTY;
        }
        let (bottom, flipped) = flipped_chunks(&flips, &palette);

        // Each plane's top layer so far, and the chunk that it would make if nothing more changed.
        let mut carried = [[0; 64]; 16];
        let mut unchanged: Option<Chunk> = None;
        let fill = |flipped: Option<Packed>| {
            if let (None, Some(chunk)) = (&flipped, &unchanged) {
                return chunk.clone();
            }
            let is_unchanged = flipped.is_none();
            let mut packed = flipped.unwrap_or_else(|| Packed::new(palette.clone()));
            for (plane, under) in packed.planes.iter_mut().zip(&mut carried) {
                for layer in plane.rows_mut().as_chunks_mut::<64>().0 {
                    *layer = std::array::from_fn(|z| layer[z] ^ under[z]);
                    *under = *layer;
                }
            }
            let chunk = Chunk::seal(packed).compacted();
            unchanged = is_unchanged.then(|| chunk.clone());
            chunk
        };
        Self::new(below, bottom, flipped.into_iter().map(fill).collect())
    }
}

/// The height of the lowest chunk with a flip, and the chunks from there up to the highest. Only those
/// in which some layer starts have planes.
fn flipped_chunks(flips: &[Flip], palette: &[BlockId]) -> (i32, Vec<Option<Packed>>) {
    let mut has_flip = [false; ((CEILING - FLOOR) / 64 + 1) as usize];
    let from_floor = |y: i32| (y - FLOOR) as usize / 64;
    for flip in flips {
        has_flip[from_floor(flip.y)] = true;
    }
    let lowest = has_flip.iter().position(|&has| has).unwrap_or(0);
    let highest = has_flip.iter().rposition(|&has| has).unwrap_or(0);
    let mut chunks: Vec<Option<Packed>> = has_flip[lowest..=highest]
        .iter()
        .map(|has| has.then(|| Packed::new(palette.to_vec())))
        .collect();

    // Found once, since getting at a chunk's planes costs as much as a flip.
    let mut planes: Vec<&mut [Plane]> = chunks
        .iter_mut()
        .map(|chunk| chunk.as_mut().map(|packed| &mut packed.planes[..]).unwrap_or_default())
        .collect();
    for &Flip { y, place, mut change } in flips {
        let planes = &mut planes[from_floor(y) - lowest];
        let row = 64 * (y & 63) as usize + usize::from(place >> 6 & 63);
        while change != 0 {
            planes[change.trailing_zeros() as usize].rows_mut()[row] ^= 1 << (place & 63);
            change &= change - 1;
        }
    }
    (FLOOR / 64 + lowest as i32, chunks)
}
