//! Files that Cuesta reads: MagicaVoxel scenes.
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
mod vox;

pub use error::FileError;
pub use vox::{VoxError, VoxScene};
