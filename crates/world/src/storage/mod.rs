//! Blocks in memory: chunks of bit planes, columns of chunks, and snapshots of them.

pub(crate) mod air;
pub(crate) mod builder;
pub(crate) mod chunk;
pub(crate) mod column;
mod plane_vec;
pub(crate) mod planes;
pub(crate) mod resident;
pub(crate) mod selection;
pub(crate) mod slices;
pub(crate) mod snapshot;
pub(crate) mod stacks;
