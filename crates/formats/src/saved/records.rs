//! A recipe as records of a store.
//!
//! ```text
//! recipe         JSON: the source and its settings
//! source/N       a model's file, a map's heights or an import's index, in pieces, each a zlib stream
//! pack           a custom pack's TOML
//! picture/NAME   each file that it names
//! blocks         the definitions of its extra blocks
//! ```

use std::{collections::BTreeMap, sync::Arc};

use cuesta_terrain::{HeightField, Relief};
use cuesta_world::{
    BlockBox, BlockPos, ColumnPos, Edges, GeneratorId, Registry, Store, StoreError,
};
use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

use super::{
    Import, MapSource, Recipe, Source,
    import::{self, Copied, ReadRecord},
    recipe::NEWEST_GENERATOR,
};
use crate::{BlockPack, Heightmap, RecipeError, VoxScene};

const PIECE_BYTES: usize = 4 << 20;
/// Of the list of an import's columns and the definitions of its blocks.
const MAX_INDEX_BYTES: u64 = 1 << 30;
const RECIPE: &str = "recipe";
const PACK: &str = "pack";
const EXTRA_BLOCKS: &str = "blocks";
const PICTURE_PREFIX: &str = "picture/";

/// A key with its bytes, or with `None` to delete it, as [`Store::write`] takes them.
type Record = (String, Option<Vec<u8>>);

/// The JSON of the `recipe` record.
#[derive(Serialize, Deserialize)]
struct Settings {
    generator: u32,
    #[serde(flatten)]
    source: StoredSource,
    closed_edges: bool,
    cell_size: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "source", rename_all = "lowercase")]
enum StoredSource {
    Hills {
        seed: u64,
        width: f32,
        height: f32,
        octaves: u32,
        gain: f32,
    },
    Blockland {
        seed: u64,
    },
    Isles {
        seed: u64,
    },
    Ground {
        cells: [u32; 2],
    },
    Vox {
        bytes: u64,
    },
    /// Fractions are text, which keeps every bit of them.
    Heightmap {
        size: [u64; 2],
        /// Along x, and along z too unless that has its own.
        spacing: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        spacing_z: Option<String>,
        sea_level: Option<i32>,
    },
    Map {
        size: [u64; 2],
        spacing: [String; 2],
        sea_level: Option<i32>,
        block_size: Option<String>,
        life: Option<u64>,
    },
    Import {
        /// Of its index.
        bytes: u64,
        checksum: u64,
        bounds: [[i32; 3]; 2],
        start: Option<[i32; 3]>,
    },
    #[serde(other)]
    OfALaterRelease,
}

fn damaged(cause: impl ToString) -> RecipeError {
    RecipeError::Damaged(cause.to_string())
}

fn too_large() -> RecipeError {
    damaged("it is larger than the limit")
}

/// A failure to read, which is damage unless it is only for now.
fn unreadable(error: StoreError) -> RecipeError {
    if error.is_transient() { error.into() } else { damaged(error) }
}

impl Recipe {
    /// Writes all of it to a store that has no recipe yet, as one transaction. The columns of an
    /// [`Import`] go before that, in as many as they need.
    ///
    /// # Errors
    /// If the store fails, or an import cannot be read.
    pub fn write(&self, store: &dyn Store) -> Result<(), StoreError> {
        let mut records = self.pack_records();
        let settings = Settings {
            generator: self.generator,
            source: store_source(&self.source, store, &mut records)?,
            closed_edges: self.edges == Edges::Closed,
            cell_size: self.cell_size,
        };
        let json = serde_json::to_vec(&settings).map_err(StoreError::new)?;
        records.push((RECIPE.to_owned(), Some(json)));
        store.write(&records)
    }

    fn pack_records(&self) -> Vec<Record> {
        let mut records = Vec::new();
        for (name, bytes) in self.pack.iter().flat_map(|pack| &pack.pictures) {
            records.push((format!("{PICTURE_PREFIX}{name}"), Some(bytes.to_vec())));
        }
        records
            .push((PACK.to_owned(), self.pack.as_ref().map(|pack| pack.toml.clone().into_bytes())));
        records.push((EXTRA_BLOCKS.to_owned(), self.extra_blocks.as_ref().map(Registry::to_bytes)));
        records
    }

    /// Replaces the pack and the extra blocks in a store with this recipe's, as one transaction.
    ///
    /// # Errors
    /// If the store fails.
    pub fn write_pack(&self, store: &dyn Store) -> Result<(), StoreError> {
        let mut records = self.pack_records();
        for old in store.keys(PICTURE_PREFIX)? {
            if records.iter().all(|(key, _)| *key != old) {
                records.push((old, None));
            }
        }
        store.write(&records)
    }

    /// The recipe in a store. All of an [`Import`] is read into memory, which [`Recipe::open`] avoids.
    ///
    /// # Errors
    /// If there is none, it is damaged, the store fails for now, or it needs a newer generator or
    /// source.
    pub fn read(store: &dyn Store) -> Result<Self, RecipeError> {
        Self::read_with(store, |columns| {
            let mut records = BTreeMap::new();
            for &pos in columns {
                match store.read(&import::key(pos)) {
                    Err(error) if error.is_transient() => return Err(error),
                    record => records.insert(pos, record),
                };
            }
            Ok(Box::new(move |pos| records.get(&pos).cloned().unwrap_or(Ok(None))))
        })
    }

    /// The same, but an [`Import`] keeps the store, and reads each column when it is needed.
    ///
    /// # Errors
    /// As [`Recipe::read`].
    pub fn open(store: Arc<dyn Store>) -> Result<Self, RecipeError> {
        Self::read_with(&*store.clone(), |_| Ok(Box::new(move |pos| store.read(&import::key(pos)))))
    }

    fn read_with(
        store: &dyn Store,
        imported: impl FnOnce(&[ColumnPos]) -> Result<ReadRecord, StoreError>,
    ) -> Result<Self, RecipeError> {
        let json = read_json(store)?;
        // A newer generator may have settings that would look like damage.
        if let Some(version) = json["generator"].as_u64()
            && version > NEWEST_GENERATOR.into()
        {
            return Err(RecipeError::Newer(format!("generator {version}")));
        }
        let settings = Settings::deserialize(&json).map_err(damaged)?;
        Ok(Self {
            source: read_source(store, settings.source, &json["source"], imported)?,
            edges: if settings.closed_edges { Edges::Closed } else { Edges::Open },
            cell_size: settings.cell_size,
            pack: read_pack(store)?,
            extra_blocks: read_extra_blocks(store).map_err(unreadable)?,
            generator: settings.generator,
            streams_scene: false,
        })
    }
}

/// Returns a source's settings, and adds the pieces of its data to `records`.
fn store_source(
    source: &Source,
    store: &dyn Store,
    records: &mut Vec<Record>,
) -> Result<StoredSource, StoreError> {
    Ok(match source {
        &Source::Hills(seed, Relief { width, height, octaves, gain, .. }) => {
            StoredSource::Hills { seed, width, height, octaves, gain }
        }
        Source::Blockland(seed) => StoredSource::Blockland { seed: *seed },
        Source::Isles(seed) => StoredSource::Isles { seed: *seed },
        Source::Board(cells) => StoredSource::Ground { cells: *cells },
        Source::Vox(file) => StoredSource::Vox { bytes: store_bytes(file, records) },
        Source::Import(import) => {
            let Copied { index, checksum } = import.copy_to(store)?;
            StoredSource::Import {
                bytes: store_bytes(&index, records),
                checksum,
                bounds: [import.bounds.min(), import.bounds.max()].map(BlockPos::to_array),
                start: import.start().map(BlockPos::to_array),
            }
        }
        Source::Heights(field, sea_level) => {
            let [spacing, spacing_z] = field.spacing().map(|blocks| blocks.to_string());
            StoredSource::Heightmap {
                size: store_heights(field, records),
                spacing_z: (spacing_z != spacing).then_some(spacing_z),
                spacing,
                sea_level: *sea_level,
            }
        }
        Source::Map(map) => StoredSource::Map {
            size: store_heights(&map.field, records),
            spacing: map.field.spacing().map(|blocks| blocks.to_string()),
            sea_level: map.sea_level,
            block_size: map.block_size.map(|metres| metres.to_string()),
            life: map.life,
        },
    })
}

/// Returns their count.
fn store_bytes(bytes: &[u8], records: &mut Vec<Record>) -> u64 {
    for (number, piece) in bytes.chunks(PIECE_BYTES).enumerate() {
        records.push(piece_record(number, piece));
    }
    bytes.len() as u64
}

/// Returns the samples across and down.
fn store_heights(field: &HeightField, records: &mut Vec<Record>) -> [u64; 2] {
    let (width, heights, _) = field.parts();
    for (number, heights) in heights.chunks(PIECE_BYTES / size_of::<f32>()).enumerate() {
        let piece: Vec<u8> = heights.iter().flat_map(|height| height.to_le_bytes()).collect();
        records.push(piece_record(number, &piece));
    }
    [width as u64, (heights.len() / width) as u64]
}

fn piece_key(number: usize) -> String {
    format!("source/{number}")
}

fn piece_record(number: usize, piece: &[u8]) -> Record {
    (piece_key(number), Some(compress_to_vec_zlib(piece, 3)))
}

fn read_json(store: &dyn Store) -> Result<serde_json::Value, RecipeError> {
    if let Some(json) = store.read(RECIPE).map_err(unreadable)? {
        return serde_json::from_slice(&json).map_err(damaged);
    }
    match GeneratorId::read(store).map_err(unreadable)? {
        Some(generator) => Err(RecipeError::Foreign(generator)),
        None => Err(damaged("there is no record of it")),
    }
}

/// `name` is what the JSON calls the source, for when this release does not know it.
fn read_source(
    store: &dyn Store,
    stored: StoredSource,
    name: &serde_json::Value,
    imported: impl FnOnce(&[ColumnPos]) -> Result<ReadRecord, StoreError>,
) -> Result<Source, RecipeError> {
    match stored {
        StoredSource::Hills { seed, width, height, octaves, gain } => {
            let mut relief = Relief::default();
            relief.width = width;
            relief.height = height;
            relief.octaves = octaves;
            relief.gain = gain;
            Ok(Source::Hills(seed, relief))
        }
        StoredSource::Blockland { seed } => Ok(Source::Blockland(seed)),
        StoredSource::Isles { seed } => Ok(Source::Isles(seed)),
        StoredSource::Ground { cells } => Ok(Source::Board(cells)),
        StoredSource::Vox { bytes } => {
            Ok(Source::Vox(read_bytes(store, bytes, VoxScene::MAX_FILE)?.into()))
        }
        StoredSource::Import { bytes, checksum, bounds: [min, max], start } => {
            let copied = Copied { index: read_bytes(store, bytes, MAX_INDEX_BYTES)?, checksum };
            let bounds =
                BlockBox::new(min, max).intersection(BlockBox::WORLD).ok_or_else(too_large)?;
            let mut import = Import::from_copy(&copied, bounds, imported).map_err(unreadable)?;
            import.start = start.map(BlockPos::from);
            Ok(Source::Import(import))
        }
        StoredSource::Heightmap { size, spacing, spacing_z, sea_level } => {
            let spacing = [&spacing, spacing_z.as_ref().unwrap_or(&spacing)];
            Ok(Source::Heights(read_field(store, size, spacing)?, sea_level))
        }
        StoredSource::Map { size, spacing, sea_level, block_size, life } => {
            let field = read_field(store, size, spacing.each_ref())?;
            let block_size = block_size.map(|text| text.parse()).transpose().map_err(damaged)?;
            Ok(Source::Map(MapSource { field, sea_level, block_size, life }))
        }
        StoredSource::OfALaterRelease => Err(RecipeError::Newer(format!("the source {name}"))),
    }
}

fn read_bytes(store: &dyn Store, length: u64, limit: u64) -> Result<Vec<u8>, RecipeError> {
    if length > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    read_pieces(store, length, |piece| bytes.extend(piece))?;
    Ok(bytes)
}

fn read_field(
    store: &dyn Store,
    [width, rows]: [u64; 2],
    [along_x, along_z]: [&String; 2],
) -> Result<HeightField, RecipeError> {
    if width.max(rows) > Heightmap::MAX_SIDE {
        return Err(too_large());
    }
    let mut heights = Vec::new();
    read_pieces(store, 4 * width * rows, |piece| {
        let (values, _) = piece.as_chunks();
        heights.extend(values.iter().map(|&bytes| f32::from_le_bytes(bytes)));
    })?;
    let spacing = [along_x.parse().map_err(damaged)?, along_z.parse().map_err(damaged)?];
    Ok(HeightField::with_spacing(width as usize, heights, spacing)?)
}

/// Hands each piece of `length` bytes of data to `add`. Memory is taken only as pieces are found,
/// whatever length was promised.
fn read_pieces(
    store: &dyn Store,
    length: u64,
    mut add: impl FnMut(&[u8]),
) -> Result<(), RecipeError> {
    for (number, start) in (0..length).step_by(PIECE_BYTES).enumerate() {
        let expected_length = (length - start).min(PIECE_BYTES as u64);
        let record = store.read(&piece_key(number)).map_err(unreadable)?.unwrap_or_default();
        match decompress_to_vec_zlib_with_limit(&record, PIECE_BYTES) {
            Ok(piece) if piece.len() as u64 == expected_length => add(&piece),
            _ => return Err(damaged(format!("piece {number} is missing or cut short"))),
        }
    }
    Ok(())
}

fn read_extra_blocks(store: &dyn Store) -> Result<Option<Registry>, StoreError> {
    store.read(EXTRA_BLOCKS)?.as_deref().map(Registry::from_bytes).transpose()
}

fn read_pack(store: &dyn Store) -> Result<Option<BlockPack>, RecipeError> {
    let Some(toml) = store.read(PACK).map_err(unreadable)? else { return Ok(None) };
    let toml = String::from_utf8(toml).map_err(damaged)?;
    let mut pictures = BTreeMap::new();
    for key in store.keys(PICTURE_PREFIX)? {
        let name = key.strip_prefix(PICTURE_PREFIX).unwrap_or_default();
        let bytes = store.read(&key).map_err(unreadable)?.unwrap_or_default();
        pictures.insert(name.to_owned(), bytes.into());
    }
    Ok(Some(BlockPack { toml, pictures, paths: Vec::new() }))
}
