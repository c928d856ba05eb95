//! All that the kernel is told about a chunk.

use super::{exposure::Surface, masks::Masks};
use crate::{AxisOrder, Face};

/// What the kernel meshes.
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'a, L> {
    pub(crate) masks: &'a Masks,
    pub(crate) surface: &'a Surface,
    pub(crate) blocks: &'a dyn Blocks<L>,
}

/// The chunk's blocks themselves. The kernel asks about one for each quad.
pub(crate) trait Blocks<L> {
    /// Which of the world's axes the kernel's x, z and y stand for, in that order.
    fn order(&self) -> AxisOrder;

    /// The coordinate, along the face's axis, of blocks that have no face on that side.
    fn wall(&self, face: Face) -> Option<u8>;

    /// Writes each cell's [`material`](crate::mesh::quad::material). The cells are whole vectors,
    /// and the last may end in rubbish.
    fn materials(&self, simd: L, cells: &[u32], materials: &mut [u32]);
}
