//! Props that cannot be seen are not drawn, and that changes no pixel.

use cuesta_mesher::{Batch, MeshOptions};
use cuesta_renderer::{Culling, Look, Prop};
use cuesta_world::{Model, Registry, World};
use fastrand::Rng;

use crate::{
    Shot, fill,
    host::{Host, PLAIN, Setup},
};

/// A field with a wall across it. Model 0 is 75 blocks of rock, with one of glass on top.
fn walled_field() -> Host {
    let mut world = World::new(Registry::standard());
    fill(&mut world, [-150, -40, -150], [150, -1, 150], "#80c080");
    fill(&mut world, [-40, 0, -12], [10, 30, -10], "#c0c0c0");
    let [rock, glass] = ["rock", "glass"].map(|name| world.registry().find(name).unwrap());
    let heap = (0..150).step_by(2).map(|i| ([i % 5, i / 25, i / 5 % 5].into(), rock));
    let model = Model::new(heap.chain([([2, 6, 2].into(), glass)])).unwrap();
    let mut host = Host::showing(Setup { shadows: true, ..PLAIN }, &mut world);
    host.renderer().apply([Batch::from_model(0, &model, world.registry(), MeshOptions::new())]);
    host.renderer().set_look(Look::new().fog(2000.0));
    host
}

#[test]
fn buried_props_are_left_out_and_change_neither_the_picture_nor_its_shadows() {
    let mut host = walled_field();
    let camera = Shot::new([0.0, 12.0, 40.0], [0.0, 0.0, 0.0]).camera();
    let standing = [[-6.0, 0.0, 10.0], [14.0, 0.0, -30.0]].map(|place| Prop::new(0, place));
    host.renderer().set_props(standing);
    let expected = host.draw(&camera).0;
    assert_eq!(host.report().props, 2);

    let buried =
        (0..900).map(|i| Prop::new(0, [f64::from(i % 30 * 4 - 60), -30.0, f64::from(i / 30 * -3)]));
    host.renderer().set_props(buried.chain(standing));
    assert!(host.draw(&camera).0 == expected);
    assert_eq!(host.report().props, 2);
    host.draw(&camera);
    assert!(host.report().times.shadows.is_zero());
}

#[test]
fn scattered_props_give_the_same_picture_with_no_culling() {
    let mut host = walled_field();
    let mut rng = Rng::with_seed(1);
    let mut place = || [rng.f64() * 120.0 - 60.0, rng.f64() * 30.0 - 15.0, rng.f64() * -80.0];
    let props: Vec<_> =
        (0..150).map(|i| Prop::new(0, place()).tint([255, 255, 255, 255 - i % 2])).collect();
    host.renderer().set_props(props);
    for eye in [[-10.0, 8.0, 30.0], [50.0, 3.0, 20.0], [0.0, -20.0, -20.0]] {
        let camera = Shot::new(eye, [-10.0, 0.0, -40.0]).camera();
        let [culled, whole] = [Culling::ALL, Culling::NONE].map(|culling| {
            host.renderer().set_culling(culling);
            (host.draw(&camera).0, host.report().props)
        });
        assert!(culled.0 == whole.0, "{eye:?}");
        assert!(culled.1 < whole.1 || eye[1] < 0.0, "{eye:?}: {} of {}", culled.1, whole.1);
    }
}

#[test]
fn a_prop_is_left_out_beyond_the_fog_and_where_it_is_under_a_pixel() {
    let mut host = walled_field();
    let camera = Shot::new([0.0, 100.0, 0.0], [0.0, 100.0, 100.0]).camera();
    // A pixel is 0.006 of the distance, and the model is 10 across its corners.
    for (fog, distance, drawn) in
        [(500.0, 480.0, 1), (500.0, 520.0, 0), (9000.0, 1400.0, 1), (9000.0, 2200.0, 0)]
    {
        host.renderer().set_look(Look::new().fog(fog));
        host.renderer().set_props([Prop::new(0, [0.0, 100.0, distance])]);
        host.draw(&camera);
        assert_eq!(host.report().props, drawn, "{distance} in {fog}");
    }
}
