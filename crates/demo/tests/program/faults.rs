//! Locks, damage, and files that go away while they are open.

use std::{
    fs,
    io::{BufRead, BufReader, Lines, Write},
    process::{Child, ChildStdout, Command, Stdio},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use serde_json::{Value, json};

use crate::{Desk, failure};

/// `cuesta edit`, one command at a time.
struct Editor {
    child: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Editor {
    fn open(desk: &Desk) -> Self {
        Self::run(desk.command("edit w.cuesta --json"))
    }

    fn run(mut command: Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        Self { answers: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    fn ask(&mut self, line: &str) -> Value {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
        serde_json::from_str(&self.answers.next().unwrap().unwrap()).unwrap()
    }

    /// Ends the script, or interrupts it. Returns the exit status, and standard error.
    fn end(mut self, is_interrupted: bool) -> (Option<i32>, String) {
        let input = self.child.stdin.take().filter(|_| is_interrupted);
        if input.is_some() {
            interrupt(self.child.id());
        }
        let output = self.child.wait_with_output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    }
}

/// Does to a process what Ctrl-C does.
pub(crate) fn interrupt(process: u32) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {process}")])
            .status()
            .unwrap()
            .success()
    );
}

/// Locks `w.cuesta` as another program would, until the result is dropped.
pub(crate) fn lock(desk: &Desk) -> rusqlite::Connection {
    let other = rusqlite::Connection::open(desk.path("w.cuesta")).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    other
}

fn flip_a_bit(desk: &Desk, key: &str) {
    let file = rusqlite::Connection::open(desk.path("w.cuesta")).unwrap();
    let query = "SELECT data FROM records WHERE key = ?";
    let mut data: Vec<u8> = file.query_row(query, [key], |row| row.get(0)).unwrap();
    data[5] ^= 4;
    file.execute("UPDATE records SET data = ? WHERE key = ?", (data, key)).unwrap();
}

/// A board with glass saved at (0, 1, 0).
fn board() -> Desk {
    let desk = Desk::new();
    desk.json("new w.cuesta ground");
    desk.edit("w.cuesta", "set 0 1 0 glass");
    desk
}

fn blocks(desk: &Desk, world: &str) -> [Value; 2] {
    let found = desk.edit(world, "get 0 1 0\nget 70 1 0");
    [0, 1].map(|line| found[line]["block"].clone())
}

#[test]
fn a_lock_that_outlasts_the_wait_is_called_busy_and_all_works_once_it_is_gone() {
    let desk = board();
    let mut editor = Editor::open(&desk);
    assert_eq!(editor.ask("set 70 1 0 lava")["ok"], true);
    let other = lock(&desk);
    let error = editor.ask("set 1 1 0 rock")["error"].to_string();
    assert!(error.contains("w.cuesta: it is busy") && !error.contains("damaged"), "{error}");
    drop(other);
    assert_eq!(editor.ask("set 1 1 0 rock")["changed"], 1);
    assert!(!editor.end(false).1.contains("damaged"));
    assert_eq!(blocks(&desk, "w.cuesta"), ["glass", "lava"]);
}

#[test]
fn a_tower_is_seen_from_afar_after_a_bit_of_its_summary_flips_and_after_the_next_save() {
    let desk = Desk::new();
    desk.json("new w.cuesta ground --cells 4096");
    desk.edit("w.cuesta", "fill 0 0 -4032 63 899 -3969 #ff0000");
    let view = "w.cuesta --eye 32,800,0 --target 32,800,-4000 --fov 3 --size 16x16 --view albedo";
    let is_seen = || desk.picture(view)[(8, 8)].0 == [255, 0, 0];
    let damaged = || desk.json("inspect w.cuesta")["damaged_summaries"].clone();
    (1..=5).for_each(|level| flip_a_bit(&desk, &format!("far/{level}/0/{}", -63 >> level)));
    assert!(damaged() == 5 && is_seen());
    let warnings = desk.command(&format!("render {view} -o x.png")).output().unwrap().stderr;
    assert!(String::from_utf8(warnings).unwrap().contains("a damaged far summary is made again"));

    desk.edit("w.cuesta", "set 70 0 -4000 rock");
    assert!(damaged() == 0 && is_seen());

    let file = rusqlite::Connection::open(desk.path("w.cuesta")).unwrap();
    let lost = file.execute("DELETE FROM records WHERE key LIKE 'far/%'", []).unwrap();
    assert!(!is_seen());
    assert_eq!(desk.edit("w.cuesta", "repair"), [json!({ "ok": true, "rebuilt": lost })]);
    assert!(is_seen());
}

#[test]
fn rays_paint_and_exports_refuse_damage_and_name_it() {
    let desk = board();
    desk.edit("w.cuesta", "place house -40 -40");
    flip_a_bit(&desk, "chunk/0/0/0");
    flip_a_bit(&desk, "note/building/1");
    let script = "ray -9 1.5 0.5 1 0 0 99\npaint 0 0 sand\npaint -36 -36 sand\noccupancy -36 -36";
    let causes =
        ["(0, 0, 0) to (63, 63, 63)", "(0, 0, 0) to (63, 63, 63)", "building 1", "building 1"];
    for (answer, cause) in desk.edit("w.cuesta", script).iter().zip(causes) {
        let error = answer["error"].to_string();
        assert!(error.contains(cause) && error.contains("damaged"), "{answer}");
    }
    for args in ["-o x.vox", "-o x.glb", "-o x.glb --smooth", "-o x.vox --region 0,-4,0,9,9,9", ""]
    {
        let error = failure(&mut desk.command(&format!("mesh w.cuesta {args}")));
        assert!(error.contains("w.cuesta") && error.contains(causes[0]), "{error}");
    }
    assert!(!desk.path("x.vox").exists() && !desk.path("x.glb").exists());
    assert_eq!(desk.json("mesh w.cuesta --region 0,-4,0,9,-1,9")["voxels"], 400);
}

#[test]
fn when_the_file_is_moved_deleted_or_replaced_the_whole_world_is_rescued() {
    type Mishap = fn(&Desk) -> std::io::Result<()>;
    let mishaps: [(&str, Mishap); 3] = [
        ("moved", |desk| fs::rename(desk.path("w.cuesta"), desk.path("away.cuesta"))),
        ("deleted", |desk| fs::remove_file(desk.path("w.cuesta"))),
        ("replaced", |desk| {
            desk.json("new other.cuesta");
            fs::rename(desk.path("other.cuesta"), desk.path("w.cuesta"))
        }),
    ];
    for ((cause, mishap), is_interrupted) in
        mishaps.into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        let desk = board();
        let mut editor = Editor::open(&desk);
        editor.ask("set 70 1 0 lava");
        mishap(&desk).unwrap();
        assert!(editor.ask("save")["error"].to_string().contains(cause));
        let (status, error) = editor.end(is_interrupted);
        assert_eq!(status, Some(if is_interrupted { 130 } else { 1 }));
        assert!(error.contains(cause) && error.contains("saved as w-rescue.cuesta"), "{error}");
        assert_eq!(blocks(&desk, "w-rescue.cuesta"), ["glass", "lava"]);
    }
}

#[test]
fn when_the_file_is_overwritten_or_stays_locked_the_edits_are_rescued_and_can_be_recovered() {
    for cause in ["replaced", "busy"] {
        let desk = board();
        desk.edit("w.cuesta", "place well -40 -40\nset 0 70 0 rock");
        fs::copy(desk.path("w.cuesta"), desk.path("backup.cuesta")).unwrap();
        desk.json("new other.cuesta");
        let mut editor = Editor::open(&desk);
        for line in [
            "set 70 1 0 lava",
            "remove 1",
            "place house -90 0",
            "set 0 70 0 air",
            "set 0 99 70 #123456",
        ] {
            assert_eq!(editor.ask(line)["ok"], true);
        }
        let other = (cause == "busy").then(|| lock(&desk));
        if other.is_none() {
            fs::copy(desk.path("other.cuesta"), desk.path("w.cuesta")).unwrap();
        }
        let (_, error) = editor.end(true);
        assert!(error.contains(cause) && error.contains("recover \"w-rescue.cuesta\""), "{error}");

        assert_eq!(desk.edit("other.cuesta", "recover w-rescue.cuesta")[0]["ok"], false);
        desk.edit("backup.cuesta", "set 0 -1 -70 sand\nrecover w-rescue.cuesta");
        assert_eq!(blocks(&desk, "backup.cuesta"), ["glass", "lava"]);
        let questions = "occupancy -40 -40\noccupancy -90 0\nget 0 70 0\nget 0 99 70\nget 0 -1 -70";
        let found = desk.edit("backup.cuesta", questions);
        let found = json!([
            found[0]["count"],
            found[1]["count"],
            found[2]["block"],
            found[3]["block"],
            found[4]["block"]
        ]);
        assert_eq!(found, json!([0, 1, "air", "#123456", "sand"]));
    }
}

#[test]
fn a_file_size_limit_is_named_and_the_edits_are_rescued_within_it() {
    let desk = board();
    let scattered = |z: i32| (1..300).map(move |i| format!("set {} 9 {z} rock", i * 977));
    desk.edit("w.cuesta", &scattered(0).collect::<Vec<_>>().join("\n"));
    let blocks_of_512 = fs::metadata(desk.path("w.cuesta")).unwrap().len() / 512;
    let mut limited = Command::new("sh");
    let script = format!("ulimit -f {blocks_of_512}; exec \"$0\" edit w.cuesta --json");
    limited.current_dir(desk.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_cuesta")]);
    let mut editor = Editor::run(limited);
    for line in scattered(9000).chain(["set 70 1 0 lava".to_owned()]) {
        assert_eq!(editor.ask(&line)["changed"], 1);
    }
    let (status, error) = editor.end(false);
    assert!(status == Some(1) && error.contains("file-size limit"), "{status:?} {error}");
    assert!(error.contains("w-rescue.cuesta"), "{error}");

    assert_eq!(blocks(&desk, "w.cuesta"), ["glass", "air"]);
    assert_eq!(blocks(&desk, "w-rescue.cuesta"), ["air", "lava"]);
    assert_eq!(desk.edit("w.cuesta", "recover w-rescue.cuesta")[0]["chunks"], 300);
    assert_eq!(blocks(&desk, "w.cuesta"), ["glass", "lava"]);
}

#[test]
fn a_writer_who_comes_by_a_hard_link_is_refused() {
    let desk = board();
    fs::hard_link(desk.path("w.cuesta"), desk.path("link.cuesta")).unwrap();
    let mut first = Editor::open(&desk);
    first.ask("set 70 1 0 lava");
    first.ask("save");
    assert!(failure(desk.command("edit link.cuesta").stdin(Stdio::null())).contains("in use"));
    assert_eq!(first.end(false).0, Some(0));
}

#[test]
fn an_export_beside_a_writer_who_repaints_a_slab_has_one_colour() {
    let desk = Desk::new();
    desk.json("new w.cuesta");
    let mut writer = Editor::open(&desk);
    let mut repaint = |color: u32| {
        writer.ask(&format!("fill 0 4000 0 1023 4000 63 #{color:06x}"));
        assert_eq!(writer.ask("save")["ok"], true);
    };
    repaint(0);
    let is_done = AtomicBool::new(false);
    let colors: Vec<Value> = std::thread::scope(|scope| {
        scope.spawn(|| (1..10_000).take_while(|_| !is_done.load(Relaxed)).for_each(&mut repaint));
        let export = |_| {
            desk.json("mesh w.cuesta --region 0,4000,0,1023,4000,63 -o x.vox");
            let voxels = dot_vox::load(desk.path("x.vox").to_str().unwrap()).unwrap();
            let indices = voxels.models.iter().flat_map(|model| &model.voxels).map(|voxel| voxel.i);
            json!(indices.collect::<std::collections::BTreeSet<_>>().len())
        };
        let colors = (0..25).map(export).collect();
        is_done.store(true, Relaxed);
        colors
    });
    assert_eq!(colors, [1; 25]);
    assert_eq!(writer.end(false).0, Some(0));
}
