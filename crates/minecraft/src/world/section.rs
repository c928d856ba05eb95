//! A cube of 16³ blocks, from the indices or the numbers that a chunk has for it.

use cuesta_world::{BlockId, BlockPos};
use rustc_hash::FxHashMap;

use crate::{
    Cause, bits,
    blocks::{Blocks, past_the_palette},
    nbt::Raw,
    numeric::{Incomplete, Numeric, NumericIds},
};

const VOLUME: usize = 16 * 16 * 16;
/// The most bytes of palettes that a thread remembers.
const MET_BYTES: usize = 8 << 20;

/// One that is not all air.
pub(super) struct Section {
    pub(super) origin: BlockPos,
    /// Block ids, with x running fastest, then z, then y.
    pub(super) ids: Vec<u16>,
}

/// Finds the ids of blocks, and remembers those that it has met, so that it seldom waits for another thread.
#[derive(Default)]
pub(super) struct Ids {
    /// By the bytes of a palette's entry, with its tag.
    met: FxHashMap<Box<[u8]>, (u8, BlockId)>,
    met_bytes: usize,
    numeric: Option<NumericIds>,
}

fn wrong_length() -> Cause {
    Cause::damaged("a section does not have 4,096 blocks")
}

impl Ids {
    fn id(&mut self, entry: Raw, blocks: &Blocks) -> Result<u16, Cause> {
        if let Some(&(tag, id)) = self.met.get(entry.bytes)
            && tag == entry.tag
        {
            return Ok(id.0);
        }
        let id = blocks.id(&entry.parse()?)?;
        // A file could spell one state in endless ways.
        self.met_bytes += entry.bytes.len();
        if self.met_bytes > MET_BYTES {
            (self.met, self.met_bytes) = Default::default();
        }
        self.met.insert(entry.bytes.into(), (entry.tag, id));
        Ok(id.0)
    }

    /// `None` if it is all air.
    pub(super) fn of_palette(
        &mut self,
        palette: &[Raw],
        words: &[[u8; 8]],
        is_padded: bool,
        blocks: &Blocks,
    ) -> Result<Option<Vec<u16>>, Cause> {
        match *palette {
            [] if words.is_empty() => Ok(None),
            [only] => {
                let id = self.id(only, blocks)?;
                Ok((id != BlockId::AIR.0).then(|| vec![id; VOLUME]))
            }
            _ => {
                let mut ids = Vec::with_capacity(palette.len());
                for &entry in palette {
                    ids.push(self.id(entry, blocks)?);
                }
                unpack(&ids, words, is_padded).map(Some)
            }
        }
    }

    /// `halves` are the high four bits of each id, and its data value.
    pub(super) fn of_numbers(
        &mut self,
        low_bytes: &[u8],
        halves: [Option<&[u8]>; 2],
        origin: BlockPos,
        incomplete: &mut Incomplete,
        blocks: &Blocks,
    ) -> Result<Vec<u16>, Cause> {
        let [high, data] = halves.map(|half| half.unwrap_or(&[0; VOLUME / 2]));
        if low_bytes.len() != VOLUME || high.len() != VOLUME / 2 || data.len() != VOLUME / 2 {
            return Err(wrong_length());
        }
        let numeric = self.numeric.get_or_insert_with(|| NumericIds::new(FxHashMap::default()));
        let mut ids = vec![0; VOLUME];
        let rows = ids.as_chunks_mut::<16>().0.iter_mut().zip(low_bytes.as_chunks::<16>().0);
        let halves = high.as_chunks::<8>().0.iter().zip(data.as_chunks::<8>().0);
        for (row, ((ids, low), (high, data))) in (0..).zip(rows.zip(halves)) {
            // Id 0 is air, whatever its data.
            if *low == [0; 16] && *high == [0; 8] {
                continue;
            }
            for (x, id) in ids.iter_mut().enumerate() {
                let [high, data] = [high, data].map(|half| bits::nibble(half[x / 2], x));
                let meaning = numeric.meaning(Numeric::new(high, low[x], data), blocks)?;
                *id = meaning.block.0;
                if meaning.is_incomplete {
                    let pos = origin.offset([x as i32, row / 16, row % 16]);
                    incomplete.0.push((pos, meaning.block));
                }
            }
        }
        Ok(ids)
    }
}

fn unpack(palette: &[u16], words: &[[u8; 8]], is_padded: bool) -> Result<Vec<u16>, Cause> {
    let bits = bits::for_palette(palette.len()).max(4);
    let length = if is_padded { VOLUME.div_ceil(64 / bits) } else { VOLUME * bits / 64 };
    if words.len() != length || bits > 16 {
        return Err(wrong_length());
    }
    // Indices whose width divides 64 lie the same either way.
    let ids = if is_padded || 64 % bits == 0 {
        bits::look_up_padded(words, bits, palette, VOLUME)
    } else {
        (0..VOLUME).map(|place| palette.get(bits::spanning(words, bits, place)).copied()).collect()
    };
    ids.ok_or_else(past_the_palette)
}
