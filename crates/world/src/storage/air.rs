//! Which bricks of 8³ blocks hold only air. That is all that soft shade needs to know of a chunk.

use super::planes::{Packed, entry_bit};
use crate::BlockId;

/// A word for each layer of bricks, from the bottom up. Bit `8 * z + x` is set if that brick is all air.
pub type AirBricks = [u64; 8];

impl Packed {
    pub(super) fn find_air_bricks(&self) -> AirBricks {
        let Some(air) = self.find(BlockId::AIR) else { return [0; 8] };
        std::array::from_fn(|layer| {
            let heights = 8 * layer..8 * layer + 8;
            if heights.clone().any(|y| self.layers[y] & entry_bit(air) == 0) {
                return 0;
            }
            // For each z, the x at which any of the eight layers has something else.
            let mut filled = [0u64; 64];
            for y in heights.filter(|&y| super::planes::only_entry(self.layers[y]).is_none()) {
                for (p, plane) in self.planes.iter().enumerate() {
                    let of_air = ((air >> p & 1) as u64).wrapping_neg();
                    for (filled, row) in filled.iter_mut().zip(plane.layer(y)) {
                        *filled |= row ^ of_air;
                    }
                }
            }
            let mut bricks = 0;
            for (z, rows) in filled.as_chunks::<8>().0.iter().enumerate() {
                let any = rows.iter().fold(0, |any, row| any | row);
                for (x, byte) in any.to_le_bytes().into_iter().enumerate() {
                    bricks |= u64::from(byte == 0) << (8 * z + x);
                }
            }
            bricks
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::{BlockId, Chunk, LocalPos};

    #[test]
    fn a_brick_is_air_until_a_block_is_put_in_it_whatever_the_palette() {
        let mut rng = fastrand::Rng::with_seed(1);
        for kinds in [2, 5, 70] {
            let mut chunk = Chunk::from_fn(|pos| match pos.to_array() {
                [x, ..20, _] => BlockId(1 + u16::from(x) % (kinds - 1)),
                _ => BlockId::AIR,
            });
            for _ in 0..4 {
                let mut expected = [u64::MAX; 8];
                for pos in LocalPos::all().filter(|&pos| chunk.get(pos) != BlockId::AIR) {
                    let [x, y, z] = pos.to_array().map(|it| usize::from(it / 8));
                    expected[y] &= !(1 << (8 * z + x));
                }
                assert_eq!(chunk.air_bricks(), expected);
                for _ in 0..40 {
                    let [x, y, z] = [(); 3].map(|()| rng.u8(..64));
                    chunk.set(LocalPos::new(x, y, z), BlockId(rng.u16(..kinds)));
                }
            }
        }
    }
}
