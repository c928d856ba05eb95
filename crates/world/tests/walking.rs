//! Boxes that move through blocks, and the walker.

use cuesta_world::{
    glam::{DVec3, dvec3},
    *,
};

fn fill(world: &mut World, from: [i32; 3], to: [i32; 3], name: &str) {
    let block = world.registry_mut().resolve(name).unwrap();
    world.fill(BlockBox::new(from, to), block).unwrap();
}

#[test]
fn at_any_speed_and_anywhere_a_box_stays_in_a_room_and_out_of_what_is_in_it() {
    for far in [0, 1_000_000_000] {
        let mut world = World::new(Registry::standard());
        let mut rng = fastrand::Rng::with_seed(2);
        fill(&mut world, [far - 7, -7, -7], [far + 6, 6, 6], "glass");
        fill(&mut world, [far - 6, -6, -6], [far + 5, 5, 5], "air");
        let mut solids = Vec::new();
        for i in 0..60 {
            let at = [far + rng.i32(-6..6), rng.i32(-6..3), rng.i32(-6..6)];
            let name = ["rock", "slab"][i % 2];
            if world.get(at) == Some(BlockId::AIR) {
                fill(&mut world, at, at, name);
                solids.push((DVec3::from(at.map(f64::from)), dvec3(1.0, [1.0, 0.5][i % 2], 1.0)));
            }
        }
        let size = dvec3(0.6, 1.8, 0.3);
        let centre = dvec3(far.into(), 0.0, 0.0);
        let mut low = dvec3(far.into(), 4.0, 0.0);
        let mut travelled = 0.0;
        for i in 0..1500 {
            let motion = DVec3::from([(); 3].map(|()| rng.f64() - 0.5)) * [0.3, 6.0, 900.0][i % 3];
            let sweep = world.sweep(low, low + size, motion).unwrap();
            low += sweep.moved;
            travelled += sweep.moved.length();
            assert!(
                (low - centre).min_element() > -6.0001
                    && (low + size - centre).max_element() < 6.0001,
                "{low}"
            );
            assert!(
                solids.iter().all(|(at, extent)| ((low + size).min(at + extent) - low.max(*at))
                    .min_element()
                    < 1e-4)
            );
            assert!(sweep.blocked.any() || sweep.moved.abs_diff_eq(motion, 1e-3));
        }
        assert!(travelled > 2000.0, "{travelled}");
    }
}

#[test]
fn ground_that_is_not_loaded_is_solid_and_nonsense_is_refused() {
    struct Void;
    impl Generator for Void {
        fn generate(&self, _: ColumnPos) -> Column {
            Column::EMPTY
        }
    }
    let mut world = World::generated(Registry::standard(), Void);
    world.load(ColumnPos::new(0, 0));
    assert_eq!(
        world.sweep([9.0; 3], [10.0; 3], [500.0, 0.0, 0.0]).unwrap().moved,
        dvec3(54.0, 0.0, 0.0)
    );
    for bad in [f64::NAN, f64::INFINITY, -1e30, 1e30] {
        let (good, bad) = ([0.0; 3], [0.0, bad, 0.0]);
        assert!(
            [[bad, good, good], [good, bad, good], [good, good, bad]]
                .iter()
                .all(|[a, b, c]| world.sweep(*a, *b, *c).is_err())
        );
    }
    assert!(Walker::new([1.0; 3]).advance(&world, [0.0; 3], f64::NAN).is_err());
}

#[test]
fn a_walker_steps_up_one_block_is_stopped_by_two_jumps_and_swims_out_of_a_pool() {
    let mut world = World::new(Registry::standard());
    fill(&mut world, [-30, -9, -5], [30, -1, 5], "rock");
    fill(&mut world, [2, 0, -5], [2, 0, 5], "poppy");
    fill(&mut world, [4, 0, -5], [4, 0, 5], "stairs[facing=east]");
    fill(&mut world, [5, 0, -5], [7, 1, 5], "rock");
    fill(&mut world, [8, 0, -5], [9, 3, 5], "rock");
    fill(&mut world, [-12, -6, -5], [-4, -1, 5], "water");
    for rate in [10, 144] {
        let mut walker = Walker::new([0.5, 3.0, 0.5]);
        let mut go = |wish: [f64; 3], seconds: u32| {
            let steps = (0..rate * seconds).map(|_| {
                walker.advance(&world, wish, 1.0 / f64::from(rate)).map(|()| walker.feet.y).unwrap()
            });
            (steps.fold(f64::MIN, f64::max), walker)
        };
        assert!(go([0.0; 3], 1).1.feet.y.abs() < 1e-6);
        assert!((1.1..1.5).contains(&go([0.0, 1.0, 0.0], 1).0));
        assert!(go([4.0, 0.0, 0.0], 4).1.feet.abs_diff_eq(dvec3(7.7, 2.0, 0.5), 1e-6));
        let afloat = go([-4.0, 0.0, 0.0], 4).1;
        assert!(afloat.is_swimming && world.depth_in_liquid(afloat.feet) > 0.9, "{afloat:?}");
        let ashore = go([-4.0, 4.0, 0.0], 4).1;
        assert!(ashore.feet.x < -13.0 && ashore.feet.y > -1e-6, "{ashore:?}");
    }
}
