//! A voxel world with its streaming, ground, file, autosave and edit commands. It is the one dependency
//! that most hosts need, and it has no window and no Vulkan.
//!
//! A [`Document`] is a world, the buildings on it, and its file. That is enough for a tool. An [`Engine`]
//! adds what a running game needs: it streams terrain round its viewers, and saves in the background.
//!
//! ```
//! use cuesta_engine::{
//!     Answer, Document, Engine,
//!     formats::{Recipe, Source},
//!     mesher::{Pool, Simd},
//!     terrain::TerrainOptions,
//! };
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("town.cuesta");
//! let mut document = Document::from_recipe(Recipe::new(Source::Board([16, 16])), Simd::detect())?;
//! document.save_as(&path)?;
//!
//! let pool = Pool::new(Pool::default_workers())?;
//! let mut engine = Engine::new(document, &pool, TerrainOptions::new())?;
//! engine.document.run("place house 0 0")?;
//!
//! // Once a frame. The batches go to a renderer.
//! let batches = engine.update(&[[0.0, 30.0, 40.0]])?;
//! engine.close()?;
//!
//! let mut document = Document::open(&path)?;
//! assert_eq!(document.run("occupancy 0 0")?, Answer::Occupancy(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod document;
mod engine;
mod paths;
mod script;

pub use cuesta_formats as formats;
pub use cuesta_ground as ground;
pub use cuesta_mesher as mesher;
pub use cuesta_terrain as terrain;
pub use cuesta_world as world;
pub use document::{Document, DocumentError, DocumentFile, OpenOptions, Rescue};
pub use engine::Engine;
pub use glam;
pub use script::{
    Answer, COMMANDS, CommandError, MAX_LINE, SyntaxError, is_blank_line, script_lines,
};
pub use serde_json;
