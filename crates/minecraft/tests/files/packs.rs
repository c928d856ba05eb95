//! Resource packs. Each texture is of one colour, so that a face shows which it has.

use std::path::Path;

use cuesta_minecraft::Resources;
use cuesta_world::{
    BlockId, BlockKind, Face, ModelFace, Paint, PlaceTint, Registry, World,
    glam::{DVec3, Vec3},
};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::write;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// A folder with the textures `red`, `green` and `blue`, and these files of JSON.
fn pack(files: &[(&str, Value)]) -> TempDir {
    let folder = tempdir().unwrap();
    for (name, color) in [("red", RED), ("green", GREEN), ("blue", BLUE)] {
        texture(folder.path(), name, color);
    }
    for (name, json) in files {
        asset(folder.path(), &format!("{name}.json"), json.to_string().as_bytes());
    }
    folder
}

fn asset(pack: &Path, name: &str, bytes: &[u8]) {
    let (namespace, name) = name.split_once(':').unwrap_or(("minecraft", name));
    write::file(pack, &format!("assets/{namespace}/{name}"), bytes);
}

fn texture(pack: &Path, name: &str, color: [u8; 4]) {
    asset(pack, &format!("textures/block/{name}.png"), &write::png(4, 4, |_, _| color));
}

fn only(model: &str) -> Value {
    json!({ "variants": { "": { "model": model } } })
}

/// A box whose north side is `#front`, whose top is `#top`, and whose other sides are `#all`.
fn element(from: [i32; 3], to: [i32; 3]) -> Value {
    let all = json!({ "texture": "#all" });
    let faces = json!({ "north": { "texture": "#front" }, "up": { "texture": "#top" }, "down": all, "south": all, "west": all, "east": all });
    json!({ "from": from, "to": to, "faces": faces })
}

fn model(elements: Value) -> Value {
    json!({ "textures": { "all": "block/blue", "front": "block/red", "top": "minecraft:block/green" }, "elements": elements })
}

/// One block at the origin of a world.
struct Drawn(World, BlockId);

impl Drawn {
    fn new(packs: &[&Path], name: &str) -> Self {
        let mut world = World::new(Registry::new());
        let id =
            Resources::open(packs).unwrap().add_block(name, world.registry_mut()).unwrap().unwrap();
        world.set([0; 3], id).unwrap();
        Self(world, id)
    }

    fn faces(&self, side: Face) -> impl Iterator<Item = &ModelFace> {
        let normal = Vec3::from(side.normal().map(|step| step as f32));
        self.0
            .registry()
            .model_faces(self.1)
            .iter()
            .filter(move |face| normal.dot(face.normal.into()) > 0.9)
    }

    fn paint(&self, side: Face) -> Paint {
        self.faces(side)
            .next()
            .map_or(self.0.registry().get(self.1).unwrap().paint(side), |face| face.paint)
    }

    fn color(&self, side: Face) -> [u8; 4] {
        self.0.registry().atlas().picture(self.paint(side).tile.unwrap()).unwrap()[(0, 0)].0
    }

    /// In sixteenths, as a ray from above finds it.
    fn height(&self, [x, z]: [f64; 2]) -> Option<u8> {
        let hit = self.0.ray(DVec3::new(x / 16.0, 2.0, z / 16.0), DVec3::NEG_Y, 2.5, |block| {
            block != BlockId::AIR
        });
        Some((16.0 * (2.0 - hit.unwrap()?.distance)).round() as u8)
    }
}

#[test]
fn a_variant_is_chosen_by_its_state_and_defaults_and_is_turned_about_x_and_then_y() {
    let turned = |x: i32, y: i32| json!({ "model": "block/child", "x": x, "y": y });
    let likeliest = json!([{ "model": "block/none" }, { "model": "block/child", "weight": 2 }]);
    let variants = json!({ "facing=east,powered=true": turned(0, 180), "powered=false,facing=east": turned(0, 90), "facing=up": turned(270, 0), "facing=down": turned(90, 90), "facing=north": likeliest });
    let pack = pack(&[
        ("blockstates/observer", json!({ "variants": variants })),
        (
            "models/block/child",
            json!({ "parent": "minecraft:block/parent", "textures": { "all": "#top" } }),
        ),
        ("models/block/parent", model(json!([element([0; 3], [16; 3])]))),
    ]);
    for (facing, front) in
        [("north", Face::NegZ), ("east", Face::PosX), ("up", Face::PosY), ("down", Face::NegY)]
    {
        let drawn = Drawn::new(&[pack.path()], &format!("observer[facing={facing}]"));
        assert_eq!(drawn.0.registry().kind(drawn.1), BlockKind::Opaque);
        assert_eq!(
            Face::ALL.map(|side| drawn.color(side)),
            Face::ALL.map(|side| if side == front { RED } else { GREEN }),
            "{facing}"
        );
    }
}

#[test]
fn multipart_has_each_model_whose_condition_holds_and_numeric_fences_still_join() {
    let arm =
        |y: i32, when: Value| json!({ "when": when, "apply": { "model": "block/arm", "y": y } });
    let cases = json!([
        { "apply": { "model": "block/post" } },
        arm(0, json!({ "north": true })),
        arm(90, json!({ "OR": [{ "east": "low|true" }, { "waterlogged": "true" }] })),
        arm(180, json!({ "AND": [{ "south": "!false" }, { "north": "true" }] })),
    ]);
    let pack = pack(&[
        ("blockstates/oak_fence", json!({ "multipart": cases })),
        ("models/block/post", model(json!([element([6, 0, 6], [10, 13, 10])]))),
        ("models/block/arm", model(json!([element([7, 0, 0], [9, 5, 6])]))),
    ]);
    let heights = |drawn: &Drawn| {
        [[8.0, 8.0], [8.0, 1.0], [15.0, 8.0], [8.0, 15.0]].map(|at| drawn.height(at).unwrap_or(0))
    };
    for (state, expected) in [
        ("north=true", [13, 5, 0, 0]),
        ("east=true,south=true", [13, 0, 5, 0]),
        ("north=true,south=true,waterlogged=true", [13, 5, 5, 5]),
    ] {
        assert_eq!(
            heights(&Drawn::new(&[pack.path()], &format!("oak_fence[{state}]"))),
            expected,
            "{state}"
        );
    }
    let mut alone = Drawn::new(&[pack.path()], "oak_fence");
    assert_eq!(heights(&alone), [13, 0, 0, 0]);
    alone.0.set([1, 0, 0], alone.1).unwrap();
    assert_eq!(heights(&alone), [13, 0, 5, 0]);
}

#[test]
fn a_texture_turns_with_its_model_unless_it_is_locked_and_a_tilted_plane_is_stretched() {
    let turned = |uvlock: bool| json!({ "model": "block/step", "y": 90, "uvlock": uvlock });
    let rotation = json!({ "origin": [8, 8, 8], "axis": "y", "angle": 45, "rescale": true });
    let plane = json!({ "from": [0, 0, 8], "to": [16, 16, 8], "rotation": rotation, "faces": { "south": { "texture": "#all" } } });
    let pack = pack(&[
        (
            "mod:blockstates/step",
            json!({ "variants": { "lock=no": turned(false), "lock=yes": turned(true) } }),
        ),
        ("models/block/step", model(json!([element([0; 3], [16, 8, 4])]))),
        ("blockstates/poppy", only("block/plane")),
        ("models/block/plane", model(json!([plane]))),
    ]);
    // Where the picture on its top is at the block's north-east corner.
    for (lock, expected) in [("no", [0.0, 0.0]), ("yes", [1.0, 0.0])] {
        let drawn = Drawn::new(&[pack.path()], &format!("mod:step[lock={lock}]"));
        assert_eq!([drawn.height([14.0, 8.0]), drawn.height([8.0, 2.0])], [Some(8), None]);
        assert_eq!(drawn.color(Face::PosX), RED);
        let top = drawn.faces(Face::PosY).next().unwrap();
        assert_eq!(
            top.uv[top.corners.iter().position(|&at| at == [1.0, 0.5, 0.0]).unwrap()],
            expected,
            "{lock}"
        );
    }
    let drawn = Drawn::new(&[pack.path()], "poppy");
    let [face] = drawn.0.registry().model_faces(drawn.1) else { panic!() };
    for corner in [Vec3::Z, Vec3::X] {
        assert!(
            face.corners.iter().any(|&at| corner.abs_diff_eq(at.into(), 1e-4)),
            "{:?}",
            face.corners
        );
    }
}

#[test]
fn a_second_box_in_the_same_place_is_a_tinted_overlay_on_a_plain_cube() {
    let fringe = json!({ "from": [0, 0, 0], "to": [16, 16, 16], "faces": { "east": { "texture": "#top", "tintindex": 0 } } });
    let pack = pack(&[
        ("blockstates/grass_block", only("block/turf")),
        ("models/block/turf", model(json!([element([0; 3], [16; 3]), fringe]))),
    ]);
    let drawn = Drawn::new(&[pack.path()], "grass_block");
    let [east, west] = [Face::PosX, Face::NegX].map(|side| drawn.paint(side));
    assert_eq!(drawn.0.registry().kind(drawn.1), BlockKind::Opaque);
    assert_eq!(
        (east.place_tint, east.overlay.is_some(), west.place_tint),
        (Some(PlaceTint::Grass), true, None)
    );
}

#[test]
fn the_built_in_look_fills_in_for_a_missing_parent_or_texture_and_for_a_damaged_file() {
    let mut lacking = model(json!([element([0; 3], [16; 3])]));
    lacking["textures"]["top"] = "block/missing".into();
    let pack = pack(&[
        ("blockstates/oak_slab", only("block/orphan")),
        (
            "models/block/orphan",
            json!({ "parent": "block/missing", "textures": { "side": "block/red", "top": "block/green" } }),
        ),
        ("blockstates/sand", only("block/lacking")),
        ("models/block/lacking", lacking),
        ("blockstates/clay", only("block/circle")),
        ("models/block/circle", json!({ "parent": "block/circle", "textures": { "all": "#all" } })),
        ("blockstates/dirt", only("block/huge")),
        ("models/block/huge", model(json!([element([0; 3], [99; 3])]))),
    ]);
    asset(pack.path(), "blockstates/stone.json", b"{ \"variants\": ");
    asset(pack.path(), "textures/block/gravel.png", b"not a picture");
    let top = |packs: &[&Path], name| Drawn::new(packs, name).color(Face::PosY);

    let slab = Drawn::new(&[pack.path()], "oak_slab");
    assert_eq!(
        (slab.height([8.0; 2]), slab.color(Face::PosX), slab.color(Face::PosY)),
        (Some(8), RED, GREEN)
    );
    assert_eq!(Drawn::new(&[pack.path()], "sand").color(Face::NegZ), RED);
    assert_eq!(Drawn::new(&[pack.path()], "dirt").height([8.0; 2]), Some(16));
    for name in ["sand", "clay", "stone", "gravel", "bricks"] {
        assert_eq!(top(&[pack.path()], name), top(&[], name), "{name}");
    }
}

#[test]
fn textures_alone_go_on_the_built_in_shapes_and_a_later_pack_lies_on_top() {
    let (lower, upper) = (pack(&[]), tempdir().unwrap());
    for (name, color) in [
        ("oak_planks", RED),
        ("oak_door_top", GREEN),
        ("furnace_side", RED),
        ("furnace_front_on", GREEN),
        ("bricks", RED),
    ] {
        texture(lower.path(), name, color);
    }
    let blue = write::png(1, 1, |_, _| BLUE);
    write::file(
        upper.path(),
        "p.zip",
        &write::zip(&[("My Pack/assets/minecraft/textures/block/bricks.png", &blue)]),
    );
    let packs = [lower.path(), &upper.path().join("p.zip")];
    for (name, side, expected) in [
        ("oak_stairs", Face::PosY, RED),
        ("oak_door[half=upper]", Face::NegZ, GREEN),
        ("furnace[facing=east,lit=true]", Face::PosX, GREEN),
        ("furnace[facing=east,lit=true]", Face::NegZ, RED),
        ("brick_wall", Face::PosY, BLUE),
    ] {
        assert_eq!(Drawn::new(&packs, name).color(side), expected, "{name}");
    }
    let error = Resources::open([upper.path()]).unwrap_err().to_string();
    assert!(error.contains("assets") && error.contains(upper.path().to_str().unwrap()), "{error}");
}

#[test]
fn an_animation_plays_its_listed_frames_and_json_may_have_a_byte_order_mark() {
    let pack = pack(&[]);
    asset(
        pack.path(),
        "textures/block/water_still.png",
        &write::png(2, 6, |_, y| [y as u8 / 2, 0, 0, 180]),
    );
    let meta =
        json!({ "animation": { "frametime": 4, "frames": [2, { "index": 0, "time": 4 }, 9] } });
    asset(
        pack.path(),
        "textures/block/water_still.png.mcmeta",
        format!("\u{feff}{meta}").as_bytes(),
    );
    let drawn = Drawn::new(&[pack.path()], "water[level=0]");
    let (paint, atlas) = (drawn.paint(Face::PosY), drawn.0.registry().atlas());
    let animation = atlas.animation(paint.tile.unwrap());
    assert_eq!((animation.frames, animation.rate, drawn.color(Face::PosY)), (2, 5, [2, 0, 0, 180]));
    assert_eq!(
        (drawn.0.registry().kind(drawn.1), paint.place_tint),
        (BlockKind::Liquid, Some(PlaceTint::Water))
    );
}

#[test]
fn no_name_in_a_model_reaches_a_file_outside_its_pack() {
    let folder = tempdir().unwrap();
    write::file(folder.path(), "secret.png", &write::png(1, 1, |_, _| RED));
    let (pack, secret) = (folder.path().join("pack"), folder.path().join("secret"));
    texture(&pack, "red", RED);
    asset(&pack, "blockstates/stone.json", only("block/a").to_string().as_bytes());
    let color_with = |location: &str| {
        asset(
            &pack,
            "models/block/a.json",
            json!({ "textures": { "all": location } }).to_string().as_bytes(),
        );
        Drawn::new(&[&pack], "stone").color(Face::PosY)
    };
    assert_eq!(color_with("block/red"), RED);
    for location in [
        "../../../../secret",
        "block/../../../../../secret",
        "../..:../secret",
        "..\\..\\..\\..\\secret",
        secret.to_str().unwrap(),
    ] {
        assert_ne!(color_with(location), RED, "{location}");
    }
}
