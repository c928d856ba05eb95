//! Worlds of every kind, seen from afar.

use crate::{Desk, number};

#[test]
fn the_isles_are_saved_with_their_seed_and_their_edits() {
    let desk = Desk::new();
    desk.json("new w.cuesta isles --seed 5");
    let look = "ray 2384 470 -2168 0 -1 0\nget 100 -1 100\nget 100 -40 100";
    assert_eq!(desk.edit("w.cuesta", look), desk.edit("isles --seed 5", look));
    desk.edit("w.cuesta", "set 0 475 0 lava");
    assert_eq!(desk.edit("w.cuesta", "get 0 475 0")[0]["block"], "lava");
    let view = "--size 96x54 --distance 2000 --no-shadows";
    assert!(
        desk.picture(&format!("w.cuesta {view}"))
            == desk.picture(&format!("isles --seed 5 {view}"))
    );
}

#[test]
fn detail_goes_by_size_on_screen_unless_it_is_given() {
    let desk = Desk::new();
    let render = |flags: &str| {
        desk.json(&format!("render --distance 3000 --no-shadows --msaa 1 -o a.png {flags}"))
    };
    let from_above = "--eye 0,9000,0 --target 10,0,0 --size 96x54";
    assert_eq!(render(from_above)["chunk_bytes"], 0);
    assert!(number(&render(&format!("{from_above} --detail 1"))["chunk_bytes"]) > 0.0);
    assert!(
        number(&render("--size 48x360")["tiles"]) > 1.5 * number(&render("--size 48x36")["tiles"])
    );
}

#[test]
fn a_large_scene_is_drawn_within_the_budget_and_its_far_tiles_are_cached() {
    let desk = Desk::new();
    let towers = (0..256).map(|i| {
        let (x, z) = (i % 16 * 64, i / 16 * 64);
        format!(
            "fill {x} 2 {z} {} {} {} #{:02x}{:02x}80\n",
            x + 40,
            20 + i % 7 * 15,
            z + 40,
            x / 4,
            z / 256 * 60
        )
    });
    desk.json("new city.cuesta ground --cells 256");
    desk.edit(
        "city.cuesta",
        &("fill 0 0 0 1023 1 1023 #404040\n".to_owned() + &towers.collect::<String>()),
    );
    desk.json("mesh city.cuesta --region 0,0,0,1023,127,1023 -o city.vox");

    let view = "city.vox --size 320x180 --no-shadows --view albedo";
    let full = desk.picture(view);
    assert!(!desk.path("cuesta/far").exists());
    let report = desk.json(&format!("render {view} --memory 16 -o a.png"));
    assert!(number(&report["chunk_bytes"]) < f64::from(8 << 20), "{report}");
    assert_eq!(desk.path("cuesta/far").exists(), cfg!(target_os = "linux"));
    let far = desk.picture(&format!("{view} --memory 16"));
    let error: f64 = full.iter().zip(far.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum();
    assert!(error / (full.len() as f64) < 3.0, "{}", error / full.len() as f64);
}
