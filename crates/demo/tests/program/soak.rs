//! A long stay in the real window. `CUESTA_SOAK_SECONDS` says how long; by default it is short.

use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::{Desk, window::Window};

/// Places over the land of seed 6.
const PLACES: [[i32; 3]; 4] =
    [[0, 110, 0], [600, 160, -500], [-4352, 94, 3328], [900_000, 400, -700_000]];

fn command(rng: &mut Rng, [x, y, z]: [i32; 3], buildings: u32) -> String {
    let [x, y, z] = [x + rng.i32(-60..60), y - rng.i32(10..70), z + rng.i32(-60..60)];
    let block = rng
        .choice([
            "air", "rock", "glass", "lamp", "water", "slab", "#c04080", "sand", "lava", "fence",
            "door",
        ])
        .unwrap();
    let id = rng.u32(1..=buildings.max(1));
    let turns = rng.u8(..4);
    match rng.u8(..14) {
        0 | 1 => format!("set {x} {y} {z} {block}"),
        2 => format!("fill {x} {y} {z} {} {} {} {block}", x + rng.i32(0..30), y + 3, z + 9),
        3 => format!("sphere {x} {y} {z} {} {block}", rng.u8(..12)),
        4 => format!("paint {x} {z} path"),
        5..=7 => {
            format!("place {} {x} {z} {turns}", rng.choice(["cottage", "well", "lantern"]).unwrap())
        }
        8 => format!("move {id} {x} {z} {turns}"),
        9 => format!("remove {id}"),
        10 => "undo".to_owned(),
        11 | 12 => format!("tick {}", rng.u8(..9)),
        _ => "redo".to_owned(),
    }
}

/// Every stored chunk and building.
fn records(desk: &Desk, name: &str) -> Vec<(String, u32)> {
    let file = rusqlite::Connection::open(desk.path(name)).unwrap();
    let query = "SELECT key, checksum FROM records WHERE key LIKE 'chunk/%' OR key LIKE 'note/building/%' ORDER BY key";
    let mut query = file.prepare(query).unwrap();
    query.query_map([], |row| Ok((row.get(0)?, row.get(1)?))).unwrap().map(Result::unwrap).collect()
}

/// The least resident memory over a second and a half. Within each frame, a software driver takes
/// up to 200 MB more for a moment, and the window gives that back once a second.
fn kept_mib(window: &Window) -> u64 {
    let sample = |_| {
        std::thread::sleep(Duration::from_millis(5));
        window.mib()
    };
    (0..300).map(sample).min().unwrap()
}

#[test]
fn flying_teleporting_editing_building_saving_and_resizing_lose_nothing_and_memory_stays_flat() {
    let seconds = std::env::var("CUESTA_SOAK_SECONDS").map_or(20, |text| text.parse().unwrap());
    let desk = Desk::new();
    let mut rng = Rng::with_seed(1);
    desk.json("new w.cuesta --seed 6");
    desk.json("new replay.cuesta --seed 6");
    let args = "w.cuesta --eye 0,110,0 --target 0,60,-99 --distance 3000 --detail 0.8";
    let mut window = Window::open_at(desk, args, "320x240");
    window.focus_until("click to look");

    let start = Instant::now();
    let mut script = Vec::new();
    let mut entered = 0;
    let mut memory = Vec::new();
    let mut console = |lines: &[String]| {
        window.x("key t");
        window.until_titled("console");
        for line in lines {
            window.enter(line);
            entered += 1;
            window.until_titled(&format!("console, {entered} entered"));
        }
        window.x("key Escape");
        window.until_titled("click to look");
    };
    // The clock's ticks fall between other commands than a script's can.
    console(&["ticks off".to_owned()]);
    while memory.len() < 3 || start.elapsed() < Duration::from_secs(seconds) {
        let place @ [x, y, z] = rng.choice(PLACES).unwrap();
        let buildings = script.len() as u32 / 8;
        let edits: Vec<_> = (0..6).map(|_| command(&mut rng, place, buildings)).collect();
        console(&[&[format!("go {x} {y} {z}")], &edits[..]].concat());
        script.extend(edits);

        let key = rng.choice(["w", "a", "s", "d"]).unwrap();
        let size = [rng.u32(1..640), rng.u32(1..480)];
        window.x(&format!(
            "keydown ctrl keydown {key} windowsize ID {} {} sleep 1 keyup {key} keyup ctrl",
            size[0], size[1]
        ));
        window.x("windowsize ID 320 240 key F5 key b");
        window.until_titled("moving buildings");
        window.x("key b");
        window.until_titled("click to look");
        // Memory is compared like with like: at one place, loaded in full.
        console(&["go 0 110 0".to_owned()]);
        memory.push(kept_mib(&window));
    }
    window.x("key Escape");
    let (report, desk) = window.finish_with_desk();

    desk.edit("replay.cuesta", &script.join("\n"));
    let kept = records(&desk, "w.cuesta");
    assert!(kept.len() > 3 && kept == records(&desk, "replay.cuesta"));
    let thirds: Vec<u64> =
        memory.chunks(memory.len().div_ceil(3)).map(|third| *third.iter().max().unwrap()).collect();
    println!(
        "{} commands, {} records, {report}; peak MiB in each third: {thirds:?}",
        script.len(),
        kept.len()
    );
    // The first third fills the driver's caches.
    assert!(thirds[thirds.len() - 1] < thirds[1] + thirds[1] / 10 + 32, "{memory:?}");
}
