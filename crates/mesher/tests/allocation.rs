//! A warm mesher allocates nothing.

use cuesta_mesher::{Mesh, MeshOptions, Mesher, Mode, Simd};
use cuesta_world::{BlockId, Registry, World};

#[test]
fn a_warm_mesher_allocates_nothing_from_snapshot_to_quads() {
    let mut world = World::new(Registry::standard());
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        world
            .sphere([(); 3].map(|()| rng.i32(-60..60)), rng.f64() * 16.0, BlockId(rng.u16(..12)))
            .unwrap();
    }
    let mut mesher = Mesher::new();
    let mut mesh = Mesh::new();
    let mut quads = 0;
    let mut mesh_everything = || {
        for (simd, mode) in Simd::available().flat_map(|s| [(s, Mode::Greedy), (s, Mode::Culled)]) {
            for (pos, _) in world.chunks() {
                mesher.mesh(
                    &world.snapshot(pos).unwrap(),
                    MeshOptions::new().simd(simd).mode(mode),
                    &mut mesh,
                );
                quads += mesh.quads().len();
            }
        }
    };
    let cold = allocation_counter::measure(&mut mesh_everything);
    let warm = allocation_counter::measure(&mut mesh_everything);
    assert!(cold.count_total > 0 && quads > 100_000);
    assert_eq!(warm.count_total, 0);
}
