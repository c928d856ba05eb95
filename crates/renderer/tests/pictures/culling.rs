//! Culling never changes the picture, and translucent quads are in order from every side.

use cuesta_mesher::Pool;
use cuesta_renderer::{
    Culling, Depth,
    glam::{DVec3, Vec3},
};
use cuesta_terrain::{HeightSource, Landscape, Terrain, TerrainOptions};
use cuesta_world::{BlockId, BlockPos, Registry, World, srgb};
use fastrand::Rng;

use crate::{
    Shot, fill,
    host::{Host, PLAIN, SIZE, Setup},
};

fn ridges(x: f64, z: f64) -> f64 {
    90.0 * (x / 70.0).sin() * (z / 90.0).cos() + 9.0 * (x / 7.0 + z / 11.0).sin() + 30.0
}

#[test]
fn no_stage_changes_a_pixel_even_in_the_first_frame_after_a_cut() {
    let setups = [PLAIN, Setup { msaa: true, ..PLAIN }, Setup { depth: Depth::Standard, ..PLAIN }];
    for (seed, setup) in (0..).zip(setups) {
        let registry = Registry::standard();
        let mut world =
            World::generated(registry.clone(), Landscape::new(ridges, &registry).unwrap());
        // A wall with a slit that is thinner than a pixel.
        fill(&mut world, [-60, 0, -50], [60, 200, -50], "rock");
        fill(&mut world, [3, 0, -50], [3, 200, -50], "air");
        let settings = TerrainOptions::new().distance(1500.0).detail(1.5).smooth(seed == 2);
        let mut terrain = Terrain::new(&world, &Pool::new(1).unwrap(), settings).unwrap();
        let mut host = Host::new(setup);
        while !terrain.is_settled() {
            host.renderer().apply(terrain.update(&mut world, &[DVec3::ZERO]).unwrap());
            terrain.wait();
        }
        let (mut rng, mut totals) = (Rng::with_seed(seed), [0; 3]);
        for i in 0..12 {
            let [x, z] = [(); 2].map(|()| rng.i64(-200..200));
            // On the ground, in the air, and inside the rock.
            let eye = DVec3::new(
                x as f64,
                f64::from(ridges.height(x, z)) + [2.0, 5.0, 90.0, -6.0][i % 4],
                z as f64,
            );
            let shot = Shot::new(eye, [rng.f64() * 20.0, eye.y + rng.f64() * 40.0 - 20.0, -50.0]);
            host.renderer().set_culling(Culling::ALL);
            let culled = host.draw(&shot.camera_for(setup.depth)).0;
            let report = host.report();
            host.renderer().set_culling(Culling::NONE);
            let whole = host.draw(&shot.camera_for(setup.depth)).0;
            let changed: Vec<_> = whole
                .enumerate_pixels()
                .zip(culled.pixels())
                .filter(|(a, b)| a.2 != *b)
                .take(9)
                .collect();
            assert!(changed.is_empty(), "{seed} {i}: {changed:?}");
            assert_eq!(host.report().drawn, host.renderer().stats().quads);
            totals = [
                totals[0] + report.in_frustum,
                totals[1] + report.facing,
                totals[2] + report.drawn,
            ];
        }
        assert!(
            totals[0] < 6 * host.renderer().stats().quads && totals[1] <= totals[0],
            "{totals:?}"
        );
        assert!(totals[2] < totals[1] / 10 * 8, "{totals:?}");
    }
}

/// What a ray sees through translucent blocks, blended face by face from the far end.
fn blended(world: &World, eye: DVec3, direction: DVec3) -> Vec3 {
    let mut distance = 0.0;
    let mut inside = world.get(BlockPos::containing(eye)).unwrap();
    let mut layers = Vec::new();
    while distance < 60.0 {
        // To the next wall of a block.
        let point = eye + direction * distance;
        let walls = point.floor() + DVec3::from(direction.cmpgt(DVec3::ZERO));
        distance += ((walls - point) / direction).abs().min_element() + 1e-7;
        let next = world.get(BlockPos::containing(eye + direction * distance)).unwrap();
        if std::mem::replace(&mut inside, next) != next && next != BlockId::AIR {
            layers.push(srgb::decode(world.registry().get(next).unwrap().color()));
        }
    }
    layers
        .iter()
        .rfold(Vec3::new(1.0, 0.0, 1.0), |behind, layer| behind.lerp(layer.truncate(), layer.w))
}

#[test]
fn heaps_of_coloured_glass_blend_as_a_ray_through_them_does_from_every_side_and_from_within() {
    let mut world = World::new(Registry::new());
    let mut rng = Rng::with_seed(3);
    for _ in 0..40 {
        let from = [(); 3].map(|()| rng.i32(-8..6));
        let name = ["#ff000099", "#00ff0099", "#0000ff99", "#ffffff99"][rng.usize(..4)];
        fill(&mut world, from, from.map(|c| c + rng.i32(0..5)), name);
    }
    let mut host = Host::showing(PLAIN, &mut world);
    for i in 0..16 {
        let eye = DVec3::from(
            [1, 2, 4].map(|bit| if i & bit == 0 { -1.0 } else { 1.0 } * (0.4 + rng.f64())),
        );
        let shot = Shot::new(eye * if i < 8 { 13.0 } else { 3.3 }, [0.1, 0.2, 0.3]);
        let image = host.draw(&shot.camera()).0;
        let is_wrong = |&(x, y, pixel): &(u32, u32, &cuesta_world::image::Rgba<u8>)| {
            !srgb::decode(pixel.0)
                .truncate()
                .abs_diff_eq(blended(&world, shot.eye, shot.ray(x, y)), 0.03)
        };
        // A pixel whose centre is on an edge may go either way.
        let wrong = image.enumerate_pixels().step_by(5).filter(is_wrong).count() as u32;
        assert!(wrong < SIZE[0] * SIZE[1] / 5 / 100, "{i}: {wrong}");
    }
}
