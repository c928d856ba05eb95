//! Sand and liquids, against a simulation that looks at every block in every tick.

use crate::*;

/// The inside of a tank, which lies across eight chunks.
fn tank() -> BlockBox {
    BlockBox::new([-9, 56, -8], [8, 71, 7])
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cell {
    Air,
    Flower,
    Rock,
    Grain(&'static str),
    /// Its name, and its level.
    Liquid(&'static str, u8),
}

impl Cell {
    fn name(self) -> String {
        match self {
            Self::Air => "air".to_owned(),
            Self::Flower => "poppy".to_owned(),
            Self::Rock => "rock".to_owned(),
            Self::Grain(name) | Self::Liquid(name, 0) => name.to_owned(),
            Self::Liquid(name, level) => format!("{name}[level={level}]"),
        }
    }

    fn is_free(self) -> bool {
        matches!(self, Self::Air | Self::Flower)
    }

    fn level_of(self, liquid: &str) -> Option<u8> {
        if let Self::Liquid(name, level) = self { (name == liquid).then_some(level) } else { None }
    }
}

const SIDES: [[i32; 3]; 4] = [[1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1]];

#[derive(Clone)]
struct Grid(BTreeMap<BlockPos, Cell>);

impl Grid {
    fn at(&self, pos: BlockPos, step: [i32; 3]) -> Cell {
        self.0.get(&pos.offset(step)).copied().unwrap_or(Cell::Rock)
    }

    /// The level that the neighbours of a place give it.
    fn fed(&self, pos: BlockPos, liquid: &str, last: u8) -> Option<u8> {
        if self.at(pos, [0, 1, 0]).level_of(liquid).is_some() {
            return Some(1);
        }
        let given = |[x, _, z]: [i32; 3]| {
            let level = self.at(pos, [x, 0, z]).level_of(liquid)?;
            let under = self.at(pos, [x, -1, z]);
            let is_deep_sea = level == 0 && under.level_of(liquid) == Some(0);
            let runs_down = under.is_free() || under.level_of(liquid).is_some();
            let is_under_a_fall = self.at(pos, [x, 1, z]).level_of(liquid).is_some();
            (is_deep_sea || !runs_down).then_some(if is_under_a_fall { 1 } else { level + 1 })
        };
        SIDES.into_iter().filter_map(given).min().filter(|&level| level <= last)
    }

    /// What the stack of grains from a place up does, if it falls.
    fn fall(&self, pos: BlockPos) -> Vec<(BlockPos, Cell)> {
        let below = self.at(pos, [0, -1, 0]);
        let gives_way = below.is_free()
            || matches!(below, Cell::Liquid(..)) && below != Cell::Liquid("lava", 0);
        let stack: Vec<Cell> = (0..)
            .map(|up| self.at(pos, [0, up, 0]))
            .take_while(|cell| matches!(cell, Cell::Grain(_)))
            .collect();
        if stack.is_empty() || !gives_way {
            return Vec::new();
        }
        let top = pos.offset([0, stack.len() as i32 - 1, 0]);
        let sea = Cell::Liquid("water", 0);
        let closes = below == sea
            && SIDES.into_iter().chain([[0, 1, 0]]).any(|step| self.at(top, step) == sea);
        let after = stack.into_iter().chain([if closes { sea } else { Cell::Air }]);
        (-1..).map(|up| pos.offset([0, up, 0])).zip(after).collect()
    }

    /// Sand wins a place before water does, and water before lava.
    fn tick(&self) -> Self {
        let mut changes: BTreeMap<_, _> = self.0.keys().flat_map(|&pos| self.fall(pos)).collect();
        for (liquid, last) in [("water", 7), ("lava", 3)] {
            for (&pos, &cell) in &self.0 {
                let is_flowing = cell.level_of(liquid).is_some_and(|level| level > 0);
                match self.fed(pos, liquid, last) {
                    Some(level) if is_flowing || cell.is_free() => {
                        changes.entry(pos).or_insert(Cell::Liquid(liquid, level));
                    }
                    None if is_flowing => _ = changes.entry(pos).or_insert(Cell::Air),
                    _ => {}
                }
            }
        }
        let mut next = self.clone();
        next.0.extend(changes);
        next
    }
}

/// A tank in a world, and the same as a grid.
struct Twins {
    store: Arc<Memory>,
    world: World,
    ticks: Ticks,
    grid: Grid,
    rng: Rng,
}

impl Twins {
    fn new(seed: u64) -> Self {
        let store = Arc::new(Memory::default());
        let mut world = store.open(PLAIN);
        let ticks = standard_ticks(&mut world);
        world.fill(tank().grown(1), ROCK).unwrap();
        world.fill(tank(), AIR).unwrap();
        let grid = Grid(places(tank()).map(|pos| (pos.into(), Cell::Air)).collect());
        let mut twins = Self { store, world, ticks, grid, rng: Rng::with_seed(seed) };
        (0..50).for_each(|_| twins.edit());
        twins
    }

    fn edit(&mut self) {
        let cells = [
            (Cell::Air, 7),
            (Cell::Rock, 5),
            (Cell::Flower, 3),
            (Cell::Grain("sand"), 3),
            (Cell::Grain("gravel"), 2),
            (Cell::Liquid("water", 0), 4),
            (Cell::Liquid("water", 3), 2),
            (Cell::Liquid("lava", 0), 1),
        ];
        let (cell, side) = self.rng.choice(cells).unwrap();
        let region = box_in(tank(), side, &mut self.rng);
        self.world.fill(region, id(&self.world, &cell.name())).unwrap();
        self.grid.0.extend(places(region).map(|pos| (pos.into(), cell)));
    }

    fn reopen(&mut self) {
        save(&mut self.world, &mut self.ticks);
        self.world = self.store.open(PLAIN);
        tank().columns().for_each(|pos| self.world.load(pos));
        self.ticks = standard_ticks(&mut self.world);
    }

    /// Ticks the grid, and compares the world with it. Returns how many blocks that changed.
    fn check_tick(&mut self, what: &str) -> u64 {
        let next = self.grid.tick();
        let changed = next.0.iter().filter(|&(pos, cell)| self.grid.0[pos] != *cell).count();
        self.grid = next;
        for (&pos, cell) in &self.grid.0 {
            assert_eq!(name_at(&mut self.world, pos), cell.name(), "{what}, at {pos}");
        }
        changed as u64
    }
}

#[test]
fn ticks_equal_a_whole_grid_simulation_with_any_budget() {
    for (seed, budget) in (0..).zip([1, 2, 7, 64, 1000, usize::MAX]) {
        let mut twins = Twins::new(seed);
        let mut total = 0;
        for tick in 0..60 {
            let mut changed = 0;
            loop {
                let progress = twins.ticks.update(&mut twins.world, budget).unwrap();
                // A stack moves as one, so it may pass the budget by its height.
                assert!(progress.changed <= (budget as u64).saturating_add(16));
                changed += progress.changed;
                if progress.has_ended {
                    break;
                }
            }
            assert_eq!(changed, twins.check_tick(&format!("seed {seed}, tick {tick}")));
            total += changed;
            if tick % 3 == 0 {
                twins.edit();
            }
        }
        assert!(total > 1000, "{total}");
    }
}

#[test]
fn a_save_and_reopening_at_any_moment_changes_nothing() {
    for seed in 10..14 {
        let mut twins = Twins::new(seed);
        for tick in 0..30 {
            let budget = twins.rng.usize(1..600);
            let before = twins.world.revision();
            let has_ended = twins.ticks.update(&mut twins.world, budget).unwrap().has_ended;
            let was_writing = twins.world.revision() > before;
            twins.reopen();
            // The clock is saved, and says whether the save finished that tick or gave it up.
            let clock = twins.world.note("ticks/now").unwrap();
            let is_done = clock.is_some_and(|it| *it == *(tick + 1).to_string().as_bytes());
            assert!(is_done || !(has_ended || was_writing));
            if !is_done {
                twins.world.unload_all();
                twins.ticks.run(&mut twins.world, 1).unwrap();
            }
            twins.check_tick(&format!("seed {seed}, tick {tick}"));
            twins.edit();
        }
    }
}

#[test]
fn water_spreads_seven_blocks_and_lava_three_and_both_dry_up() {
    for (liquid, reach, height) in [("water", 7, 0), ("lava", 3, 0), ("water", 7, 9)] {
        let mut world = World::generated(registry(), PLAIN);
        let mut ticks = standard_ticks(&mut world);
        fill(&mut world, [0, height, 0], [0, height, 0], liquid);
        ticks.run(&mut world, 40).unwrap();
        for [x, y, z] in places(BlockBox::new([-9, 0, -9], [9, 0, 9])).filter(|&pos| pos != [0; 3])
        {
            let level = x.abs() + z.abs();
            let wanted =
                if level <= reach { format!("{liquid}[level={level}]") } else { "air".into() };
            assert_eq!(name_at(&mut world, [x, y, z]), wanted);
        }
        assert_eq!(ticks.due(), 0);

        assert!(world.undo() && !world.undo(), "ticks are outside undo");
        ticks.run(&mut world, 40).unwrap();
        assert!(
            places(BlockBox::new([-9, 0, -9], [9, 9, 9])).all(|pos| world.get(pos) == Some(AIR))
        );
        assert_eq!(ticks.due(), 0);
    }
}

#[test]
fn an_untouched_desert_and_sea_stay_though_they_hang_in_the_air() {
    let layers = Layers(&[(0, ROCK), (5, AIR), (8, SAND), (12, AIR), (14, WATER)]);
    let mut world = World::generated(registry(), layers);
    let mut ticks = standard_ticks(&mut world);
    BlockBox::new([-64, 0, -64], [127, 0, 127]).columns().for_each(|pos| world.load(pos));
    // These are in one chunk, and all the sand and sea are in the box round them.
    world.set_many_direct([([2, 0, 2], ROCK), ([60, 30, 60], ROCK)]).unwrap();
    ticks.follow(&mut world).unwrap();
    assert_eq!(ticks.due(), 0);
    assert_eq!(ticks.run(&mut world, 1_000_000).unwrap(), 0);

    world.set([30, 4, 30], ROCK).unwrap();
    ticks.follow(&mut world).unwrap();
    assert_eq!(ticks.due(), 9);
}

#[test]
fn a_flow_waits_at_a_column_that_is_not_loaded() {
    let mut world = World::generated(registry(), PLAIN);
    let mut ticks = standard_ticks(&mut world);
    let mut update =
        |world: &mut World| (0..30).for_each(|_| _ = ticks.update(world, 10_000).unwrap());
    world.set([60, 0, 30], WATER).unwrap();
    update(&mut world);
    assert_eq!(world.get([64, 0, 30]), None);
    assert_eq!(name_at(&mut world, [53, 0, 30]), "water[level=7]");

    world.load(ColumnPos::new(1, 0));
    update(&mut world);
    assert_eq!(name_at(&mut world, [67, 0, 30]), "water[level=7]");
    assert_eq!(ticks.due(), 0);
}

#[test]
fn a_block_that_is_placed_during_a_tick_is_not_overwritten() {
    let mut world = World::generated(registry(), PLAIN);
    let mut ticks = standard_ticks(&mut world);
    world.set_many_direct([([5, 9, 5], SAND), ([9, 9, 9], SAND)]).unwrap();
    assert!(!ticks.update(&mut world, 1).unwrap().has_ended);
    world.set([5, 8, 5], ROCK).unwrap();
    ticks.run(&mut world, 20).unwrap();
    assert_eq!(
        [[5, 9, 5], [5, 8, 5], [9, 0, 9]].map(|pos| world.get(pos).unwrap()),
        [SAND, ROCK, SAND]
    );
}

#[test]
fn sand_stops_at_the_bottom_of_a_finite_world_and_on_a_damaged_chunk() {
    let mut world = World::from_chunks(registry(), BlockBox::new([0, -5, 0], [9, 9, 9]), []);
    let mut ticks = standard_ticks(&mut world);
    world.set([20, 30, 20], SAND).unwrap();
    ticks.run(&mut world, 100).unwrap();
    assert_eq!((world.get([20, -5, 20]), ticks.due()), (Some(SAND), 0));

    let mut world = Memory::damaged_plain();
    let mut ticks = standard_ticks(&mut world);
    world.set([5, 70, 5], SAND).unwrap();
    ticks.run(&mut world, 100).unwrap();
    assert_eq!(world.get([5, 64, 5]), Some(SAND));
}

#[test]
fn a_fill_of_many_chunks_falls_whole_though_its_columns_were_dropped() {
    let mut world = World::generated(registry(), PLAIN);
    let mut ticks = standard_ticks(&mut world);
    let cube = BlockBox::new([0, 64, 0], [191, 255, 191]);
    world.fill(cube, SAND).unwrap();
    world.unload_all();
    assert_eq!(ticks.run(&mut world, 2).unwrap(), 2 * 2 * 192 * 192);
    assert_eq!([62, 253, 254].map(|y| name_at(&mut world, [100, y, 100])), ["sand", "sand", "air"]);
}

#[test]
fn a_read_that_fails_takes_back_all_the_ticks_of_a_run() {
    let store = Arc::new(Memory::default());
    let mut world = store.open(PLAIN);
    let mut ticks = standard_ticks(&mut world);
    world.set_many_direct([([60, 0, 58], WATER), ([-200, 30, 0], SAND)]).unwrap();
    save(&mut world, &mut ticks);

    let mut failures = 0;
    for read in 1.. {
        let mut world = store.open(PLAIN);
        let mut ticks = Ticks::standard(world.registry());
        store.fails_in.store(read, Relaxed);
        let Err(error) = ticks.run(&mut world, 40) else { break };
        failures += 1;
        assert!(matches!(error, EditError::Store(cause) if cause.is_transient()));
        assert_eq!(
            [[61, 0, 58], [-200, 30, 0]].map(|pos| name_at(&mut world, pos)),
            ["air", "sand"]
        );
        assert_eq!(ticks.run(&mut world, 40).unwrap(), 112 + 2 * 30);
    }
    assert!(failures > 8, "{failures}");
}

#[test]
fn what_was_moving_goes_on_though_its_note_is_damaged() {
    let store = Arc::new(Memory::default());
    let mut world = store.open(PLAIN);
    let mut ticks = standard_ticks(&mut world);
    world.set([5, 30, 5], SAND).unwrap();
    ticks.run(&mut world, 3).unwrap();
    save(&mut world, &mut ticks);
    ["note/ticks/due/0/0/0", "note/ticks/now"].into_iter().for_each(|key| store.spoil(key));

    let mut world = store.open(PLAIN);
    let mut ticks = standard_ticks(&mut world);
    ticks.run(&mut world, 40).unwrap();
    assert_eq!(world.get([5, 0, 5]), Some(SAND));
    save(&mut world, &mut ticks);
    assert_eq!(store.keys("note/ticks/").unwrap(), ["note/ticks/now"]);
}
