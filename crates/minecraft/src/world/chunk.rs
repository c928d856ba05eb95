//! One of Minecraft's chunks, from its NBT to sections of 16³ blocks. Its form has changed three times:
//!
//! | From | The sections are in | Their blocks are |
//! |---|---|---|
//! | 1.2 | `Level.Sections` | Numeric ids: `Blocks`, `Add` and `Data` |
//! | 1.13 | The same | `Palette` and `BlockStates`, whose indices span words |
//! | 1.16 | The same | The same, with each word padded |
//! | 1.18 | `sections` | `block_states.palette` and `block_states.data` |

use cuesta_world::{BlockId, BlockPos};
use fastnbt::{ByteArray, LongArray};
use serde::Deserialize;

use crate::{
    Cause, bits,
    blocks::{Blocks, State, numeric::NumericIds, past_the_palette},
    error::Limit,
    nbt::Nbt,
};

const VALUES: Limit = Limit { most: 1 << 21, what: "values in a chunk" };
const SECTIONS: Limit = Limit { most: 512, what: "sections in a chunk" };
/// The first `DataVersion` whose words are padded.
const FIRST_PADDED: i32 = 2529;
const VOLUME: usize = 16 * 16 * 16;

/// A cube of blocks that is not all air.
pub(super) struct Section {
    /// In sections, from −128 to 127.
    pub(super) y: i8,
    /// Block ids, with x running fastest, then z, then y.
    pub(super) ids: Vec<u16>,
}

impl Section {
    pub(super) fn blocks(&self, [x, z]: [i32; 2]) -> impl Iterator<Item = (BlockPos, BlockId)> {
        let origin = [x, self.y.into(), z].map(|it| 16 * it);
        (0..).zip(&self.ids).map(move |(place, &id)| {
            let pos =
                [origin[0] + place % 16, origin[1] + place / 256, origin[2] + place / 16 % 16];
            (pos.into(), BlockId(id))
        })
    }
}

#[derive(Deserialize)]
pub(super) struct ChunkNbt {
    #[serde(rename = "DataVersion")]
    data_version: Option<i32>,
    #[serde(rename = "Level")]
    level: Option<Box<ChunkNbt>>,
    #[serde(rename = "xPos")]
    x: Option<i32>,
    #[serde(rename = "zPos")]
    z: Option<i32>,
    #[serde(alias = "Status")]
    status: Option<String>,
    #[serde(default, alias = "Sections")]
    sections: Vec<SectionNbt>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct SectionNbt {
    y: i32,
    #[serde(rename = "block_states")]
    paletted: Option<Paletted>,
    palette: Option<Vec<State>>,
    block_states: Option<LongArray>,
    blocks: Option<ByteArray>,
    add: Option<ByteArray>,
    data: Option<ByteArray>,
}

#[derive(Deserialize)]
struct Paletted {
    palette: Vec<State>,
    data: Option<LongArray>,
}

impl ChunkNbt {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, Cause> {
        let mut root: Self = Nbt::new(bytes, VALUES)?.parse()?;
        let chunk = match root.level.take() {
            Some(level) => Self { data_version: root.data_version, ..*level },
            None => root,
        };
        // The folders `entities` and `poi` have files of the same name and form as those of `region`.
        if chunk.position().is_none() {
            return Err(Cause::Unsupported(
                "it holds no blocks, as those in the folder `region` do".into(),
            ));
        }
        SECTIONS.check(chunk.sections.len() as u64)?;
        Ok(chunk)
    }

    pub(super) fn position(&self) -> Option<[i32; 2]> {
        Some([self.x?, self.z?])
    }

    /// Whether the game has finished generating it. Before 1.13 it saved no others, and 1.13 has its own words.
    pub(super) fn is_full(&self) -> bool {
        let status = self.status.as_deref().map(|status| status.trim_start_matches("minecraft:"));
        matches!(status, None | Some("full" | "fullchunk" | "postprocessed"))
    }

    pub(super) fn sections(&self, blocks: &Blocks) -> Result<Vec<Section>, Cause> {
        let is_padded = self.data_version.is_none_or(|version| version >= FIRST_PADDED);
        let mut numeric = NumericIds::new(blocks, Default::default());
        let mut sections = Vec::new();
        for section in &self.sections {
            let ids = match (&section.paletted, &section.palette, &section.blocks) {
                (Some(Paletted { palette, data }), ..) => {
                    from_palette(&blocks.palette(palette)?, data.as_deref(), true)?
                }
                (_, Some(palette), _) => from_palette(
                    &blocks.palette(palette)?,
                    section.block_states.as_deref(),
                    is_padded,
                )?,
                (.., Some(low_bytes)) => Some(section.numeric_ids(low_bytes, &mut numeric)?),
                // It holds only light.
                _ => None,
            };
            if let Some(ids) = ids {
                let y = i8::try_from(section.y)
                    .map_err(|_| Cause::damaged("a section is over 2,048 blocks from y = 0"))?;
                sections.push(Section { y, ids });
            }
        }
        Ok(sections)
    }
}

fn wrong_length() -> Cause {
    Cause::damaged("a section does not have 4,096 blocks")
}

/// `None` if it is all air.
fn from_palette(
    palette: &[BlockId],
    words: Option<&[i64]>,
    is_padded: bool,
) -> Result<Option<Vec<u16>>, Cause> {
    match palette {
        [BlockId::AIR] => return Ok(None),
        [] if words.is_none_or(<[i64]>::is_empty) => return Ok(None),
        [only] => return Ok(Some(vec![only.0; VOLUME])),
        _ => {}
    }
    let words = words.ok_or_else(wrong_length)?;
    let bits = bits::for_palette(palette.len()).max(4);
    let length = if is_padded { VOLUME.div_ceil(64 / bits) } else { VOLUME * bits / 64 };
    if words.len() != length || bits > 16 {
        return Err(wrong_length());
    }
    let mut ids = vec![0; VOLUME];
    // Indices whose width divides 64 lie the same either way.
    if is_padded || 64 % bits == 0 {
        bits::unpack_padded(words.iter().copied(), bits, &mut ids);
    } else {
        (0..).zip(&mut ids).for_each(|(place, id)| *id = bits::spanning(words, bits, place) as u16);
    }
    for id in &mut ids {
        *id = palette.get(usize::from(*id)).ok_or_else(past_the_palette)?.0;
    }
    Ok(Some(ids))
}

impl SectionNbt {
    fn numeric_ids(&self, low_bytes: &[i8], numeric: &mut NumericIds) -> Result<Vec<u16>, Cause> {
        let halves = [self.add.as_deref(), self.data.as_deref()];
        if low_bytes.len() != VOLUME || halves.iter().flatten().any(|it| it.len() != VOLUME / 2) {
            return Err(wrong_length());
        }
        let id_at = |(place, &low): (usize, &i8)| {
            let [high, data] = halves.map(|half| half.map_or(0, |half| bits::nibble(half, place)));
            Ok(numeric.block(u16::from_be_bytes([high, low as u8]), data)?.0)
        };
        low_bytes.iter().enumerate().map(id_at).collect()
    }
}
