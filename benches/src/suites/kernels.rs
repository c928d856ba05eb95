//! The suites that run on one thread: meshing, noise, and a cold horizon.

use std::hint::black_box;

use cuesta_mesher::{AxisOrder, Mesh, MeshOptions, Mesher, Mode, Triangles};
use cuesta_world::{BlockId, Chunk, LocalPos};
use serde_json::{Map, Value, json};

use super::Settings;
use crate::{HorizonRace, Runner, Scene, race, race_horizon, race_noise};

/// Six-octave fBm, beside the noise crate.
pub fn noise(settings: &Settings) -> Value {
    let ns = race_noise(settings.simd, 3 * settings.rounds);
    json!({
        "cuesta_ns": ns.cuesta,
        "portable_ns": ns.portable,
        "noise_crate_ns": ns.noise_crate,
        "speed": ns.noise_crate / ns.cuesta,
    })
}

/// A cold view to 32 km and to 1,048 km.
pub fn horizon(settings: &Settings) -> Value {
    let HorizonRace { near, bare, far, isles, noise_seconds } =
        race_horizon(settings.seed, settings.simd, settings.rounds);
    let [km_32, km_1048, isles_km_32] = [near, far, isles].map(|view| json!({ "seconds": view.seconds, "tiles": view.stats.tiles, "bytes": view.stats.bytes }));
    json!({
        "km_32": km_32,
        "km_1048": km_1048,
        "isles_km_32": isles_km_32,
        "isles_over_hills": isles.seconds / near.seconds,
        "noise_crate_seconds": noise_seconds,
        "time_over_noise_crate": near.seconds / noise_seconds,
        "bare_time_over_noise_crate": bare.seconds / noise_seconds,
        "far_over_near_time": far.seconds / near.seconds,
        "far_over_near_bytes": far.stats.bytes as f64 / near.stats.bytes as f64,
    })
}

/// The mesher, scene by scene, with the steps before and after it: packing chunks, and making vertices.
pub fn mesh(settings: &Settings) -> Value {
    mesh_scenes(settings, Scene::NAMES.into_iter().filter_map(Scene::named))
}

/// The same on scenes of one's own.
pub fn mesh_scenes(settings: &Settings, scenes: impl IntoIterator<Item = Scene>) -> Value {
    let with_occlusion = MeshOptions::new().simd(settings.simd);
    let plain = with_occlusion.ambient_occlusion(false);
    let measure = |scene: Scene| {
        let timings = race(
            &mut [plain, with_occlusion, plain.mode(Mode::Culled)].map(|o| scene.mesher(o)),
            3 * settings.rounds,
        );
        let packing = time_packing(&scene, settings.rounds);
        let figures = json!({
            "greedy_ms": timings[0].best * 1e3,
            "occlusion_ms": timings[1].best * 1e3,
            "culled_ms": timings[2].best * 1e3,
            "add_quads_ns_per_quad": time_add_quads(&scene, with_occlusion, settings.rounds),
            "from_fn_us_per_chunk": packing.from_fn,
            "from_slice_us_per_chunk": packing.from_slice,
            "quads": timings[0].count,
            "faces": timings[2].count,
            "stored_bytes_per_voxel": scene.stored_bytes() as f64 / scene.volume() as f64,
        });
        (scene.name, figures)
    };
    scenes.into_iter().map(measure).collect::<Map<_, _>>().into()
}

/// Nanoseconds for one quad of `Triangles::add_quads`, into a buffer that is cleared for each chunk.
fn time_add_quads(scene: &Scene, options: MeshOptions, rounds: usize) -> f64 {
    // All of checker's would be 11 GB of vertices in each round.
    const ENOUGH_QUADS: usize = 2_000_000;

    let mut meshes = Vec::new();
    let mut quads = 0;
    scene.mesh(&mut Mesher::new(), &mut Mesh::new(), options, |_, mesh| {
        if quads < ENOUGH_QUADS {
            quads += mesh.quads().len();
            meshes.push(mesh.clone());
        }
    });
    let mut triangles = Triangles::default();
    let runner: Runner = Box::new(|| {
        for mesh in &meshes {
            triangles.clear();
            triangles.add_quads(mesh.quads(), scene.world.registry());
            black_box(&triangles);
        }
        quads as u64
    });
    race(&mut [runner], rounds)[0].best * 1e9 / quads as f64
}

/// Microseconds to make one chunk from an array of 16-bit ids.
struct Packing {
    from_fn: f64,
    from_slice: f64,
}

/// Over the chunks that have more than one kind of block. Both read the same arrays, front to back.
fn time_packing(scene: &Scene, rounds: usize) -> Packing {
    let mixed = scene.world.chunks().filter(|(_, chunk)| chunk.as_uniform().is_none());
    let ids_of = |chunk: &Chunk| LocalPos::all().map(|pos| chunk.get(pos).0).collect();
    let arrays: Vec<Vec<u16>> = mixed.map(|(_, chunk)| ids_of(chunk)).collect();

    let by_fn: fn(&[u16]) -> Chunk = |ids| {
        Chunk::from_fn(|pos| {
            let [x, y, z] = pos.to_array().map(usize::from);
            BlockId(ids[x + 64 * (z + 64 * y)])
        })
    };
    let by_slice = |ids: &[u16]| Chunk::from_slice(ids, AxisOrder::Xzy).expect("there are 64³ ids");
    let arrays = &arrays;
    let mut runners = [by_fn, by_slice].map(|pack| -> Runner {
        Box::new(move || arrays.iter().map(|ids| black_box(pack(ids)).bytes() as u64).sum())
    });
    let timings = race(&mut runners, rounds);
    let [from_fn, from_slice] = [0, 1].map(|i| timings[i].best * 1e6 / arrays.len() as f64);
    Packing { from_fn, from_slice }
}
