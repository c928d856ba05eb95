//! Far shadows are drawn a little at a time, and end up as if they had been drawn at once.

use cuesta_renderer::{Camera, Look, Quality, glam::DVec3};
use cuesta_terrain::{Landscape, TerrainOptions};
use cuesta_world::{Registry, World, image::RgbaImage};

use crate::{
    Shot, fill,
    horizon::Stream,
    host::{Host, PLAIN, Setup},
};

const EYE: DVec3 = DVec3::new(0.0, 260.0, 0.0);

fn ridges() -> Stream {
    let heights = |x: f64, z: f64| 100.0 + 80.0 * (x / 90.0).sin() * (z / 130.0).cos();
    let registry = Registry::standard();
    let world = World::generated(registry.clone(), Landscape::new(heights, &registry).unwrap());
    let host = Host::new(Setup { shadows: true, ..PLAIN });
    let mut stream = Stream::on(host, world, TerrainOptions::new().distance(3000.0).detail(1.25));
    stream.stand_at(EYE);
    stream.host.renderer().set_look(Look::new().time(16.6));
    stream
}

fn camera(eye: DVec3) -> Camera {
    Shot::new(eye, eye + DVec3::new(300.0, -130.0, 170.0)).camera()
}

fn different_pixels(a: &RgbaImage, b: &RgbaImage) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| a[1].abs_diff(b[1]) > 12).count()
}

/// Draws until no shadow map is. Returns the picture, and the quads that each frame drew into the maps.
fn settle(host: &mut Host, eye: DVec3) -> (RgbaImage, Vec<u64>) {
    let mut quads = Vec::new();
    let mut idle_frames = 0;
    loop {
        let image = host.draw(&camera(eye)).0;
        // A few frames may draw nothing, to pay for one that drew much.
        idle_frames = if host.report().times.shadows.is_zero() { idle_frames + 1 } else { 0 };
        if idle_frames == 5 {
            return (image, quads);
        }
        quads.push(host.report().in_shadows);
        assert!(quads.len() < 200, "{quads:?}");
    }
}

fn drawn_at_once(host: &mut Host, eye: DVec3) -> (RgbaImage, u64) {
    host.renderer().redraw_shadows();
    (host.draw(&camera(eye)).0, host.report().in_shadows)
}

#[test]
fn a_moving_sun_is_followed_in_small_steps_to_the_same_shadows() {
    let mut stream = ridges();
    let host = &mut stream.host;
    let (before, whole) = drawn_at_once(host, EYE);
    host.renderer().set_look(Look::new().time(16.8));
    let (gradual, quads) = settle(host, EYE);
    assert!(
        quads.len() > 4 && quads.iter().all(|&quads| quads < whole / 4),
        "{quads:?} of {whole}"
    );
    assert_eq!(different_pixels(&gradual, &drawn_at_once(host, EYE).0), 0);
    assert!(different_pixels(&gradual, &before) > 200);
}

#[test]
fn maps_that_follow_the_camera_keep_what_they_have() {
    let mut stream = ridges();
    let host = &mut stream.host;
    let whole = drawn_at_once(host, EYE).1;
    let moved = EYE + DVec3::new(75.0, 0.0, 95.0);
    let (gradual, quads) = settle(host, moved);
    assert!(quads.iter().sum::<u64>() < whole / 2, "{quads:?} of {whole}");
    // A far map that has not moved far enough to follow is drawn at once in another place.
    assert!(different_pixels(&gradual, &drawn_at_once(host, moved).0) < 100);
}

#[test]
fn an_edit_draws_only_the_cells_round_it_and_its_shadow_appears() {
    let mut stream = ridges();
    let (before, whole) = drawn_at_once(&mut stream.host, EYE);
    fill(&mut stream.world, [900, 0, 500], [1000, 420, 600], "rock");
    stream.stand_at(EYE);
    let (gradual, quads) = settle(&mut stream.host, EYE);
    assert!(quads.iter().sum::<u64>() < whole / 2, "{quads:?} of {whole}");
    assert_eq!(different_pixels(&gradual, &drawn_at_once(&mut stream.host, EYE).0), 0);
    assert!(different_pixels(&gradual, &before) > 500);
}

#[test]
fn a_coarse_map_casts_the_shadow_that_a_ray_to_the_sun_finds() {
    let mut world = World::new(Registry::standard());
    fill(&mut world, [1300, -1, -200], [1700, -1, 200], "#ffffff");
    fill(&mut world, [1550, 101, -53], [1650, 130, 53], "#ffffff");
    let mut host = Host::showing(Setup { shadows: true, ..PLAIN }, &mut world);
    let to_sun = DVec3::new(1.0, 1.0, 0.0);
    host.renderer().set_look(Look::new().sun(to_sun.as_vec3()));
    let camera = Shot { fov: 14.0, ..Shot::new([0.0, 1500.0, 0.0], [1480.0, 0.0, 0.0]) }.camera();
    let image = host.draw(&camera).0;
    for [x, z] in [[1485.0, 0.0], [1340.0, 0.0], [1485.0, 130.0], [1485.0, -130.0], [1630.0, 130.0]]
    {
        let point = DVec3::new(x, 0.01, z);
        let is_blocked = world.ray(point, to_sun, 400.0, |_| true).unwrap().is_some();
        let [right, down] = camera.project(point).unwrap();
        assert_eq!(image[(right as u32, down as u32)][0] < 190, is_blocked, "{x} {z}");
    }
}

#[test]
fn a_small_model_has_its_shadow_in_little_memory_and_the_maps_grow_with_the_scene() {
    let mut world = World::new(Registry::standard());
    fill(&mut world, [-10, -1, -10], [10, -1, 10], "#ffffff");
    fill(&mut world, [0, 0, 0], [0, 7, 0], "#ffffff");
    let host = Host::new(Setup { quality: Some(Quality::High), ..PLAIN });
    let mut stream = Stream::on(host, world, TerrainOptions::new());
    let bytes_with_shadow = |stream: &mut Stream| {
        stream.stand_at(DVec3::ZERO);
        stream.host.renderer().set_look(Look::new().sun([1.0, 1.0, 0.0]));
        let camera = Shot::new([-4.0, 14.0, 9.0], [-4.0, 0.0, 0.0]).camera();
        let image = stream.host.draw(&camera).0;
        let dark = [[-5.0, 0.0, 0.5], [-5.0, 0.0, 2.5]].map(|point| {
            camera.project(point).is_some_and(|[x, y]| image[(x as u32, y as u32)][0] < 190)
        });
        assert_eq!(dark, [true, false]);
        stream.host.renderer().stats().gpu_bytes
    };
    assert!(bytes_with_shadow(&mut stream) < 10 << 20);
    fill(&mut stream.world, [400, 0, 0], [400, 0, 0], "#ffffff");
    assert!((48 << 20..64 << 20).contains(&bytes_with_shadow(&mut stream)));
}
