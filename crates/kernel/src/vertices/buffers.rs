//! Filling the host's vertex and index buffers.

use super::{Corner, VertexIndex, expand};
use crate::{Quad, Simd};

/// Why quads do not fit in the buffers. Nothing has been written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VertexError {
    /// The index type cannot number the last vertex.
    #[error(
        "there would be {needed} vertices, but the index type can number only {max}; use wider indices, or several buffers"
    )]
    IndexOverflow {
        /// The new vertices, and those before them.
        needed: u64,
        /// 65,536 for `u16`, and 2³² for `u32`.
        max: u64,
    },
    /// The slice of vertices is too short.
    #[error("the quads have {needed} vertices, but the slice has room for {found}")]
    VerticesTooShort {
        /// Four for each quad.
        needed: usize,
        /// The slice's length.
        found: usize,
    },
    /// The slice of indices is too short.
    #[error("the quads have {needed} indices, but the slice has room for {found}")]
    IndicesTooShort {
        /// Six for each quad.
        needed: usize,
        /// The slice's length.
        found: usize,
    },
}

/// How much of each slice [`write_vertices`] filled, from its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// Four for each quad.
    pub vertices: usize,
    /// Six for each quad.
    pub indices: usize,
}

/// Adds four vertices of your own type, and six indices, for each quad.
///
/// `vertex` is called once for each vertex, in order. Indices go on from `vertices.len()`.
/// Triangles are counter-clockwise from the front, and each quad is split along the diagonal with
/// less ambient occlusion. Quads may be in any order, but a [`Mesh`](crate::Mesh)'s is the fastest.
///
/// The closure is compiled into a SIMD loop. If it is long, write `#[inline(always)]` before it.
/// For one list of each attribute, return the position, and push the others from the closure.
///
/// ```
/// use cuesta_kernel::*;
///
/// struct Vertex {
///     position: [f32; 3],
///     normal: [f32; 3],
/// }
///
/// # let shape = ArrayShape::new([1; 3], AxisOrder::Xyz);
/// # let mut voxels = [0u8; 27];
/// # voxels[13] = 1;
/// # let mut mesh = Mesh::new();
/// # ArrayMesher::new().mesh(&voxels, shape, &OpacityTable::new(), MeshOptions::new(), &mut mesh)?;
/// // `mesh` is that of one cube.
/// let mut vertices = Vec::new();
/// let mut indices: Vec<u16> = Vec::new();
/// append_vertices(mesh.quads(), &mut vertices, &mut indices, |corner| Vertex {
///     position: corner.position,
///     normal: corner.normal,
/// })?;
/// assert_eq!((vertices.len(), indices.len()), (24, 36));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If `I` cannot number the last vertex. `u16` is enough for 16,384 quads. The last of those uses
/// index 65,535, so stop one short if primitive restart is on.
///
/// # Panics
/// If `vertex` does. Both vectors then hold what they held before, and the new vertices are leaked.
pub fn append_vertices<V, I: VertexIndex>(
    quads: &[Quad],
    vertices: &mut Vec<V>,
    indices: &mut Vec<I>,
    vertex: impl FnMut(Corner) -> V,
) -> Result<(), VertexError> {
    check_index_range::<I>(quads, vertices.len())?;
    let vertex = without_material(vertex);
    expand::append_with_material(Simd::detect(), quads, vertices, indices, |_, _| (), vertex);
    Ok(())
}

/// [`append_vertices`] into the start of two slices. Indices count from `first_vertex`, which is
/// the number that `vertices[0]` has in the whole vertex buffer.
///
/// Each slice is filled from front to back and never read, so it may be mapped GPU memory.
///
/// ```
/// use cuesta_kernel::*;
///
/// # let shape = ArrayShape::new([1; 3], AxisOrder::Xyz);
/// # let mut voxels = [0u8; 27];
/// # voxels[13] = 1;
/// # let mut mesh = Mesh::new();
/// # ArrayMesher::new().mesh(&voxels, shape, &OpacityTable::new(), MeshOptions::new(), &mut mesh)?;
/// let pack = |corner: Corner| {
///     let [x, y, z] = corner.grid;
///     [x, y, z, corner.face as u8 | corner.occlusion << 3]
/// };
///
/// // `mesh` is that of one cube. It goes after 100 vertices and 150 indices.
/// let mut vertices = [[0u8; 4]; 1024];
/// let mut indices = [0u32; 1536];
/// let written = write_vertices(mesh.quads(), &mut vertices[100..], &mut indices[150..], 100, pack)?;
/// assert_eq!((written.vertices, written.indices), (24, 36));
/// assert_eq!(indices[150..156], [100, 101, 102, 102, 103, 100]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If `I` cannot number the last vertex, or a slice is too short.
pub fn write_vertices<V: Copy, I: VertexIndex>(
    quads: &[Quad],
    vertices: &mut [V],
    indices: &mut [I],
    first_vertex: usize,
    vertex: impl FnMut(Corner) -> V,
) -> Result<Written, VertexError> {
    check_index_range::<I>(quads, first_vertex)?;
    let needed = Written { vertices: 4 * quads.len(), indices: 6 * quads.len() };
    if vertices.len() < needed.vertices {
        return Err(VertexError::VerticesTooShort {
            needed: needed.vertices,
            found: vertices.len(),
        });
    }
    if indices.len() < needed.indices {
        return Err(VertexError::IndicesTooShort { needed: needed.indices, found: indices.len() });
    }
    expand::overwrite(quads, vertices, indices, first_vertex, without_material(vertex));
    Ok(needed)
}

fn without_material<V>(mut vertex: impl FnMut(Corner) -> V) -> impl FnMut(Corner, &()) -> V {
    #[inline(always)]
    move |corner, ()| vertex(corner)
}

fn check_index_range<I: VertexIndex>(
    quads: &[Quad],
    first_vertex: usize,
) -> Result<(), VertexError> {
    let needed = (first_vertex as u64).saturating_add(4 * quads.len() as u64);
    if needed > I::MAX_VERTICES {
        return Err(VertexError::IndexOverflow { needed, max: I::MAX_VERTICES });
    }
    Ok(())
}
