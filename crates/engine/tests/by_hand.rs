//! The extra blocks in a document: built by hand, opened, turned with a building, restyled and saved.

use cuesta_engine::{
    Answer, Document,
    formats::{BlockPack, Recipe, Source},
    glam::DVec3,
    ground::{Blueprint, Cell},
    mesher::Simd,
    world::{BlockPos, Model},
};

fn board() -> Document {
    Document::from_recipe(Recipe::new(Source::Board([16, 16])), Simd::detect()).unwrap()
}

fn name_at(document: &mut Document, [x, y, z]: [i32; 3]) -> String {
    match document.run(&format!("get {x} {y} {z}")).unwrap() {
        Answer::Block(name) => name,
        other => panic!("{other:?}"),
    }
}

/// Builds where a ray from `eye` through `target` ends.
fn click(document: &mut Document, eye: [f64; 3], target: [f64; 3], name: &str) -> u64 {
    let look = DVec3::from(target) - DVec3::from(eye);
    let block = document.world.registry_mut().resolve(name).unwrap();
    let hit = document.world.ray(eye, look, 20.0, |_| true).unwrap().unwrap();
    document.build_against(hit, eye.into(), look, block).unwrap()
}

#[test]
fn blocks_are_built_facing_the_way_that_a_player_expects() {
    let (floor, low_on_wall, high_on_wall) = ([7.5, 0.0, 5.5], [8.0, 0.2, 5.5], [8.0, 0.8, 5.5]);
    for (name, target, built) in [
        ("rock", floor, "rock"),
        ("wood", floor, "wood"),
        ("wood", low_on_wall, "wood[axis=x]"),
        ("torch", floor, "torch"),
        ("torch", high_on_wall, "torch[facing=east]"),
        ("ladder", low_on_wall, "ladder[facing=east]"),
        ("stairs", floor, "stairs[facing=east]"),
        ("slab", low_on_wall, "slab"),
        ("slab", high_on_wall, "slab[half=top]"),
        ("trapdoor", high_on_wall, "trapdoor[facing=east,half=top]"),
    ] {
        let mut document = board();
        document.run("fill 8 0 0 8 3 9 masonry").unwrap();
        assert_eq!(click(&mut document, [3.0, 1.6, 4.0], target, name), 1);
        assert_eq!(name_at(&mut document, [7, 0, 5]), built);
    }
}

#[test]
fn a_door_is_built_opened_dug_and_undone_as_one() {
    let mut document = board();
    document.run("set 5 1 5 rock").unwrap();
    assert_eq!(click(&mut document, [5.5, 0.5, 2.0], [5.5, 0.0, 5.5], "door"), 0);
    document.run("set 5 1 5 air").unwrap();
    assert_eq!(click(&mut document, [5.5, 0.5, 2.0], [5.5, 0.0, 5.5], "door"), 2);
    let both = |document: &mut Document| [0, 1].map(|y| name_at(document, [5, y, 5]));
    let shut = ["door[facing=south]", "door[facing=south,half=upper]"];
    assert_eq!(both(&mut document), shut);

    assert_eq!(document.open_or_shut(BlockPos::new(5, 1, 5)), Ok(2));
    assert_eq!(both(&mut document), shut.map(|name| name.replace(']', ",open=true]")));
    assert_eq!(document.open_or_shut(BlockPos::new(5, 0, 5)), Ok(2));
    assert_eq!(document.open_or_shut(BlockPos::new(5, -1, 5)), Ok(0));
    assert_eq!(document.dig(BlockPos::new(5, 0, 5)), Ok(2));
    assert_eq!(both(&mut document), ["air"; 2]);
    document.undo().unwrap();
    assert_eq!(both(&mut document), shut);
}

#[test]
fn doors_logs_torches_and_stairs_turn_with_their_building_and_an_open_door_goes_with_it() {
    let mut document = board();
    let names = ["door[facing=south]", "wood[axis=x]", "torch[facing=west]", "stairs"];
    let registry = document.world.registry_mut();
    let blocks =
        (0..).zip(names).map(|(x, name)| (BlockPos::new(x, 0, 0), registry.resolve(name).unwrap()));
    let blueprint = Blueprint::new("porch", &Model::new(blocks).unwrap());
    let id = document.ground.place(&mut document.world, &blueprint, Cell::new(8, 8), 0).unwrap();
    assert_eq!(document.open_or_shut(BlockPos::new(0, 0, 0)), Ok(1));

    document.run(&format!("move {id} 8 8 1")).unwrap();
    let turned =
        ["door[facing=east]", "wood[axis=z]", "torch[facing=south]", "stairs[facing=west]"];
    assert_eq!([11, 10, 9, 8].map(|z| name_at(&mut document, [8, 0, z])), turned);
    assert_eq!(name_at(&mut document, [0; 3]), "air");
}

#[test]
fn the_extras_come_after_a_pack_and_outlast_a_new_pack_and_a_save() {
    let folder = tempfile::tempdir().unwrap();
    let [pack, path] = ["pack.toml", "w.cuesta"].map(|name| folder.path().join(name));
    std::fs::write(&pack, "[blocks.torch]\ncolor = '#ff0000'").unwrap();
    let mut document = board();
    document.run("set 0 0 0 fence").unwrap();
    document.run("set 2 0 0 torch").unwrap();
    document.set_pack(BlockPack::open(&pack).unwrap(), Simd::detect()).unwrap();
    document.save_as(&path).unwrap();
    let check = |document: &mut Document| {
        assert_eq!(document.run("ray 0.1 0.5 3 0 0 -1 9").unwrap(), Answer::Miss);
        assert_ne!(document.run("ray 0.5 0.5 3 0 0 -1 9").unwrap(), Answer::Miss);
        assert_ne!(document.run("ray 2.1 0.5 3 0 0 -1 9").unwrap(), Answer::Miss);
    };
    check(&mut document);
    drop(document);
    check(&mut Document::open(&path).unwrap());
    assert!(
        Recipe::new(Source::Board([4; 2]))
            .world(Simd::detect())
            .unwrap()
            .registry()
            .find("fence")
            .is_none()
    );
}
