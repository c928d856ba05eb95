//! Times meshing through the shared library against the same job in Rust, interleaved in one run.
//!
//! `cargo build --release -p cuesta-capi --lib --example speed && target/release/examples/speed`
#![allow(unsafe_code, reason = "the C interface")]

use std::{env, hint::black_box, mem::MaybeUninit};

use anyhow::Context;
use cuesta_benches::{Array, Runner, Scene, cut_arrays, race};
use cuesta_capi::{CuestaStatus, mesher::*};
use cuesta_engine::mesher::{ArrayMesher, Corner, Mesh, MeshOptions, OpacityTable, write_vertices};

/// Room for the quads of any chunk.
const QUADS: usize = 6 * 62 * 62 * 62;

/// The functions of the shared library.
#[derive(Clone, Copy)]
struct Functions {
    create:
        unsafe extern "C" fn(*const CuestaMesherSettings, *mut *mut CuestaMesher) -> CuestaStatus,
    mesh: unsafe extern "C" fn(
        *mut CuestaMesher,
        *const CuestaArray,
        *mut CuestaQuadCounts,
    ) -> CuestaStatus,
    get_vertices:
        unsafe extern "C" fn(*const CuestaMesher, u32, *const CuestaVertexBuffers) -> CuestaStatus,
}

fn through_c(c: Functions, arrays: &[Array], makes_vertices: bool) -> Runner<'_> {
    let settings = CuestaMesherSettings {
        struct_size: size_of::<CuestaMesherSettings>(),
        ..Default::default()
    };
    let mut mesher = std::ptr::null_mut();
    // SAFETY: both pointers are to locals.
    assert_eq!(unsafe { (c.create)(&settings, &mut mesher) }, CuestaStatus::CuestaOk);
    let mut vertices = vec![MaybeUninit::<CuestaVertex>::uninit(); 4 * QUADS];
    let mut indices = vec![0u32; 6 * QUADS];
    Box::new(move || {
        let buffers = CuestaVertexBuffers {
            struct_size: size_of::<CuestaVertexBuffers>(),
            vertices: vertices.as_mut_ptr().cast(),
            vertex_capacity: vertices.len(),
            indices: indices.as_mut_ptr().cast(),
            index_capacity: indices.len(),
            bytes_per_index: 4,
            first_vertex: 0,
        };
        let mesh_one = |array: &Array| {
            let chunk = CuestaArray {
                struct_size: size_of::<CuestaArray>(),
                voxels: array.ids.as_ptr().cast(),
                voxel_count: array.ids.len(),
                bytes_per_voxel: 2,
                size: array.shape.size().map(|side| side as u32),
                ..Default::default()
            };
            let mut counts = CuestaQuadCounts::default();
            // SAFETY: the mesher is alive, and the arrays are as long as they say.
            unsafe {
                assert_eq!((c.mesh)(mesher, &chunk, &mut counts), CuestaStatus::CuestaOk);
                if makes_vertices {
                    assert_eq!(
                        (c.get_vertices)(mesher, CUESTA_OPAQUE, &buffers),
                        CuestaStatus::CuestaOk
                    );
                }
            }
            counts.in_layer[0] as u64
        };
        arrays.iter().map(mesh_one).sum()
    })
}

fn through_rust(arrays: &[Array], makes_vertices: bool) -> Runner<'_> {
    let mut mesher = ArrayMesher::new();
    let table = OpacityTable::new();
    let mut mesh = Mesh::new();
    let mut vertices = vec![CuestaVertex::default(); 4 * QUADS];
    let mut indices = vec![0u32; 6 * QUADS];
    let vertex = |corner: Corner| CuestaVertex {
        position: corner.position,
        normal: corner.normal,
        uv: corner.uv,
        id: corner.block.0,
        face: corner.face as u8,
        occlusion: corner.occlusion,
    };
    Box::new(move || {
        let mesh_one = |array: &Array| {
            mesher
                .mesh(&array.ids, array.shape, &table, MeshOptions::new(), &mut mesh)
                .expect("it is whole");
            if makes_vertices {
                write_vertices(mesh.quads(), &mut vertices, &mut indices, 0, vertex)
                    .expect("there is room");
                black_box(&vertices);
            }
            mesh.quads().len() as u64
        };
        arrays.iter().map(mesh_one).sum()
    })
}

fn main() -> anyhow::Result<()> {
    let program = env::current_exe()?;
    let folder = program.ancestors().nth(2).context("examples are two folders deep")?;
    // SAFETY: it is this crate's own library, and these are its functions' types.
    let (c, _library) = unsafe {
        let library =
            libloading::Library::new(folder.join(libloading::library_filename("cuesta_capi")))?;
        let functions = Functions {
            create: *library.get(b"cuesta_mesher_create")?,
            mesh: *library.get(b"cuesta_mesher_mesh")?,
            get_vertices: *library.get(b"cuesta_mesher_get_vertices")?,
        };
        (functions, library)
    };
    println!("{:10}{:>6}{:>12}{:>14}", "C / Rust", "edge", "meshing", "and vertices");
    for scene in ["hills", "caves", "varied", "blockland"].into_iter().filter_map(Scene::named) {
        for edge in [62, 16] {
            let arrays: Vec<Array> = cut_arrays(&scene.world, edge, &OpacityTable::new()).collect();
            let [quads, vertices] = [false, true].map(|makes_vertices| {
                let mut runners =
                    [through_c(c, &arrays, makes_vertices), through_rust(&arrays, makes_vertices)];
                let timings = race(&mut runners, 30);
                assert_eq!(timings[0].count, timings[1].count);
                timings[0].best / timings[1].best
            });
            println!("{:10}{edge:>6}{quads:>12.3}{vertices:>14.3}", scene.name);
        }
    }
    Ok(())
}
