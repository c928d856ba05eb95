//! Reflections, clouds, and the cheaper ways of shading.

use cuesta_mesher::MeshOptions;
use cuesta_renderer::{Culling, Look, Pass, Quality, glam::DVec3};
use cuesta_terrain::{Landscape, TerrainOptions};
use cuesta_world::{Registry, World, image::RgbaImage};

use crate::{
    Shot, fill,
    horizon::Stream,
    host::{Host, PLAIN, Setup},
};

fn mean_difference(a: &RgbaImage, b: &RgbaImage) -> f64 {
    a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>()
        / (3 * a.pixels().len()) as f64
}

#[test]
fn a_tower_is_mirrored_where_optics_puts_it_and_what_is_under_the_water_is_not() {
    let mut world = World::new(Registry::standard());
    fill(&mut world, [-90, 0, -90], [90, 19, 150], "water");
    fill(&mut world, [-40, 0, -90], [-16, 60, -70], "#ff0000");
    fill(&mut world, [16, 0, -90], [40, 14, -70], "#ff0000");
    let camera = Shot::new([0.0, 26.0, 100.0], [0.0, 20.0, 0.0]).camera();
    for (quality, is_mirrored) in [(Quality::Medium, true), (Quality::Low, false)] {
        let host = Host::new(Setup { quality: Some(quality), ..PLAIN });
        let mut stream = Stream::on(host, world, TerrainOptions::new());
        stream.stand_at(camera.position());
        stream.host.passes = &Pass::ALL;
        stream.host.renderer().set_look(Look::new());
        let image = stream.host.draw(&camera).0;
        let is_red = |point: [f64; 3]| {
            let [x, y] = camera.project(point).unwrap();
            let [red, green, ..] = image[(x as u32, y as u32)].0;
            red > green
        };
        // The surface is at 20, so the image of a point at 40 is at 0.
        let images =
            [[-28.0, 0.0, -69.0], [0.0, 0.0, -69.0], [28.0, 10.0, -69.0], [-28.0, -36.0, -69.0]];
        assert_eq!(images.map(is_red), [is_mirrored, false, false, false], "{quality:?}");
        assert_eq!(stream.host.report().reflected > 0, is_mirrored);
        world = stream.world;
    }
}

#[test]
fn each_seed_has_its_own_clouds_whose_shadows_lie_under_them() {
    let registry = Registry::standard();
    let flat = Landscape::new(|_: f64, _: f64| 10.0, &registry).unwrap();
    let host = Host::new(Setup { shadows: true, ..PLAIN });
    let settings = TerrainOptions::new().distance(300.0).leaf(256);
    let mut stream = Stream::on(host, World::generated(registry, flat), settings);
    let eye = DVec3::new(0.0, 30.0, 0.0);
    stream.stand_at(eye);
    stream.host.passes = &Pass::ALL;
    let mut middle = |look: Look, up: f64| {
        stream.host.renderer().set_look(look.sun([0.03, 1.0, 0.0]));
        stream.host.draw(&Shot::new(eye, eye + DVec3::new(0.0, up, 1e-3)).camera()).0[(128, 96)]
    };
    let in_the_sun = middle(Look::new(), -1.0)[1];
    let mut counts = [0; 2];
    for seed in 0..40 {
        let look = Look::new().clouds(seed).cloud_shadows(true);
        let is_shaded = middle(look, -1.0)[1] < in_the_sun - 6;
        let [red, _, blue, _] = middle(look, 1.0).0;
        assert!(!is_shaded || blue.saturating_sub(red) < 40, "seed {seed}: {red} {blue}");
        counts[usize::from(is_shaded)] += 1;
    }
    assert!(counts.iter().all(|&count| count >= 2), "{counts:?}");
}

#[test]
fn every_variant_of_the_shaders_gives_much_the_same_picture_with_meshlets_from_any_thread() {
    let shot = Shot::new([7936.0, 168.0, 2560.0], [7226.0, 68.0, 3270.0]);
    let [own, carried] = [false, true].map(|meshlets| {
        let registry = Registry::standard();
        let world = World::generated(registry.clone(), Landscape::hills(1, &registry).unwrap());
        let meshing = MeshOptions::new().meshlets(meshlets);
        let settings = TerrainOptions::new().distance(4000.0).detail(1.25).meshing(meshing);
        let mut stream = Stream::on(Host::new(Setup { shadows: true, ..PLAIN }), world, settings);
        stream.stand_at(shot.eye);
        let mut draw = |look: Look, culling| {
            stream.host.renderer().set_look(look);
            stream.host.renderer().set_culling(culling);
            stream.host.draw(&shot.camera()).0
        };
        let cheap = draw(Look::new(), Culling::ALL);
        if meshlets {
            assert!(
                cheap == draw(Look::new(), Culling::ALL)
                    && cheap == draw(Look::new(), Culling::NONE)
            );
            // A marker needs the full variant. This one is behind the camera.
            let full = draw(Look::new().marker(Some(2.0 * shot.eye - shot.target)), Culling::ALL);
            let difference = mean_difference(&cheap, &full);
            assert!(difference > 0.0 && difference < 4.0, "{difference}");
        }
        cheap
    });
    assert!(own == carried);
}
