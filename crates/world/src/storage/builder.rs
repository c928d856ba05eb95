//! Builds a chunk from loose blocks, as files and models list them.

use cuesta_kernel::{Simd, internal::copy_sides};

use super::planes::{Packed, row_and_bit};
use crate::{BlockId, Chunk, LocalPos};

/// How many blocks' palette indices are remembered: every colour of a `.vox` file.
const GUESSES: usize = 256;

/// Makes the chunk that [`Chunk::set`] makes of [`Chunk::EMPTY`], down to the order of its palette,
/// which [`Chunk::to_bytes`] shows.
///
/// It is faster because it owns its planes, seldom searches the palette, and leaves the copies of
/// the sides to the end.
#[derive(Debug)]
pub struct ChunkBuilder {
    packed: Packed,
    /// By a block's id modulo [`GUESSES`], the palette index that such a block had last.
    guesses: [u16; GUESSES],
}

impl Default for ChunkBuilder {
    fn default() -> Self {
        Self { packed: Packed::new(vec![BlockId::AIR]), guesses: [0; GUESSES] }
    }
}

impl ChunkBuilder {
    /// Changes the block at a place.
    #[inline]
    pub fn set(&mut self, pos: LocalPos, block: BlockId) {
        let index = &mut self.guesses[usize::from(block.0) % GUESSES];
        if self.packed.palette[usize::from(*index)] != block {
            *index = self.packed.find_or_add(block) as u16;
        }
        let (row, x) = row_and_bit(pos);
        self.packed.write_without_sides(row, 1 << x, usize::from(*index));
    }

    /// The chunk.
    pub fn finish(mut self) -> Chunk {
        copy_sides(Simd::detect(), &mut self.packed.planes);
        Chunk::from_packed(self.packed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::storage::chunk::planes_of;

    fn assert_same_as_set(blocks: impl IntoIterator<Item = (LocalPos, BlockId)>) {
        let mut builder = ChunkBuilder::default();
        let mut expected = Chunk::EMPTY;
        for (pos, block) in blocks {
            builder.set(pos, block);
            expected.set(pos, block);
        }
        let built = builder.finish();
        assert_eq!(built.as_uniform(), expected.as_uniform());

        let built = planes_of(&built);
        let expected = planes_of(&expected);
        assert_eq!(built.palette, expected.palette);
        assert_eq!(built.layers, expected.layers);
        assert!(built.planes.iter().map(|p| p.0).eq(expected.planes.iter().map(|p| p.0)));
    }

    #[test]
    fn it_stores_what_setting_each_block_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        for kinds in [1, 2, 5, 40, 3 * GUESSES as u16] {
            // In a small box blocks are overwritten, and their palette entries are used again.
            for edge in [1, 2, 64] {
                let random_block = |_| {
                    let [x, y, z] = std::array::from_fn(|_| rng.u8(..edge));
                    (LocalPos::new(x, y, z), BlockId(rng.u16(..kinds)))
                };
                assert_same_as_set((0..5000).map(random_block));
            }
        }
        assert_same_as_set(LocalPos::all().map(|pos| (pos, BlockId(3))));
    }
}
