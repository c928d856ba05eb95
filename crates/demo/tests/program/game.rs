//! `tick` and `route`, and the switch that old worlds have off.

use cuesta_engine::Document;
use serde_json::{Value, json};

use crate::Desk;

fn blocks(answers: &[Value]) -> Vec<&str> {
    answers.iter().filter_map(|answer| answer["block"].as_str()).collect()
}

#[test]
fn nothing_moves_until_a_tick_and_what_is_due_is_saved() {
    let desk = Desk::new();
    desk.json("new w.cuesta ground");
    desk.edit("w.cuesta", "set 0 0 0 water\nfill 30 9 30 30 11 30 gravel\nset -30 0 -30 lava");
    desk.picture("w.cuesta --size 8x8");
    let answers =
        desk.edit("w.cuesta", "get 1 0 0\ntick 0\ntick 2\nget 2 0 0\nget 3 0 0\nget 30 7 30");
    assert_eq!(blocks(&answers), ["air", "water[level=2]", "air", "gravel"]);
    assert!(answers[1]["changed"] == 0 && answers[1]["active"].as_u64() >= Some(5));
    assert_eq!(answers[2]["changed"], 2 * 12 + 2 * 2);

    let script = "tick 1000000\nget -7 0 0\nget -8 0 0\nget -27 0 -30\nget -26 0 -30\nget 30 2 30\nget 30 3 30\nundo";
    let answers = desk.edit("w.cuesta", script);
    assert_eq!(answers[0], json!({ "ok": true, "changed": 100 + 12 + 2 * 7, "active": 0 }));
    assert_eq!(
        blocks(&answers),
        ["water[level=7]", "air", "lava[level=3]", "air", "gravel", "air"]
    );
    assert_eq!(answers[7]["ok"], false);

    let answers = desk.edit("w.cuesta", "set 0 0 0 air\ntick 30\nget 1 0 0\ntick -1\ntick 1000001");
    assert!(answers[2]["block"] == "air" && answers[3..].iter().all(|it| it["ok"] == false));
}

#[test]
fn generated_seas_and_beaches_stay_as_they_are() {
    let desk = Desk::new();
    for source in ["hills", "isles", "blockland"] {
        let answers = desk.edit(source, "height 0 0\nheight 500 500\nset 0 900 0 rock\ntick 100");
        assert_eq!(answers[3], json!({ "ok": true, "changed": 0, "active": 0 }));
    }
}

#[test]
fn a_route_has_both_ends_or_is_null_or_is_refused() {
    let desk = Desk::new();
    let script = "set 1 0 0 rock\nroute 0 0 0 2 0 0\nroute 0 0 0 0 0 0\nroute 0 0 0 0 5 0\nroute 0 0 0 9999 0 0";
    let answers = desk.edit("ground", script);
    assert_eq!(answers[1]["steps"], json!([[0, 0, 0], [1, 1, 0], [2, 0, 0]]));
    assert_eq!(answers[2]["steps"], json!([[0, 0, 0]]));
    assert_eq!(answers[3], json!({ "ok": true, "steps": null }));
    assert!(answers[4]["error"].as_str().unwrap().contains("2048"));
}

#[test]
fn the_switch_is_on_in_a_new_world_and_stays_off_in_one_of_the_first_release() {
    let desk = Desk::new();
    desk.json("new new.cuesta ground");
    desk.write("old.cuesta", include_bytes!("../../../../checks/frozen/format1.cuesta"));
    let answers = desk.edit("old.cuesta", "set 5 300 5 sand\ntick 1\nget 5 299 5");
    assert_eq!(answers[2]["block"], "sand");

    let mut old = Document::open(desk.path("old.cuesta")).unwrap();
    old.save_as(desk.path("copy.cuesta")).unwrap();
    assert!(!old.runs_ticks().unwrap());
    assert!(Document::open(desk.path("new.cuesta")).unwrap().runs_ticks().unwrap());
}
