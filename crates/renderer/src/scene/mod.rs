//! What there is to draw, and where it is on the GPU.
//!
//! A batch waits in the `queue`. Each of its meshes is a submesh for each of
//! the `kinds` of geometry, `resident` stores those in the `arenas`, and `meshes` keeps the books. An
//! `arena` is a few large buffers, shared out by `ranges`.
//!
//! `blocks` has the registry's tables, and `atlas` its textures, placed by `squares` and with `mipmaps`.
//! `props` and `grid_box` are drawn with transforms, and
//! `indices` is the index buffer that all quads share.

mod arena;
mod arenas;
mod atlas;
mod blocks;
mod grid_box;
mod indices;
mod kinds;
mod light_probe;
mod meshes;
mod mipmaps;
mod prop_placement;
mod props;
mod queue;
mod ranges;
mod resident;
mod squares;
mod world_box;

pub(crate) use arenas::ArenaId;
pub(crate) use blocks::Blocks;
pub(crate) use grid_box::GridBoxMesh;
pub(crate) use indices::{MAX_QUADS, index_buffer};
pub(crate) use kinds::{Kind, KindSet};
pub(crate) use meshes::{Meshes, Water};
pub(crate) use props::{PropCall, PropDraws, PropPipeline};
pub(crate) use resident::{ResidentMesh, Submesh};
pub(crate) use world_box::WorldBox;
