//! The data of blocks, as buildings are placed, moved and removed.

use std::collections::BTreeMap;

use cuesta_ground::{Blueprint, Board, Cell, Ground, Layout};
use cuesta_world::{Block, BlockBox, BlockId, BlockKind, BlockPos, Model, Registry, World};

const HERE: Cell = Cell::new(7, 7);
const THERE: Cell = Cell::new(1, 12);

fn find(world: &World, name: &str) -> BlockId {
    world.registry().find(name).unwrap()
}

/// A board, and a shop of 7×2×3 blocks: a floor of rock with a chest and a sign on it.
fn board() -> (World, Ground, Blueprint) {
    let layout = Layout::board([16, 16], 4).unwrap();
    let mut registry = Registry::standard();
    for name in ["chest", "chest[open=true]", "sign"] {
        registry.add(Block::colored(name, BlockKind::Opaque, [255; 4])).unwrap();
    }
    let world = World::generated(registry.clone(), Board::new(layout, &registry).unwrap());
    let floor = (0..21).map(|i| (BlockPos::new(i % 7, 0, i / 7), find(&world, "rock")));
    let goods = [([1, 1, 0], "chest"), ([6, 1, 1], "sign")];
    let goods = goods.map(|(pos, name)| (pos.into(), find(&world, name)));
    let shop = Blueprint::new("shop", &Model::new(floor.chain(goods)).unwrap());
    let ground = Ground::new(&world, layout).unwrap();
    (world, ground, shop)
}

/// Where building 1 has a block of this name.
fn place_of(world: &World, ground: &Ground, name: &str) -> BlockPos {
    let low = ground.building(1).unwrap().bounds.min();
    let mut places = (0..49).map(|i| low.offset([i % 7, 1, i / 7]));
    places.find(|&pos| world.get(pos) == Some(find(world, name))).unwrap()
}

/// Gives the chest and the sign of building 1 their own names as data.
fn stock(world: &mut World, ground: &Ground) {
    for name in ["chest", "sign"] {
        world.set_block_data(place_of(world, ground, name), Some(name.as_bytes())).unwrap();
    }
}

fn stocked(world: &World, ground: &Ground) -> BTreeMap<BlockPos, Vec<u8>> {
    ["chest", "sign"].map(|name| (place_of(world, ground, name), name.into())).into()
}

fn all_data(world: &World) -> BTreeMap<BlockPos, Vec<u8>> {
    let places = world.blocks_with_data(BlockBox::WORLD).unwrap();
    places.into_iter().map(|pos| (pos, world.block_data(pos).unwrap().unwrap().to_vec())).collect()
}

#[test]
fn data_follows_its_blocks_through_any_move_and_turn_and_back_on_undo() {
    for cell in [HERE, Cell::new(8, 7), THERE] {
        for (from, to) in (0..16).map(|i| (i / 4, i % 4 - 1)) {
            let (mut world, mut ground, shop) = board();
            ground.place(&mut world, &shop, HERE, from).unwrap();
            stock(&mut world, &ground);
            let before = all_data(&world);
            if cell == HERE && from == to & 3 {
                continue;
            }
            world.unload_all();
            ground.move_to(&mut world, 1, cell, to).unwrap();
            let after = stocked(&world, &ground);
            assert_eq!(all_data(&world), after, "from {from} to {to}");
            assert!(world.undo());
            assert_eq!(all_data(&world), before);
            assert!(world.redo());
            assert_eq!(all_data(&world), after);
        }
    }
}

#[test]
fn removing_a_building_drops_its_data_and_undoing_brings_it_back() {
    let (mut world, mut ground, shop) = board();
    ground.place(&mut world, &shop, HERE, 1).unwrap();
    stock(&mut world, &ground);
    let before = stocked(&world, &ground);
    ground.remove(&mut world, 1).unwrap();
    assert_eq!(all_data(&world), BTreeMap::new());
    assert!(world.undo());
    assert_eq!(all_data(&world), before);
}

#[test]
fn an_opened_chest_gives_its_data_to_the_moved_building_and_a_players_own_block_does_not() {
    let (mut world, mut ground, shop) = board();
    ground.place(&mut world, &shop, HERE, 0).unwrap();
    stock(&mut world, &ground);
    world.set(place_of(&world, &ground, "chest"), find(&world, "chest[open=true]")).unwrap();
    let own = place_of(&world, &ground, "sign");
    world.set(own, find(&world, "chest")).unwrap();
    world.set_block_data(own, Some(b"mine")).unwrap();

    ground.move_to(&mut world, 1, THERE, 3).unwrap();
    let moved = place_of(&world, &ground, "chest");
    assert_eq!(all_data(&world), [(moved, "chest".into()), (own, "mine".into())].into());
}

#[test]
fn the_blocks_that_a_building_replaced_come_back_with_their_data() {
    // The floor replaces one block of the same kind, and levelling cuts another away.
    for is_moved in [false, true] {
        let (mut world, mut ground, shop) = board();
        let [x, z] = ground.layout().corner(HERE);
        let same = BlockPos::new(x, 0, z);
        let cut = BlockPos::new(x + 2, 1, z);
        let built_over = BlockPos::new(x + 3, 1, z);
        for pos in [same, cut, built_over] {
            world.set(pos, find(&world, "rock")).unwrap();
            world.set_block_data(pos, Some(pos.to_string().as_bytes())).unwrap();
        }
        let mut expected = all_data(&world);

        ground.place(&mut world, &shop, HERE, 0).unwrap();
        assert_eq!(all_data(&world), BTreeMap::new());
        world.set(built_over, find(&world, "sign")).unwrap();
        expected.remove(&built_over);
        if is_moved {
            ground.move_to(&mut world, 1, THERE, 0).unwrap();
        } else {
            world.set_block_data(same, Some(b"the shop's")).unwrap();
            ground.remove(&mut world, 1).unwrap();
        }
        assert_eq!(all_data(&world), expected);
        assert_eq!(world.note_names("site/1/data/"), Ok([].into()));

        assert!(world.undo());
        assert_eq!(world.note_names("site/1/data/").unwrap().len(), 3);
        ground.forget(&mut world, 1).unwrap();
        assert_eq!(world.note_names("site/"), Ok([].into()));
    }
}
