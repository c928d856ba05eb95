//! Minecraft's files on the command line.

use std::fs;

use fastnbt::nbt;
use serde_json::json;

#[cfg(target_os = "linux")]
use crate::window::Window;
use crate::{Desk, failure};

/// A red block at (1, 0, 0) and a mod's at (2, 1, 0), as `a.nbt`.
fn desk_with_a_schematic() -> Desk {
    let desk = Desk::new();
    let blocks = nbt!([{ "pos": [1, 0, 0], "state": 0 }, { "pos": [2, 1, 0], "state": 1 }]);
    let file = nbt!({ "size": [3, 2, 1], "palette": ["red_wool", "mod:pipe"], "blocks": blocks });
    desk.write("a.nbt", fastnbt::to_bytes(&file).unwrap());
    desk
}

/// A pack in which red wool is of another colour.
fn write_pack(desk: &Desk, name: &str, color: [u8; 3]) {
    let folder = desk.path(name).join("assets/minecraft/textures/block");
    fs::create_dir_all(&folder).unwrap();
    image::RgbImage::from_pixel(2, 2, color.into()).save(folder.join("red_wool.png")).unwrap();
}

/// Of the south side of a block.
fn color_at(desk: &Desk, source: &str, [x, y, z]: [i32; 3]) -> [u8; 3] {
    let view = format!("--eye {x}.5,{y}.5,{} --target {x}.5,{y}.5,{z}", z + 4);
    desk.picture(&format!("{source} --size 33x33 --view albedo {view}")).get_pixel(16, 16).0
}

/// A region whose first chunk is a cube of red wool, with the top of it at y = 80.
fn write_region(desk: &Desk, [x, z]: [i32; 2]) {
    let section = nbt!({ "Y": 4_i8, "block_states": { "palette": ["red_wool"] } });
    let chunk = fastnbt::to_bytes(&nbt!({ "xPos": 32 * x, "zPos": 32 * z, "sections": [section] }))
        .unwrap();
    let mut file = vec![0; 8192];
    file[2] = 2;
    file.extend((chunk.len() as u32 + 1).to_be_bytes().into_iter().chain([3]).chain(chunk));
    fs::create_dir_all(desk.path("save/region")).unwrap();
    desk.write(&format!("save/region/r.{x}.{z}.mca"), file);
}

#[test]
fn a_schematic_is_inspected_meshed_drawn_timed_and_written_again() {
    let desk = desk_with_a_schematic();
    let expected = json!({
        "kind": "minecraft", "voxels": 2, "states": 2, "min": [1, 0, 0], "max": [2, 1, 0], "unknown": ["mod:pipe"],
    });
    assert_eq!(desk.json("inspect a.nbt"), expected);
    assert_eq!(desk.json("mesh a.nbt -o a.glb")["faces"], 12);
    let [red, green, blue] = color_at(&desk, "a.nbt", [1, 0, 0]).map(u32::from);
    assert!(red > 2 * green && red > 2 * blue, "{red} {green} {blue}");
    assert_eq!(desk.json("bench mesh a.nbt --rounds 1")["mesh"]["a.nbt"]["faces"], 12);

    desk.json("mesh a.nbt -o b.schem");
    assert_eq!(desk.json("inspect b.schem"), expected);
    let hills = desk.json("mesh hills --region 0,-200,0,9,400,9 -o hills.schem");
    assert_eq!(desk.json("inspect hills.schem")["voxels"], hills["voxels"]);
    let error = failure(&mut desk.command("mesh hills --region 0,9000,0,9,9009,9 -o sky.schem"));
    assert!(error.contains("nothing to export") && !desk.path("sky.schem").exists(), "{error}");
}

#[test]
fn a_new_world_needs_neither_its_schematic_nor_its_packs() {
    let desk = desk_with_a_schematic();
    write_pack(&desk, "lower", [0, 0, 200]);
    write_pack(&desk, "upper", [0, 200, 0]);
    desk.json("new w.cuesta a.nbt --resources lower --resources upper");
    fs::remove_file(desk.path("a.nbt")).unwrap();
    fs::remove_dir_all(desk.path("upper")).unwrap();
    desk.edit("w.cuesta", "set 0 1 0 rock\nset 0 0 0 minecraft:oak_stairs[facing=east]");
    let found =
        desk.edit("w.cuesta", "get 2 1 0\nget 0 1 0\nget 0 0 0\nset 0 0 0 minecraft:no_such");
    assert!(found[..3].iter().map(|it| &it["block"]).eq([
        "mod:pipe",
        "rock",
        "minecraft:oak_stairs[facing=east]"
    ]));
    assert_eq!(found[3]["ok"], false);
    assert_eq!(color_at(&desk, "w.cuesta", [1, 0, 0]), [0, 200, 0]);
    assert_eq!(desk.json("inspect w.cuesta")["damaged_chunks"], json!([]));
    assert!(failure(&mut desk.command("inspect w.cuesta --resources upper")).contains("upper"));
}

#[test]
fn a_schematic_that_is_stamped_or_placed_keeps_its_look_in_the_saved_world() {
    let desk = desk_with_a_schematic();
    write_pack(&desk, "pack", [0, 200, 0]);
    desk.json("new w.cuesta ground");
    let answers = desk.edit("w.cuesta --resources pack", "stamp a.nbt 10 50 10\nplace a.nbt 0 0 1");
    assert_eq!((&answers[0]["changed"], &answers[1]["ok"]), (&json!(2), &json!(true)));
    fs::remove_file(desk.path("a.nbt")).unwrap();
    assert_eq!(color_at(&desk, "w.cuesta", [11, 50, 10]), [0, 200, 0]);
    assert_eq!(desk.edit("w.cuesta", "move 1 20 20 2")[0]["ok"], true);
}

#[test]
fn a_world_with_a_region_far_from_the_rest_is_drawn_from_a_good_view_and_saved_whole() {
    let desk = Desk::new();
    write_region(&desk, [1, 0]);
    write_region(&desk, [-9000, 7000]);
    desk.json("new w.cuesta save");
    for source in ["save", "w.cuesta"] {
        let [red, green, _] =
            desk.picture(&format!("{source} --size 33x33 --view albedo")).get_pixel(16, 16).0;
        assert!(red / 2 > green, "{source}: {red} {green}");
    }
    assert_eq!(desk.edit("w.cuesta", "get -4608000 79 3584000")[0]["block"], "minecraft:red_wool");
}

#[cfg(target_os = "linux")]
#[test]
fn the_window_opens_a_schematic_and_then_a_world() {
    let desk = desk_with_a_schematic();
    write_region(&desk, [1, 0]);
    write_pack(&desk, "pack", [0, 200, 0]);
    let mut window = Window::open_at(desk, "a.nbt --resources pack --view albedo", "320x240");
    window.focus_until("click to look");
    window.x("key t");
    window.until_titled("console");
    window.enter("open save");
    window.until_titled("opened save");
    window.x("key Escape");
    window.until("the wool shows", |window| window.pixel(160, 125) == [0, 200, 0]);
    window.x("key Escape");
    window.finish_with_desk();
}

#[test]
fn a_folder_is_taken_for_a_world_unless_it_has_the_name_of_a_built_in_source() {
    let desk = Desk::new();
    for file in ["phone/db/CURRENT", "ground/notes.txt"] {
        fs::create_dir_all(desk.path(file).parent().unwrap()).unwrap();
        fs::write(desk.path(file), "").unwrap();
    }
    assert!(failure(&mut desk.command("inspect phone")).contains("Bedrock"));
    assert!(desk.json("render ground --size 16x16 -o a.png")["quads"].as_u64().unwrap() > 0);
}
