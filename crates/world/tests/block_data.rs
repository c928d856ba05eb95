//! Bytes that single blocks carry.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use cuesta_world::*;
use fastrand::Rng;

#[derive(Default)]
struct Memory {
    records: Mutex<BTreeMap<String, Vec<u8>>>,
    /// Reading, listing or writing a key that starts with this fails for now.
    failing: Mutex<Option<&'static str>>,
    /// The records read, lists asked for and keys listed.
    reads: AtomicUsize,
    /// The records in the last write.
    writes: AtomicUsize,
}

impl Memory {
    fn fail(&self, prefix: Option<&'static str>) {
        *self.failing.lock().unwrap() = prefix;
    }

    fn check(&self, key: &str) -> Result<(), StoreError> {
        match *self.failing.lock().unwrap() {
            Some(prefix) if key.starts_with(prefix) => Err(StoreError::transient("busy")),
            _ => Ok(()),
        }
    }

    fn spoil(&self, key: &str) {
        *self.records.lock().unwrap().get_mut(key).unwrap() = vec![7; 9];
    }

    fn copy(&self) -> Arc<Self> {
        Arc::new(Self { records: self.records.lock().unwrap().clone().into(), ..Self::default() })
    }
}

impl Store for Memory {
    fn read(&self, key: &str) -> Result<Option<Vec<u8>>, StoreError> {
        self.check(key)?;
        self.reads.fetch_add(1, Relaxed);
        Ok(self.records.lock().unwrap().get(key).cloned())
    }

    fn keys(&self, prefix: &str) -> Result<Vec<String>, StoreError> {
        self.check(prefix)?;
        let records = self.records.lock().unwrap();
        let later = records.range(prefix.to_owned()..).map(|(key, _)| key.clone());
        let keys: Vec<_> = later.take_while(|key| key.starts_with(prefix)).collect();
        self.reads.fetch_add(1 + keys.len(), Relaxed);
        Ok(keys)
    }

    fn write(&self, records: &[(String, Option<Vec<u8>>)]) -> Result<(), StoreError> {
        records.iter().try_for_each(|(key, _)| self.check(key))?;
        self.writes.store(records.len(), Relaxed);
        let mut all = self.records.lock().unwrap();
        for (key, record) in records.iter().cloned() {
            all.remove(&key);
            all.extend(record.map(|record| (key, record)));
        }
        Ok(())
    }
}

/// Rock under y = 0.
struct Plain;

impl Generator for Plain {
    fn generate(&self, _: ColumnPos) -> Column {
        Column::from_stacks(ROCK, |_, _, stack| _ = stack.up_to(0, ROCK))
    }
}

const AIR: BlockId = BlockId::AIR;
const ROCK: BlockId = BlockId(1);
const CHEST: BlockId = BlockId(2);
const OPEN_CHEST: BlockId = BlockId(3);
const CHESTNUT: BlockId = BlockId(4);
const SPOT: [i32; 3] = [-3, 5, 70];
const SPOT_KEY: &str = "data/-1/1/-3/5/70";

fn registry() -> Registry {
    let mut registry = Registry::new();
    for name in ["rock", "chest", "chest[open=true]", "chestnut"] {
        registry.add(Block::colored(name, BlockKind::Opaque, [255; 4])).unwrap();
    }
    registry
}

fn open(store: &Arc<Memory>) -> World {
    let mut world = World::generated(registry(), Plain);
    world.attach(store.clone()).unwrap();
    world
}

fn save(world: &mut World) {
    world.save().unwrap().write().unwrap();
}

fn put_chest(world: &mut World, pos: [i32; 3], text: &str) {
    world.set(pos, CHEST).unwrap();
    world.set_block_data(pos, Some(text.as_bytes())).unwrap();
}

/// A store whose world has a chest of gold at [`SPOT`].
fn saved_chest() -> Arc<Memory> {
    let store = Arc::default();
    let mut world = open(&store);
    put_chest(&mut world, SPOT, "gold");
    save(&mut world);
    store
}

fn text_at(world: &World, pos: [i32; 3]) -> Option<String> {
    world.block_data(pos).unwrap().map(|bytes| String::from_utf8(bytes.to_vec()).unwrap())
}

#[track_caller]
fn assert_spot(world: &mut World, block: BlockId, text: Option<&str>) {
    assert_eq!(text_at(world, SPOT).as_deref(), text);
    world.load(BlockPos::from(SPOT).chunk().column());
    assert_eq!(world.get(SPOT), Some(block));
}

#[test]
fn digging_a_block_drops_its_data_and_undoing_brings_it_back() {
    let mut world = World::new(registry());
    put_chest(&mut world, SPOT, "gold");
    world.set(SPOT, AIR).unwrap();
    assert_spot(&mut world, AIR, None);
    assert!(world.undo());
    assert_spot(&mut world, CHEST, Some("gold"));
    assert!(world.redo());
    world.set(SPOT, CHEST).unwrap();
    assert_spot(&mut world, CHEST, None);
}

#[test]
fn every_kind_of_write_drops_data_unless_only_the_state_changes_or_its_transaction_fails() {
    type Write = fn(&mut World, BlockId) -> Result<u64, EditError>;
    let writes: [Write; 8] = [
        |world, block| world.set(SPOT, block),
        |world, block| world.fill(BlockBox::new([-40, 0, 60], [3, 40, 99]), block),
        |world, block| world.fill(BlockPos::from(SPOT).chunk().blocks(), block),
        |world, block| world.sphere(SPOT, 2.0, block),
        |world, block| world.stamp(&Model::new([(SPOT.into(), block)]).unwrap()),
        |world, block| world.set_direct(SPOT, block),
        |world, block| {
            let mut server = World::new(registry());
            server.set(SPOT, ROCK)?;
            let reader = server.subscribe(FeedDetail::Blocks);
            server.set(SPOT, block)?;
            let messages = server.read_changes(&reader).unwrap().to_messages(&registry()).unwrap();
            world.apply_message(&messages[0])
        },
        |world, block| {
            let column = Column::from_stacks(ROCK, |_, _, stack| _ = stack.up_to(9, block));
            world.replace_column(BlockPos::from(SPOT).chunk().column(), column).map(|()| 1)
        },
    ];
    let store = saved_chest();
    let gold = Some("gold");
    for write in writes {
        for (block, text) in [(AIR, None), (CHESTNUT, None), (CHEST, gold), (OPEN_CHEST, gold)] {
            let mut world = open(&store);
            let failed = world.transaction(|world| {
                write(world, block).unwrap();
                assert_spot(world, block, text);
                world.unload_all();
                store.fail(Some(""));
                Err::<(), ()>(())
            });
            store.fail(None);
            assert!(failed.is_err());
            assert_spot(&mut world, CHEST, gold);
        }
    }
}

#[test]
fn a_block_that_is_dug_and_put_back_in_one_direct_write_has_no_data() {
    let mut world = open(&saved_chest());
    world.set_many_direct([(SPOT, AIR), (SPOT, CHEST)]).unwrap();
    assert_spot(&mut world, CHEST, None);
}

#[test]
fn a_new_floor_under_a_column_drops_the_data_of_the_old_one() {
    let floor = |block| Column::from_stacks(block, |_, _, stack| _ = stack.up_to(0, block));
    let mut world = World::new(registry());
    world.replace_column(ColumnPos::new(0, 0), floor(ROCK)).unwrap();
    world.set_block_data([1, -5000, 1], Some(b"ore")).unwrap();
    world.replace_column(ColumnPos::new(0, 0), floor(CHESTNUT)).unwrap();
    assert_eq!(text_at(&world, [1, -5000, 1]), None);
}

#[test]
fn undoing_after_a_direct_write_puts_no_data_on_another_block() {
    let mut world = open(&saved_chest());
    world.set_block_data(SPOT, Some(b"silver")).unwrap();
    let grow = |world: &mut World| {
        world.set(SPOT, CHESTNUT)?;
        world.set_block_data(SPOT, Some(b"ripe"))
    };
    world.direct_transaction(grow).unwrap();
    assert!(world.undo());
    assert_spot(&mut world, CHESTNUT, Some("ripe"));

    let mut world = open(&saved_chest());
    world.set(SPOT, OPEN_CHEST).unwrap();
    world.direct_transaction(grow).unwrap();
    assert!(world.undo());
    assert_spot(&mut world, CHEST, None);
    assert!(world.redo());
    assert_spot(&mut world, CHESTNUT, Some("ripe"));
}

#[test]
fn air_too_many_bytes_and_places_outside_the_world_are_refused() {
    let store = saved_chest();
    let mut world = open(&store);
    let large = vec![1; World::MAX_BLOCK_DATA + 1];
    assert_eq!(world.set_block_data(SPOT, Some(&large)), Err(EditError::DataTooLarge(large.len())));
    assert_eq!(world.set_block_data([0; 3], Some(b"")), Err(EditError::DataOnAir([0; 3].into())));
    let outside = world.set_block_data([i32::MIN; 3], Some(b""));
    assert!(matches!(outside, Err(EditError::OutOfBounds { .. })));
    assert!(!world.has_unsaved() && !world.undo());

    for bytes in [&large[1..], &[]] {
        world.set_block_data(SPOT, Some(bytes)).unwrap();
        save(&mut world);
        assert!(open(&store).block_data(SPOT).unwrap().as_deref() == Some(bytes));
    }
}

#[test]
fn a_store_that_fails_for_now_refuses_the_edit_which_works_later() {
    // The first fails the list of a column's blocks, and the second only the block's own record.
    for failing in ["data/", SPOT_KEY] {
        let store = saved_chest();
        let mut world = open(&store);
        store.fail(Some(failing));
        assert!(world.block_data(SPOT).unwrap_err().is_transient());
        assert!(world.discard_damaged_data(SPOT).is_err() && world.audit().is_err());
        for refused in [world.set(SPOT, AIR), world.set_direct(SPOT, AIR)] {
            assert!(matches!(refused, Err(EditError::Store(error)) if error.is_transient()));
        }
        store.fail(None);
        assert_spot(&mut world, CHEST, Some("gold"));

        // One step that fails half way through being redone.
        let below = [-3, -1, 70];
        world.set_block_data(below, Some(b"ore")).unwrap();
        world.set(SPOT, AIR).unwrap();
        world.join_last_edits();
        assert!(world.undo());
        save(&mut world);
        world.unload_all();
        store.fail(Some(failing));
        assert!(world.try_redo().is_err());
        store.fail(None);
        assert_spot(&mut world, CHEST, Some("gold"));
        assert_eq!(text_at(&world, below), None);
        assert!(world.redo());
        assert_spot(&mut world, AIR, None);
        assert_eq!(text_at(&world, below).as_deref(), Some("ore"));
    }
    let store = saved_chest();
    store.fail(Some("has-data"));
    assert!(World::generated(registry(), Plain).attach(store).is_err());
}

#[test]
fn damaged_data_is_reported_and_holds_its_block_until_it_is_discarded() {
    let store = saved_chest();
    let mut world = open(&store);
    assert_eq!(world.discard_damaged_data(SPOT), Ok(false));
    store.spoil(SPOT_KEY);
    assert!(!world.block_data(SPOT).unwrap_err().is_transient());
    assert_eq!(world.audit().unwrap().damaged_data, [SPOT.into()]);
    let refused = world.sphere(SPOT, 3.0, ROCK);
    assert!(matches!(refused, Err(EditError::DamagedData { pos, .. }) if pos == SPOT.into()));
    assert_eq!(world.set([-4, 5, 70], ROCK), Ok(1));

    assert_eq!(world.discard_damaged_data(SPOT), Ok(true));
    save(&mut world);
    assert_spot(&mut open(&store), CHEST, None);
}

#[test]
fn discarding_a_damaged_chunk_drops_its_data() {
    let store = saved_chest();
    store.spoil("chunk/-1/1/0");
    let mut world = open(&store);
    let chunk = BlockPos::from(SPOT).chunk();
    store.fail(Some("data/"));
    assert!(!world.discard_damage(chunk));
    store.fail(None);
    assert_eq!(text_at(&world, SPOT).as_deref(), Some("gold"));
    assert!(world.discard_damage(chunk));
    save(&mut world);
    assert_spot(&mut open(&store), AIR, None);
}

#[test]
fn recovering_brings_data_back_only_to_the_blocks_that_it_was_set_on() {
    let store = saved_chest();
    let backup = store.copy();
    let mut world = open(&store);
    world.set([500, -1, 0], CHEST).unwrap();
    save(&mut world);
    world.set_block_data([500, -1, 0], Some(b"newer than the backup")).unwrap();
    world.set(SPOT, ROCK).unwrap();
    put_chest(&mut world, [0; 3], "wool");
    let mut records = world.save().unwrap().records();
    records.sort_by_key(|(key, _)| !key.starts_with("data/"));

    let mut world = open(&backup);
    world.recover(&records).unwrap();
    assert_eq!(world.blocks_with_data(BlockBox::WORLD), Ok([[0; 3].into()].into()));
    assert_eq!(text_at(&world, [0; 3]).as_deref(), Some("wool"));
    assert!(world.undo());
    assert_eq!(text_at(&world, [0; 3]), None);
    assert_spot(&mut world, CHEST, Some("gold"));
}

#[test]
fn a_host_can_follow_changes_to_data() {
    let mut world = open(&saved_chest());
    put_chest(&mut world, [0; 3], "wool");
    let seen = world.revision();
    world.set(SPOT, AIR).unwrap();
    world.undo();
    save(&mut world);
    world.unload_all();
    assert_eq!(world.block_data_since(seen).collect::<Vec<_>>(), [SPOT.into()]);
    assert_eq!(world.block_data_since(world.revision()).count(), 0);
}

#[test]
fn opening_editing_and_saving_cost_the_same_however_much_data_there_is_elsewhere() {
    let cost = |blocks: i32| {
        let store = saved_chest();
        let mut world = open(&store);
        for i in 0..blocks {
            world.set_block_data([1000 + i % 300, -1, i / 300], Some(b"ore")).unwrap();
        }
        save(&mut world);
        store.reads.store(0, Relaxed);
        let mut world = open(&store);
        world.set(SPOT, AIR).unwrap();
        world.set_block_data([1000, -1, 0], Some(b"coal")).unwrap();
        save(&mut world);
        [&store.reads, &store.writes].map(|count| count.load(Relaxed))
    };
    assert_eq!(cost(1), cost(100_000));
}

#[test]
fn a_world_with_no_data_never_asks_its_store_for_any() {
    let store = Arc::<Memory>::default();
    save(&mut open(&store));
    store.fail(Some("data/"));
    let mut world = open(&store);
    world.set(SPOT, CHEST).unwrap();
    assert_spot(&mut world, CHEST, None);
    assert!(world.undo());
}

/// What the plain model knows of one block.
#[derive(Clone, Debug, PartialEq)]
struct Cell {
    block: BlockId,
    data: Option<Vec<u8>>,
}

/// Every block of [`arena`].
type Cells = HashMap<BlockPos, Cell>;

/// Four blocks a side, in eight chunks.
fn arena() -> impl Iterator<Item = BlockPos> {
    (0..64).map(|i| BlockPos::new(i % 4 - 2, i / 4 % 4 - 2, i / 16 - 2))
}

fn random_pos(rng: &mut Rng) -> BlockPos {
    [(); 3].map(|()| rng.i32(-2..2)).into()
}

/// Makes one random edit to both.
fn edit(rng: &mut Rng, world: &mut World, cells: &mut Cells) {
    let pos = random_pos(rng);
    if rng.u8(..4) > 0 {
        let data = (rng.u8(..6) > 0).then(|| vec![rng.u8(..); rng.usize(..200)]);
        let cell = cells.get_mut(&pos).unwrap();
        let is_refused = cell.block == AIR && data.is_some();
        assert_eq!(world.set_block_data(pos, data.as_deref()).is_err(), is_refused);
        if !is_refused {
            cell.data = data;
        }
        return;
    }
    let region = BlockBox::new(pos, random_pos(rng));
    let block = BlockId(rng.u16(..5));
    world.fill(region, block).unwrap();
    let is_chest = |block| block == CHEST || block == OPEN_CHEST;
    for (_, cell) in cells.iter_mut().filter(|(pos, _)| region.contains(**pos)) {
        if cell.block != block && !(is_chest(cell.block) && is_chest(block)) {
            cell.data = None;
        }
        cell.block = block;
    }
}

#[track_caller]
fn assert_agree(world: &mut World, cells: &Cells, region: BlockBox) {
    let with_data = arena().filter(|pos| region.contains(*pos) && cells[pos].data.is_some());
    assert_eq!(world.blocks_with_data(region), Ok(with_data.collect::<BTreeSet<_>>()));
    for pos in arena() {
        let data = world.block_data(pos).unwrap().map(|bytes| bytes.to_vec());
        let block = world.get(pos).unwrap_or(cells[&pos].block);
        assert_eq!(Cell { block, data }, cells[&pos], "{pos}");
    }
}

#[test]
fn any_edits_undoing_unloading_saving_and_reopening_agree_with_a_plain_map() {
    for seed in 0..8 {
        let mut rng = Rng::with_seed(seed);
        let store = Arc::<Memory>::default();
        let mut world = open(&store);
        let generated =
            |pos: BlockPos| Cell { block: if pos.y < 0 { ROCK } else { AIR }, data: None };
        let mut cells: Cells = arena().map(|pos| (pos, generated(pos))).collect();
        let mut saved = cells.clone();
        let mut undo = Vec::new();
        let mut redo = Vec::new();
        let mut pending: Option<(Save, Cells)> = None;
        for _ in 0..1000 {
            match rng.u8(..40) {
                0..3 => world.unload_all(),
                3..10 => {
                    assert_eq!(world.undo(), !undo.is_empty());
                    redo.extend(undo.pop().map(|older| std::mem::replace(&mut cells, older)));
                }
                10..15 => {
                    assert_eq!(world.redo(), !redo.is_empty());
                    undo.extend(redo.pop().map(|newer| std::mem::replace(&mut cells, newer)));
                }
                // A save is written some edits after it is taken, and may fail.
                15..21 => match pending.take() {
                    None => pending = Some((world.save().unwrap(), cells.clone())),
                    Some((save, snapshot)) => {
                        store.fail(rng.choice([None, None, Some("")]).unwrap());
                        if save.write().is_ok() {
                            saved = snapshot;
                        }
                        store.fail(None);
                    }
                },
                21 => {
                    world = open(&store);
                    cells = saved.clone();
                    pending = None;
                    undo.clear();
                    redo.clear();
                }
                _ => {
                    let mut edited = cells.clone();
                    let revision = world.revision();
                    let outcome = world.transaction(|world| {
                        (0..rng.u8(1..5)).for_each(|_| edit(&mut rng, world, &mut edited));
                        if rng.u8(..5) > 0 { Ok(()) } else { Err(()) }
                    });
                    if outcome.is_ok() && world.revision() > revision {
                        undo.push(std::mem::replace(&mut cells, edited));
                        redo.clear();
                    }
                }
            }
            let region = BlockBox::new(random_pos(&mut rng), random_pos(&mut rng));
            assert_agree(&mut world, &cells, region);
        }
    }
}
