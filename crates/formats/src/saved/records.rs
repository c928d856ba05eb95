//! A recipe as records of a store.
//!
//! ```text
//! recipe         JSON: the source and its settings
//! source/N       a model's file or a map's heights, in pieces, each a zlib stream
//! pack           a custom pack's TOML
//! picture/NAME   each file that it names
//! ```

use cuesta_terrain::{HeightField, Relief};
use cuesta_world::{Edges, GeneratorId, Store, StoreError};
use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

use crate::{BlockPack, Heightmap, Recipe, RecipeError, Source, VoxScene, recipe::GENERATOR};

const PIECE: usize = 4 << 20;
const PICTURES: &str = "picture/";

type Records = Vec<(String, Option<Vec<u8>>)>;

#[derive(Serialize, Deserialize)]
struct Settings {
    generator: u32,
    #[serde(flatten)]
    source: Stored,
    closed_edges: bool,
    cell_size: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "source", rename_all = "lowercase")]
enum Stored {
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
    Ground {
        cells: [u32; 2],
    },
    Vox {
        bytes: u64,
    },
    /// The spacing is text, which keeps every bit of it.
    Heightmap {
        size: [u64; 2],
        spacing: String,
        sea_level: Option<i32>,
    },
    #[serde(other)]
    OfALaterRelease,
}

fn damaged(cause: impl ToString) -> RecipeError {
    RecipeError::Damaged(cause.to_string())
}

/// A failure to read, which is damage unless it is only for now.
fn unreadable(error: StoreError) -> RecipeError {
    if error.is_transient() { error.into() } else { damaged(error) }
}

fn piece((number, bytes): (usize, impl AsRef<[u8]>)) -> (String, Option<Vec<u8>>) {
    (format!("source/{number}"), Some(compress_to_vec_zlib(bytes.as_ref(), 3)))
}

/// Memory is taken only as pieces are found, whatever length was promised.
fn read_pieces(
    store: &dyn Store,
    length: u64,
    mut add: impl FnMut(&[u8]),
) -> Result<(), RecipeError> {
    for (number, start) in (0..length).step_by(PIECE).enumerate() {
        let record =
            store.read(&format!("source/{number}")).map_err(unreadable)?.unwrap_or_default();
        let bytes = decompress_to_vec_zlib_with_limit(&record, PIECE).ok();
        let whole = bytes.filter(|bytes| bytes.len() as u64 == (length - start).min(PIECE as u64));
        add(&whole.ok_or_else(|| damaged(format!("piece {number} is missing or cut short")))?);
    }
    Ok(())
}

impl Recipe {
    /// Writes all of it to a store that has no recipe yet, as one transaction.
    ///
    /// # Errors
    /// If the store fails.
    pub fn write(&self, store: &dyn Store) -> Result<(), StoreError> {
        let mut records = self.pack_records();
        let source = match &self.source {
            &Source::Hills(seed, Relief { width, height, octaves, gain, .. }) => {
                Stored::Hills { seed, width, height, octaves, gain }
            }
            Source::Blockland(seed) => Stored::Blockland { seed: *seed },
            Source::Board(cells) => Stored::Ground { cells: *cells },
            Source::Vox(bytes) => {
                records.extend(bytes.chunks(PIECE).enumerate().map(piece));
                Stored::Vox { bytes: bytes.len() as u64 }
            }
            Source::Heights(field, sea_level) => {
                let (width, heights, spacing) = field.parts();
                let bytes =
                    |run: &[f32]| run.iter().flat_map(|h| h.to_le_bytes()).collect::<Vec<u8>>();
                records.extend(heights.chunks(PIECE / 4).map(bytes).enumerate().map(piece));
                let size = [width, heights.len() / width].map(|side| side as u64);
                Stored::Heightmap { size, spacing: spacing.to_string(), sea_level: *sea_level }
            }
        };
        let closed_edges = self.edges == Edges::Closed;
        let settings =
            Settings { generator: self.generator, source, closed_edges, cell_size: self.cell_size };
        records.push((
            "recipe".to_owned(),
            Some(serde_json::to_vec(&settings).map_err(StoreError::new)?),
        ));
        store.write(&records)
    }

    fn pack_records(&self) -> Records {
        let pictures = self.pack.iter().flat_map(|pack| &pack.pictures);
        let toml = ("pack".to_owned(), self.pack.as_ref().map(|pack| pack.toml.clone().into()));
        pictures
            .map(|(name, bytes)| (format!("{PICTURES}{name}"), Some(bytes.to_vec())))
            .chain([toml])
            .collect()
    }

    /// Replaces the pack in a store with this recipe's, as one transaction.
    ///
    /// # Errors
    /// If the store fails.
    pub fn write_pack(&self, store: &dyn Store) -> Result<(), StoreError> {
        let mut records = self.pack_records();
        for old in store.keys(PICTURES)? {
            if records.iter().all(|(key, _)| *key != old) {
                records.push((old, None));
            }
        }
        store.write(&records)
    }

    /// The recipe in a store.
    ///
    /// # Errors
    /// If there is none, it is damaged, the store fails for now, or it needs a newer generator or source.
    pub fn read(store: &dyn Store) -> Result<Self, RecipeError> {
        let read = |key: &str| store.read(key).map_err(unreadable);
        let Some(json) = read("recipe")? else {
            let foreign = GeneratorId::read(store).map_err(unreadable)?;
            return Err(
                foreign.map_or_else(|| damaged("there is no record of it"), RecipeError::Foreign)
            );
        };
        let json: serde_json::Value = serde_json::from_slice(&json).map_err(damaged)?;
        if let Some(version) =
            json["generator"].as_u64().filter(|&version| version > GENERATOR.into())
        {
            return Err(RecipeError::Newer(format!("generator {version}")));
        }
        let settings = Settings::deserialize(&json).map_err(damaged)?;
        let source = match settings.source {
            Stored::Hills { seed, width, height, octaves, gain } => {
                let mut relief = Relief::default();
                (relief.width, relief.height, relief.octaves, relief.gain) =
                    (width, height, octaves, gain);
                Source::Hills(seed, relief)
            }
            Stored::Blockland { seed } => Source::Blockland(seed),
            Stored::Ground { cells } => Source::Board(cells),
            Stored::Vox { bytes } if bytes <= VoxScene::MAX_FILE => {
                let mut file = Vec::new();
                read_pieces(store, bytes, |piece| file.extend(piece))?;
                Source::Vox(file.into())
            }
            Stored::Heightmap { size: [width, rows], spacing, sea_level }
                if width.max(rows) <= Heightmap::MAX_SIDE =>
            {
                let mut heights = Vec::new();
                let add = |piece: &[u8]| {
                    heights.extend(piece.as_chunks().0.iter().map(|&h| f32::from_le_bytes(h)))
                };
                read_pieces(store, 4 * width * rows, add)?;
                let field =
                    HeightField::new(width as usize, heights, spacing.parse().map_err(damaged)?)?;
                Source::Heights(field, sea_level)
            }
            Stored::OfALaterRelease => {
                return Err(RecipeError::Newer(format!("the source {}", json["source"])));
            }
            _ => return Err(damaged("it is larger than the limit")),
        };
        let mut pack = None;
        if let Some(toml) = read("pack")? {
            let toml = String::from_utf8(toml).map_err(damaged)?;
            let pack =
                pack.insert(BlockPack { toml, pictures: Default::default(), paths: Vec::new() });
            for key in store.keys(PICTURES)? {
                let name = key.strip_prefix(PICTURES).unwrap_or_default().to_owned();
                pack.pictures.insert(name, read(&key)?.unwrap_or_default().into());
            }
        }
        let edges = if settings.closed_edges { Edges::Closed } else { Edges::Open };
        Ok(Self {
            source,
            edges,
            cell_size: settings.cell_size,
            pack,
            generator: settings.generator,
        })
    }
}
