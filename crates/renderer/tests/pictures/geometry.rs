//! Where things are drawn, and in what colour.

use std::collections::HashSet;

use cuesta_renderer::{
    Camera, Depth, Look, Pass,
    ash::vk,
    glam::{DVec3, Vec3, camera::rh},
};
use cuesta_world::{Registry, World, image::RgbaImage};
use fastrand::Rng;

use crate::{
    Shot, fill,
    host::{BACKGROUND, Host, PLAIN, SIZE, Setup},
};

/// Boxes of many colours round the origin, where eight chunks meet.
fn boxes() -> World {
    let mut world = World::new(Registry::standard());
    let mut rng = Rng::with_seed(4);
    for _ in 0..150 {
        let from = [(); 3].map(|()| rng.i32(-20..16));
        fill(
            &mut world,
            from,
            from.map(|c| c + rng.i32(0..6)),
            &format!("#{:06x}", rng.u32(..1 << 24)),
        );
    }
    world
}

fn agreement(image: &RgbaImage, expected: impl Fn(u32, u32) -> [u8; 4]) -> f64 {
    let same = image.enumerate_pixels().filter(|(x, y, pixel)| pixel.0 == expected(*x, *y));
    same.count() as f64 / f64::from(SIZE[0] * SIZE[1])
}

#[test]
fn albedo_matches_a_ray_cast_from_every_side_and_from_within() {
    let mut world = boxes();
    let mut host = Host::showing(PLAIN, &mut world);
    let corners = (0..8)
        .map(|i| [1, 2, 4].map(|bit| if i & bit == 0 { -27.3 } else { 24.1 + f64::from(bit) }));
    for eye in corners.chain([[22.5, 0.5, 0.25]]) {
        let shot = Shot::new(eye, [0.5, -1.0, 2.0]);
        let color = |x, y| {
            shot.hit(&world, x, y)
                .map_or(BACKGROUND, |(hit, _)| world.registry().get(hit.block).unwrap().color())
        };
        let share = agreement(&host.draw(&shot.camera()).0, color);
        assert!(share > 0.995, "{share} from {eye:?}");
    }
}

#[test]
fn standard_depth_a_unorm_target_and_an_orthographic_camera_match_a_ray_cast() {
    let mut world = boxes();
    let mut host = Host::showing(
        Setup { depth: Depth::Standard, format: vk::Format::R8G8B8A8_UNORM, ..PLAIN },
        &mut world,
    );
    let eye = DVec3::new(40.0, 35.0, 50.0);
    let ahead = Vec3::new(-4.0, -3.5, -5.0).normalize();
    let view = rh::view::look_to_mat4(Vec3::ZERO, ahead, Vec3::Y);
    let projection = rh::proj::vulkan::orthographic(-32.0, 32.0, -24.0, 24.0, 1.0, 200.0);
    let image = host.draw(&Camera::new(eye, view, projection, SIZE).unwrap()).0;
    let color = |x: u32, y: u32| {
        let offset = view
            .inverse()
            .transform_vector3(Vec3::new(x as f32 - 127.5, 95.5 - y as f32, 0.0) / 4.0);
        let hit = world.ray(eye + offset.as_dvec3(), ahead.as_dvec3(), 200.0, |_| true).unwrap();
        hit.map_or(BACKGROUND, |hit| world.registry().get(hit.block).unwrap().color())
    };
    assert!(agreement(&image, color) > 0.99);
}

#[test]
fn every_byte_of_a_plain_colour_comes_back_exactly() {
    let mut world = World::new(Registry::new());
    let color = |i: u8| [i, 255 - i, i.wrapping_mul(7), 255];
    for i in 0..=255 {
        let block = world.registry_mut().color(color(i)).unwrap();
        world.set([i32::from(i % 16), i32::from(i / 16), 0], block).unwrap();
    }
    let image = Host::showing(PLAIN, &mut world)
        .draw(&Shot::new([8.0, 8.0, 18.0], [8.0, 8.0, 0.0]).camera())
        .0;
    let found: HashSet<[u8; 4]> = image.pixels().map(|pixel| pixel.0).collect();
    assert_eq!(found, (0..=255).map(color).chain([BACKGROUND]).collect());
}

#[test]
fn big_quads_beside_small_ones_leave_no_gap_at_a_grazing_angle() {
    // Long strips that merge, between strips of single blocks.
    let mut world = World::new(Registry::new());
    fill(&mut world, [-64, -1, -64], [63, -1, 63], "#404040");
    for (a, b) in (-64..64).step_by(2).flat_map(|a| (-64..64).step_by(3).map(move |b| (a, b))) {
        let pos = if a < 0 { [a, -1, b] } else { [i32::abs(b).min(63), -1, 2 * a - 64] };
        fill(&mut world, pos, pos, "#c0c0c0");
    }
    let mut host = Host::showing(PLAIN, &mut world);
    let mut rng = Rng::with_seed(1);
    for _ in 0..120 {
        let mut spot = |height: f64| {
            [rng.f64() * 100.0 - 50.0, height * (0.05 + rng.f64()), rng.f64() * 100.0 - 50.0]
        };
        let shot = Shot { fov: 25.0, ..Shot::new(spot(6.0), spot(0.0)) };
        for (x, y, pixel) in
            host.draw(&shot.camera()).0.enumerate_pixels().filter(|p| p.2.0 == BACKGROUND)
        {
            let ray = shot.ray(x, y);
            let on_floor =
                ray.y < 0.0 && (shot.eye - ray * shot.eye.y / ray.y).abs().max_element() < 63.0;
            assert!(!on_floor, "{pixel:?} at ({x}, {y}) from {}", shot.eye);
        }
    }
}

#[test]
fn a_scene_a_billion_blocks_out_is_the_same_picture() {
    let [near, far] = [0, 1_000_000_000].map(|at| {
        let mut world = World::new(Registry::standard());
        for (i, name) in (0..).zip(["grass", "sand", "water", "leaves", "rock", "glass", "lava"]) {
            fill(
                &mut world,
                [at - 30 + 8 * i, -3, at - 20],
                [at - 22 + 8 * i, i % 3, at + 9 - 2 * i],
                name,
            );
        }
        let mut host = Host::showing(Setup { msaa: true, ..PLAIN }, &mut world);
        host.passes = &Pass::ALL;
        host.renderer().set_look(Look::new().fog(200.0));
        let origin = DVec3::new(at.into(), 0.0, at.into());
        host.draw(&Shot::new(origin + DVec3::new(3.25, 9.5, 17.125), origin).camera()).0
    });
    assert!(near.pixels().collect::<HashSet<_>>().len() > 1000);
    assert!(near == far);
}

#[test]
fn rock_shows_through_water_behind_glass_in_other_chunks() {
    let mut world = World::new(Registry::new());
    for (z, name) in [(-66, "#ffffff"), (-1, "#00ff0080"), (0, "#ff000080")] {
        fill(&mut world, [0, 0, z], [9, 9, z], name);
    }
    let image = Host::showing(PLAIN, &mut world)
        .draw(&Shot::new([5.0, 5.0, 9.0], [5.0, 5.0, 0.0]).camera())
        .0;
    // In linear light: half red, a quarter green and a quarter white.
    let found = image[(SIZE[0] / 2, SIZE[1] / 2)].0;
    assert!(found.iter().zip([225, 187, 137, 255]).all(|(a, b)| a.abs_diff(b) <= 2), "{found:?}");
}

#[test]
fn nooks_are_dark_the_sunny_side_is_bright_and_the_sky_fills_the_rest() {
    let mut world = World::new(Registry::new());
    fill(&mut world, [-9, -1, -9], [9, -1, 9], "#909090");
    fill(&mut world, [0, 0, 0], [3, 3, 3], "#909090");
    let mut host = Host::showing(PLAIN, &mut world);
    let shot = Shot::new([9.0, 6.0, 9.0], [2.0, 2.0, 2.0]);
    host.passes = &Pass::ALL;
    host.renderer().set_look(Look::new().sun([1.0, 1.0, 0.0]).outline(Some([3, 2, 1].into())));
    let image = host.draw(&shot.camera()).0;
    assert!(image.pixels().all(|pixel| pixel.0 != BACKGROUND));

    let brightness_at = |point: [f64; 3]| {
        let nearness = |x, y| shot.ray(x, y).dot((DVec3::from(point) - shot.eye).normalize());
        let pixel = image
            .enumerate_pixels()
            .max_by(|a, b| nearness(a.0, a.1).total_cmp(&nearness(b.0, b.1)));
        pixel.unwrap().2[1]
    };
    assert!(brightness_at([4.0, 3.5, 3.5]) > brightness_at([3.5, 3.5, 4.0]) + 30, "the sunny side");
    assert!(brightness_at([6.0, 0.0, 2.0]) > brightness_at([4.1, 0.0, 2.0]) + 10, "the nook");
    let rim = [2.94, 2.96, 2.98].map(|y| brightness_at([4.0, y, 1.5])).into_iter().min().unwrap();
    assert!(brightness_at([4.0, 2.5, 1.5]) > rim + 60, "the outline");
}
