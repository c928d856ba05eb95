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

mod blocks;
mod edit;
mod light;
mod lod;
mod persist;
mod query;
mod source;
mod space;
pub mod srgb;
mod storage;
mod world;

pub use blocks::atlas::{Animation, Atlas, AtlasTile};
pub use blocks::block::{Block, BlockId, BlockKind, Shuffle};
pub use blocks::pack::PackError;
pub use blocks::registry::{Registry, RegistryError};
pub use edit::model::{Model, ModelError};
pub use light::{ChunkLight, Light, LightSnapshot};
pub use lod::{FarTile, FarView, NewSummaries, Redraw, SummaryJob};
pub use persist::loader::{LoadedColumn, Loader};
pub use persist::store::{Store, StoreError};
pub use query::collision::{Sweep, SweepError};
pub use query::ray::{RayError, RayHit};
pub use query::walker::Walker;
pub use source::spans::{FarGenerator, Samples, Span, Spans};
pub use space::coords::{BlockBox, BlockPos, CHUNK_SIZE, ChunkPos, ColumnPos, LocalPos};
pub use space::face::Face;
pub use space::tile::TilePos;
pub use storage::chunk::Chunk;
pub use storage::column::{Column, Generator, GeneratorId};
pub use storage::snapshot::Snapshot;
pub use storage::stacks::Stack;
pub use world::attach::WrongGenerator;
pub use world::audit::Audit;
pub use world::damage::Damage;
pub use world::saving::Save;
pub use world::writes::EditError;
pub use world::{Changes, Edges, World};
pub use {glam, image};

// What is hidden from the docs is for Cuesta's other crates, and may change in any release.
#[doc(hidden)]
pub use storage::planes::{Plane, entry_bit, only_entry};
