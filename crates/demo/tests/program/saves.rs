//! Saved worlds, through kills, full disks and damage.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use serde_json::json;

use crate::{Desk, failure, vox};

fn editor(desk: &Desk) -> Child {
    desk.command("edit w.cuesta --json")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap()
}

fn sql(desk: &Desk, statement: &str) {
    rusqlite::Connection::open(desk.path("w.cuesta")).unwrap().execute_batch(statement).unwrap();
}

#[test]
fn killed_200_times_during_saves_a_world_has_every_answered_save_and_no_half_command() {
    let desk = Desk::new();
    let mut rng = fastrand::Rng::with_seed(6);
    desk.json("new w.cuesta ground");
    desk.edit("w.cuesta", "place house 0 0\nfill -2 8 -2 1 70 1 #000000");
    // Step n moves the house and then gives a pillar through eight chunks the colour n.
    let step = |n: u32| format!("move 1 {} 40\nfill -2 8 -2 1 70 1 #{n:06x}\nsave\n", n % 3 * 20);
    let mut reached = 0;
    let mut cut_short = 0;
    for _ in 0..200 {
        let mut child = editor(&desk);
        let script: String = (reached + 1..reached + 200).map(step).collect();
        let mut input = child.stdin.take().unwrap();
        let output = child.stdout.take().unwrap();
        input.write_all(script.as_bytes()).unwrap();
        let mut answers = BufReader::new(output).lines().map_while(Result::ok);
        // One save is timed, and the kill falls within about the next.
        let start = answers.nth(1).map(|_| Instant::now()).unwrap();
        answers.next();
        std::thread::sleep(start.elapsed().mul_f64(2.0 * rng.f64()).min(Duration::from_millis(50)));
        child.kill().unwrap();
        let answered =
            reached + 1 + answers.inspect(|line| assert!(line.contains("true"))).count() as u32 / 3;
        child.wait().unwrap();
        cut_short += u32::from(desk.path("w.cuesta-journal").exists());

        let corners = (0..8)
            .map(|i| format!("get {} {} {}\n", i % 2 * 3 - 2, i / 2 % 2 * 62 + 8, i / 4 * 3 - 2));
        let sites = [0, 20, 40].map(|x| format!("occupancy {x} 40\nget {} 0 41\n", x + 1));
        let found = desk.edit("w.cuesta", &corners.chain(sites).collect::<String>());
        reached = u32::from_str_radix(&found[0]["block"].as_str().unwrap()[1..], 16).unwrap();
        assert!(
            (answered..=answered + 1).contains(&reached)
                && found[..8].iter().all(|one| *one == found[0])
        );
        for (place, site) in (0..).zip(found[8..].chunks(2)) {
            let expected = if place == reached % 3 { (1, "masonry") } else { (0, "air") };
            assert_eq!(
                (&site[0]["count"], &site[1]["block"]),
                (&json!(expected.0), &json!(expected.1))
            );
        }
    }
    assert!(cut_short >= 5, "only {cut_short} kills fell within a transaction");
}

#[test]
fn a_write_that_fails_loses_nothing_saved_and_keeps_the_rest_in_memory() {
    let desk = Desk::new();
    desk.json("new w.cuesta ground");
    let scattered: String =
        (0..600).map(|i| format!("set {} 9 {} lava\n", i * 977, i * 31)).collect();
    desk.write(
        "script",
        format!(
            "set 0 1 0 glass\nsave\n{scattered}save\nget 977 9 31\n{}set 0 2 0 sand\nsave",
            "undo\n".repeat(600)
        ),
    );
    // Past 100 blocks of 512 bytes, writes fail as they do on a full disk.
    let limited = "ulimit -f 100; exec \"$0\" edit w.cuesta script";
    let output = Command::new("sh")
        .current_dir(desk.path(""))
        .args(["-c", limited, env!("CARGO_BIN_EXE_cuesta")])
        .output()
        .unwrap();
    let lines: Vec<&str> = str::from_utf8(&output.stdout).unwrap().lines().collect();
    assert!(lines[602].contains("w.cuesta: it could not be saved"), "{}", lines[602]);
    assert_eq!((lines[603], lines[1205], output.status.code()), ("block lava", "ok", Some(1)));
    let found = desk.edit("w.cuesta", "get 0 1 0\nget 0 2 0\nget 977 9 31");
    assert_eq!([0, 1, 2].map(|i| found[i]["block"].as_str().unwrap()), ["glass", "sand", "air"]);
}

#[test]
fn an_interrupt_and_a_closed_pipe_both_save() {
    let desk = Desk::new();
    desk.json("new w.cuesta");
    for (y, is_interrupted) in [(900, true), (901, false)] {
        let mut child = editor(&desk);
        let mut input = child.stdin.take().unwrap();
        writeln!(input, "set 0 {y} 0 lava").unwrap();
        BufReader::new(child.stdout.take().unwrap()).lines().next();
        match is_interrupted {
            true => assert!(
                Command::new("sh")
                    .args(["-c", &format!("kill -INT {}", child.id())])
                    .status()
                    .unwrap()
                    .success()
            ),
            false => writeln!(input, "get 0 0 0").unwrap(),
        }
        assert_eq!(child.wait().unwrap().code(), Some(if is_interrupted { 130 } else { 0 }));
        assert_eq!(desk.edit("w.cuesta", &format!("get 0 {y} 0"))[0]["block"], "lava");
    }
}

#[test]
fn a_script_in_a_file_runs_to_its_end_though_nobody_reads_the_answers() {
    let desk = Desk::new();
    desk.json("new w.cuesta ground");
    desk.write("s.txt", "set 0 1 0 lava\nwrong\nset 0 2 0 glass");
    let (_, closed) = std::io::pipe().unwrap();
    assert!(failure(desk.command("edit w.cuesta s.txt").stdout(closed)).contains("line 2"));
    assert_eq!(desk.edit("w.cuesta", "get 0 2 0")[0]["block"], "glass");
}

#[test]
fn a_damaged_building_is_reported_hinders_no_other_and_can_be_forgotten() {
    for part in ["model/%", "site/1/before", "site/1/after", "building/1"] {
        let desk = Desk::new();
        desk.json("new w.cuesta ground");
        let height = desk.edit("w.cuesta", "place house 0 0\nheight 5 5").pop();
        sql(&desk, &format!("UPDATE records SET checksum = 7 WHERE key LIKE 'note/{part}'"));
        let notes = || {
            String::from_utf8(desk.command("inspect w.cuesta").output().unwrap().stderr).unwrap()
        };
        assert!(notes().contains("building 1 is damaged"), "{part}");
        let found = desk
            .edit("w.cuesta", "move 1 0 20\nplace house 20 0\nforget 1\noccupancy 0 0\nheight 5 5");
        assert_eq!(
            json!([found[0]["ok"], found[1]["id"], found[2]["ok"], found[3]["count"]]),
            json!([false, 2, true, 0])
        );
        assert_eq!((found.last(), notes().as_str()), (height.as_ref(), ""));
    }
}

#[test]
fn a_foreign_newer_taken_or_busy_file_is_refused_and_untouched() {
    let desk = Desk::new();
    let refused = |args: &str, cause: &str| {
        let before = fs::read(desk.path("w.cuesta")).unwrap();
        let error = failure(desk.command(args).stdin(Stdio::null()));
        assert!(error.contains("w.cuesta") && error.contains(cause), "{error}");
        assert!(fs::read(desk.path("w.cuesta")).unwrap() == before);
    };
    desk.json("new w.cuesta");
    refused("new w.cuesta ground", "exists already");
    refused("new w.cuesta ground --edges closed", "closed edges");
    let mut first = editor(&desk);
    writeln!(first.stdin.as_mut().unwrap(), "get 0 0 0").unwrap();
    BufReader::new(first.stdout.as_mut().unwrap()).lines().next();
    refused("edit ./w.cuesta", "in use");
    assert_eq!(desk.json("inspect w.cuesta")["format"], 2);
    assert!(first.wait().unwrap().success());

    {
        use cuesta_world::Store;
        let recipe =
            br#"{"generator": 1, "source": "moons", "closed_edges": false, "cell_size": 4}"#;
        let file = cuesta_formats::WorldFile::open(desk.path("w.cuesta")).unwrap();
        file.write(&[("recipe".into(), Some(recipe.into()))]).unwrap();
    }
    refused("edit w.cuesta", "newer Cuesta, with the source \"moons\"");
    sql(&desk, "PRAGMA user_version = 3");
    refused("edit w.cuesta", "newer Cuesta");
    sql(&desk, "PRAGMA application_id = 7");
    refused("inspect w.cuesta", "not a Cuesta world");
    for bytes in ["", "hello"] {
        desk.write("w.cuesta", bytes);
        refused("edit w.cuesta", "not a Cuesta world");
    }
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 1);
}

#[test]
fn a_damaged_chunk_is_named_by_position_and_the_rest_opens() {
    let desk = Desk::new();
    desk.json("new w.cuesta ground");
    desk.edit("w.cuesta", "set 70 1 -3 lava\nset 0 1 0 glass");
    sql(
        &desk,
        "UPDATE records SET data = CAST(replace(hex(data), '0', '1') AS BLOB) WHERE key = 'chunk/1/-1/0'",
    );
    let found = desk.edit("w.cuesta", "get 0 1 0\nget 70 1 -3\nset 71 1 -3 rock\nplace well 72 -8");
    assert_eq!(found[0]["block"], "glass");
    assert!(
        found[1..].iter().all(|answer| answer["error"].as_str().unwrap().contains("(64, 0, -64)"))
    );
    assert_eq!(desk.json("inspect w.cuesta")["damaged_chunks"], json!([[64, 0, -64]]));
    assert_eq!(desk.edit("w.cuesta", "discard 70 1 -3\nset 71 1 -3 rock")[1]["changed"], 1);
}

#[test]
fn a_world_needs_no_other_file_and_remembers_its_settings_and_view() {
    let desk = Desk::new();
    desk.write("m.vox", vox(&[[0, 0, 0, 1], [5, 0, 0, 2]]));
    desk.write("h.csv", "10,20,35\n30,NA,7\n9,9,9\n");
    desk.write("pack.toml", "[blocks.\"it's; DROP\"]\ntexture = 'Art\\RED.png'");
    fs::create_dir(desk.path("art")).unwrap();
    image::RgbImage::from_pixel(2, 2, [200, 0, 0].into()).save(desk.path("art/red.png")).unwrap();
    let map = "h.csv --spacing 2.5 --height-scale 2 --sea-level 17";
    let query = "height 1 1\nheight 3 2\nget 5 16 5";
    desk.json(&format!("new map.cuesta {map}"));
    desk.json(
        "new w.cuesta m.vox --blocks pack.toml --cell-size 1 --eye 0.5,0.5,3 --target 0.5,0.5,0",
    );
    let expected = desk.edit(map, query);
    desk.edit("w.cuesta", "set 0 0 1 \"it's; DROP\"\nstamp m.vox 900 0 0\nplace lantern 5 0");
    ["m.vox", "h.csv", "pack.toml", "art/red.png"]
        .iter()
        .for_each(|name| fs::remove_file(desk.path(name)).unwrap());

    assert_eq!(desk.edit("map.cuesta", query), expected);
    assert_eq!(desk.picture("w.cuesta --view albedo --size 32x32")[(16, 16)].0, [200, 0, 0]);
    let found =
        desk.edit("w.cuesta", "get 905 0 0\noccupancy 5 0\noccupancy 4 0\nremove 1\nget 5 1 0");
    assert_eq!(
        json!([found[0]["block"], found[1]["count"], found[2]["count"], found[4]["block"]]),
        json!(["#02fd80", 1, 0, "air"])
    );
    assert_eq!(desk.json("mesh w.cuesta")["voxels"], 5);
}

#[test]
fn a_thousand_scattered_blocks_add_under_4_kib_each() {
    let desk = Desk::new();
    let mut rng = fastrand::Rng::with_seed(1);
    desk.json("new w.cuesta");
    let line = |_| {
        format!(
            "set {} {} {} lava\n",
            rng.i32(-999_999..999_999),
            rng.i32(-40..400),
            rng.i32(-999_999..999_999)
        )
    };
    desk.edit("w.cuesta", &(0..1000).map(line).collect::<String>());
    assert_eq!(desk.json("inspect w.cuesta")["edited_chunks"], 1000);
    assert!(fs::metadata(desk.path("w.cuesta")).unwrap().len() < 4096 * 1000);
}

#[test]
fn a_bridge_10_km_away_is_in_the_reopened_picture_with_sky_under_it() {
    let desk = Desk::new();
    desk.json("new w.cuesta");
    desk.edit("w.cuesta", "fill -600 3000 -10016 600 3023 -10000 #ff0000");
    let view = "w.cuesta --eye 0,3012,0 --target 0,3012,-10000 --fov 4 --size 64x64 --view albedo --background 0000ff";
    let picture = desk.picture(view);
    for x in 0..64 {
        assert_eq!(
            [24, 32, 40, 60].map(|y| picture[(x, y)].0),
            [[0, 0, 255], [255, 0, 0], [0, 0, 255], [0, 0, 255]]
        );
    }
}
