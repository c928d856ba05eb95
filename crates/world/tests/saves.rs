//! Saving through a store of the host's own, and edits as they look from afar.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
};

use cuesta_world::*;
use fastrand::Rng;

#[derive(Default)]
struct Memory {
    records: Mutex<BTreeMap<String, Vec<u8>>>,
    is_full: AtomicBool,
    reads: AtomicUsize,
    writes: AtomicUsize,
}

impl Store for Memory {
    fn read(&self, key: &str) -> Result<Option<Vec<u8>>, StoreError> {
        self.reads.fetch_add(1, Relaxed);
        Ok(self.records.lock().unwrap().get(key).cloned())
    }

    fn keys(&self, prefix: &str) -> Result<Vec<String>, StoreError> {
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
        if self.is_full.load(Relaxed) {
            return Err(StoreError::new("the disk is full"));
        }
        self.writes.store(records.len(), Relaxed);
        let mut all = self.records.lock().unwrap();
        for (key, record) in records.iter().cloned() {
            all.remove(&key);
            all.extend(record.map(|record| (key, record)));
        }
        Ok(())
    }
}

/// Rock under y = 0, which counts the columns that it makes.
struct Plain(Registry, Arc<AtomicUsize>);

impl Generator for Plain {
    fn generate(&self, _: ColumnPos) -> Column {
        self.1.fetch_add(1, Relaxed);
        Column::from_stacks(ROCK, |_, _, stack| _ = stack.up_to(0, ROCK))
    }

    fn far(&self) -> Option<&dyn FarGenerator> {
        Some(self)
    }
}

impl FarGenerator for Plain {
    fn survey(&self, samples: Samples, spans: &mut Spans) {
        for _ in 0..samples.count() {
            spans.push(Span { bottom: f32::NEG_INFINITY, ..Span::from_block(&self.0, ROCK, 0, 0) });
            spans.end_column();
        }
    }
}

const ROCK: BlockId = BlockId(3);

fn open_with(store: &Arc<Memory>, registry: Registry) -> (World, Arc<AtomicUsize>) {
    let made = Arc::default();
    let mut world = World::generated(registry.clone(), Plain(registry, Arc::clone(&made)));
    world.attach(store.clone()).unwrap();
    (world, made)
}

fn open(store: &Arc<Memory>) -> World {
    open_with(store, Registry::standard()).0
}

fn save(world: &mut World) {
    world.save().unwrap().write().unwrap();
}

fn name_at(world: &mut World, pos: [i32; 3]) -> String {
    world.load(BlockPos::from(pos).chunk().column());
    world.registry().get(world.get(pos).unwrap()).unwrap().name().to_owned()
}

/// The heights that are filled in the far column over a place.
fn far_column(world: &World, level: u8, [x, z]: [i32; 2]) -> Vec<[f32; 2]> {
    let tile = TilePos::new(level, x >> (6 + level), z >> (6 + level));
    let mut spans = Spans::default();
    let samples = Samples { origin: [x.into(), z.into()], spacing: tile.spacing(), size: [1; 2] };
    world.far_view(tile).unwrap().read().unwrap().survey(samples, &mut spans);
    let mut filled: Vec<[f32; 2]> = Vec::new();
    for span in spans.column(0) {
        match filled.last_mut() {
            Some(last) if last[1] == span.bottom => last[1] = span.top,
            _ => filled.push([span.bottom.max(-999.0), span.top]),
        }
    }
    filled
}

#[test]
fn any_edits_undoing_unloading_failed_saves_and_reopening_agree_with_a_plain_map() {
    for seed in 0..3 {
        let mut rng = Rng::with_seed(seed);
        let store = Arc::<Memory>::default();
        let mut world = open(&store);
        let mut history = vec![BTreeMap::new()];
        let mut saved = BTreeMap::new();
        let mut late = None;
        for _ in 0..300 {
            let at = [(); 3].map(|()| rng.i32(-8..8));
            match rng.u8(..12) {
                0 => world.unload_all(),
                1 if world.undo() => drop(history.pop()),
                2 | 3 => {
                    store.is_full.store(rng.bool(), Relaxed);
                    if world.save().unwrap().write().is_ok() {
                        saved = history.last().unwrap().clone();
                        // An older save that is written late must not win.
                        late.take().into_iter().for_each(|save: Save| save.write().unwrap());
                    }
                }
                4 => late = world.save(),
                5 => (world, history, late) = (open(&store), vec![saved.clone()], None),
                _ => {
                    let name = ["air", "rock", "glass", "#102030", "#40506080"][rng.usize(..5)];
                    let block = world.registry_mut().resolve(name).unwrap();
                    let region = BlockBox::new(at, at.map(|c| c / 3));
                    if world.fill(region, block).unwrap() > 0 {
                        let map = history.push_mut(history.last().unwrap().clone());
                        let all = (0..4096).map(|i| [i % 16 - 8, i / 16 % 16 - 8, i / 256 - 8]);
                        map.extend(all.filter(|&pos| region.contains(pos)).map(|pos| (pos, name)));
                    }
                }
            }
            for pos in (0..40).map(|_| [(); 3].map(|()| rng.i32(-8..8))) {
                let generated = if pos[1] < 0 { "rock" } else { "air" };
                assert_eq!(
                    name_at(&mut world, pos),
                    *history.last().unwrap().get(&pos).unwrap_or(&generated)
                );
            }
        }
    }
}

#[test]
fn a_transaction_that_fails_leaves_no_block_no_note_and_no_undo() {
    let mut world = open(&Arc::default());
    let result = world.transaction(|world| {
        world.set([0, 5, 0], ROCK)?;
        world.set_note("half", Some(b"done")).unwrap();
        assert!(world.save().is_none());
        world.set([0, i32::MAX, 0], ROCK)
    });
    assert!(result.is_err() && !world.undo());
    assert_eq!((name_at(&mut world, [0, 5, 0]), world.note("half")), ("air".into(), Ok(None)));
}

#[test]
fn opening_reads_and_saving_writes_only_what_is_near_or_changed() {
    let cost = |chunks: i32| {
        let store = Arc::<Memory>::default();
        let mut world = open(&store);
        (0..chunks).for_each(|i| {
            assert_eq!(world.set([1_000_000 + i % 8 * 64, i / 8 * 64, 0], BlockId(1)), Ok(1))
        });
        save(&mut world);
        store.reads.store(0, Relaxed);
        let mut world = open(&store);
        world.set([5, 5, 5], ROCK).unwrap();
        save(&mut world);
        [&store.reads, &store.writes].map(|count| count.load(Relaxed))
    };
    assert!(cost(10) == cost(1000) && cost(10).iter().all(|&records| records < 25));
}

#[test]
fn blocks_keep_their_names_when_a_pack_is_reordered_or_loses_one() {
    let with = |names: &[&str]| {
        let toml: String =
            names.iter().map(|name| format!("[blocks.{name}]\ncolor = '#112233'\n")).collect();
        let mut registry = Registry::standard();
        registry.add_pack(&toml, |_| Err(String::new())).map(|()| registry).unwrap()
    };
    let store = Arc::<Memory>::default();
    for (round, names) in
        [&["jade", "onyx"][..], &["onyx", "jade"], &["onyx"], &["jade"]].into_iter().enumerate()
    {
        let mut world = open_with(&store, with(names)).0;
        let block = world.registry().find(names[0]).unwrap();
        world.set([round as i32, 0, 0], block).unwrap();
        let jade = world.registry().get(world.get([0; 3]).unwrap()).unwrap();
        let color =
            if names.contains(&"jade") { [0x11, 0x22, 0x33, 255] } else { [255, 0, 255, 255] };
        assert_eq!((jade.name(), jade.color()), ("jade", color));
        save(&mut world);
    }
    assert_eq!(
        [0, 1, 2, 3].map(|x| name_at(&mut open(&store), [x, 0, 0])),
        ["jade", "onyx", "onyx", "jade"]
    );
}

#[test]
fn a_damaged_chunk_is_reported_and_kept_until_it_is_discarded() {
    let store = Arc::<Memory>::default();
    let mut world = open(&store);
    world.fill(BlockBox::new([70, 63, -3], [70, 64, -3]), ROCK).unwrap();
    save(&mut world);
    store.records.lock().unwrap().insert("chunk/1/-1/0".into(), vec![7; 9]);

    let mut world = open(&store);
    let chunk = ChunkPos::new(1, 0, -1);
    assert!(
        matches!(world.set([71, 2, -3], ROCK), Err(EditError::Damaged(damage)) if damage.region == chunk.blocks())
    );
    assert!(world.fill(BlockBox::new([60, 2, -3], [71, 2, -3]), ROCK).is_err());
    assert_eq!([[60, 2, -3], [70, 64, -3]].map(|pos| name_at(&mut world, pos)), ["air", "rock"]);
    world.set([70, 65, -3], ROCK).unwrap();
    save(&mut world);
    assert_eq!(
        (world.audit().unwrap().damage.len(), store.read("chunk/1/-1/0")),
        (1, Ok(Some(vec![7; 9])))
    );

    assert!(world.discard_damage(chunk) && world.set([71, 2, -3], ROCK) == Ok(1));
    save(&mut world);
    assert_eq!(open(&store).audit().unwrap().damage, []);
}

#[test]
fn a_tower_a_pit_and_a_bridge_show_at_every_level_before_and_after_reopening_with_no_chunk_loaded()
{
    let store = Arc::<Memory>::default();
    let mut world = open(&store);
    world.fill(BlockBox::new([10_000, 0, 0], [10_023, 199, 23]), BlockId(1)).unwrap();
    world.fill(BlockBox::new([11_008, -40, 0], [11_071, -1, 63]), BlockId::AIR).unwrap();
    world.fill(BlockBox::new([12_000, 100, 0], [12_400, 109, 15]), BlockId(8)).unwrap();
    world.set([13_000, 0, 0], BlockId(4)).unwrap();
    save(&mut world);
    let (reopened, made) = open_with(&store, Registry::standard());
    for (world, level) in
        [&world, &reopened].into_iter().flat_map(|world| (1..=6).map(move |level| (world, level)))
    {
        assert_eq!(far_column(world, level, [10_010, 10]), [[-999.0, 200.0]], "{level}");
        assert_eq!(far_column(world, level, [11_040, 30]), [[-999.0, -40.0]], "{level}");
        assert_eq!(
            far_column(world, level, [12_200, 8]),
            [[-999.0, 0.0], [100.0, 110.0]],
            "{level}"
        );
        // One block does not swell into a cube.
        assert_eq!(far_column(world, level, [13_000, 0]), [[-999.0, 0.0]], "{level}");
    }
    assert_eq!(made.load(Relaxed), 0);
    while world.undo() {}
    save(&mut world);
    assert_eq!(store.keys("").unwrap(), ["world"]);
}

#[test]
fn a_pole_fades_before_it_is_eight_blocks_wide_but_a_thin_wall_stays() {
    let mut world = open(&Arc::default());
    world.fill(BlockBox::new([5, 0, 5], [5, 55, 5]), BlockId(1)).unwrap();
    world.fill(BlockBox::new([1024, 0, 5], [1400, 55, 5]), BlockId(1)).unwrap();
    save(&mut world);
    for level in 1..=7 {
        let pole = if level < 3 { 56.0 } else { 0.0 };
        assert_eq!(far_column(&world, level, [5, 5]), [[-999.0, pole]], "{level}");
        assert_eq!(far_column(&world, level, [1100, 5]), [[-999.0, 56.0]], "{level}");
    }
}

/// A plain that gives these answers first, from the last.
struct Unsteady(Plain, Mutex<Vec<Generated>>);

impl Generator for Unsteady {
    fn generate(&self, pos: ColumnPos) -> Column {
        self.0.generate(pos)
    }

    fn try_generate(&self, pos: ColumnPos) -> Generated {
        self.1.lock().unwrap().pop().unwrap_or_else(|| self.0.try_generate(pos))
    }

    fn far(&self) -> Option<&dyn FarGenerator> {
        Some(&self.0)
    }
}

#[test]
fn saved_and_unsaved_edits_outlast_a_source_that_is_late_fails_or_is_damaged() {
    let (store, column) = (Arc::<Memory>::default(), ColumnPos::new(0, 0));
    let source = Arc::new(Unsteady(Plain(Registry::standard(), Arc::default()), Mutex::default()));
    let mut world = World::generated(Registry::standard(), source.clone());
    world.attach(store.clone()).unwrap();
    for (step, is_saved) in [(0, true), (1, false)] {
        world.fill(BlockBox::new([0, 70 * step, 0], [9, 70 * step + 69, 9]), ROCK).unwrap();
        if is_saved {
            save(&mut world);
        }
        world.unload_all();
        let answers = [
            Generated::Damaged("torn".into()),
            Generated::Failed("down".into()),
            Generated::NotYet,
        ];
        source.1.lock().unwrap().extend(answers);
        for is_late in [true, false] {
            let error = world.try_insert(world.loader().load(column)).unwrap_err();
            assert_eq!((error.column(), error.is_late()), (Some(column), is_late));
        }
        world.try_insert(world.loader().load(column)).unwrap();
        assert_eq!(world.damage().count(), 1);
        save(&mut world);
        world.unload_all();

        let mut reopened = open(&store);
        assert_eq!(far_column(&reopened, 2, [4, 4]), [[-999.0, 70.0 * (step + 1) as f32]]);
        for y in [-1, 5, 70 * step + 69] {
            assert_eq!(name_at(&mut reopened, [4, y, 4]), "rock");
            assert_eq!(name_at(&mut world, [4, y, 4]), "rock");
        }
    }
}

#[test]
fn a_huge_fill_keeps_little_memory_and_can_be_undone() {
    let mut world = open(&Arc::default());
    assert_eq!(
        world.fill(BlockBox::new([1, -300, 1], [2000, 299, 2000]), BlockId(1)),
        Ok(600 * 2000 * 2000)
    );
    let bytes: usize = world.chunks().map(|(_, chunk)| chunk.bytes()).sum();
    // The newest 32 columns may have grown since they were measured.
    let largest = world.columns().map(|pos| world.column(pos).unwrap().bytes()).max().unwrap();
    assert!(bytes < (48 << 20) + 32 * largest && world.columns().len() < 32 * 32, "{bytes}");
    assert!(world.undo_bytes() < World::UNDO_BYTES / 8);
    assert!(world.undo() && name_at(&mut world, [300, -1, 300]) == "rock");
}

#[test]
fn edits_to_a_finite_world_that_was_streamed_open_with_all_its_chunks_at_hand() {
    struct Finite(BlockBox);
    impl Generator for Finite {
        fn generate(&self, _: ColumnPos) -> Column {
            Column::EMPTY
        }

        fn bounds(&self) -> Option<BlockBox> {
            Some(self.0)
        }
    }
    let (bounds, store) = (BlockBox::new([0; 3], [999; 3]), Arc::new(Memory::default()));
    let mut streamed = World::generated(Registry::standard(), Finite(bounds));
    streamed.attach(store.clone()).unwrap();
    streamed.set([300, 5, 300], BlockId(3)).unwrap();
    streamed.save().unwrap().write().unwrap();
    let mut whole = World::from_chunks(Registry::standard(), bounds, []);
    whole.attach(store).unwrap();
    assert_eq!(whole.get([300, 5, 300]), Some(BlockId(3)));
}
