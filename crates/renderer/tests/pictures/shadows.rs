//! The sun's shadows, and a host's share in them.

use cuesta_mesher::{Batch, MeshOptions};
use cuesta_renderer::{Lighting, Look, Prop, glam::DVec3};
use cuesta_world::{BlockId, Model, Registry, World};

use crate::{
    Shot, fill,
    host::{Host, PLAIN, Setup},
};

fn yard() -> (World, Host) {
    let mut world = World::new(Registry::standard());
    fill(&mut world, [-60, -1, -60], [60, -1, 60], "#ffffff");
    fill(&mut world, [0, 0, 0], [0, 9, 0], "#ffffff");
    let mut host = Host::showing(Setup { shadows: true, ..PLAIN }, &mut world);
    host.renderer().set_look(Look::new().sun([1.0, 1.0, 0.0]));
    (world, host)
}

/// Whether places on the ground are dark.
fn shaded<const N: usize>(host: &mut Host, eye: [f64; 3], places: [[f64; 2]; N]) -> [bool; N] {
    let camera = Shot::new(eye, [-4.0, 0.0, 0.0]).camera();
    let image = host.draw(&camera).0;
    places.map(|[x, z]| {
        camera.project([x, 0.0, z]).is_some_and(|[x, y]| image[(x as u32, y as u32)][0] < 190)
    })
}

#[test]
fn a_shadow_stays_put_as_the_camera_moves_and_a_still_scene_draws_none_again() {
    let (_, mut host) = yard();
    for step in 0..12 {
        let eye = [f64::from(step) * 1.37 - 8.0, 14.0, 9.0];
        let places =
            [[-5.0, 0.5], [-9.6, 0.5], [-10.5, 0.5], [-5.0, 1.4], [-5.0, -0.4], [3.0, 2.0]];
        assert_eq!(
            shaded(&mut host, eye, places),
            [true, true, false, false, false, false],
            "{step}"
        );
    }
    (0..8).for_each(|_| _ = shaded(&mut host, [0.0, 14.0, 9.0], []));
    assert!(host.report().times.shadows.is_zero());
}

#[test]
fn props_and_a_hosts_own_objects_cast_shadows_that_follow_them_at_once() {
    let (world, mut host) = yard();
    let cube = Model::new([([0, 0, 0].into(), BlockId(3))]).unwrap();
    host.renderer().apply([Batch::from_model(0, &cube, world.registry(), MeshOptions::new())]);
    let eye = [-4.0, 14.0, 9.0];
    let places = [[-4.0, 3.5], [-4.0, -3.5]];
    for (z, expected) in [(3.0, [true, false]), (-4.0, [false, true])] {
        // It is out of sight, high above.
        host.renderer().set_props([Prop::new(0, [26.0, 30.0, z])]);
        assert_eq!(shaded(&mut host, eye, places), expected);
    }
    host.renderer().set_props([]);
    host.caster = Some((DVec3::new(1.0, 5.0, 3.5) - DVec3::from(eye)).as_vec3());
    assert_eq!(shaded(&mut host, eye, places), [true, false]);
    host.caster = None;
    assert_eq!(shaded(&mut host, eye, places), [false; 2]);
}

#[test]
fn the_shared_wgsl_compiles_in_a_hosts_own_shader() {
    let own = "
        @group(3) @binding(0) var<uniform> lighting: Lighting;
        @group(3) @binding(1) var shadow_map: texture_depth_2d_array;
        @group(3) @binding(2) var shadow_sampler: sampler_comparison;
        @fragment fn main(@location(0) position: vec3f, @location(1) normal: vec3f) -> @location(0) vec4f {
            let sun = lighting.sunlight * saturate(dot(normal, lighting.to_sun)) * sun_reaches(position, normal, 0.0);
            return vec4f(tone_map(through_air(sun + ambient_light(normal), position)), 1.0);
        }";
    let module = naga::front::wgsl::parse_str(&[Lighting::WGSL, own].concat()).unwrap();
    assert!(
        naga::valid::Validator::new(Default::default(), Default::default())
            .validate(&module)
            .is_ok()
    );
}
