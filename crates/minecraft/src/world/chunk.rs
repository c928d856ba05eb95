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

use std::ops::Range;

use cuesta_world::BlockPos;
use fastnbt::Value;

use super::{
    biomes::{Biome, ChunkBiomes},
    section::{Ids, Section},
};
use crate::{
    Cause, bits,
    blocks::Blocks,
    error::Limit,
    nbt::{Raw, Walk},
    numeric::Incomplete,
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

/// Where the parts of a chunk are in its NBT.
#[derive(Default)]
pub(super) struct ChunkNbt<'a> {
    data_version: Option<i32>,
    x: Option<i32>,
    z: Option<i32>,
    status: Option<&'a [u8]>,
    sections: Vec<SectionNbt<'a>>,
    /// Those of all its palettes.
    entries: Vec<Raw<'a>>,
    numbered_biomes: Option<Raw<'a>>,
}

#[derive(Default)]
struct SectionNbt<'a> {
    y: Option<i32>,
    states: Paletted<'a>,
    /// Whether they are in the form of 1.18, whose words are padded whatever the chunk's version says.
    is_nested: bool,
    biomes: Paletted<'a>,
    blocks: Option<&'a [u8]>,
    add: Option<&'a [u8]>,
    data: Option<&'a [u8]>,
}

#[derive(Default)]
struct Paletted<'a> {
    /// Among the chunk's entries.
    palette: Option<Range<usize>>,
    words: &'a [[u8; 8]],
}

impl<'a> ChunkNbt<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Result<Self, Cause> {
        let (sections, entries) = (Vec::with_capacity(26), Vec::with_capacity(256));
        let mut chunk = Self { sections, entries, ..Self::default() };
        chunk.read(&mut Walk::at_root(bytes, VALUES)?)?;
        // The folders `entities` and `poi` have files of the same name and form as those of `region`.
        if chunk.position().is_none() {
            return Err(Cause::Unsupported(
                "it holds no blocks, as those in the folder `region` do".into(),
            ));
        }
        Ok(chunk)
    }

    fn read(&mut self, walk: &mut Walk<'a>) -> Result<(), Cause> {
        walk.entries(|walk, name| {
            match name {
                b"Level" => self.read(walk)?,
                b"DataVersion" => self.data_version = Some(walk.int()?),
                b"xPos" => self.x = Some(walk.int()?),
                b"zPos" => self.z = Some(walk.int()?),
                b"Status" | b"status" => self.status = Some(walk.string()?),
                b"Sections" | b"sections" => walk.items(|walk| self.read_section(walk))?,
                b"Biomes" => self.numbered_biomes = Some(walk.raw()?),
                _ => walk.skip()?,
            }
            Ok(())
        })
    }

    fn read_section(&mut self, walk: &mut Walk<'a>) -> Result<(), Cause> {
        let mut section = SectionNbt::default();
        walk.entries(|walk, name| {
            match name {
                b"Y" => section.y = Some(walk.int()?),
                b"block_states" => {
                    (section.states, section.is_nested) = (self.read_paletted(walk)?, true);
                }
                b"biomes" => section.biomes = self.read_paletted(walk)?,
                b"Palette" => section.states.palette = Some(self.read_palette(walk)?),
                b"BlockStates" => section.states.words = walk.longs()?,
                b"Blocks" => section.blocks = Some(walk.bytes()?),
                b"Add" => section.add = Some(walk.bytes()?),
                b"Data" => section.data = Some(walk.bytes()?),
                _ => walk.skip()?,
            }
            Ok(())
        })?;
        self.sections.push(section);
        SECTIONS.check(self.sections.len() as u64)
    }

    fn read_paletted(&mut self, walk: &mut Walk<'a>) -> Result<Paletted<'a>, Cause> {
        let mut paletted = Paletted { palette: Some(0..0), words: &[] };
        walk.entries(|walk, name| {
            match name {
                b"palette" => paletted.palette = Some(self.read_palette(walk)?),
                b"data" => paletted.words = walk.longs()?,
                _ => walk.skip()?,
            }
            Ok(())
        })?;
        Ok(paletted)
    }

    fn read_palette(&mut self, walk: &mut Walk<'a>) -> Result<Range<usize>, Cause> {
        let start = self.entries.len();
        walk.items(|walk| walk.raw().map(|entry| self.entries.push(entry)))?;
        Ok(start..self.entries.len())
    }

    fn palette(&self, paletted: &Paletted) -> Option<&[Raw<'a>]> {
        Some(&self.entries[paletted.palette.clone()?])
    }

    pub(super) fn position(&self) -> Option<[i32; 2]> {
        Some([self.x?, self.z?])
    }

    /// Whether the game has finished generating it. Before 1.13 it saved no others, and 1.13 has its own words.
    pub(super) fn is_full(&self) -> bool {
        let status = self.status.map(|status| status.strip_prefix(b"minecraft:").unwrap_or(status));
        matches!(status, None | Some(b"full" | b"fullchunk" | b"postprocessed"))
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
            let y = i8::try_from(section.y.ok_or_else(|| Cause::damaged("a section has no Y"))?);
            let origin = BlockPos::new(16 * x, 16 * i32::from(y.unwrap_or(0)), 16 * z);
            let ids = match (self.palette(&section.states), section.blocks) {
                (Some(palette), _) => {
                    let is_padded = is_padded || section.is_nested;
                    ids.of_palette(palette, section.states.words, is_padded, blocks)?
                }
                (_, Some(low_bytes)) => {
                    let halves = [section.add, section.data];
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
        Ok(Contents { biomes: self.biomes_over(top)?, sections, incomplete })
    }

    /// At the top of a section. Where the game would have to make them again, they are plains.
    fn biomes_over(&self, y: i32) -> Result<ChunkBiomes, Cause> {
        let section = self.sections.iter().find(|section| section.y == Some(y));
        let named = section.and_then(|it| Some((self.palette(&it.biomes)?, it.biomes.words)));
        let biomes: [Option<Biome>; 16] = if let Some((palette, words)) = named {
            let bits = bits::for_palette(palette.len());
            let palette = palette.iter().map(|name| Ok(Biome::named(&name.parse::<String>()?)));
            let palette: Vec<Biome> = palette.collect::<Result<_, Cause>>()?;
            let index =
                |cell| if bits == 0 { Some(0) } else { bits::padded(words, bits, 3 * 16 + cell) };
            std::array::from_fn(|cell| palette.get(index(cell)?).copied())
        } else {
            let numbers = self.numbered_biomes.map(Raw::parse).transpose()?;
            std::array::from_fn(|cell| {
                biome_number(numbers.as_ref()?, y, cell).map(Biome::numbered)
            })
        };
        Ok(biomes.map(|biome| biome.unwrap_or_else(Biome::plains)))
    }
}

/// That of a cell at the top of a section, in any of the three forms of `Level.Biomes`.
fn biome_number(numbers: &Value, y: i32, cell: usize) -> Option<i32> {
    // Of the middle of the cell, among a chunk's 16×16 places.
    let place = 16 * (cell / 4 * 4 + 2) + cell % 4 * 4 + 2;
    match numbers {
        Value::ByteArray(ids) => Some((*ids.get(place)? as u8).into()),
        Value::IntArray(ids) if ids.len() == 256 => Some(ids[place]),
        Value::IntArray(ids) => {
            let layers = ids.as_chunks::<16>().0;
            Some(layers.get(4 * y.max(0) as usize + 3).or(layers.last())?[cell])
        }
        _ => None,
    }
}
