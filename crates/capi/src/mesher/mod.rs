//! Meshing a host's array.

mod output;

use std::{ffi::c_void, mem::MaybeUninit};

use cuesta_engine::mesher::{
    ArrayMesher, ArrayShape, AxisOrder, Layer, Mesh, MeshOptions, Mode, Opacity, OpacityTable,
};

pub use self::output::*;
use crate::{
    arguments::{array, choice, given, growable, handle_slot},
    error::{CuestaStatus, guard, invalid},
};

/// Meshes arrays, and holds the last mesh. Keep one for each thread: once warm, it allocates nothing.
#[derive(Debug)]
pub struct CuestaMesher {
    mesher: ArrayMesher,
    table: OpacityTable,
    options: MeshOptions,
    mesh: Mesh,
}

/// How to mesh.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct CuestaMesherSettings {
    /// sizeof(CuestaMesherSettings)
    pub struct_size: usize,
    /// If not 0, corners have no ambient occlusion, and so more faces merge.
    pub no_ambient_occlusion: u32,
    /// If not 0, each face is a quad of its own.
    pub no_merging: u32,
}

/// How an id hides its neighbours. For all but the last, it is also the layer that its faces go in.
pub type CuestaOpacity = u32;
/// It hides every face that it touches, and casts ambient occlusion.
pub const CUESTA_OPAQUE: CuestaOpacity = 0;
/// It has holes, like leaves, and hides only the faces of its own id.
pub const CUESTA_CUTOUT: CuestaOpacity = 1;
/// It is blended, like water, and hides only the faces of its own id.
pub const CUESTA_TRANSLUCENT: CuestaOpacity = 2;
/// It has no faces, like air.
pub const CUESTA_EMPTY: CuestaOpacity = 3;

/// The order of an array's axes in memory, from the one that runs fastest.
pub type CuestaAxisOrder = u32;
/// `voxels[z][y][x]`
pub const CUESTA_AXES_XYZ: CuestaAxisOrder = 0;
/// `voxels[y][z][x]`, as in Minecraft
pub const CUESTA_AXES_XZY: CuestaAxisOrder = 1;
/// `voxels[z][x][y]`
pub const CUESTA_AXES_YXZ: CuestaAxisOrder = 2;
/// `voxels[x][z][y]`
pub const CUESTA_AXES_YZX: CuestaAxisOrder = 3;
/// `voxels[y][x][z]`
pub const CUESTA_AXES_ZXY: CuestaAxisOrder = 4;
/// `voxels[x][y][z]`
pub const CUESTA_AXES_ZYX: CuestaAxisOrder = 5;

/// A chunk of your voxels, with a border of one on every side. The border is the neighbours' voxels: it hides
/// and shades the chunk's faces, and has none itself.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct CuestaArray {
    /// sizeof(CuestaArray)
    pub struct_size: usize,
    /// The ids, which are read in place.
    pub voxels: *const c_void,
    /// How many there are, with the border.
    pub voxel_count: usize,
    /// 1 for uint8_t, or 2 for uint16_t.
    pub bytes_per_voxel: u32,
    /// The chunk's size along x, y and z without its border: 1 to 64 each.
    pub size: [u32; 3],
    /// One of CUESTA_AXES_XYZ and so on.
    pub order: CuestaAxisOrder,
    /// Leave it 0.
    pub reserved: u32,
}

/// Makes a mesher in which id 0 is empty, and every other opaque.
///
/// Threads: any. Lifetimes: it lasts until cuesta_mesher_destroy. `settings` is not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesta_mesher_create(
    settings: *const CuestaMesherSettings,
    mesher: Option<&mut MaybeUninit<*mut CuestaMesher>>,
) -> CuestaStatus {
    guard(|| {
        let slot = handle_slot(mesher, "mesher")?;
        // SAFETY: the caller's promise.
        let settings = unsafe { growable(settings, "settings") }?;
        let options = MeshOptions::new()
            .ambient_occlusion(settings.no_ambient_occlusion == 0)
            .mode(if settings.no_merging == 0 { Mode::Greedy } else { Mode::Culled });
        *slot = Box::into_raw(Box::new(CuestaMesher {
            mesher: ArrayMesher::new(),
            table: OpacityTable::new(),
            options,
            mesh: Mesh::new(),
        }));
        Ok(())
    })
}

/// Frees a mesher. Null does nothing.
///
/// Threads: the mesher's. Lifetimes: it ends the mesher's.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_mesher_destroy(mesher: Option<Box<CuestaMesher>>) {
    drop(mesher);
}

/// Says how an id hides its neighbours, from the next mesh on.
///
/// Threads: the mesher's. Lifetimes: nothing is kept.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_mesher_set_opacity(
    mesher: Option<&mut CuestaMesher>,
    id: u16,
    opacity: CuestaOpacity,
) -> CuestaStatus {
    const OPACITIES: [Opacity; 4] =
        [Opacity::Opaque, Opacity::Cutout, Opacity::Translucent, Opacity::Empty];
    guard(|| {
        let mesher = given(mesher, "mesher")?;
        let opacity = choice(opacity, &OPACITIES, "opacity")?;
        mesher.table = mesher.table.clone().with(id, opacity);
        Ok(())
    })
}

/// How many quads a mesh has in each layer.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CuestaQuadCounts {
    /// For CUESTA_OPAQUE, CUESTA_CUTOUT and CUESTA_TRANSLUCENT.
    pub in_layer: [usize; 3],
}

/// Meshes an array, in place of the last mesh. Then take each layer as quads or as vertices.
///
/// Threads: the mesher's; others may read the same voxels. Lifetimes: the voxels are not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesta_mesher_mesh(
    mesher: Option<&mut CuestaMesher>,
    chunk: *const CuestaArray,
    counts: Option<&mut MaybeUninit<CuestaQuadCounts>>,
) -> CuestaStatus {
    guard(|| {
        let CuestaMesher { mesher, table, options, mesh } = given(mesher, "mesher")?;
        let counts = given(counts, "counts")?;
        // SAFETY: the caller's promise.
        let chunk = unsafe { growable(chunk, "chunk") }?;
        let order = choice(chunk.order, &AxisOrder::ALL, "order")?;
        let shape = ArrayShape::new(chunk.size.map(|side| side as usize), order);
        let meshed = match chunk.bytes_per_voxel {
            1 => {
                // SAFETY: the caller's promise.
                let voxels =
                    unsafe { array(chunk.voxels.cast::<u8>(), chunk.voxel_count, "voxels") }?;
                mesher.mesh(voxels, shape, table, *options, mesh)
            }
            2 => {
                // SAFETY: the caller's promise.
                let voxels =
                    unsafe { array(chunk.voxels.cast::<u16>(), chunk.voxel_count, "voxels") }?;
                mesher.mesh(voxels, shape, table, *options, mesh)
            }
            other => return Err(invalid(format!("`bytes_per_voxel` is {other}, and not 1 or 2"))),
        };
        meshed.map_err(invalid)?;
        counts
            .write(CuestaQuadCounts { in_layer: Layer::ALL.map(|layer| mesh.layer(layer).len()) });
        Ok(())
    })
}
