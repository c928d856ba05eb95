//! Blocks, their textures, and the chunks that store them. No graphics API is involved.
//!
//! A [`Registry`] names the kinds of block and packs their textures into one [`Atlas`]. A
//! [`World`] holds [`Column`]s of 64³ [`Chunk`]s, and hands copy-on-write [`Snapshot`]s to whoever
//! meshes them. Space is right-handed, y is up, and a block is one metre.
//!
//! ```
//! use cuesta_world::{BlockBox, BlockId, Registry, World};
//!
//! let mut world = World::new(Registry::standard());
//! let rock = world.registry_mut().resolve("rock")?;
//! let red = world.registry_mut().resolve("#ff0000")?;
//!
//! world.fill(BlockBox::new([-8, -1, -8], [8, -1, 8]), rock)?;
//! world.set([0, 0, 0], red)?;
//! assert_eq!(world.get([0, 0, 0]), Some(red));
//!
//! world.undo();
//! assert_eq!(world.get([0, 0, 0]), Some(BlockId::AIR));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod atlas;
mod attach;
mod audit;
mod block;
mod chunk;
mod collision;
mod column;
mod coords;
mod damage;
mod edit;
mod face;
mod far;
mod journal;
mod light;
mod loader;
mod loading;
mod model;
mod notes;
mod pack;
mod patch;
mod planes;
mod ray;
mod record;
mod recover;
mod registry;
mod saving;
mod snapshot;
pub mod srgb;
mod stacks;
mod store;
mod summary;
mod tile;
mod walker;
mod world;

pub use atlas::{Animation, Atlas, AtlasTile};
pub use attach::WrongGenerator;
pub use audit::Audit;
pub use block::{Block, BlockId, BlockKind, Shuffle};
pub use chunk::Chunk;
pub use collision::{Sweep, SweepError};
pub use column::{Column, Generator, GeneratorId};
pub use coords::{BlockBox, BlockPos, CHUNK_SIZE, ChunkPos, ColumnPos, LocalPos};
pub use damage::Damage;
pub use edit::EditError;
pub use face::Face;
pub use far::{FarGenerator, Samples, Span, Spans};
pub use light::{ChunkLight, Light, LightSnapshot};
pub use loader::{LoadedColumn, Loader};
pub use model::{Model, ModelError};
pub use pack::PackError;
pub use ray::{RayError, RayHit};
pub use registry::{Registry, RegistryError};
pub use saving::Save;
pub use snapshot::Snapshot;
pub use stacks::Stack;
pub use store::{Store, StoreError};
pub use summary::{FarTile, FarView, NewSummaries, Redraw, SummaryJob};
pub use tile::TilePos;
pub use walker::Walker;
pub use world::{Changes, Edges, World};
pub use {glam, image};

// What is hidden from the docs is for Cuesta's other crates, and may change in any release.
#[doc(hidden)]
pub use planes::{Plane, entry_bit, only_entry};
