//! Loads that overlap attaching, saving and meshing, and what is kept in memory.

use std::sync::atomic::Ordering::Relaxed;

use cuesta_mesher::{MeshData, MeshId, MeshOptions, Pool, Remesher};
use cuesta_terrain::{Terrain, TerrainOptions};
use cuesta_world::*;

use crate::*;

const TOWER: ColumnPos = ColumnPos::new(15, 15);

#[test]
fn a_column_that_was_in_flight_at_attach_gets_its_stored_edits() {
    let mut world = unattached();
    let loader = world.loader();
    let in_flight = loader.load(TOWER);
    world.attach(saved(build_tower)).unwrap();
    for column in [in_flight, loader.load(TOWER)] {
        world.insert(column);
        assert_eq!(world.get([1000, 5, 1000]), Some(ROCK));
        assert!(world.unload(TOWER));
    }
}

#[test]
fn far_tiles_that_were_shown_before_attach_get_their_stored_edits() {
    let mut world = unattached();
    let options = TerrainOptions::new().distance(3000.0).detail(1.0).light(false);
    let mut terrain = Terrain::new(&world, &Pool::new(0).unwrap(), options).unwrap();
    let mut highest_new_tile = |world: &mut World| {
        let mut batches = terrain.update(world, &[[0.0; 3]]).unwrap();
        while !terrain.is_settled() {
            terrain.wait();
            batches.extend(terrain.update(world, &[[0.0; 3]]).unwrap());
        }
        let top = |(_, data): (MeshId, MeshData)| match data {
            MeshData::Far(mesh) => mesh.heights().end,
            _ => 0,
        };
        batches.into_iter().flat_map(|batch| batch.insert).map(top).max().unwrap()
    };
    assert!(highest_new_tile(&mut world) < 9);
    world.attach(saved(build_tower)).unwrap();
    assert!(highest_new_tile(&mut world) >= 900);
}

#[test]
fn a_load_that_began_before_a_save_does_not_bring_old_blocks_back() {
    let mut world = open(&saved(build_tower));
    let old_loader = world.loader();
    let in_flight = old_loader.load(TOWER);
    let new_color = world.registry_mut().resolve("#123456").unwrap();
    world.set([1000, 5, 1000], new_color).unwrap();
    save(&mut world);
    world.unload_all();
    world.insert(in_flight);
    assert_eq!(world.get([1000, 5, 1000]), Some(new_color));

    // This one reads the new record, and has never heard of its colour.
    world.unload_all();
    world.insert(old_loader.load(TOWER));
    assert_eq!((world.get([1000, 5, 1000]), world.damage().count()), (Some(new_color), 0));
}

#[test]
fn saved_edits_leave_memory() {
    let store = Arc::<Flaky>::default();
    let mut world = open(&store);
    let edit = |world: &mut World| {
        let mut rng = fastrand::Rng::with_seed(1);
        for column in 0..20 {
            let scattered =
                (0..5000).map(|_| [64 * column + rng.i32(0..64), rng.i32(0..64), rng.i32(0..64)]);
            world.stamp(&Model::new(scattered.map(|pos| (pos.into(), ROCK))).unwrap()).unwrap();
        }
        world.unload_all();
    };
    let held = allocation_counter::measure(|| {
        edit(&mut world);
        save(&mut world);
        world.unload_all();
    });
    let stored: usize = store.records().values().map(Vec::len).sum();
    let rest = held.bytes_current - stored as i64 - world.undo_bytes() as i64;
    assert!(stored > 500_000 && rest < stored as i64 / 10, "{rest} of {stored}");

    store.reads.store(0, Relaxed);
    world.load(ColumnPos::new(3, 0));
    assert!(store.reads.load(Relaxed) > 0);
}

#[test]
fn a_column_that_is_replaced_between_two_updates_is_meshed_again() {
    let mut world = unattached();
    let load = |world: &mut World| TOWER.with_neighbors().into_iter().for_each(|it| world.load(it));
    load(&mut world);
    let mut remesher = Remesher::new(&Pool::new(0).unwrap(), MeshOptions::new());
    let mut meshed = |world: &mut World| -> Vec<MeshId> {
        let batches = remesher.finish(world).unwrap();
        batches.into_iter().flat_map(|batch| batch.insert).map(|(id, _)| id).collect()
    };
    let top_of_tower = MeshId::Chunk(TOWER.chunk(14));
    assert!(!meshed(&mut world).contains(&top_of_tower));
    world.attach(saved(build_tower)).unwrap();
    load(&mut world);
    assert!(meshed(&mut world).contains(&top_of_tower));
}

#[test]
fn colours_that_nothing_has_any_more_make_room_when_the_world_is_reopened() {
    let store = saved(|world| {
        let in_a_note = world.registry_mut().resolve("#abcdef80").unwrap();
        let model = Model::new([([0; 3].into(), in_a_note)]).unwrap();
        world.set_note("model", Some(&model.to_bytes(world.registry()))).unwrap();
        let mut refused = 0;
        for color in 0..66_000 {
            match world.registry_mut().resolve(&format!("#{color:06x}")) {
                Ok(block) => assert_eq!(world.set([0, 5, 0], block), Ok(1)),
                Err(_) => refused += 1,
            }
        }
        assert!(refused > 0);
    });
    let mut world = open(&store);
    assert!(name_at(&mut world, [0, 5, 0]).starts_with("#00ff"));
    assert!(Model::from_bytes(&world.note("model").unwrap().unwrap(), world.registry()).is_ok());
    assert_eq!(world.registry().blocks().len(), unattached().registry().blocks().len() + 2);
    assert!(world.registry_mut().resolve("#fedcba").is_ok());
}
