//! Minecraft's files on the command line.

use std::fs;

use fastnbt::nbt;
use serde_json::json;

use crate::{Desk, failure};

#[test]
fn a_schematic_is_inspected_meshed_and_drawn_and_never_made_into_a_world_that_could_not_be_opened()
{
    let desk = Desk::new();
    let blocks = nbt!([{ "pos": [1, 0, 0], "state": 0 }, { "pos": [2, 1, 0], "state": 1 }]);
    let file = nbt!({ "size": [3, 2, 1], "palette": ["red_wool", "mod:pipe"], "blocks": blocks });
    fs::write(desk.path("a.nbt"), fastnbt::to_bytes(&file).unwrap()).unwrap();

    let expected = json!({
        "kind": "minecraft", "voxels": 2, "states": 2, "min": [1, 0, 0], "max": [2, 1, 0], "unknown": ["mod:pipe"],
    });
    assert_eq!(desk.json("inspect a.nbt"), expected);
    assert_eq!(desk.json("mesh a.nbt -o a.glb")["faces"], 12);
    let picture =
        desk.picture("a.nbt --size 33x33 --view albedo --eye 1.5,0.5,4 --target 1.5,0.5,0");
    let [red, green, blue, ..] = picture.get_pixel(16, 16).0.map(u32::from);
    assert!(red > 2 * green && red > 2 * blue, "{red} {green} {blue}");

    let error = failure(&mut desk.command("new w.cuesta a.nbt"));
    assert!(error.contains("a.nbt") && !desk.path("w.cuesta").exists(), "{error}");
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
