//! Reads that fail for now, and panics.

use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, atomic::Ordering::Relaxed},
};

use anyhow::ensure;
use cuesta_formats::Recipe;
use cuesta_ground::{Blueprint, Cell, Ground};
use cuesta_mesher::{MeshId, Pool, Simd};
use cuesta_terrain::{Terrain, TerrainError, TerrainOptions};
use cuesta_world::*;

use crate::*;

struct Game {
    world: World,
    ground: Ground,
}

impl Game {
    fn open(store: &Arc<Flaky>) -> anyhow::Result<Self> {
        let recipe = Recipe::read(&**store)?;
        let mut world = recipe.world(Simd::detect())?;
        world.attach(store.clone())?;
        Ok(Self { ground: Ground::new(&world, recipe.layout()?)?, world })
    }

    fn place(&mut self, name: &str, cell: Cell) -> anyhow::Result<u64> {
        let blueprint = Blueprint::built_in(name, self.world.registry_mut())?;
        Ok(self.ground.place(&mut self.world, &blueprint, cell, 0)?)
    }

    fn step(&mut self, step: fn(&mut World) -> Result<bool, EditError>) -> anyhow::Result<u64> {
        ensure!(step(&mut self.world)?, "there is no step");
        self.ground.follow(&self.world);
        Ok(0)
    }

    /// Saves, and forgets all that can be read again.
    fn save(&mut self) -> anyhow::Result<u64> {
        self.world.save().unwrap().write()?;
        self.world.unload_all();
        Ok(0)
    }

    /// What a save would make of the store, without the summaries, and the buildings.
    fn state(&mut self, store: &Flaky) -> (Stored, Vec<(u64, BlockBox)>) {
        let after = Flaky::with(store.records());
        after.write(&self.world.save().unwrap().records()).unwrap();
        let mut records = after.records();
        records.retain(|key, _| key.starts_with("chunk/") || key.starts_with("note/"));
        let mut buildings: Vec<_> = self.ground.buildings().map(|it| (it.id, it.bounds)).collect();
        buildings.sort_by_key(|(id, _)| *id);
        (records, buildings)
    }
}

const HOUSE: Cell = Cell::new(2050, 2050);
/// It crosses many columns, so a read can fail when a part of it has been written.
const STRIP: [[i32; 3]; 2] = [[-700, -1, 1001], [700, 0, 1002]];

type Command = fn(&mut Game) -> anyhow::Result<u64>;

const SCRIPT: [Command; 17] = [
    |game| Ok(game.world.set([1001, 900, 1001], ROCK)?),
    |game| Ok(game.world.fill(BlockBox::new(STRIP[0], STRIP[1]), BlockId(4))?),
    Game::save,
    |game| game.step(World::try_undo),
    Game::save,
    |game| game.step(World::try_redo),
    |game| Ok(game.ground.paint(&mut game.world, HOUSE, ROCK)?),
    |game| game.place("house", HOUSE.offset([14, 0])),
    |game| Ok(game.ground.move_to(&mut game.world, 1, HOUSE.offset([1, 0]), 1).map(|()| 0)?),
    Game::save,
    |game| Ok(game.ground.remove(&mut game.world, 2).map(|()| 0)?),
    |game| Ok(game.ground.forget(&mut game.world, 3).map(|()| 0)?),
    |game| Ok(game.world.sphere([1010, 400, 1010], 9.0, BlockId::AIR)?),
    Game::save,
    |game| Ok(game.world.audit()?.edited_chunks),
    |game| Ok(game.world.repair()?),
    Game::save,
];

/// Runs the script, and repeats a command that fails. Returns the answers, and the number of failures.
fn run_script(store: &Arc<Flaky>) -> (Vec<u64>, usize) {
    let mut failures = 0;
    let mut check = |error: anyhow::Error| {
        let message = format!("{error:#}");
        assert!(
            message.contains("the cable is loose") && !message.contains("damaged"),
            "{message}"
        );
        failures += 1;
    };
    let mut game = Game::open(store).map_err(&mut check).or_else(|()| Game::open(store)).unwrap();
    let mut answers = Vec::new();
    for (line, command) in SCRIPT.iter().enumerate() {
        let before = game.state(store);
        answers.push(command(&mut game).unwrap_or_else(|error| {
            check(error);
            assert!(game.state(store) == before, "line {line} changed something");
            command(&mut game).unwrap()
        }));
    }
    assert_eq!(game.world.damage().count() + game.ground.damage().count(), 0);
    (answers, failures)
}

#[test]
fn whichever_read_fails_its_command_changes_nothing_works_when_repeated_and_the_save_is_the_same() {
    let start = Arc::<Flaky>::default();
    lawn().write(&*start).unwrap();
    let mut game = Game::open(&start).unwrap();
    build_tower(&mut game.world);
    game.world.set([-650, 0, 1000], ROCK).unwrap();
    game.world.set([650, 0, 1000], ROCK).unwrap();
    for (name, step) in [("house", 0), ("well", 20), ("lantern", 40)] {
        game.place(name, HOUSE.offset([0, step])).unwrap();
    }
    game.save().unwrap();

    let sound = Flaky::with(start.records());
    let (answers, failures) = run_script(&sound);
    let reads = sound.reads.load(Relaxed);
    assert!(failures == 0 && reads > 200, "{reads}");
    let mut unnoticed = 0;
    for failing in 1..=reads {
        let store = Flaky::with(start.records());
        store.failing_read.store(failing, Relaxed);
        let (found, failures) = run_script(&store);
        assert!(found == answers && store.records() == sound.records(), "read {failing}");
        unnoticed += usize::from(failures == 0);
    }
    // The last id is read only to spare writing it again, so that read may fail with no harm.
    assert_eq!(unnoticed, 1);
}

#[test]
fn a_column_that_cannot_be_read_is_not_loaded_and_not_damaged() {
    let store = saved(build_tower);
    let mut world = open(&store);
    let column = ColumnPos::new(15, 15);
    store.is_down.store(true, Relaxed);
    world.load(column);
    world.insert(world.loader().load(column));
    assert!(world.try_load(column).unwrap_err().is_transient());
    assert_eq!((world.get([1000, 5, 1000]), world.damage().count()), (None, 0));
    assert!(!world.discard_damage(column.chunk(0)));

    store.is_down.store(false, Relaxed);
    assert_eq!(name_at(&mut world, [1000, 5, 1000]), "rock");
}

#[test]
fn terrain_reports_a_failing_store_and_then_shows_what_a_sound_one_would() {
    let store = saved(build_tower);
    let show = |is_down_at_first: bool| {
        let mut world = open(&store);
        let options = TerrainOptions::new().distance(2000.0).detail(1.0).light(false);
        let mut terrain = Terrain::new(&world, &Pool::new(1).unwrap(), options).unwrap();
        let mut screen = BTreeMap::<MeshId, usize>::new();
        let mut errors = 0;
        store.is_down.store(is_down_at_first, Relaxed);
        while !terrain.is_settled() {
            match terrain.update(&mut world, &[[900.0, 9.0, 900.0]]) {
                Ok(batches) => batches.into_iter().for_each(|batch| {
                    batch.remove.iter().for_each(|id| _ = screen.remove(id));
                    screen.extend(batch.insert.iter().map(|(id, data)| (*id, data.bytes())));
                }),
                Err(error) => {
                    assert!(matches!(error, TerrainError::Store(cause) if cause.is_transient()));
                    errors += 1;
                    store.is_down.store(errors < 2, Relaxed);
                }
            }
            terrain.wait();
        }
        assert_eq!((errors >= 2, world.damage().count()), (is_down_at_first, 0));
        screen
    };
    assert_eq!(show(true), show(false));
}

#[test]
fn after_a_panic_in_a_transaction_its_edits_are_gone_and_saving_and_undo_go_on() {
    let store = Arc::default();
    let mut world = open(&store);
    world.set([0, 1, 0], ROCK).unwrap();
    let panicking = |world: &mut World| -> Result<(), EditError> {
        world.set([0, 2, 0], ROCK)?;
        world.set_note("half", Some(b"done"))?;
        world.transaction(|_| panic!("on purpose"))
    };
    assert!(catch_unwind(AssertUnwindSafe(|| world.transaction(panicking))).is_err());

    world.set([0, 3, 0], ROCK).unwrap();
    save(&mut world);
    let mut reopened = open(&store);
    assert_eq!([1, 2, 3].map(|y| name_at(&mut reopened, [0, y, 0])), ["rock", "air", "rock"]);
    assert_eq!(reopened.note("half"), Ok(None));
    assert_eq!([(); 3].map(|()| world.undo()), [true, true, false]);
}
