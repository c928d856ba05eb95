//! The lowest and highest position and uv of a quad. Each corner is a mix of the two.

use cuesta_layout::quad as layout;

use crate::{Face, Quad, mesh::quad::tangents};

/// One end of the range of a quad's floats. It fills an AVX vector.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Bound {
    pub(super) position: [f32; 3],
    /// Most vertices have their normal here, so the other lanes need not move on the way to one.
    gap: [f32; 3],
    pub(super) uv: [f32; 2],
}

/// The range of something over a quad.
#[derive(Clone, Copy)]
pub(super) struct Bounds<T> {
    pub(super) min: T,
    pub(super) max: T,
}

impl<T> Bounds<T> {
    #[inline(always)]
    pub(super) fn pick(&self, is_max: bool) -> &T {
        if is_max { &self.max } else { &self.min }
    }
}

/// The axes along which a face's texture runs right and down.
#[inline(always)]
pub(super) const fn texture_axes(face: Face) -> [usize; 2] {
    [[2, 1], [0, 2], [0, 1]][face.axis()]
}

/// The lowest and highest corner of a quad that looks towards `face`.
#[inline(always)]
pub(super) fn grid_bounds(quad: Quad, face: Face) -> Bounds<[u32; 3]> {
    let words = quad.words();
    let [u, v] = tangents(face);
    let mut min = [layout::X.get(words), layout::Y.get(words), layout::Z.get(words)];
    min[face.axis()] += u32::from(face.is_positive());
    let mut max = min;
    max[u] += layout::EXTENT_U.get(words) + 1;
    max[v] += layout::EXTENT_V.get(words) + 1;
    Bounds { min, max }
}

/// The same as floats, with the uv.
#[inline(always)]
pub(super) fn float_bounds(quad: Quad, face: Face) -> Bounds<Bound> {
    let Bounds { min, max } = grid_bounds(quad, face);
    let [right, down] = texture_axes(face);
    let size = [(max[right] - min[right]) as f32, (max[down] - min[down]) as f32];
    let bound = |[x, y, z]: [u32; 3], uv| Bound {
        position: [x as f32, y as f32, z as f32],
        gap: [0.0; 3],
        uv,
    };
    Bounds { min: bound(min, [0.0; 2]), max: bound(max, size) }
}
