//! Buildings as real blocks.

use cuesta_ground::{Blueprint, Board, Cell, Ground, GroundError, Layout, Refusal};
use cuesta_world::{
    BlockBox, BlockId, BlockPos, Column, ColumnPos, Generator, Model, Registry, World,
};
use fastrand::Rng;

/// A board from −32 to 31, which lies across four columns of chunks.
fn board() -> (World, Ground) {
    let layout = Layout::board([16, 16], 4).unwrap();
    let registry = Registry::standard();
    let world = World::generated(registry.clone(), Board::new(layout, &registry).unwrap());
    let ground = Ground::new(&world, layout).unwrap();
    (world, ground)
}

/// Ground that rises a block in every four along x from 0, under a sea where it is lower.
struct Shore(Registry);

impl Generator for Shore {
    fn generate(&self, column: ColumnPos) -> Column {
        let [rock, grass, water] =
            ["rock", "grass", "water"].map(|name| self.0.find(name).unwrap());
        Column::from_stacks(rock, |x, _, stack| {
            let top = (64 * column.x + i32::from(x)).div_euclid(4);
            stack.up_to(top - 1, rock).up_to(top, grass).up_to(0, water);
        })
    }
}

fn shore() -> (World, Ground) {
    let world = World::generated(Registry::standard(), Shore(Registry::standard()));
    let ground = Ground::new(&world, Layout::endless(4).unwrap()).unwrap();
    (world, ground)
}

fn built_in(world: &mut World, name: &str) -> Blueprint {
    Blueprint::built_in(name, world.registry_mut()).unwrap()
}

fn name_at(world: &World, pos: [i32; 3]) -> &str {
    world.registry().get(world.get(pos).unwrap()).unwrap().name()
}

fn all_blocks(world: &mut World) -> Vec<(BlockPos, BlockId)> {
    let mut blocks = Vec::new();
    for pos in BlockBox::new([-64; 3], [127, 63, 127]).chunks() {
        world.load(pos.column());
        blocks.extend(world.chunk(pos).unwrap().blocks().map(|(at, block)| (pos.block(at), block)));
    }
    blocks.sort_unstable();
    blocks
}

#[test]
fn a_turned_building_starts_at_its_cell_and_is_whole_in_chunks_that_were_not_loaded() {
    // An L whose long arm points east, with a marked tip.
    let arm = (0..9).map(|x| (BlockPos::new(x, 0, 0), BlockId(if x == 8 { 4 } else { 3 })));
    let blueprint =
        Blueprint::new("L", &Model::new(arm.chain([([0, 0, 1].into(), BlockId(2))])).unwrap());
    for (turns, cells, tip, foot) in [
        (0, [3, 1], [4, 0, -4], [-4, 0, -3]),
        (1, [1, 3], [-4, 0, -4], [-3, 0, 4]),
        (2, [3, 1], [-4, 0, -3], [4, 0, -4]),
        (-1, [1, 3], [-3, 0, 4], [-4, 0, -4]),
    ] {
        let (mut world, mut ground) = board();
        let cell = ground.layout().cell_of(-1, -2);
        let site = ground.preview(&world, &blueprint, cell, turns, None);
        assert_eq!((site.refusal, world.columns().len()), (Some(Refusal::NotLoaded), 0));
        assert_eq!(ground.place(&mut world, &blueprint, cell, turns), Ok(1));
        assert_eq!(ground.building(1).unwrap().footprint.size(), cells);
        assert_eq!([tip, foot].map(|pos| name_at(&world, pos)), ["lava", "soil"], "{turns}");
    }
}

#[test]
fn a_refusal_says_why_and_changes_nothing() {
    let refusal = |(world, ground): &mut (World, Ground), x, z| {
        let house = built_in(world, "house");
        let revision = world.revision();
        let Err(GroundError::Refused(why)) = ground.place(world, &house, Cell::new(x, z), 0) else {
            panic!("it was not refused")
        };
        let site = ground.preview(world, &house, Cell::new(x, z), 0, None);
        assert_eq!((site.refusal.as_ref(), world.revision()), (Some(&why), revision));
        (why, site.conflicts.iter().map(|cell| (cell.x, cell.z)).collect::<Vec<_>>())
    };
    let mut flat = board();
    let well = built_in(&mut flat.0, "well");
    flat.1.place(&mut flat.0, &well, Cell::new(5, 5), 0).unwrap();
    assert_eq!(refusal(&mut flat, 3, 4), (Refusal::Overlap(vec![1]), vec![(5, 5)]));
    assert_eq!(refusal(&mut flat, 14, 0), (Refusal::OffBoard, vec![(16, 0), (16, 1)]));
    assert_eq!(refusal(&mut flat, i32::MAX, i32::MIN).0, Refusal::OffBoard);
    flat.0.fill(BlockBox::new([0, 0, 0], [0, 8, 0]), BlockId(3)).unwrap();
    assert_eq!(refusal(&mut flat, 7, 7), (Refusal::TooSteep { rise: 9, limit: 4 }, vec![(8, 8)]));
    flat.0.fill(BlockBox::new([0, -9, 0], [0, 8, 0]), BlockId::AIR).unwrap();
    assert_eq!(refusal(&mut flat, 7, 7), (Refusal::NoGround, vec![(8, 8)]));
    assert_eq!(refusal(&mut shore(), -1, 0), (Refusal::InWater, vec![(-1, 0), (-1, 1)]));
    assert_eq!(refusal(&mut shore(), 1 << 29, 0).0, Refusal::OffBoard);
    assert_eq!(flat.1.place(&mut flat.0, &well, Cell::new(0, 0), 0), Ok(2));
}

#[test]
fn a_slope_is_cut_and_filled_and_given_back_but_for_what_the_player_changed() {
    let (mut world, mut ground) = shore();
    let house = built_in(&mut world, "house");
    let mut expected = shore().0;
    ground.place(&mut world, &house, Cell::new(2, 0), 0).unwrap();
    assert_eq!([2, 3, 4, 5].map(|x| ground.height(&world, Cell::new(x, 0))), [3, 3, 3, 5].map(Ok));
    assert_eq!(
        [[8, 2, 0], [19, 2, 0], [19, 3, 0]].map(|at| name_at(&world, at)),
        ["masonry", "grass", "air"]
    );

    for world in [&mut world, &mut expected] {
        world.set([9, 3, 1], BlockId(4)).unwrap();
    }
    ground.remove(&mut world, 1).unwrap();
    assert!(all_blocks(&mut world) == all_blocks(&mut expected));
    assert_eq!(ground.remove(&mut world, 1), Err(GroundError::NoBuilding(1)));

    ground.set_rule(ground.rule().levelling(false));
    let id = ground.place(&mut world, &house, Cell::new(2, 4), 0).unwrap();
    assert_eq!((id, ground.building(id).unwrap().bounds.min().y), (2, 4));
}

#[test]
fn painting_resurfaces_one_cell_and_touches_only_its_chunks() {
    let (mut world, mut ground) = board();
    let house = built_in(&mut world, "house");
    let path = world.registry().find("path").unwrap();
    ground.place(&mut world, &house, Cell::new(0, 0), 0).unwrap();
    let before = all_blocks(&mut world);
    world.take_changes();
    for (cell, changed) in [(Cell::new(3, 3), 16), (Cell::new(3, 3), 0), (Cell::new(1, 1), 16)] {
        assert_eq!(ground.paint(&mut world, cell, path), Ok(changed));
    }
    assert!(
        world.take_changes().chunks.iter().all(|chunk| chunk.column() == ColumnPos::new(-1, -1))
    );
    let after = all_blocks(&mut world);
    let painted: Vec<_> =
        before.iter().zip(&after).filter(|(a, b)| a != b).map(|(_, b)| b).collect();
    assert!(
        painted.len() == 32 && painted.iter().all(|(pos, block)| pos.y == -1 && *block == path)
    );
    assert_eq!(ground.paint(&mut world, Cell::new(-1, 3), path), Err(Refusal::OffBoard.into()));
}

#[test]
fn after_any_operations_counts_equal_a_recount_and_undoing_restores_every_block() {
    for seed in 0..4 {
        let (mut world, mut ground) = if seed % 2 == 0 { board() } else { shore() };
        let mut rng = Rng::with_seed(seed);
        let untouched = all_blocks(&mut world);
        let blueprints: Vec<_> =
            Blueprint::built_in_names().map(|name| built_in(&mut world, name)).collect();
        let mut moves = 0;
        for _ in 0..250 {
            let cell = Cell::new(rng.i32(-1..16), rng.i32(-1..16));
            let turns = rng.i32(0..4);
            let mut ids: Vec<u64> = ground.buildings().map(|building| building.id).collect();
            ids.sort_unstable();
            let id = rng.choice(ids).unwrap_or(0);
            match (rng.u8(..12), ground.building(id).cloned()) {
                (0..=2, Some(old)) => {
                    let cell = old.footprint.min().offset([rng.i32(-2..3), rng.i32(-2..3)]);
                    let blueprint = old.blueprint(&world).unwrap();
                    let revision = world.revision();
                    let site = ground.preview(&world, &blueprint, cell, turns, Some(id));
                    match ground.move_to(&mut world, id, cell, turns) {
                        Ok(()) if world.revision() == revision => {}
                        Ok(()) => {
                            assert_eq!(ground.building(id).unwrap().bounds.min(), site.corner)
                        }
                        Err(error) => assert_eq!(Some(error), site.refusal.map(Into::into)),
                    }
                    moves += u32::from(world.revision() > revision);
                }
                (3, Some(_)) => ground.remove(&mut world, id).unwrap(),
                (4, _) => drop(ground.paint(&mut world, cell, BlockId(5))),
                (5, Some(old)) => {
                    drop(world.set(old.bounds.min().offset([1; 3]), BlockId(rng.u16(..3))))
                }
                (6, _) => drop(world.undo()),
                (7, _) => drop(world.redo()),
                _ => drop(ground.place(&mut world, rng.choice(&blueprints).unwrap(), cell, turns)),
            }
            ground.follow(&world);
            for cell in (0..26 * 26).map(|i| Cell::new(i % 26 - 3, i / 26 - 3)) {
                let [x, z] = ground.layout().corner(cell);
                let covers =
                    |b: &&cuesta_ground::Building| b.bounds.contains([x, b.bounds.min().y, z]);
                let recount = ground.buildings().filter(covers).count();
                assert!(recount <= 1 && ground.occupancy().count(cell) == recount);
            }
        }
        let built = all_blocks(&mut world);
        let standing = ground.buildings().len();
        assert!(standing > 5 && moves > 5, "{standing} {moves}");
        assert_eq!(Ground::new(&world, *ground.layout()).unwrap().buildings().len(), standing);

        world.unload_all();
        let steps = std::iter::from_fn(|| world.undo().then_some(())).count();
        ground.follow(&world);
        assert!(all_blocks(&mut world) == untouched && ground.buildings().len() == 0);
        (0..steps).for_each(|_| assert!(world.redo()));
        ground.follow(&world);
        assert!(all_blocks(&mut world) == built && ground.buildings().len() == standing);
    }
}

#[test]
fn paint_under_a_building_leaves_nothing_in_the_air_when_it_goes() {
    let (mut world, mut ground) = shore();
    let house = built_in(&mut world, "house");
    let path = world.registry().find("path").unwrap();
    ground.place(&mut world, &house, Cell::new(2, 0), 0).unwrap();
    // The first cell has a foundation, the second its own turf, and the third is cut down.
    assert_eq!(
        [2, 3, 4].map(|x| ground.paint(&mut world, Cell::new(x, 0), path)),
        [0, 16, 0].map(Ok)
    );
    ground.remove(&mut world, 1).unwrap();
    let (mut expected, mut bare) = shore();
    bare.paint(&mut expected, Cell::new(3, 0), path).unwrap();
    assert!(all_blocks(&mut world) == all_blocks(&mut expected));
}
