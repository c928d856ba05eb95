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
mod gltf;
mod heightmap;
mod pack;
mod recipe;
mod recipe_records;
mod text;
mod vox;
mod whole;
#[cfg(feature = "sqlite")]
mod world_file;

pub use error::{ExportError, FileError};
pub use gltf::{export_glb, export_smooth_glb};
pub use heightmap::{Encoding, Heightmap, HeightmapError, HeightmapOptions, HeightmapSummary};
pub use pack::BlockPack;
pub use recipe::{Recipe, RecipeError, Source};
pub use text::decode_text;
pub use vox::{VoxError, VoxScene, export_vox};
pub use whole::{check_writable, write_whole};
#[cfg(feature = "sqlite")]
pub use world_file::WorldFile;
