//! Heightmaps as sources, and the quadtree's options.

use serde_json::json;

use crate::{Desk, failure};

#[test]
fn a_table_is_inspected_meshed_edited_and_drawn_where_the_contract_says() {
    let desk = Desk::new();
    desk.write("map.csv", "5,6,7\n5,-9999,9\n5,6,7\nNA,8,8\n");
    let report = json!({ "kind": "heightmap", "width": 3, "height": 4, "min": 5, "max": 9, "mean": 6.6, "missing": 2, "spacing": null });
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

/// An ESRI grid of cells 30 m wide and 60 m long, with a height for each column and row.
fn grid([columns, rows]: [u32; 2], height: impl Fn(f64, f64) -> f64) -> String {
    let heights =
        (0..columns * rows).map(|at| height((at % columns).into(), (at / columns).into()));
    let heights: String = heights.map(|height| format!("{height} ")).collect();
    format!("ncols {columns}\nnrows {rows}\nxllcorner 5e5\nyllcorner 5e6\ndx 30\ndy 60\n{heights}")
}

/// One hill, from 0 to 1, on a map of 32×32.
fn hill(column: f64, row: f64) -> f64 {
    (-((column - 14.0).powi(2) + (row - 17.0).powi(2)) / 60.0).exp()
}

fn notes(desk: &Desk, args: &str) -> String {
    let output = desk.command(args).output().unwrap();
    assert!(output.status.success(), "{args}: {output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_slope_of_45_degrees_stays_so_at_any_block_size_and_in_a_saved_world() {
    let desk = Desk::new();
    desk.write("east.asc", grid([64, 32], |column, _| 30.0 * column));
    desk.write("south.asc", grid([64, 32], |_, row| 60.0 * row));
    assert_eq!(desk.json("inspect east.asc")["spacing"], json!([30.0, 60.0]));
    for metres in [0.25, 1.0, 7.0, 45.0, 130.0] {
        for (map, [x, z]) in [("east", [1, 0]), ("south", [0, 1])] {
            let world = format!("{map}{metres}.cuesta");
            desk.json(&format!("new {world} {map}.asc --block-size {metres}"));
            for blocks in [300.0, 1500.0].map(|along: f64| (along / metres) as i64) {
                desk.write("script.txt", format!("height {} {}", blocks * x, blocks * z));
                let found = desk.json(&format!("edit {world} script.txt"));
                assert_eq!(found["height"], blocks, "{world}");
            }
        }
    }
    desk.write("script.txt", "height 100 0");
    assert_eq!(
        desk.json("edit east.asc script.txt --block-size 3 --height-scale 2")["height"],
        200
    );
    desk.write("plain.csv", "5,6\n7,9");
    assert!(
        failure(&mut desk.command("mesh plain.csv --block-size 2"))
            .contains("plain.csv: it does not give")
    );
    assert!(
        failure(&mut desk.command("mesh east.asc --block-size 0.0001")).contains("--block-size")
    );
}

#[test]
fn scripts_keep_a_block_for_each_sample_and_are_told_the_flag_for_true_proportions() {
    let desk = Desk::new();
    desk.write("map.asc", grid([9, 9], |column, _| column));
    desk.write("script.txt", "height 8 8");
    assert_eq!(desk.json("edit map.asc script.txt")["height"], 8);
    for command in ["new a.cuesta map.asc", "edit map.asc script.txt", "mesh map.asc"] {
        assert!(notes(&desk, command).contains("--block-size 1 would give"), "{command}");
    }
    assert_eq!(notes(&desk, "mesh map.asc --block-size 1"), "");
}

#[test]
fn render_chooses_proportions_unless_an_option_is_in_blocks_and_the_map_fills_the_picture() {
    let desk = Desk::new();
    let samples = || (0..1024).map(|at| hill((at % 32).into(), (at / 32).into()));
    desk.write("real.asc", grid([32, 32], |column, row| 400.0 + 200.0 * hill(column, row)));
    desk.write("unit.r32", samples().flat_map(|h| (h as f32).to_le_bytes()).collect::<Vec<_>>());
    desk.write(
        "full.r16",
        samples().flat_map(|h| ((h * 65e3) as u16).to_le_bytes()).collect::<Vec<_>>(),
    );
    let small = "--size 96x54 --detail 1 --no-shadows --background ff00ff";
    for (map, flags) in [
        ("real.asc", "--block-size 1"),
        ("unit.r32", "--spacing 8 --height-scale 45"),
        ("full.r16", "--spacing 8 --height-scale 0.00069"),
    ] {
        let said = notes(&desk, &format!("render {map} {small} -o a.png"));
        assert!(said.contains(&format!("using {flags},")), "{said}");
        let chosen = desk.picture(&format!("{map} {small}"));
        assert!(chosen == desk.picture(&format!("{map} {small} {flags}")), "{map}");
        let land = chosen.pixels().filter(|pixel| pixel.0 != [255, 0, 255]).count();
        assert!(land > 96 * 54 * 2 / 5, "{map}: {land}");
    }
    for option in [
        "--eye 0,700,0",
        "--target 0,0,0",
        "--spacing 1",
        "--height-scale 1",
        "--height-range 255",
        "--sea-level 0",
        "--distance 900",
    ] {
        let said = notes(&desk, &format!("render real.asc {small} {option} -o a.png"));
        assert!(!said.contains("using") && said.contains("--block-size 1 would"), "{said}");
    }
}

#[test]
fn life_grows_on_a_map_at_any_altitude_and_is_saved_with_it() {
    let desk = Desk::new();
    for base in [0.0, 3000.0] {
        desk.write("map.asc", grid([9, 5], |column, _| base + column));
        let count = |source: &str| desk.json(&format!("mesh {source}"))["voxels"].as_u64().unwrap();
        let (bare, grown) =
            (count("map.asc --block-size 1"), count("map.asc --block-size 1 --life"));
        // Grass alone would stand on a tenth of the columns.
        assert!(grown > bare + 241 * 241 / 5, "{bare} and {grown}");
        desk.json(&format!("new {base}.cuesta map.asc --block-size 1 --life"));
        assert_eq!(count(&format!("{base}.cuesta")), grown);
    }
}

#[test]
fn a_file_that_is_not_read_gets_the_known_kinds_or_the_command_that_converts_it() {
    let desk = Desk::new();
    desk.write("usgs.dem", "MOUNT WASHINGTON - NH   1 1 1 19");
    desk.write("map.img", "EHFA");
    assert!(
        failure(&mut desk.command("inspect usgs.dem"))
            .contains("DEFLATE \"usgs.dem\" converted.tif")
    );
    for command in ["inspect map.img", "mesh map.img"] {
        let error = failure(&mut desk.command(command));
        assert!(
            [".hgt", ".xyz", ".exr", ".vox", "gdal_translate"]
                .iter()
                .all(|word| error.contains(word))
        );
    }
    desk.write("two.raw", [1, 2]);
    assert_eq!(desk.json("inspect two.raw --byte-order big")["max"], 258);
}
