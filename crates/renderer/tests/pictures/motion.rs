//! Motion vectors, against where a ray cast on the CPU says that each point was.

use cuesta_mesher::{Batch, MeshOptions};
use cuesta_renderer::{
    Pass, Prop, Target,
    ash::vk::Format,
    glam::{Affine3A, DVec3, Vec2},
};
use cuesta_world::{Model, Registry, World, image::Rgba};

use crate::{
    Shot, fill,
    host::{DEPTH, Host, PLAIN, SIZE, Setup},
};

/// Two half floats, in pixels.
fn motion_of(Rgba([x_low, x_high, y_low, y_high]): Rgba<u8>) -> Vec2 {
    let half = |bytes| {
        let bits = u32::from(u16::from_le_bytes(bytes));
        f32::from_bits((bits & 0x8000) << 16 | (bits & 0x7fff) << 13) * 2f32.powi(112)
    };
    Vec2::new(half([x_low, x_high]) * SIZE[0] as f32, half([y_low, y_high]) * SIZE[1] as f32)
}

#[test]
fn each_pixel_of_terrain_sky_and_a_moving_prop_says_where_it_was() {
    let far = 1_000_000;
    let mut world = World::new(Registry::standard());
    fill(&mut world, [far - 30, -3, -30], [far + 30, -1, 30], "rock");
    let rock = world.registry().find("rock").unwrap();
    let cube = Model::new((0..64).map(|i| ([i % 4, i / 4 % 4, i / 16].into(), rock))).unwrap();
    let mut host = Host::showing(Setup { format: Format::R16G16_SFLOAT, ..PLAIN }, &mut world);
    host.set_target(Target::motion(Format::R16G16_SFLOAT, DEPTH), 1);
    host.passes = &Pass::ALL;
    host.renderer().apply([Batch::from_model(0, &cube, world.registry(), MeshOptions::new())]);

    let origin = DVec3::X * f64::from(far);
    let before =
        Shot::new(origin + DVec3::new(1.0, 6.5, 21.0), origin + DVec3::new(-1.0, 3.0, 0.0))
            .camera();
    let now = Shot::new(origin + DVec3::new(0.0, 6.0, 20.0), origin + DVec3::Y * 2.0);
    let (was_at, turn) = (origin + DVec3::new(-1.5, 0.7, 0.0), Affine3A::from_rotation_y(0.2));
    let prop = Prop::new(0, origin).after(&Prop::new(0, was_at).transform(turn));
    host.renderer().set_props([prop]);
    let image = host.draw(&now.camera().after(&before)).0;

    // The ray cast needs the prop as blocks.
    fill(&mut world, [far, 0, 0], [far + 3, 3, 3], "rock");
    let mut counts = [0; 3];
    let mut wrong = 0;
    for (x, y, &pixel) in image.enumerate_pixels() {
        let (kind, point) = match now.hit(&world, x, y) {
            None => (0, now.eye + now.ray(x, y) * 1e7),
            Some((_, point)) if point.y < 1e-6 => (1, point),
            Some((_, point)) => {
                (2, was_at + turn.transform_point3((point - origin).as_vec3()).as_dvec3())
            }
        };
        let expected =
            Vec2::new(x as f32, y as f32) + 0.5 - Vec2::from(before.project(point).unwrap());
        counts[kind] += 1;
        wrong += usize::from(!motion_of(pixel).abs_diff_eq(expected, 0.1));
    }
    // A pixel whose centre is on an edge may go either way.
    assert!(counts.iter().all(|&count| count > 500) && wrong < 20, "{wrong} of {counts:?}");
}
