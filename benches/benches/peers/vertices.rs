//! The vertex that every mesher makes in the race to vertices, and how those are checked.

use std::hint::black_box;

use cuesta_world::Face;
use glam::Vec3;

use crate::{
    contest::Contestant,
    coverage::{Coverage, Frame, Rect},
};

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Vertex {
    pub(crate) position: [f32; 3],
    pub(crate) normal: [f32; 3],
    /// In blocks.
    pub(crate) uv: [f32; 2],
    pub(crate) block: u32,
}

/// A peer's vertex and index buffers. They grow a whole quad at a time, which is the fastest way in
/// safe Rust, and are laid out as flat ones are.
#[derive(Default)]
pub(crate) struct Buffers {
    pub(crate) vertices: Vec<[Vertex; 4]>,
    indices: Vec<[u32; 6]>,
}

impl Buffers {
    /// Gives indices to the quads that have none yet. `pattern` is those of quad 0.
    #[inline(always)]
    pub(crate) fn index_new_quads(&mut self, pattern: [u32; 6]) {
        let new = self.indices.len() as u32..self.vertices.len() as u32;
        self.indices.extend(new.map(|quad| pattern.map(|corner| 4 * quad + corner)));
    }
}

/// A peer that can go on from its quads to vertices.
pub(crate) trait Expand: Contestant {
    /// Adds the quads of the chunk that was just meshed.
    fn expand(&self, chunk: usize, buffers: &mut Buffers);

    fn frame(&self, chunk: usize) -> Frame<'_>;
}

/// A peer whose job ends with vertices.
pub(crate) struct ToVertices<P> {
    peer: P,
    buffers: Buffers,
}

impl<P> ToVertices<P> {
    pub(crate) fn new(peer: P) -> Self {
        Self { peer, buffers: Buffers::default() }
    }
}

impl<P: Expand> Contestant for ToVertices<P> {
    fn chunks(&self) -> usize {
        self.peer.chunks()
    }

    fn mesh(&mut self, chunk: usize) -> usize {
        self.peer.mesh(chunk);
        self.buffers.vertices.clear();
        self.buffers.indices.clear();
        self.peer.expand(chunk, &mut self.buffers);
        black_box(&self.buffers).vertices.len()
    }

    fn cover(&self, chunk: usize, coverage: &mut Coverage) {
        let Buffers { vertices, indices } = &self.buffers;
        cover(vertices.as_flattened(), indices.as_flattened(), &self.peer.frame(chunk), coverage);
    }
}

/// Adds the faces that these triangles draw. A wrong quad is left out, so the check fails.
pub(crate) fn cover(vertices: &[Vertex], indices: &[u32], frame: &Frame, coverage: &mut Coverage) {
    for quad in indices.as_chunks::<6>().0 {
        if let Some(rect) = rect_of(quad.map(|index| &vertices[index as usize])) {
            coverage.add(frame, rect);
        }
    }
}

/// The rectangle that two triangles fill, if they are its halves, are counter-clockwise from the
/// front, and show the texture once on each block.
fn rect_of(corners: [&Vertex; 6]) -> Option<Rect> {
    let Vertex { normal, block, .. } = *corners[0];
    let face = Face::ALL.into_iter().find(|face| face.normal().map(|c| c as f32) == normal)?;
    let points = corners.map(|corner| Vec3::from(corner.position));
    let min = points.into_iter().reduce(Vec3::min)?;
    let max = points.into_iter().reduce(Vec3::max)?;
    let size = (max - min).max(Vec3::ONE);
    let area = size.element_product();

    let is_half = |&[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a) == area * Vec3::from(normal);
    let are_opposite = points.iter().sum::<Vec3>() == 3.0 * (min + max);
    let uv_area = corners.iter().map(|corner| corner.uv[0] * corner.uv[1]).fold(0.0, f32::max);
    let are_alike = corners.iter().all(|corner| corner.normal == normal && corner.block == block);
    let is_right =
        points.as_chunks().0.iter().all(is_half) && are_opposite && uv_area == area && are_alike;

    // A face that looks along an axis lies on the far side of its block.
    let first_block = min - Vec3::from(normal).max(Vec3::ZERO);
    is_right.then(|| Rect {
        min: first_block.as_ivec3().into(),
        size: size.as_ivec3().into(),
        face,
        block: block as u16,
    })
}
