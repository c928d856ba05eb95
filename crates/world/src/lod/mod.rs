//! Edits as they look from far away, so that far tiles show them without loading a chunk.
//!
//! A summary is derived data. An edit, read from the change feed, only marks its column as stale; a job then carries the column up
//! through every level, on a worker or within a save. One that is damaged is made again from the blocks.
//!
//! ```text
//! cell      what was built and dug in one far column, and how four of those become one
//! lamps     the blocks that glow in it
//! columns   the cells of single columns of blocks, from their chunks
//! codec     a summary, which is a tile's 64×64 cells, and its bytes
//! stored    a summary from the store, made again if it is damaged
//! job       carries stale columns up through every level
//! state     what a world remembers: stale columns and unsaved summaries
//! fold      a generator's far columns, with the cells laid over them
//! ```
//!
//! A world with no far columns of its own needs no summaries: `from_chunks` reads its edits with its chunks.

mod cell;
mod codec;
mod columns;
mod fold;
pub(crate) mod from_chunks;
mod job;
mod lamps;
mod state;
mod stored;

pub use self::{
    fold::{FarTile, FarView},
    job::{NewSummaries, SummaryJob},
};
pub(crate) use self::{job::Rebuild, state::Summaries, stored::read_record};
