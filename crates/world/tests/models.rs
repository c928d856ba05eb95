//! Blocks with models and states: in packs, by name, under rays, and in a walker's way.

use std::io::Cursor;

use cuesta_world::{
    glam::DVec3,
    image::{ImageFormat, Rgba, RgbaImage},
    *,
};

fn with_extras() -> Registry {
    let mut registry = Registry::standard();
    registry.add_extras().unwrap();
    registry
}

fn name_of(registry: &Registry, block: BlockId) -> &str {
    registry.get(block).unwrap().name()
}

/// A floor of rock with its top at y = 0, and these blocks.
fn yard(blocks: &[([i32; 3], [i32; 3], &str)]) -> World {
    let mut world = World::new(with_extras());
    for &(low, high, name) in [([-9, -1, -9], [9, -1, 9], "rock")].iter().chain(blocks) {
        let block = world.registry_mut().resolve(name).unwrap();
        world.fill(BlockBox::new(low, high), block).unwrap();
    }
    world
}

/// Where a walker is after two seconds.
fn walk(world: &World, from: [f64; 3], wish: [f64; 3]) -> DVec3 {
    let mut walker = Walker::new(from);
    (0..2).for_each(|_| walker.advance(world, wish, 1.0).unwrap());
    walker.feet
}

#[test]
fn a_ray_passes_beside_a_fences_post_and_between_its_rails() {
    let world = yard(&[([0, 0, 0], [1, 0, 0], "fence")]);
    let distance = |x, y| {
        world.ray([x, y, 3.0], [0.0, 0.0, -1.0], 9.0, |_| true).unwrap().map(|hit| hit.distance)
    };
    assert_eq!([0.37, 0.38, 0.62].map(|x| distance(x, 0.6)), [None, Some(2.375), Some(2.375)]);
    // Only the side that is joined has rails.
    assert_eq!(
        [(0.9, 0.6), (0.9, 0.8), (0.1, 0.8)].map(|(x, y)| distance(x, y)),
        [None, Some(2.4375), None]
    );
}

#[test]
fn a_walker_passes_an_open_door_and_a_torch_but_no_shut_door_or_fence_and_climbs_a_ladder() {
    for (lower, upper, passes) in [
        ("door", "door[half=upper]", false),
        ("door[open=true]", "door[half=upper,open=true]", true),
        ("torch", "air", true),
        ("fence", "air", false),
        ("pane", "pane", false),
    ] {
        let world = yard(&[
            ([-9, 0, 0], [9, 3, 0], "rock"),
            ([0, 0, 0], [0, 3, 0], "air"),
            ([0; 3], [0; 3], lower),
            ([0, 1, 0], [0, 1, 0], upper),
        ]);
        for jump in [0.0, 1.0] {
            assert_eq!(
                walk(&world, [0.55, 0.0, 2.5], [0.0, jump, -4.0]).z < 0.0,
                passes,
                "{lower}, {jump}"
            );
        }
    }
    let world = yard(&[([0, 0, -1], [0, 9, -1], "rock"), ([0, 0, 0], [0, 9, 0], "ladder")]);
    assert!(walk(&world, [0.5, 0.0, 0.5], [0.0, 1.0, 0.0]).y > 5.0);
}

#[test]
fn a_torch_lights_a_room_through_a_fence_and_a_slab_of_a_model_keeps_light_out() {
    let mut world = yard(&[
        ([-3, 0, -3], [3, 3, 3], "rock"),
        ([-2, 0, 0], [2, 0, 0], "air"),
        ([-2, 0, 0], [-2, 0, 0], "torch"),
    ]);
    let half = Part::new([0.0; 3], [8.0, 16.0, 16.0]).faces(FaceLook::colored([255; 4]));
    let partition =
        world.registry_mut().add(Block::modelled("partition", BlockModel::new([half]))).unwrap();
    let fence = world.registry().find("fence").unwrap();
    for (between, level) in [(fence, 10), (partition, 0)] {
        world.set([0; 3], between).unwrap();
        assert_eq!(world.light([2, 0, 0]).unwrap().block[0], level);
    }
}

#[test]
fn a_state_is_found_in_any_order_and_case_with_or_without_its_defaults_and_turns() {
    let mut registry = with_extras();
    for (given, name, turned) in [
        ("door", "door", "door[facing=west]"),
        (
            "DOOR[open=TRUE, facing=east,half=lower]",
            "door[facing=east,open=true]",
            "door[open=true]",
        ),
        ("wood[axis=y]", "wood", "wood"),
        ("wood[axis=x]", "wood[axis=x]", "wood[axis=z]"),
        ("torch[facing=up]", "torch", "torch"),
        ("torch[facing=south]", "torch[facing=south]", "torch[facing=east]"),
        ("stairs", "stairs[facing=north]", "stairs[facing=west]"),
        ("water[level=0]", "water", "water"),
        ("water[level=7]", "water[level=7]", "water[level=7]"),
    ] {
        let block = registry.resolve(given).unwrap();
        assert_eq!(
            [block, registry.turned(block, 1)].map(|it| name_of(&registry, it)),
            [name, turned]
        );
    }
    for unknown in ["door[facing=nrth]", "door[colour=red]", "water[level=8]", "lava[level=4]"] {
        assert!(registry.resolve(unknown).is_err(), "{unknown}");
    }
}

#[test]
fn turning_a_block_turns_its_faces() {
    let registry = with_extras();
    let corners = |block, turns: i32| {
        let turn = |[x, y, z]: [f32; 3]| (0..turns).fold([x, y, z], |[x, y, z], _| [z, y, 1.0 - x]);
        let corners = registry.model_faces(block).iter().flat_map(|face| face.corners);
        let mut corners: Vec<_> =
            corners.map(|it| turn(it).map(|c| (c * 1024.0).round() as i32)).collect();
        corners.sort_unstable();
        corners
    };
    let facing = (0..registry.blocks().len() as u16)
        .map(BlockId)
        .filter(|&id| registry.state(id, "facing").is_some());
    let mut count = 0;
    for (block, turns) in facing.flat_map(|block| [1, 2, 3].map(|turns| (block, turns))) {
        assert_eq!(
            corners(registry.turned(block, turns), 0),
            corners(block, turns),
            "{}",
            name_of(&registry, block)
        );
        count += 1;
    }
    assert!(count > 150);
    // A log's rings are on its ends.
    let [upright, lying] = ["wood", "wood[axis=x]"].map(|name| registry.find(name).unwrap());
    assert_eq!(registry.mean_color(lying, Face::PosX), registry.mean_color(upright, Face::PosY));
    assert_eq!(registry.kind(lying), BlockKind::Opaque);
}

#[test]
fn the_extras_leave_the_standard_blocks_and_taken_names_alone() {
    let standard = Registry::standard();
    assert!(standard.find("torch").is_none());
    assert_eq!(with_extras().blocks()[..standard.blocks().len()], *standard.blocks());
    assert_eq!(with_extras().atlas().tile_size(), standard.atlas().tile_size());

    let mut registry = standard;
    for name in ["Torch", "DOOR[open=true]", "Wood[axis=x]"] {
        registry.add(Block::colored(name, BlockKind::Opaque, [1, 2, 3, 255])).unwrap();
    }
    registry.add_extras().unwrap();
    for name in ["torch", "door[open=true]", "wood[axis=x]"] {
        let block = registry.resolve(name).unwrap();
        assert_eq!(registry.mean_color(block, Face::PosY), [1, 2, 3, 255]);
    }
    assert!(registry.find("torch[facing=east]").or(registry.find("door")).is_none());

    // A new pack leaves placeholders, which the extras fill again.
    let fence = registry.find("fence").unwrap();
    registry.restyle(&Registry::standard()).unwrap();
    assert!(registry.model_faces(fence).is_empty());
    registry.add_extras().unwrap();
    assert!(!registry.model_faces(fence).is_empty());
}

fn picture(name: &str) -> Result<Vec<u8>, String> {
    let image = match name {
        "tall.png" => RgbaImage::from_pixel(16, 24, Rgba([200, 100, 50, 255])),
        "fringe.png" => {
            RgbaImage::from_fn(4, 4, |_, y| Rgba([255, 255, 255, if y == 0 { 255 } else { 0 }]))
        }
        _ => RgbaImage::from_pixel(4, 4, Rgba([255; 4])),
    };
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    Ok(bytes.into_inner())
}

#[test]
fn a_pack_gives_models_states_tints_liquids_and_properties() {
    let toml = r##"
        models.peg = [{ from = [6, 0, 6], to = [10, 8, 10], top = { tint = "#ff0000" } }]
        [blocks.peg]
        texture = "tall.png"
        model = "peg"
        states = { half = ["bottom", "top"], wet = [false, true], age = [0, 1] }
        properties = { hardness = 1.5, drops = ["stick", 2], burns = true }
        variants = [
            { when = { half = "top" }, turn = { x = 180 } },
            { when = { wet = true }, liquid = "water" },
            { when = { age = 1, wet = false }, emit = 7 },
        ]
        [blocks.turf]
        bottom = "white.png"
        top = { texture = "white.png", tint = "grass" }
        side = { texture = "white.png", overlay = "fringe.png", tint = "#00ff00" }
        [blocks.beam]
        texture = "white.png"
        top = "fringe.png"
        states = { axis = ["y", "x", "z"] }
        [blocks.oil]
        color = "#10101080"
        kind = "liquid"
        levels = 3
        [blocks.stairs]
        properties = { hardness = 2 }
    "##;
    let mut registry = Registry::standard();
    registry.add_pack(toml, picture).unwrap();
    let id = |name| registry.find(name).unwrap();
    let block = |name| registry.get(id(name)).unwrap();

    let heights =
        |name| registry.model_faces(id(name)).iter().flat_map(|face| face.corners).map(|it| it[1]);
    assert!(heights("peg").all(|y| y <= 0.5) && heights("peg[half=top]").all(|y| y >= 0.5));
    assert_eq!(registry.mean_color(id("peg"), Face::PosY), [200, 0, 0, 255]);
    assert_eq!(registry.mean_color(id("peg[half=top]"), Face::PosY), [200, 100, 50, 255]);
    assert_eq!(block("peg[age=1,half=top,wet=true]").liquid(), Some(("water", 16)));
    assert_eq!(
        ["peg[age=1]", "peg[age=1,wet=true]"].map(|name| block(name).glows()),
        [true, false]
    );
    assert_eq!(block("peg[wet=true]").property("hardness"), Some(&Property::Number(1.5)));
    assert_eq!(
        block("stairs[facing=east]").property("hardness").and_then(Property::as_number),
        Some(2.0)
    );
    assert_eq!(
        block("stairs[facing=east]").kind(),
        Registry::standard().kind(id("stairs[facing=east]"))
    );

    assert_eq!(block("turf").kind(), BlockKind::Opaque);
    assert_eq!(registry.mean_color(id("turf"), Face::PosY)[..3], PlaceTint::Grass.usual());
    let side = registry.atlas().picture(registry.tile(id("turf"), Face::NegX)).unwrap();
    assert_eq!([side[(0, 0)].0, side[(0, 1)].0], [[0, 255, 0, 255], [255; 4]]);
    assert_eq!(registry.mean_color(id("beam[axis=z]"), Face::PosZ)[3], 64);
    assert_eq!(block("oil[level=3]").liquid(), Some(("oil", 4)));
}

#[test]
fn a_pack_replaces_every_spelling_keeps_a_parts_own_colour_and_leaves_a_liquid_a_cube() {
    let toml = r##"
        [blocks.stairs]
        color = "#0000ff"
        states = { facing = ["north", "east", "south", "west"] }
        model = [{ from = [0, 0, 0], to = [16, 4, 16] }, { from = [0, 4, 0], to = [2, 5, 2], color = "#ffd700" }]
        [blocks]
        goo = { color = "#00ff0080", kind = "liquid", solid = false }
        cake = { color = "#ff0000", top = { color = "#00ff00" }, bottom = "white.png" }
    "##;
    let mut registry = Registry::standard();
    registry.add_pack(toml, picture).unwrap();
    let id = |name| registry.find(name).unwrap();
    for name in ["stairs", "stairs[facing=north]", "stairs[facing=east]"] {
        let faces = registry.model_faces(id(name));
        assert_eq!(
            [faces[0].paint.color, faces[10].paint.color],
            [[0, 0, 255, 255], [255, 215, 0, 255]]
        );
    }
    assert_eq!(registry.kind(id("goo")), BlockKind::Liquid);
    let sides =
        [Face::PosY, Face::PosX, Face::NegY].map(|face| registry.mean_color(id("cake"), face));
    assert_eq!(sides, [[0, 255, 0, 255], [255, 0, 0, 255], [255, 0, 0, 255]]);
}

#[test]
fn a_mistake_in_a_model_or_a_state_is_told_with_its_line() {
    let part = "from = [0, 0, 0], to = [4, 4, 4]";
    let many = format!("model = [{}]", format!("{{ {part}, joined = 'sides' }},").repeat(70));
    for (line, advice) in [
        ("hardness = 2", "not known here"),
        ("model = [{ form = [0, 0, 0] }]", "did you mean \"from\""),
        ("model = [{ from = [0, 0], to = [1, 1, 1] }]", "write 3 numbers"),
        ("model = [{ from = [0, 0, 0], to = [1, 1, 99] }]", "from -16 to 32"),
        ("model = [{ from = [0, 0, 0], to = [nan, 1, 1] }]", "from -16 to 32"),
        ("model = [{ from = [-16, -16, 0], to = [32, 32, 1], tilt = { z = 45 } }]", "not within"),
        ("model = []", "1 to 256 parts"),
        (&many, "1 to 256 parts"),
        ("model = 'peg'", "add [models]"),
        (&format!("model = [{{ {part}, top = {{ uv = [0, 0, 17, 4] }} }}]"), "from 0 to 16"),
        (&format!("model = [{{ {part}, when = {{ open = true }} }}]"), "declare it in its states"),
        ("turn = { y = 45 }", "90, 180 or 270"),
        ("tint = 'gras'", "did you mean \"grass\""),
        ("liquid = 'watr'", "no liquid named"),
        ("liquid = 'rock'", "no liquid named"),
        ("shape = 'slab', solid = false", "write a model"),
        ("top = false", "only a model"),
        ("states = { open = [] }", "1 to 1024 states"),
        ("states = { Open = [1, 2] }", "small letters"),
        ("states = { open = [1, 1] }", "given twice"),
        ("states = { half = ['top'] }, variants = [{ when = { half = 'tpo' } }]", "top"),
        ("shape = 'slab', turn = { x = 90 }", "cannot be turned"),
        ("properties = { tool = { kind = 'axe' } }", "a property is a number"),
    ] {
        let mut registry = Registry::standard();
        let toml = format!("[blocks]\na = {{ color = '#ffffff', {line} }}");
        let error = registry.add_pack(&toml, picture).unwrap_err();
        assert!(error.line == 2 && error.problem.contains(advice), "{line}: {error}");
        assert!(registry == Registry::standard());
    }
}

#[test]
fn a_model_that_is_not_sound_is_refused_from_code() {
    let look = FaceLook::colored([255; 4]);
    let foreign = Registry::standard().atlas().tiles().last().unwrap();
    let slat = |number: u8| {
        Part::new([0.0; 3], [1.0; 3]).faces(look).tilted(Face::PosY, number.into(), [8.0; 3])
    };
    for parts in [
        vec![Part::new([f32::NAN; 3], [4.0; 3])],
        vec![Part::cube().tilted(Face::PosX, f32::INFINITY, [8.0; 3])],
        vec![Part::cube().faces(look.uv([f32::NAN; 4]))],
        vec![Part::cube().faces(look.overlay(foreign))],
        (1..100).map(slat).collect(),
    ] {
        let error =
            Registry::new().add(Block::modelled("odd", BlockModel::new(parts))).unwrap_err();
        assert!(matches!(error, RegistryError::Model { .. }), "{error}");
    }
}

#[test]
fn definitions_come_back_from_their_bytes_and_changed_bytes_are_refused() {
    let registry = with_extras();
    let mut bytes = registry.to_bytes();
    let copy = Registry::from_bytes(&bytes).unwrap();
    let facts = |registry: &Registry, name: &str| {
        let id = registry.find(name).unwrap();
        let block = registry.get(id).unwrap();
        let picture = |paint: Paint| {
            (
                paint.tile.and_then(|it| registry.atlas().picture(it).cloned()),
                paint.color,
                paint.shuffle,
            )
        };
        let faces: Vec<_> = registry
            .model_faces(id)
            .iter()
            .map(|it| (it.corners, it.uv, picture(it.paint)))
            .collect();
        let flags = (
            block.is_plant(),
            block.is_climbable(),
            registry.state(id, "facing").map(String::from),
        );
        (
            block.kind(),
            block.light(),
            flags,
            Face::ALL.map(|face| picture(block.paint(face))),
            faces,
        )
    };
    for block in registry.blocks() {
        assert!(facts(&registry, block.name()) == facts(&copy, block.name()), "{}", block.name());
    }
    bytes[9] ^= 1;
    assert!(Registry::from_bytes(&bytes).is_err());
}
