//! Cuesta's entries.

use std::hint::black_box;

use cuesta_mesher::{ArrayMesher, Mesh, MeshOptions, Mesher, append_vertices};
use cuesta_world::{
    BlockId, BlockPos, Chunk, ChunkPos, World,
    internal::{Plane, Planes, entry_bit, planes_of},
};

use crate::{
    contest::Contestant,
    coverage::{Coverage, Frame, Rect},
    inputs::Cut,
    vertices::{self, Vertex},
};

fn cover(mesh: &Mesh, origin: BlockPos, coverage: &mut Coverage) {
    let frame = Frame::at(origin);
    for quad in mesh.quads() {
        let min = quad.min().to_array().map(i32::from);
        let size = quad.size().map(i32::from);
        coverage.add(&frame, Rect { min, size, face: quad.face(), block: quad.block().0 });
    }
}

/// Every stored chunk to quads, gathering its neighbours included.
pub(crate) struct Stored<'a> {
    world: &'a World,
    chunks: Vec<ChunkPos>,
    options: MeshOptions,
    mesher: Mesher,
    mesh: Mesh,
}

impl<'a> Stored<'a> {
    pub(crate) fn new(world: &'a World, options: MeshOptions) -> Self {
        let chunks = world.chunks().map(|(pos, _)| pos).collect();
        Self { world, chunks, options, mesher: Mesher::new(), mesh: Mesh::new() }
    }
}

impl Contestant for Stored<'_> {
    fn chunks(&self) -> usize {
        self.chunks.len()
    }

    fn mesh(&mut self, chunk: usize) -> usize {
        let snapshot = self.world.snapshot(self.chunks[chunk]).expect("a scene is all loaded");
        self.mesher.mesh(&snapshot, self.options, &mut self.mesh);
        black_box(&self.mesh).quads().len()
    }

    fn cover(&self, chunk: usize, coverage: &mut Coverage) {
        cover(&self.mesh, self.chunks[chunk].origin(), coverage);
    }
}

/// Arrays to quads.
pub(crate) struct Arrays<'a> {
    cut: &'a Cut<'a>,
    options: MeshOptions,
    mesher: ArrayMesher,
    mesh: Mesh,
}

impl<'a> Arrays<'a> {
    pub(crate) fn new(cut: &'a Cut, options: MeshOptions) -> Self {
        Self { cut, options, mesher: ArrayMesher::new(), mesh: Mesh::new() }
    }
}

impl Contestant for Arrays<'_> {
    fn chunks(&self) -> usize {
        self.cut.arrays.len()
    }

    fn mesh(&mut self, chunk: usize) -> usize {
        let array = &self.cut.arrays[chunk];
        self.mesher
            .mesh(&array.ids, array.shape, self.cut.table, self.options, &mut self.mesh)
            .expect("an array fits its shape");
        black_box(&self.mesh).quads().len()
    }

    fn cover(&self, chunk: usize, coverage: &mut Coverage) {
        cover(&self.mesh, self.cut.arrays[chunk].origin, coverage);
    }
}

/// Arrays to vertices.
pub(crate) struct Vertices<'a> {
    quads: Arrays<'a>,
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl<'a> Vertices<'a> {
    pub(crate) fn new(cut: &'a Cut, options: MeshOptions) -> Self {
        Self { quads: Arrays::new(cut, options), vertices: Vec::new(), indices: Vec::new() }
    }
}

impl Contestant for Vertices<'_> {
    fn chunks(&self) -> usize {
        self.quads.chunks()
    }

    fn mesh(&mut self, chunk: usize) -> usize {
        self.quads.mesh(chunk);
        self.vertices.clear();
        self.indices.clear();
        append_vertices(self.quads.mesh.quads(), &mut self.vertices, &mut self.indices, |corner| {
            Vertex {
                position: corner.position,
                normal: corner.normal,
                uv: corner.uv,
                block: corner.block.0.into(),
            }
        })
        .expect("32 bits can number a chunk's vertices");
        black_box(&self.indices);
        black_box(&self.vertices).len() / 4
    }

    fn cover(&self, chunk: usize, coverage: &mut Coverage) {
        let frame = Frame::at(self.quads.cut.arrays[chunk].origin);
        vertices::cover(&self.vertices, &self.indices, &frame, coverage);
    }
}

/// What no mesher on this storage can beat: reading the layers that hold both air and blocks, and
/// writing as many quads as it has.
pub(crate) struct Floor<'a> {
    chunks: Vec<&'a Chunk>,
    counts: Vec<usize>,
    quads: Vec<u64>,
}

impl<'a> Floor<'a> {
    pub(crate) fn new(world: &'a World, options: MeshOptions) -> Self {
        let mut stored = Stored::new(world, options);
        Self {
            chunks: world.chunks().map(|(_, chunk)| chunk).collect(),
            counts: (0..stored.chunks()).map(|chunk| stored.mesh(chunk)).collect(),
            quads: Vec::new(),
        }
    }
}

impl Contestant for Floor<'_> {
    fn chunks(&self) -> usize {
        self.chunks.len()
    }

    fn mesh(&mut self, chunk: usize) -> usize {
        let Planes { palette, planes, layers: summaries } = planes_of(self.chunks[chunk]);
        let air = palette.iter().position(|&block| block == BlockId::AIR).map_or(0, entry_bit);
        let layers = (0..64).filter(|&y| summaries[y] & air != 0 && summaries[y] != air);
        let layers = layers
            .flat_map(|y| planes.iter().map(move |plane| &plane.0[Plane::ROWS + 64 * y..][..64]));
        let read = layers.fold(0, |all, layer| layer.iter().fold(all, |all, row| all ^ row));
        self.quads.clear();
        self.quads.resize(self.counts[chunk], read);
        black_box(&self.quads).len()
    }

    /// It makes no real quads.
    fn cover(&self, _: usize, _: &mut Coverage) {}
}
