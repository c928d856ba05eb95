//! A passing fault never costs data or gives a wrong answer, and damage is refused or repaired.

mod damage;
mod files;
mod identity;
mod loading;
mod passing;

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
};

use cuesta_formats::{Recipe, Source};
use cuesta_mesher::Simd;
use cuesta_world::*;

const ROCK: BlockId = BlockId(3);

type Stored = BTreeMap<String, Vec<u8>>;

/// A store in memory, whose reads can be made to fail.
#[derive(Default)]
struct Flaky {
    records: Mutex<Stored>,
    reads: AtomicUsize,
    /// The number of the one read that fails, counted from 1.
    failing_read: AtomicUsize,
    is_down: AtomicBool,
}

impl Flaky {
    fn with(records: Stored) -> Arc<Self> {
        Arc::new(Self { records: Mutex::new(records), ..Self::default() })
    }

    fn records(&self) -> Stored {
        self.records.lock().unwrap().clone()
    }

    fn spoil(&self, key: &str) {
        let old = self.records.lock().unwrap().insert(key.to_owned(), vec![7; 9]);
        assert!(old.is_some(), "there is no {key}");
    }

    fn count_read(&self) -> Result<(), StoreError> {
        let number = self.reads.fetch_add(1, Relaxed) + 1;
        match number == self.failing_read.load(Relaxed) || self.is_down.load(Relaxed) {
            true => Err(StoreError::transient("the cable is loose")),
            false => Ok(()),
        }
    }
}

impl Store for Flaky {
    fn read(&self, key: &str) -> Result<Option<Vec<u8>>, StoreError> {
        self.count_read()?;
        Ok(self.records.lock().unwrap().get(key).cloned())
    }

    fn keys(&self, prefix: &str) -> Result<Vec<String>, StoreError> {
        self.count_read()?;
        Ok(self
            .records
            .lock()
            .unwrap()
            .keys()
            .filter(|key| key.starts_with(prefix))
            .cloned()
            .collect())
    }

    fn write(&self, records: &[(String, Option<Vec<u8>>)]) -> Result<(), StoreError> {
        let mut all = self.records.lock().unwrap();
        for (key, record) in records.iter().cloned() {
            match record {
                Some(record) => all.insert(key, record),
                None => all.remove(&key),
            };
        }
        Ok(())
    }
}

/// A lawn 16 km across, with its top at y = 0.
fn lawn() -> Recipe {
    Recipe::new(Source::Board([4096; 2]))
}

fn unattached() -> World {
    lawn().world(Simd::detect()).unwrap()
}

fn open(store: &Arc<Flaky>) -> World {
    let mut world = unattached();
    world.attach(store.clone()).unwrap();
    world
}

fn save(world: &mut World) {
    world.save().unwrap().write().unwrap();
}

/// A store of the lawn after some edits.
fn saved(edits: impl FnOnce(&mut World)) -> Arc<Flaky> {
    let store = Arc::default();
    let mut world = open(&store);
    edits(&mut world);
    save(&mut world);
    store
}

fn name_at(world: &mut World, pos: [i32; 3]) -> String {
    world.try_load(BlockPos::from(pos).chunk().column()).unwrap();
    world.registry().get(world.get(pos).unwrap()).unwrap().name().to_owned()
}

/// A tower 900 high at (1000, 1000).
fn build_tower(world: &mut World) {
    world.fill(BlockBox::new([1000, 0, 1000], [1023, 899, 1023]), ROCK).unwrap();
}

/// The top of the far column over the tower, at one level.
fn far_height(world: &World, level: u8) -> f32 {
    let tile = TilePos::new(level, 1010 >> (6 + level), 1010 >> (6 + level));
    let mut spans = Spans::default();
    let samples = Samples { origin: [1010; 2], spacing: tile.spacing(), size: [1; 2] };
    world.far_view(tile).unwrap().read().unwrap().survey(samples, &mut spans);
    spans.column(0).last().unwrap().top
}
