//! Where things are: blocks, chunks, columns, boxes, faces and tiles.

pub(crate) mod coords;
pub(crate) mod face;
pub(crate) mod tile;
