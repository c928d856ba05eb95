//! The unit of change in what is drawn.

use cuesta_world::ChunkPos;

use crate::Mesh;

/// Meshes to add and to remove, which must be shown in the same frame or not at all.
///
/// Batches must be applied in the order in which they were made.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Batch {
    /// Chunks whose mesh goes. These are applied first, and may name chunks that have none.
    pub remove: Vec<ChunkPos>,
    /// New meshes. Each replaces what its chunk had.
    pub insert: Vec<(ChunkPos, Mesh)>,
}

impl Batch {
    /// Gives a chunk a mesh, or takes its mesh away if the new one is empty.
    pub fn set(&mut self, pos: ChunkPos, mesh: Mesh) {
        if mesh.is_empty() { self.remove.push(pos) } else { self.insert.push((pos, mesh)) }
    }

    /// Whether the batch changes nothing.
    pub fn is_empty(&self) -> bool {
        self.remove.is_empty() && self.insert.is_empty()
    }
}
