//! One of Minecraft's chunks, from its NBT to sections of 16³ blocks. Its form has changed three times:
//!
//! | From | The sections are in | Their blocks are |
//! |---|---|---|
//! | 1.2 | `Level.Sections` | Numeric ids: `Blocks`, `Add` and `Data` |
//! | 1.13 | The same | `Palette` and `BlockStates`, whose indices span words |
//! | 1.16 | The same | The same, with each word padded |
//! | 1.18 | `sections` | `block_states.palette` and `block_states.data` |
//!
//! Its biomes were numbers in `Level.Biomes`: one for each x and z, and from 1.15 one for each cell of 4³ blocks.
//! From 1.18 each section has a palette of their names.

use cuesta_world::BlockPos;
use fastnbt::{ByteArray, LongArray, Value};
use serde::Deserialize;

use super::{
    biomes::{Biome, ChunkBiomes},
    section::{Ids, Section},
};
use crate::{
    Cause, bits,
    blocks::Blocks,
    error::Limit,
    nbt::{Nbt, Text},
    numeric::Incomplete,
    state::Spelling,
};

const VALUES: Limit = Limit { most: 1 << 21, what: "values in a chunk" };
const SECTIONS: Limit = Limit { most: 512, what: "sections in a chunk" };
/// The first `DataVersion` whose words are padded.
const FIRST_PADDED: i32 = 2529;

/// What is kept of a chunk.
pub(super) struct Contents {
    pub(super) sections: Vec<Section>,
    pub(super) incomplete: Incomplete,
    pub(super) biomes: ChunkBiomes,
}

#[derive(Deserialize)]
pub(super) struct ChunkNbt<'a> {
    #[serde(rename = "DataVersion")]
    data_version: Option<i32>,
    #[serde(borrow, rename = "Level")]
    level: Option<Box<ChunkNbt<'a>>>,
    #[serde(rename = "xPos")]
    x: Option<i32>,
    #[serde(rename = "zPos")]
    z: Option<i32>,
    #[serde(alias = "Status")]
    status: Option<String>,
    #[serde(borrow, default, alias = "Sections")]
    sections: Vec<SectionNbt<'a>>,
    #[serde(rename = "Biomes")]
    biomes: Option<Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct SectionNbt<'a> {
    y: i32,
    #[serde(borrow, rename = "block_states")]
    paletted: Option<Paletted<Spelling<'a>>>,
    #[serde(borrow, rename = "biomes")]
    biomes: Option<Paletted<Text<'a>>>,
    #[serde(borrow)]
    palette: Option<Vec<Spelling<'a>>>,
    block_states: Option<LongArray>,
    blocks: Option<ByteArray>,
    add: Option<ByteArray>,
    data: Option<ByteArray>,
}

#[derive(Deserialize)]
struct Paletted<T> {
    palette: Vec<T>,
    data: Option<LongArray>,
}

impl<'a> ChunkNbt<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Result<Self, Cause> {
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

    /// `[x, z]` is where its region has it.
    pub(super) fn contents(
        &self,
        [x, z]: [i32; 2],
        ids: &mut Ids,
        blocks: &Blocks,
    ) -> Result<Contents, Cause> {
        let is_padded = self.data_version.is_none_or(|version| version >= FIRST_PADDED);
        let (mut sections, mut incomplete) = (Vec::new(), Incomplete::default());
        for section in &self.sections {
            let y = i8::try_from(section.y);
            let origin = BlockPos::new(16 * x, 16 * i32::from(y.unwrap_or(0)), 16 * z);
            let ids = match (&section.paletted, &section.palette, &section.blocks) {
                (Some(Paletted { palette, data }), ..) => {
                    ids.of_palette(palette, data.as_deref(), true, blocks)?
                }
                (_, Some(palette), _) => {
                    ids.of_palette(palette, section.block_states.as_deref(), is_padded, blocks)?
                }
                (.., Some(low_bytes)) => {
                    let halves = [section.add.as_deref(), section.data.as_deref()];
                    Some(ids.of_numbers(low_bytes, halves, origin, &mut incomplete, blocks)?)
                }
                // It holds only light.
                _ => None,
            };
            if let Some(ids) = ids {
                y.map_err(|_| Cause::damaged("a section is over 2,048 blocks from y = 0"))?;
                sections.push(Section { origin, ids });
            }
        }
        let top = sections.iter().map(|section| section.origin.y / 16).max().unwrap_or(0);
        Ok(Contents { biomes: self.biomes_over(top), sections, incomplete })
    }

    /// At the top of a section. Where the game would have to make them again, they are plains.
    fn biomes_over(&self, y: i32) -> ChunkBiomes {
        let named =
            self.sections.iter().find(|section| section.y == y).and_then(|it| it.biomes.as_ref());
        let biome = |cell: usize| match (named, &self.biomes) {
            (Some(named), _) => named.biome(3 * 16 + cell),
            (_, Some(Value::ByteArray(ids))) => {
                Some(Biome::numbered((*ids.get(place_of(cell))? as u8).into()))
            }
            (_, Some(Value::IntArray(ids))) if ids.len() == 256 => {
                Some(Biome::numbered(ids[place_of(cell)]))
            }
            (_, Some(Value::IntArray(ids))) => {
                let layers = ids.as_chunks::<16>().0;
                Some(Biome::numbered(
                    layers.get(4 * y.max(0) as usize + 3).or(layers.last())?[cell],
                ))
            }
            _ => None,
        };
        std::array::from_fn(|cell| biome(cell).unwrap_or_else(Biome::plains))
    }
}

/// Of the middle of a cell, among a chunk's 16×16 places.
fn place_of(cell: usize) -> usize {
    16 * (cell / 4 * 4 + 2) + cell % 4 * 4 + 2
}

impl Paletted<Text<'_>> {
    fn biome(&self, cell: usize) -> Option<Biome> {
        let index = match bits::for_palette(self.palette.len()) {
            0 => 0,
            bits => bits::padded(self.data.as_deref()?, bits, cell)?,
        };
        Some(Biome::named(&self.palette.get(index)?.0))
    }
}
