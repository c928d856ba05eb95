//! Edits, loads and unloads, from the world to the meshes on an imagined screen.

use std::collections::BTreeMap;

use cuesta_mesher::{Batch, Mesh, MeshId, MeshOptions, Mesher, Pool, Remesher};
use cuesta_world::{BlockBox, BlockId, ChunkPos, Column, ColumnPos, Generator, Registry, World};
use fastrand::Rng;

const ROCK: BlockId = BlockId(3);

#[derive(Default)]
struct Screen(BTreeMap<MeshId, Mesh>);

impl Screen {
    fn apply(&mut self, batches: impl IntoIterator<Item = Batch>) {
        for batch in batches {
            batch.remove.iter().for_each(|pos| drop(self.0.remove(pos)));
            self.0.extend(
                batch.insert.iter().map(|(id, shape)| (*id, shape.as_blocks().unwrap().clone())),
            );
        }
    }

    fn faces(&self) -> u64 {
        self.0.values().map(Mesh::faces).sum()
    }

    /// Whether this is what meshing every chunk from nothing gives.
    fn shows(&self, world: &World) -> bool {
        let mut mesher = Mesher::new();
        let mut fresh = BTreeMap::new();
        for pos in world.columns().flat_map(|column| (-4..4).map(move |y| column.chunk(y))) {
            let mut mesh = Mesh::new();
            if let Some(snapshot) = world.snapshot(pos) {
                mesher.mesh(&snapshot, MeshOptions::new(), &mut mesh);
            }
            fresh.extend((!mesh.is_empty()).then_some((MeshId::Chunk(pos), mesh)));
        }
        fresh == self.0
    }
}

fn start(world: &mut World, workers: usize) -> (Remesher, Screen) {
    let mut remesher = Remesher::new(&Pool::new(workers).unwrap(), MeshOptions::new());
    let mut screen = Screen::default();
    screen.apply(remesher.finish(world).unwrap());
    (remesher, screen)
}

#[test]
fn digging_a_chunk_corner_swaps_all_eight_meshes_together() {
    for workers in [0, 2] {
        let mut world = World::new(Registry::standard());
        world.fill(BlockBox::new([-4; 3], [3; 3]), ROCK).unwrap();
        let (remesher, mut screen) = start(&mut world, workers);
        // One job a frame, so that the eight cannot finish together by luck.
        let mut remesher = remesher.with_inline_budget(std::time::Duration::ZERO);

        world.set([0, 0, 0], BlockId::AIR).unwrap();
        let batches = remesher.finish(&mut world).unwrap();
        assert_eq!(batches.iter().map(|batch| batch.insert.len()).collect::<Vec<_>>(), [8]);
        screen.apply(batches);
        assert_eq!(screen.faces(), 6 * 64 + 6);
        assert!(screen.shows(&world));
    }
}

#[test]
fn a_chunk_edited_in_every_frame_still_updates_and_so_do_the_others() {
    let mut world = World::new(Registry::standard());
    let (remesher, mut screen) = start(&mut world, 0);
    // The edits come faster than the jobs: there are two chunks, and one job runs each frame.
    let mut remesher = remesher.with_inline_budget(std::time::Duration::ZERO);
    let mut swaps = 0;
    for frame in 0..30 {
        world.set([63, 1 + 2 * frame, 5], ROCK).unwrap();
        if frame == 7 {
            world.set([200, 5, 5], ROCK).unwrap();
        }
        let batches = remesher.update(&mut world, [0.0; 3]).unwrap();
        swaps += batches
            .iter()
            .flat_map(|b| &b.insert)
            .filter(|(id, _)| *id == MeshId::Chunk(ChunkPos::default()))
            .count();
        screen.apply(batches);
    }
    assert!(swaps >= 12, "only {swaps} swaps");
    assert_eq!(screen.0[&MeshId::Chunk(ChunkPos::new(3, 0, 0))].faces(), 6);
}

#[test]
fn an_edit_larger_than_the_queue_is_still_one_batch() {
    let mut world = World::new(Registry::standard());
    let (mut remesher, mut screen) = start(&mut world, 2);
    world.fill(BlockBox::new([0; 3], [639; 3]), ROCK).unwrap();
    let batches = remesher.finish(&mut world).unwrap();
    assert_eq!(batches.len(), 1);
    screen.apply(batches);
    assert_eq!(screen.faces(), 6 * 640 * 640);
}

/// Steps of up to 128 blocks between columns, so that cliffs expose chunks that are not stored.
struct Terraces;

impl Generator for Terraces {
    fn generate(&self, column: ColumnPos) -> Column {
        let height = (column.x + 2 * column.z).rem_euclid(3) * 64 - 64;
        Column::from_stacks(ROCK, |x, _, stack| {
            stack.up_to(height + i32::from(x / 32), ROCK).up_to(3, BlockId(11));
        })
    }
}

#[test]
fn any_mix_of_edits_unloads_and_shutdowns_ends_as_a_fresh_meshing_would() {
    for (seed, workers) in (0..).zip([0, 1, 2, 16, 0, 1, 2, 16]) {
        let mut rng = Rng::with_seed(seed);
        let mut world = World::generated(Registry::standard(), Terraces);
        let (mut remesher, mut screen) = start(&mut world, workers);
        for _ in 0..400 {
            let at = [rng.i32(-100..100), rng.i32(-150..150), rng.i32(-100..100)];
            let column = ColumnPos::new(rng.i32(-3..3), rng.i32(-3..3));
            let block = BlockId([0, 0, 1, 3, 9, 11][rng.usize(..6)]);
            match rng.u8(..100) {
                0..20 => drop(world.set(at, block).unwrap()),
                20..30 => drop(world.sphere(at, rng.f64() * 20.0, block).unwrap()),
                30..34 => drop(world.undo()),
                34..36 => drop(world.redo()),
                36..66 => world.load(column),
                // This cancels the jobs of up to nine columns.
                66..69 => drop(world.unload(column)),
                69 => {
                    // Shut the pool down with jobs in flight, and start again on a blank screen.
                    remesher = Remesher::new(&Pool::new(workers).unwrap(), MeshOptions::new());
                    screen = Screen::default();
                }
                _ => screen.apply(remesher.update(&mut world, at.map(f64::from)).unwrap()),
            }
        }
        screen.apply(remesher.finish(&mut world).unwrap());
        assert!(screen.faces() > 0 && screen.shows(&world), "seed {seed}, {workers} workers");
    }
}

#[test]
fn a_players_edit_is_meshed_before_direct_writes_and_is_not_undone_by_their_older_meshes() {
    let mut world = World::new(Registry::standard());
    let (remesher, mut screen) = start(&mut world, 0);
    // One job a frame.
    let mut remesher = remesher.with_inline_budget(std::time::Duration::ZERO);
    world.set_many_direct((0..40).map(|chunk| ([64 * chunk + 9, 9, 9], ROCK))).unwrap();
    assert!(remesher.update(&mut world, [0.0; 3]).unwrap().is_empty());

    // Its chunk has a job waiting, with a snapshot from before this edit.
    world.set([64 * 39 + 20, 9, 9], ROCK).unwrap();
    screen.apply(remesher.update(&mut world, [0.0; 3]).unwrap());
    assert_eq!((screen.0.len(), screen.faces()), (1, 12));
    screen.apply(remesher.finish(&mut world).unwrap());
    assert!(screen.faces() == 41 * 6 && screen.shows(&world));
}

#[test]
fn the_host_and_two_remeshers_all_learn_of_an_edit() {
    let mut world = World::new(Registry::standard());
    let mut remeshers = [0, 1].map(|workers| start(&mut world, workers));
    world.set([5, 5, 5], ROCK).unwrap();
    assert_eq!(world.take_changes().edits.len(), 1);
    for (remesher, screen) in &mut remeshers {
        screen.apply(remesher.finish(&mut world).unwrap());
        assert_eq!(screen.faces(), 6);
    }
}
