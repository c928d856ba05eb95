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
#[doc(hidden)]
pub mod internal;
mod light;
mod lod;
mod persist;
mod query;
mod sharing;
mod source;
mod space;
pub mod srgb;
mod storage;
mod ticks;
mod world;

pub use blocks::{
    atlas::{Animation, Atlas, AtlasTile},
    block::{Block, BlockKind, Shuffle},
    look::{FaceLook, Paint, Tint},
    model::{BlockModel, Part},
    pack::PackError,
    property::Property,
    registry::{Registry, RegistryError},
    shape::ModelFace,
};
#[doc(inline)]
pub use cuesta_kernel::{
    ArrayError, AxisOrder, BlockId, ChunkTints, Face, Layer, LocalPos, PlaceTint, VoxelId,
};
pub use edit::{
    changes::{BlockChange, ChangeSet, ChunkChange, ColumnChange},
    feed::{FeedDetail, FeedReader},
    model::{Model, ModelError},
};
pub use light::ChunkLight;
pub use lod::{FarTile, FarView, NewSummaries, SummaryJob};
pub use persist::{
    header::WrongGenerator,
    loader::{Damage, LoadedColumn, Loader},
    records::Records,
    store::{Store, StoreError},
};
pub use query::{
    colliders::Colliders,
    collision::{Sweep, SweepError},
    ray::{RayError, RayHit},
    route::{RouteError, RouteOptions},
    walker::Walker,
};
pub use sharing::{Peer, Replica, ShareError};
pub use source::{
    generator::{Generated, Generator, GeneratorId},
    light::Light,
    spans::{FarGenerator, Samples, Span, Spans},
    tints::Tints,
};
pub use space::{
    coords::{BlockBox, BlockPos, CHUNK_SIZE, ChunkPos, ColumnPos},
    tile::TilePos,
};
pub use storage::{chunk::Chunk, column::Column, snapshot::Snapshot, stacks::Stack};
pub use ticks::{DueBlock, TickProgress, Ticks};
pub use world::{Edges, World, audit::Audit, feed::Changes, saving::Save, writes::EditError};
pub use {glam, image};
