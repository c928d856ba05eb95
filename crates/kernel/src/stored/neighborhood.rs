//! What the kernel needs from a world.

use crate::{BlockId, Face, Layer, planes::Planes};

/// A stored chunk and its 26 neighbours.
pub trait Neighborhood {
    /// The chunk in the direction of `offset`. `[0, 0, 0]` is the one to be meshed.
    fn chunk(&self, offset: [i32; 3]) -> Planes<'_>;

    /// The layer that a block is drawn in, or `None` for air and for what is not a cube.
    fn layer(&self, block: BlockId) -> Option<Layer>;

    /// The coordinate, along the face's axis, of blocks that have no face on that side.
    fn wall(&self, face: Face) -> Option<u8>;

    /// A bit for each layer in which the [`OpaqueCubes`](super::OpaqueCubes) round any block will be
    /// asked for, whether or not it has faces of cubes.
    fn model_layers(&self) -> u64;
}
