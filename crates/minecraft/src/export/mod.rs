//! Writing a Sponge schematic of version 2, which every WorldEdit since 1.13 reads.

mod nearest;

use std::{collections::BTreeMap, io::Write};

use cuesta_world::{BlockBox, BlockId, World};
use fastnbt::{ByteArray, IntArray, SerOpts};
use flate2::{Compression, write::GzEncoder};
use serde::Serialize;

use crate::{Cause, error::Limit, schematic::Size};

/// That of 1.16.5. It has every block that Cuesta's own become, and later games upgrade from it.
const DATA_VERSION: i32 = 2586;
/// With its palette, it then fits in a schematic that can be read again.
const INDEX_BYTES: Limit = Limit { most: 240 << 20, what: "bytes of blocks in a schematic" };

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Sponge {
    version: i32,
    data_version: i32,
    width: i16,
    height: i16,
    length: i16,
    offset: IntArray,
    palette_max: i32,
    palette: BTreeMap<String, i32>,
    block_data: ByteArray,
}

/// The bytes of a `.schem` file with a box of a world, which must be loaded there. A block whose name has a
/// namespace keeps it. Any other becomes the nearest of Minecraft's, by its name or else by its colour.
///
/// # Errors
/// If the box is past the limits of a schematic, or some of it is not loaded.
pub fn export_schem(world: &World, region: BlockBox) -> Result<Vec<u8>, Cause> {
    let volume = Size::new(region.size().map(|side| side as i64))?.volume()?;
    INDEX_BYTES.check(volume as u64)?;
    let mut palette = Palette { world, names: BTreeMap::new(), indices: vec![None; 1 << 16] };
    let mut data = Vec::with_capacity(volume);
    let (min, max) = (region.min(), region.max());
    for y in min.y..=max.y {
        for z in min.z..=max.z {
            for x in min.x..=max.x {
                let not_loaded =
                    || Cause::Unsupported(format!("the world is not loaded at x = {x}, z = {z}"));
                push_varint(&mut data, palette.index(world.get([x, y, z]).ok_or_else(not_loaded)?));
            }
        }
        INDEX_BYTES.check(data.len() as u64)?;
    }
    let [width, height, length] = region.size().map(|side| side as i16);
    let file = Sponge {
        version: 2,
        data_version: DATA_VERSION,
        width,
        height,
        length,
        offset: IntArray::new(min.to_array().into()),
        palette_max: palette.names.len() as i32,
        palette: palette.names,
        block_data: ByteArray::new(data),
    };
    let nbt = fastnbt::to_bytes_with_opts(&file, SerOpts::new().root_name("Schematic"));
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(&nbt.map_err(|error| Cause::Unsupported(error.to_string()))?)?;
    Ok(gzip.finish()?)
}

struct Palette<'a> {
    world: &'a World,
    names: BTreeMap<String, i32>,
    /// By the world's id. Several blocks may have one name.
    indices: Vec<Option<i32>>,
}

impl Palette<'_> {
    fn index(&mut self, block: BlockId) -> i32 {
        *self.indices[usize::from(block.0)].get_or_insert_with(|| {
            let next = self.names.len() as i32;
            *self.names.entry(nearest::name(self.world.registry(), block)).or_insert(next)
        })
    }
}

/// Seven bits a byte, the lowest first. The top bit says that more follow.
fn push_varint(bytes: &mut Vec<i8>, mut value: i32) {
    while value >= 0x80 {
        bytes.push((value | 0x80) as i8);
        value >>= 7;
    }
    bytes.push(value as i8);
}
