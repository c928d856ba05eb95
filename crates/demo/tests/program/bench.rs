//! `cuesta bench`: that it reports, not how fast.

use serde_json::json;

use crate::{Desk, failure, number};

#[test]
fn a_suite_names_its_machine_and_compares_with_an_older_run() {
    let desk = Desk::new();
    let mut old = desk.json("bench noise --rounds 1 --simd portable");
    assert!(old["processor"].is_string() && old["simd"] == "portable");
    assert!(old["noise"]["cuesta_ns"].as_f64() > Some(0.0));

    old["noise"]["cuesta_ns"] = json!(1e9);
    desk.write("old.json", format!("\u{feff}{old}"));
    let new = desk.json("bench noise --rounds 1 --compare old.json");
    let change = &new["changes"]["noise.cuesta_ns"];
    assert_eq!((&change["old"], &change["new"]), (&json!(1e9), &new["noise"]["cuesta_ns"]));
    assert!(number(&change["percent"]) < -99.0);

    desk.write("old.json", "[1, 2]");
    assert!(failure(&mut desk.command("bench noise --compare old.json")).contains("old.json"));
}

#[test]
fn the_flight_has_no_frame_with_a_hole_and_the_horizon_is_compared_with_noise() {
    let desk = Desk::new();
    let flight = desk.json("bench flight --detail 1.5");
    assert!(
        flight["frames"].as_u64() >= Some(1000) && flight["frames_with_holes"] == 0,
        "{flight}"
    );
    assert!(
        ["update_ms_max", "update_ms_p99", "peak_bytes"].iter().all(|it| number(&flight[it]) > 0.0),
        "{flight}"
    );
    let horizon = &desk.json("bench horizon --rounds 1")["horizon"];
    assert!(horizon["time_over_noise_crate"].as_f64() > Some(0.0));
    assert!((1.0..2.0).contains(&horizon["far_over_near_bytes"].as_f64().unwrap()));
}

#[test]
fn the_pool_and_edit_suites_report_their_figures() {
    let desk = Desk::new();
    assert!(
        desk.json("bench pool --rounds 1")["pool"]["workers_1"]["chunks_per_second"].as_f64()
            > Some(0.0)
    );
    let edit = &desk.json("bench edit --rounds 1")["edit"];
    assert!(["p99_ms", "median_ms"].iter().all(|it| number(&edit["busy"][it]) > 0.0), "{edit}");
    assert!(edit["busy"]["least_queued"].as_u64() >= Some(1000));
    assert!(number(&edit["player"]["median_ratio"]) > 0.0, "{edit}");
}

#[test]
fn the_write_suite_and_a_scatter_case_report_their_figures() {
    let desk = Desk::new();
    let write = &desk.json("bench write --rounds 1")["write"];
    let parts = [&write["set"]["written"], &write["set"]["saved"], &write["direct"]];
    assert!(parts.iter().all(|part| number(&part["ratio"]) > 0.0), "{write}");
    assert!(number(&desk.json("bench scatter --case board_20000:100")["seconds"]) > 0.0);
}

#[test]
fn the_game_suite_moves_ten_thousand_blocks_and_a_change_takes_under_eight_bytes() {
    let game = &Desk::new().json("bench game --rounds 1")["game"];
    for scene in ["grains", "sheet", "springs"].map(|name| &game["ticks"][name]) {
        assert!(
            number(&scene["changed"]) >= 10_000.0 && number(&scene["tenfold_tick"]) > 0.0,
            "{game}"
        );
    }
    assert!(number(&game["colliders"]["town"]["over_meshing"]) > 0.0);
    assert!(game["wire"].as_object().unwrap().values().all(|bytes| number(bytes) < 8.0), "{game}");
}
