//! A host's own rules and timers.

use crate::*;

/// Soil turns to grass 50 ticks after it was first due.
fn gardening(world: &mut World) -> Ticks {
    let grass = id(world, "grass");
    let mut ticks = Ticks::new();
    ticks.add_rule([id(world, "soil")], move |due| match due.has_timer_ended() {
        true => due.set([0; 3], grass),
        false => due.wake_after(50),
    });
    ticks.follow(world).unwrap();
    ticks
}

#[test]
fn a_timer_ends_in_its_own_tick_across_a_save_and_waits_for_its_column() {
    let store = Arc::new(Memory::default());
    let mut world = store.open(PLAIN);
    let mut ticks = gardening(&mut world);
    fill(&mut world, [5, 0, 5], [5, 0, 5], "soil");
    ticks.run(&mut world, 20).unwrap();
    // This makes it due again, but the earlier timer holds.
    fill(&mut world, [6, 0, 5], [6, 0, 5], "soil");
    ticks.run(&mut world, 10).unwrap();
    save(&mut world, &mut ticks);

    let mut world = store.open(PLAIN);
    let mut ticks = gardening(&mut world);
    assert_eq!(ticks.due(), 2);
    assert_eq!([20, 1].map(|count| ticks.run(&mut world, count).unwrap()), [0, 1]);
    assert_eq!([5, 6].map(|x| name_at(&mut world, [x, 0, 5])), ["grass", "soil"]);

    world.unload_all();
    (0..100).for_each(|_| assert_eq!(ticks.update(&mut world, 100).unwrap().changed, 0));
    world.load(ColumnPos::new(0, 0));
    assert_eq!(ticks.update(&mut world, 100).unwrap().changed, 1);
}

#[test]
fn a_host_wakes_a_generated_block_by_a_timer() {
    let mut world = World::generated(registry(), Layers(&[(0, ROCK), (1, BlockId(2))]));
    let mut ticks = gardening(&mut world);
    ticks.wake_after(&mut world, [9, 0, 9], 3).unwrap();
    assert_eq!([2, 1].map(|count| ticks.run(&mut world, count).unwrap()), [0, 1]);
    assert!(ticks.wake_after(&mut world, [0, i32::MAX, 0], 1).is_err());
}

#[test]
fn two_blocks_that_move_to_one_place_are_both_kept() {
    let mut world = World::new(registry());
    let [east, west] = ["wood", "planks"].map(|name| id(&world, name));
    let mut ticks = Ticks::new();
    for (block, step) in [(east, [1, 0, 0]), (west, [-1, 0, 0])] {
        ticks.add_rule([block], move |due| {
            if due.get(step) == Some(AIR) {
                due.set_together([([0; 3], AIR), (step, block)]);
            }
        });
    }
    ticks.follow(&mut world).unwrap();
    world.set_many_direct([([-4, 0, 0], east), ([4, 0, 0], west)]).unwrap();
    assert_eq!(ticks.run(&mut world, 99).unwrap(), 2 * 7);
    assert_eq!([0, 1].map(|x| world.get([x, 0, 0]).unwrap()), [east, west]);
}
