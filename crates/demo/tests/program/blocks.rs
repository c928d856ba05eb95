//! Block models from the command line.

use serde_json::json;

use crate::Desk;

#[test]
fn the_fence_and_the_door_of_the_manual_are_made_as_it_says() {
    let page = include_str!("../../../../docs/guides/blocks.md");
    let listings: Vec<_> =
        page.split("```").skip(1).step_by(2).map(|text| text.split_once('\n').unwrap().1).collect();
    let desk = Desk::new();
    desk.write("garden.toml", listings[..2].concat());
    desk.write("garden.txt", listings[2]);
    for command in listings[3].lines().take(3) {
        let output = desk.command(command.strip_prefix("cuesta ").unwrap()).output().unwrap();
        assert!(output.status.success(), "{command}: {output:?}");
    }
    for (ray, hit) in [
        ("-3.5 0.9 3 0 0 -1", json!([-4, 0, 0])),
        ("-3.9 0.4 3 0 0 -1", json!(null)),
        ("-3.02 0.4 3 0 0 -1", json!([-4, 0, 0])),
        ("1.5 1.5 3 0 0 -1", json!([1, 1, 0])),
    ] {
        desk.write("ray.txt", format!("ray {ray} 9"));
        assert_eq!(desk.json("edit garden.cuesta ray.txt")["hit"], hit, "{ray}");
    }
}
