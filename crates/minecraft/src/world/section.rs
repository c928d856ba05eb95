//! A cube of 16³ blocks, from the indices or the numbers that a chunk has for it.

use cuesta_world::{BlockId, BlockPos};
use rustc_hash::FxHashMap;

use crate::{
    Cause, bits,
    blocks::{Blocks, past_the_palette},
    numeric::{Incomplete, Numeric, NumericIds},
    state::Spelling,
};

const VOLUME: usize = 16 * 16 * 16;

/// One that is not all air.
pub(super) struct Section {
    pub(super) origin: BlockPos,
    /// Block ids, with x running fastest, then z, then y.
    pub(super) ids: Vec<u16>,
}

/// Finds the ids of blocks, and remembers those that it has met, so that it seldom waits for another thread.
#[derive(Default)]
pub(super) struct Ids {
    /// By the key of a spelling.
    met: FxHashMap<String, BlockId>,
    key: String,
    numeric: Option<NumericIds>,
}

fn wrong_length() -> Cause {
    Cause::damaged("a section does not have 4,096 blocks")
}

impl Ids {
    fn id(&mut self, spelling: &Spelling, blocks: &Blocks) -> Result<u16, Cause> {
        spelling.write_key(&mut self.key);
        if let Some(id) = self.met.get(&self.key) {
            return Ok(id.0);
        }
        let id = blocks.id(&spelling.state())?;
        // A file could spell one state in endless ways.
        if self.met.len() >= 1 << 16 {
            self.met.clear();
        }
        self.met.insert(self.key.clone(), id);
        Ok(id.0)
    }

    /// `None` if it is all air.
    pub(super) fn of_palette(
        &mut self,
        palette: &[Spelling],
        words: Option<&[i64]>,
        is_padded: bool,
        blocks: &Blocks,
    ) -> Result<Option<Vec<u16>>, Cause> {
        let palette: Vec<u16> =
            palette.iter().map(|it| self.id(it, blocks)).collect::<Result<_, _>>()?;
        match *palette {
            [only] if only == BlockId::AIR.0 => Ok(None),
            [] if words.is_none_or(<[i64]>::is_empty) => Ok(None),
            [only] => Ok(Some(vec![only; VOLUME])),
            _ => unpack(&palette, words.ok_or_else(wrong_length)?, is_padded).map(Some),
        }
    }

    /// `halves` are the high four bits of each id, and its data value.
    pub(super) fn of_numbers(
        &mut self,
        low_bytes: &[i8],
        halves: [Option<&[i8]>; 2],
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
        for (place, (id, &low)) in ids.iter_mut().zip(low_bytes).enumerate() {
            let number =
                Numeric::new(bits::nibble(high, place), low as u8, bits::nibble(data, place));
            let meaning = numeric.meaning(number, blocks)?;
            *id = meaning.block.0;
            if meaning.is_incomplete {
                let offset = [place % 16, place / 256, place / 16 % 16].map(|it| it as i32);
                incomplete.0.push((origin.offset(offset), meaning.block));
            }
        }
        Ok(ids)
    }
}

fn unpack(palette: &[u16], words: &[i64], is_padded: bool) -> Result<Vec<u16>, Cause> {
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
