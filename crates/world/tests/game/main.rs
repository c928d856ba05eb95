//! Ticks, colliders, routes and sharing, each against a plain answer.

mod colliders;
mod routes;
mod rules;
mod sharing;
mod ticks;

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use cuesta_world::*;
use fastrand::Rng;

const AIR: BlockId = BlockId::AIR;
const ROCK: BlockId = BlockId(3);
const SAND: BlockId = BlockId(6);
const WATER: BlockId = BlockId(11);

fn registry() -> Registry {
    let mut registry = Registry::standard();
    registry.add_extras().unwrap();
    registry
}

fn id(world: &World, name: &str) -> BlockId {
    world.registry().clone().resolve(name).unwrap()
}

/// It loads the block's column.
fn name_at(world: &mut World, pos: impl Into<BlockPos>) -> String {
    let pos = pos.into();
    world.try_load(pos.chunk().column()).unwrap();
    world.registry().get(world.get(pos).unwrap()).unwrap().name().to_owned()
}

fn fill(world: &mut World, low: [i32; 3], high: [i32; 3], name: &str) {
    let block = world.registry_mut().resolve(name).unwrap();
    world.fill(BlockBox::new(low, high), block).unwrap();
}

fn places(region: BlockBox) -> impl Iterator<Item = [i32; 3]> {
    let low = region.min();
    let high = region.max();
    (low.y..=high.y).flat_map(move |y| {
        (low.z..=high.z).flat_map(move |z| (low.x..=high.x).map(move |x| [x, y, z]))
    })
}

fn place_in(region: BlockBox, rng: &mut Rng) -> [i32; 3] {
    [0, 1, 2].map(|axis| rng.i32(region.min().to_array()[axis]..=region.max().to_array()[axis]))
}

/// A box of up to `side` blocks a side.
fn box_in(region: BlockBox, side: i32, rng: &mut Rng) -> BlockBox {
    let low = BlockPos::from(place_in(region, rng));
    let high = low.offset([(); 3].map(|()| rng.i32(0..side)));
    BlockBox::new(low, high).intersection(region).unwrap()
}

/// Layers of blocks, each up to a height, over rock.
struct Layers(&'static [(i32, BlockId)]);

/// Rock under y = 0.
const PLAIN: Layers = Layers(&[(0, ROCK)]);

impl Generator for Layers {
    fn generate(&self, _: ColumnPos) -> Column {
        Column::from_stacks(ROCK, |_, _, stack| {
            self.0.iter().for_each(|&(top, block)| _ = stack.up_to(top, block));
        })
    }

    fn identity(&self) -> Option<GeneratorId> {
        Some(GeneratorId::new(format!("{:?}", self.0), 1))
    }
}

/// A store whose reads can be made to fail.
#[derive(Default)]
struct Memory {
    records: Mutex<BTreeMap<String, Vec<u8>>>,
    /// The read that fails, counted from 1 and from now.
    fails_in: AtomicUsize,
}

impl Memory {
    fn count_read(&self) -> Result<(), StoreError> {
        match self.fails_in.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)) {
            Ok(1) => Err(StoreError::transient("the cable is loose")),
            _ => Ok(()),
        }
    }

    fn open(self: &Arc<Self>, layers: Layers) -> World {
        let mut world = World::generated(registry(), layers);
        world.attach(self.clone()).unwrap();
        world
    }

    fn spoil(&self, key: &str) {
        assert!(self.records.lock().unwrap().insert(key.to_owned(), vec![7; 9]).is_some(), "{key}");
    }

    /// The plain, with the chunk over the origin damaged.
    fn damaged_plain() -> World {
        let store = Arc::new(Self::default());
        let mut world = store.open(PLAIN);
        world.set([1, 1, 1], ROCK).unwrap();
        world.save().unwrap().write().unwrap();
        store.spoil("chunk/0/0/0");
        store.open(PLAIN)
    }
}

impl Store for Memory {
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
            all.remove(&key);
            all.extend(record.map(|record| (key, record)));
        }
        Ok(())
    }
}

fn standard_ticks(world: &mut World) -> Ticks {
    let mut ticks = Ticks::standard(world.registry());
    ticks.follow(world).unwrap();
    ticks
}

fn save(world: &mut World, ticks: &mut Ticks) {
    ticks.store(world).unwrap();
    world.save().unwrap().write().unwrap();
}
