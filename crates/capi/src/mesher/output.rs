//! The last mesh, as quads or as vertices.

use std::{ffi::c_void, mem::MaybeUninit};

use cuesta_engine::mesher::{Corner, Layer, Quad, VertexIndex, write_vertices};

use super::{CuestaMesher, CuestaOpacity};
use crate::{
    arguments::{array_mut, choice, given, growable},
    error::{CuestaStatus, Result, guard, invalid},
};

/// Equal faces of neighbouring voxels, as one rectangle.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CuestaQuad {
    /// The lowest of those voxels, counted from the chunk's first, inside the border.
    pub min: [u8; 3],
    /// The way that it looks: 0 to 5 for -x, +x, -y, +y, -z, +z.
    pub face: u8,
    /// How many voxels it covers along x, y and z. Along its normal that is 1.
    pub size: [u8; 3],
    /// Two bits for each corner, from 0 in the open to 3 in a nook. The lowest are for its lowest corner, and the
    /// rest go round counter-clockwise, seen from the front.
    pub occlusion: u8,
    /// The id of its voxels.
    pub id: u16,
}

/// A corner of a quad.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CuestaVertex {
    /// From the chunk's first voxel, inside the border.
    pub position: [f32; 3],
    /// Outwards, and of length 1.
    pub normal: [f32; 3],
    /// Voxels right of and below the quad's top left, so a repeating texture shows once on each.
    pub uv: [f32; 2],
    /// The id of its voxels.
    pub id: u16,
    /// As in CuestaQuad.
    pub face: u8,
    /// From 0 in the open to 3 in a nook.
    pub occlusion: u8,
}

/// Where vertices and indices go. They are written from front to back and never read, so they may be mapped
/// GPU memory.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct CuestaVertexBuffers {
    /// sizeof(CuestaVertexBuffers)
    pub struct_size: usize,
    /// Four for each quad.
    pub vertices: *mut CuestaVertex,
    /// How many there is room for.
    pub vertex_capacity: usize,
    /// Six for each quad. Triangles are counter-clockwise from the front.
    pub indices: *mut c_void,
    /// How many there is room for.
    pub index_capacity: usize,
    /// 2 for uint16_t, or 4 for uint32_t.
    pub bytes_per_index: u32,
    /// The number that the first of these vertices has in your whole buffer.
    pub first_vertex: u32,
}

fn quads_of(mesher: Option<&CuestaMesher>, layer: CuestaOpacity) -> Result<&[Quad]> {
    Ok(given(mesher, "mesher")?.mesh.layer(choice(layer, &Layer::ALL, "layer")?))
}

/// Writes the quads of one layer of the last mesh. It is an error if they do not fit.
///
/// Threads: the mesher's. Lifetimes: nothing is kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesta_mesher_get_quads(
    mesher: Option<&CuestaMesher>,
    layer: CuestaOpacity,
    quads: *mut CuestaQuad,
    capacity: usize,
) -> CuestaStatus {
    guard(|| {
        let packed = quads_of(mesher, layer)?;
        // SAFETY: the caller's promise.
        let room =
            unsafe { array_mut(quads.cast::<MaybeUninit<CuestaQuad>>(), capacity, "quads") }?;
        if packed.len() > capacity {
            return Err(invalid(format!(
                "there are {} quads, but room for {capacity}",
                packed.len()
            )));
        }
        for (slot, quad) in room.iter_mut().zip(packed) {
            slot.write(CuestaQuad {
                min: quad.min().to_array(),
                face: quad.face() as u8,
                size: quad.size(),
                occlusion: quad.occlusion().iter().rfold(0, |all, corner| all << 2 | corner),
                id: quad.block().0,
            });
        }
        Ok(())
    })
}

/// Writes one layer of the last mesh as triangles. It is an error if they do not fit, or if the indices are too
/// narrow for the last vertex.
///
/// Threads: the mesher's. Lifetimes: nothing is kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesta_mesher_get_vertices(
    mesher: Option<&CuestaMesher>,
    layer: CuestaOpacity,
    buffers: *const CuestaVertexBuffers,
) -> CuestaStatus {
    guard(|| {
        let quads = quads_of(mesher, layer)?;
        // SAFETY: the caller's promise.
        unsafe {
            let buffers = growable(buffers, "buffers")?;
            match buffers.bytes_per_index {
                2 => fill::<u16>(quads, buffers),
                4 => fill::<u32>(quads, buffers),
                other => Err(invalid(format!("`bytes_per_index` is {other}, and not 2 or 4"))),
            }
        }
    })
}

/// # Safety
/// The buffers are as long as they say, and their indices are of this type.
unsafe fn fill<I: VertexIndex>(quads: &[Quad], buffers: CuestaVertexBuffers) -> Result {
    // SAFETY: the caller's promise. Both are of plain numbers, and are only written.
    let (vertices, indices) = unsafe {
        (
            array_mut(buffers.vertices, buffers.vertex_capacity, "vertices")?,
            array_mut(buffers.indices.cast::<I>(), buffers.index_capacity, "indices")?,
        )
    };
    let vertex = |corner: Corner| CuestaVertex {
        position: corner.position,
        normal: corner.normal,
        uv: corner.uv,
        id: corner.block.0,
        face: corner.face as u8,
        occlusion: corner.occlusion,
    };
    write_vertices(quads, vertices, indices, buffers.first_vertex as usize, vertex)
        .map_err(invalid)?;
    Ok(())
}
