//! Where things are: blocks, chunks, columns, boxes, faces, octants and tiles.

pub(crate) mod bits;
pub(crate) mod coords;
pub(crate) mod octants;
pub(crate) mod tile;
