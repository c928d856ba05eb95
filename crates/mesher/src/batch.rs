//! The unit of change in what is drawn.

use cuesta_world::{ChunkLight, ChunkPos, Face, Model, Registry, TilePos};

use crate::{FarMesh, Mesh, MeshOptions, Mesher, Rim, SmoothMesh, lod::Seam};

/// What a mesh is of. A new mesh replaces the old one with the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum MeshId {
    /// A chunk's blocks.
    Chunk(ChunkPos),
    /// The light on those.
    Light(ChunkPos),
    /// A far or smooth tile.
    Tile(TilePos),
    /// The walls that seal a tile against neighbours of other levels.
    Seam(TilePos),
    /// A chunk of a model, which is drawn only where a host puts it. The number is the host's choice.
    Model(u32, ChunkPos),
}

/// A mesh of any kind, or its light. Its x and z are from the origin of its [`MeshId`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum MeshData {
    /// The faces of blocks.
    Blocks(Mesh),
    /// The faces of far columns.
    Far(FarMesh),
    /// Grids of heights.
    Smooth(SmoothMesh),
    /// The light on a chunk's faces. A chunk that has none is under the open sky.
    Light(ChunkLight),
}

impl MeshData {
    /// The size of its quads or vertices.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Blocks(mesh) => mesh.bytes(),
            Self::Light(light) => light.bytes(),
            Self::Far(mesh) => size_of_val(mesh.quads()) + size_of_val(mesh.lights()),
            Self::Smooth(mesh) => size_of_val(mesh.vertices()),
        }
    }

    /// The mesh, if it is of blocks.
    pub fn as_blocks(&self) -> Option<&Mesh> {
        if let Self::Blocks(mesh) = self { Some(mesh) } else { None }
    }
}

// This is not with the rest of `Rim`, since `lod` knows nothing of batches.
impl Rim {
    /// The skirts that close the cracks round this tile: walls from its ground down to exactly that
    /// of the tiles beyond its sides.
    ///
    /// Give every tile that touches it, each with the side of this tile that it is on. Several finer
    /// ones can share a side. Those of its own level need no skirt, and are passed over.
    ///
    /// The result may be empty, so put it in a batch with [`Batch::set`], as [`MeshId::Seam`]. That
    /// should be the batch that changes the neighbours, so that no frame shows a crack.
    pub fn seam<'a>(&self, neighbors: impl IntoIterator<Item = (Face, &'a Self)>) -> MeshData {
        match self.skirts(neighbors) {
            Seam::Far(mesh) => MeshData::Far(mesh),
            Seam::Smooth(mesh) => MeshData::Smooth(mesh),
        }
    }
}

/// Meshes to add and to remove, which must be shown in the same frame or not at all.
///
/// Batches must be applied in the order in which they were made.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Batch {
    /// Meshes that go. These are applied first, and may name meshes that are not there.
    pub remove: Vec<MeshId>,
    /// New meshes, none of them empty.
    pub insert: Vec<(MeshId, MeshData)>,
}

impl Batch {
    /// The meshes of a model, made on this thread, as [`MeshId::Model`]s of a number. To take the
    /// model away again, remove their ids.
    pub fn from_model(
        number: u32,
        model: &Model,
        registry: &Registry,
        options: MeshOptions,
    ) -> Self {
        let world = model.to_world(registry.clone());
        let mut mesher = Mesher::new();
        let mut batch = Self::default();
        for (pos, _) in world.chunks() {
            let Some(snapshot) = world.snapshot(pos) else { continue };
            let mut mesh = Mesh::new();
            mesher.mesh(&snapshot, options, &mut mesh);
            batch.set(MeshId::Model(number, pos), MeshData::Blocks(mesh));
        }
        batch
    }

    /// Puts a mesh in, or takes the old one away if the new one is empty.
    pub fn set(&mut self, id: MeshId, data: MeshData) {
        if data.bytes() == 0 { self.remove.push(id) } else { self.insert.push((id, data)) }
    }

    /// Whether the batch changes nothing.
    pub fn is_empty(&self) -> bool {
        self.remove.is_empty() && self.insert.is_empty()
    }
}
