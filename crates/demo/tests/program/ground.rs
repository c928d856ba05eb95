//! The ground's commands.

use serde_json::json;

use crate::{Desk, vox};

#[test]
fn the_ground_commands_give_their_answers() {
    let desk = Desk::new();
    desk.write("my hut.vox", vox(&[[0, 0, 0, 1], [8, 0, 0, 2], [0, 2, 0, 3]]));
    let steps = [
        ("place \"my hut.vox\" -1 5", json!({ "id": 1, "cells": [3, 1] })),
        ("get 4 0 6", json!({ "block": "#02fd80" })),
        ("occupancy 7 7", json!({ "count": 1 })),
        ("place HOUSE 4 0", json!({ "error": "line 4: it would overlap building 1" })),
        ("place house 124 0", json!({ "error": "line 5: it would be off the board" })),
        ("move 1 -1 5 1", json!({})),
        ("get -2 0 4", json!({ "block": "#02fd80" })),
        ("move 1 20 20", json!({})),
        ("occupancy 20 30", json!({ "count": 1 })),
        ("place house 4 0 3", json!({ "id": 2, "cells": [2, 3] })),
        ("paint -3 -3 path", json!({ "changed": 16 })),
        ("get -4 -1 -1", json!({ "block": "path" })),
        ("remove 1", json!({})),
        ("occupancy 20 20", json!({ "count": 0 })),
        ("undo", json!({})),
        ("occupancy 20 20", json!({ "count": 1 })),
        ("redo", json!({})),
        ("remove 1", json!({ "error": "line 18: there is no building 1" })),
    ];
    let found =
        desk.edit("ground", &steps.iter().map(|step| format!("{}\n", step.0)).collect::<String>());
    assert_eq!(found.len(), steps.len());
    for ((command, mut expected), found) in steps.into_iter().zip(found) {
        expected["ok"] = expected.get("error").is_none().into();
        assert_eq!(found, expected, "{command}");
    }
}

#[test]
fn the_village_builds_with_no_refusal() {
    let found =
        Desk::new().edit("ground --cells 36", include_str!("../../../../examples/village.txt"));
    assert!(found.len() > 50 && found.iter().all(|answer| answer["ok"] == true));
}

#[test]
fn a_board_of_2000_cells_streams_as_tiles_and_ends_where_it_should() {
    let view = "ground --cells 2000 --eye 0,9000,1 --target 0,0,0 --size 100x100 --view albedo --background ff00ff";
    let desk = Desk::new();
    let edge = 50.0 * 4000.0 / 9000.0 / 30f64.to_radians().tan();
    for (x, y, pixel) in desk.picture(view).enumerate_pixels() {
        let reach = [x, y].map(|c| (f64::from(c) - 49.5).abs());
        let inside = reach[0].max(reach[1]) - edge;
        assert!(inside.abs() < 1.0 || (pixel.0 == [255, 0, 255]) == (inside > 0.0), "{x} {y}");
    }
    assert!(crate::number(&desk.json(&format!("render {view} -o x.png"))["tiles"]) < 2000.0);
}
