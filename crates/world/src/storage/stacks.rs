//! Builds a column from layers, without visiting its blocks one by one.
//!
//! Where a layer starts, its bit is flipped in the planes in which its palette index differs from
//! the layer under it. A running XOR up the column then fills every layer in, 64 blocks at a time.

use crate::{BlockBox, BlockId, Chunk, Column, storage::planes::Packed};

/// The blocks above one spot, from the bottom up. See [`Column::from_stacks`].
#[derive(Debug)]
pub struct Stack {
    palette: Vec<BlockId>,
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
        if self.palette[usize::from(self.index)] != block {
            let index = self.palette.iter().position(|&entry| entry == block).unwrap_or_else(|| {
                self.palette.push(block);
                self.palette.len() - 1
            }) as u16;
            self.flips.push(Flip { y: self.top, place: self.place, change: index ^ self.index });
            self.index = index;
        }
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
            palette: vec![below],
            flips: Vec::with_capacity(4 << 12),
            place: 0,
            top: 0,
            index: 0,
        };
        for place in 0..1 << 12 {
            stack.place = place;
            stack.top = FLOOR;
            stack.index = 0;
            stack_at((place & 63) as u8, (place >> 6) as u8, &mut stack);
            stack.switch_to(BlockId::AIR);
        }
        let Stack { palette, flips, .. } = stack;
        let Some(bottom) = flips.iter().map(|flip| flip.y >> 6).min() else { return Self::EMPTY };
        let top = flips.iter().map(|flip| flip.y >> 6).fold(bottom, i32::max);

        // Only chunks in which some layer starts get planes to flip.
        let mut flipped: Vec<Option<Packed>> = (bottom..=top).map(|_| None).collect();
        for Flip { y, place, change } in flips {
            let packed = flipped[((y >> 6) - bottom) as usize]
                .get_or_insert_with(|| Packed::new(palette.clone()));
            let row = 64 * (y & 63) as usize + usize::from(place >> 6);
            for (p, plane) in packed.planes.iter_mut().enumerate() {
                plane.rows_mut()[row] ^= u64::from(change >> p & 1) << (place & 63);
            }
        }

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
