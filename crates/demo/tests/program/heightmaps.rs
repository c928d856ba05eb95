//! Heightmaps as sources, and the quadtree's options.

use serde_json::json;

use crate::{Desk, failure};

#[test]
fn a_table_is_inspected_meshed_edited_and_drawn_where_the_contract_says() {
    let desk = Desk::new();
    desk.write("map.csv", "5,6,7\n5,-9999,9\n5,6,7\nNA,8,8\n");
    let report = json!({ "kind": "heightmap", "width": 3, "height": 4, "min": 5, "max": 9, "mean": 6.6, "missing": 2 });
    assert_eq!(desk.json("inspect map.csv"), report);
    // Each column starts at y = 4. The hole is filled to 6.5, which rounds to 7.
    assert_eq!(desk.json("mesh map.csv")["voxels"], 66 + 7 - 11 * 4);
    for (options, command, field, answer) in [
        ("", "height 2 1", "height", json!(9)),
        ("", "height 0 3", "height", json!(null)),
        ("--height-scale -2 --spacing 10", "height 15 0", "height", json!(-13)),
        ("--sea-level 8", "get 0 7 0", "block", json!("water")),
    ] {
        desk.write("script.txt", command);
        assert_eq!(desk.json(&format!("edit map.csv script.txt {options}"))[field], answer);
    }
    for options in ["", "--smooth", "--view levels --leaf 200", "--smooth --view wireframe"] {
        let image = desk.picture(&format!("map.csv --spacing 300 --height-scale 30 --detail 1 --size 96x64 --background ff00ff {options}"));
        assert!(image.pixels().filter(|pixel| pixel.0 != [255, 0, 255]).count() > 600, "{options}");
    }
}

#[test]
fn an_ambiguous_or_oversized_map_says_which_option_to_add() {
    let desk = Desk::new();
    desk.write("odd.r16", [0; 12]);
    desk.write("tall.csv", "1e9,5\n5,5");
    assert!(failure(&mut desk.command("inspect odd.r16")).contains("--raw-size"));
    assert_eq!(desk.json("inspect odd.r16 --raw-size 3x2")["width"], 3);
    assert!(failure(&mut desk.command("mesh tall.csv")).contains("--height-scale"));
    assert!(
        failure(&mut desk.command("mesh odd.r16 --raw-size 3x2 --spacing 4000"))
            .contains("--region")
    );
}

#[test]
fn render_reports_the_tiles_and_the_detail_that_the_budget_allowed() {
    let desk = Desk::new();
    let report = desk.json("render --leaf 500 --detail 1 --distance 32000 --size 32x32 -o a.png");
    let tiles = report["tiles"].as_u64().unwrap();
    assert!(
        (50..=100).contains(&tiles) && report["columns"] == tiles * 4096 && report["detail"] == 1.0,
        "{report}"
    );
    assert!(crate::number(&desk.json("render --memory 16 --size 32x32 -o a.png")["detail"]) < 4.0);
}
