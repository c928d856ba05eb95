//! Blocks, their places and their sides.

mod block_id;
mod face;
mod local_pos;

pub use block_id::BlockId;
pub use face::Face;
pub use local_pos::LocalPos;
