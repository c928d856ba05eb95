//! What meshing makes: packed quads, and the mesh that holds those of one chunk.
//!
//! `occlusion` is the rule for ambient occlusion, and `options` the choices in how to mesh.

mod buffer;
mod facet;
pub(crate) mod occlusion;
mod options;
pub(crate) mod quad;
mod submesh;
mod tints;

use std::ops::Range;

pub use buffer::{Buffer, Spares};
pub use facet::Facet;
pub use options::{MeshOptions, Mode};
pub use quad::{Layer, Quad};
pub use submesh::{Geometry, LevelSurface, Meshlet, Submesh};
pub use tints::{ChunkTints, PlaceTint};

use crate::Face;

/// The quads of one chunk, sorted by [`Layer`] and then by [`Face`].
///
/// Meshing into a mesh reuses its buffer. One that came from a worker pool gives its
/// buffer back when it is dropped.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub(crate) quads: Buffer<Quad>,
    /// Where each group of one layer and face ends.
    pub(crate) ends: [u32; 18],
    pub(crate) facets: Vec<Facet>,
    pub(crate) tints: Option<ChunkTints>,
    pub(crate) submeshes: Option<Vec<Submesh>>,
}

impl Mesh {
    /// An empty mesh.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves no quads and no facets, and keeps the memory.
    pub(crate) fn clear(&mut self) {
        self.quads.clear();
        self.facets.clear();
        self.tints = None;
        self.submeshes = None;
        self.ends = [0; 18];
    }

    /// Every quad.
    pub fn quads(&self) -> &[Quad] {
        &self.quads
    }

    /// The faces of the blocks that are not cubes.
    pub fn facets(&self) -> &[Facet] {
        &self.facets
    }

    /// The chunk's tints by place, if it has blocks that take one and its world has any.
    pub fn tints(&self) -> Option<&ChunkTints> {
        self.tints.as_ref()
    }

    /// Replaces each translucent quad by what `pieces` adds for it, which must look the same way.
    pub(crate) fn cut_translucent(&mut self, mut pieces: impl FnMut(Quad, &mut Vec<Quad>)) {
        let ranges = Face::ALL.map(|face| self.range(Layer::Translucent, face));
        let (start, old_end) = (ranges[0].start, self.quads.len());
        // The pieces go after the old quads, which are then taken out.
        for (face, range) in ranges.into_iter().enumerate() {
            range.for_each(|index| pieces(self.quads[index], &mut self.quads));
            let end = start + self.quads.len() - old_end;
            self.ends[6 * Layer::Translucent as usize + face] = end as u32;
        }
        self.quads.drain(start..old_end);
    }

    /// The size of its quads and facets.
    pub fn bytes(&self) -> usize {
        size_of_val(self.quads()) + size_of_val(self.facets())
    }

    /// Where in [`Mesh::quads`] the quads of one layer and direction are.
    pub fn range(&self, layer: Layer, face: Face) -> Range<usize> {
        let group = 6 * layer as usize + face.index();
        let start = group.checked_sub(1).map_or(0, |before| self.ends[before]);
        start as usize..self.ends[group] as usize
    }

    /// The quads of one layer.
    pub fn layer(&self, layer: Layer) -> &[Quad] {
        &self.quads[self.range(layer, Face::NegX).start..self.range(layer, Face::PosZ).end]
    }

    /// How many unit faces the quads cover.
    pub fn faces(&self) -> u64 {
        self.quads.iter().map(|quad| u64::from(quad.area())).sum()
    }

    /// Whether there are no quads and no facets.
    pub fn is_empty(&self) -> bool {
        self.bytes() == 0
    }
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        *self.quads == *other.quads && self.facets == other.facets && self.tints == other.tints
    }
}

impl Eq for Mesh {}
