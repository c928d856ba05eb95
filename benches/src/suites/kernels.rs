//! The suites that run on one thread: meshing, noise, and a cold horizon.

use cuesta_mesher::{MeshOptions, Mode};
use serde_json::{Map, Value, json};

use super::Settings;
use crate::{HorizonRace, Scene, race, race_horizon, race_noise};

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
    let HorizonRace { near, bare, far, noise_seconds } =
        race_horizon(settings.seed, settings.simd, settings.rounds);
    let [km_32, km_1048] = [near, far].map(|view| json!({ "seconds": view.seconds, "tiles": view.stats.tiles, "bytes": view.stats.bytes }));
    json!({
        "km_32": km_32,
        "km_1048": km_1048,
        "noise_crate_seconds": noise_seconds,
        "time_over_noise_crate": near.seconds / noise_seconds,
        "bare_time_over_noise_crate": bare.seconds / noise_seconds,
        "far_over_near_time": far.seconds / near.seconds,
        "far_over_near_bytes": far.stats.bytes as f64 / near.stats.bytes as f64,
    })
}

/// The mesher, scene by scene.
pub fn mesh(settings: &Settings) -> Value {
    let with_occlusion = MeshOptions::new().simd(settings.simd);
    let plain = with_occlusion.ambient_occlusion(false);
    let measure = |scene: Scene| {
        let timings = race(
            &mut [plain, with_occlusion, plain.mode(Mode::Culled)].map(|o| scene.mesher(o)),
            3 * settings.rounds,
        );
        let figures = json!({
            "greedy_ms": timings[0].best * 1e3,
            "occlusion_ms": timings[1].best * 1e3,
            "culled_ms": timings[2].best * 1e3,
            "quads": timings[0].count,
            "faces": timings[2].count,
            "stored_bytes_per_voxel": scene.stored_bytes() as f64 / scene.volume() as f64,
        });
        (scene.name, figures)
    };
    Scene::NAMES.into_iter().filter_map(Scene::named).map(measure).collect::<Map<_, _>>().into()
}
