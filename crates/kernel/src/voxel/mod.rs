//! Blocks, their places and their sides, and the ids and axis orders of a host's arrays.

mod block_id;
mod face;
mod id;
mod local_pos;
mod order;

pub use block_id::BlockId;
pub use face::Face;
pub use id::{Ids, VoxelId};
pub use local_pos::LocalPos;
pub use order::AxisOrder;
