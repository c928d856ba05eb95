//! Cuesta's files: MagicaVoxel scenes, heightmaps, block packs, glTF, and with the `sqlite` feature
//! saved worlds.
//!
//! ```no_run
//! use cuesta_formats::VoxScene;
//! use cuesta_world::Registry;
//!
//! let scene = VoxScene::open("castle.vox")?;
//! let world = scene.to_world(Registry::standard())?;
//! println!("{:?}", world.bounds());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod files;
mod gltf;
mod heightmap;
mod pack;
mod saved;
mod text;
mod vox;

pub use error::{ExportError, FileError, HeightmapError, RecipeError, VoxError};
pub use files::{check_writable, write_whole};
pub use gltf::{export_glb, export_smooth_glb};
pub use heightmap::{ByteOrder, Encoding, Heightmap, HeightmapOptions, HeightmapSummary};
pub use pack::BlockPack;
#[cfg(feature = "sqlite")]
pub use saved::WorldFile;
pub use saved::{Import, MapSource, Recipe, Source};
pub use text::{decode_text, parse_number};
pub use vox::{VoxScene, export_vox};
