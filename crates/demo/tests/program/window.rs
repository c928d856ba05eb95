//! The real window, on an X server of its own, with real keys, clicks and resizes.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::{Desk, json, vox};

/// Ends a process that a failed test would leave behind.
pub(crate) struct Running(pub(crate) Option<Child>);

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            let _ = (child.kill(), child.wait());
        }
    }
}

pub(crate) struct Window {
    program: Running,
    _server: Running,
    pub(crate) desk: Desk,
    display: String,
    id: String,
}

impl Window {
    fn open(desk: Desk, args: &str) -> Self {
        Self::open_at(desk, args, "320x240")
    }

    pub(crate) fn open_at(desk: Desk, args: &str, size: &str) -> Self {
        if !desk.path("cuesta").exists() {
            std::fs::create_dir(desk.path("cuesta")).unwrap();
            desk.write("cuesta/preferences.json", r#"{"has_seen_help": true}"#);
        }
        let program = desk.command(&format!("{args} --size {size} --validate --json"));
        Self::run(desk, program)
    }

    pub(crate) fn run(desk: Desk, mut program: Command) -> Self {
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            "640x480x24",
            "-fbdir",
        ]);
        let server = server.arg(desk.path("")).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = server.expect("this test needs Xvfb; scripts/test installs it");
        let display = format!(
            ":{}",
            BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap()
        );

        let program = program.env("DISPLAY", &display).stdout(Stdio::piped()).spawn().unwrap();
        let program = Running(Some(program));
        let _server = Running(Some(server));
        Self { program, _server, desk, display, id: String::new() }
    }

    /// Runs xdotool. `ID` stands for the window.
    pub(crate) fn x(&self, args: &str) -> String {
        let mut command = Command::new("xdotool");
        let output = command
            .env("DISPLAY", &self.display)
            .args(args.replace("ID", &self.id).split(' '))
            .output();
        String::from_utf8(output.expect("this test needs xdotool").stdout)
            .unwrap()
            .trim()
            .to_owned()
    }

    /// Types a line, and Enter.
    pub(crate) fn enter(&self, line: &str) {
        let mut command = Command::new("xdotool");
        command.env("DISPLAY", &self.display).args(["type", "--delay", "2", "--"]);
        assert!(command.arg(format!("{line}\r")).status().unwrap().success());
    }

    /// Hides it behind another window, until the result is dropped.
    pub(crate) fn cover(&self) -> Running {
        let mut other = self.desk.command("ground --size 640x480 --view albedo");
        Running(Some(other.env("DISPLAY", &self.display).spawn().unwrap()))
    }

    pub(crate) fn process(&self) -> u32 {
        self.program.0.as_ref().unwrap().id()
    }

    /// The program's resident memory.
    pub(crate) fn mib(&self) -> u64 {
        let id = self.process();
        let status = std::fs::read_to_string(format!("/proc/{id}/status")).unwrap();
        let (_, rest) = status.split_once("VmRSS:").unwrap();
        rest.split_whitespace().next().unwrap().parse::<u64>().unwrap() >> 10
    }

    pub(crate) fn until(&self, what: &str, mut holds: impl FnMut(&Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "never happened: {what}; {}",
                self.x("getwindowname ID")
            );
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub(crate) fn until_titled(&self, words: &str) {
        self.until(words, |window| window.x("getwindowname ID").contains(words));
    }

    fn focus(&mut self) {
        self.focus_until("click to look");
    }

    pub(crate) fn focus_until(&mut self, words: &str) {
        self.until("the window opens", |window| {
            !window.x("search --onlyvisible --name Cuesta").is_empty()
        });
        self.id = self.x("search --name Cuesta");
        self.x("windowmove ID 0 0 windowfocus --sync ID mousemove 160 120");
        self.until_titled(words);
    }

    /// From the XWD file that the server keeps.
    pub(crate) fn screen(&self) -> image::RgbImage {
        let file = std::fs::read(self.desk.path("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]);
        image::RgbImage::from_fn(640, 480, |x, y| {
            let at = (field(0) + 12 * field(19) + y * field(12) + 4 * x) as usize;
            [file[at + 2], file[at + 1], file[at]].into()
        })
    }

    pub(crate) fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        self.screen()[(x as u32, y as u32)].0
    }

    pub(crate) fn output(mut self) -> (std::process::Output, Desk) {
        (self.program.0.take().unwrap().wait_with_output().unwrap(), self.desk)
    }

    /// Fails on any validation message or leak, since the program then exits with 1.
    pub(crate) fn finish_with_desk(self) -> (Value, Desk) {
        self.until("the window closes", |window| window.x("getwindowname ID").is_empty());
        let (output, desk) = self.output();
        (json(output), desk)
    }

    fn finish(self) -> Value {
        self.finish_with_desk().0
    }

    fn close_without_saving(&self) {
        self.x("key Escape");
        self.until_titled("save this world?");
        self.x("key ctrl+d");
    }
}

const FRONT: [u8; 3] = [10, 245, 128];
const BEHIND: [u8; 3] = [200, 55, 128];

/// Two walls, one behind the other, that fill the view.
fn facing_walls() -> Window {
    let desk = Desk::new();
    let voxels: Vec<_> = (0..41 * 41)
        .flat_map(|i| [(0, 10), (1, 200)].map(|(y, c)| [(i % 41) as u8, y, (i / 41) as u8, c]))
        .collect();
    desk.write("walls.vox", vox(&voxels));
    let mut window = Window::open(
        desk,
        "walls.vox --view albedo --msaa 4 --eye 20.5,20.5,8 --target 20.5,20.5,0",
    );
    window.focus();
    window.until("the wall shows", |window| window.pixel(160, 120) == FRONT);
    window
}

#[test]
fn keys_fly_and_the_mouse_turns_digs_and_builds() {
    let window = facing_walls();
    window.x("click 1");
    window.until_titled("building with rock");
    window.x("click 1");
    window.until("a hole is dug", |window| window.pixel(160, 120) == BEHIND);
    window.x("key z");
    window.until("the hole is undone", |window| window.pixel(160, 120) == FRONT);
    window.x("key 3");
    window.until_titled("building with grass");
    window.x("click 3");
    window.until("a block is built", |window| ![FRONT, BEHIND].contains(&window.pixel(160, 120)));

    window.x("keydown s");
    window.until("the camera backs away", |window| window.pixel(2, 120) == [0; 3]);
    window.x("keyup s mousemove_relative -- 100 -50 key Escape");
    window.until_titled("click to look");
    window.close_without_saving();

    let report = window.finish();
    let [eye, target] =
        ["eye", "target"].map(|field| [0, 1, 2].map(|axis| report[field][axis].as_f64().unwrap()));
    assert!(eye[2] > 20.0 && target[0] > eye[0] + 0.1 && target[1] > eye[1] + 0.05, "{report}");
    assert_eq!(report["changed"], 2);
}

#[test]
fn the_second_row_of_the_hotbar_builds_a_door_which_the_right_button_opens() {
    let window = facing_walls();
    window.x("click 1");
    window.until_titled("building with rock");
    window.x("key 0 key 2");
    window.until_titled("building with door");
    for (what, shows_wall) in [("it is built", false), ("it opens", true)] {
        window.x("click 3");
        window.until(what, |window| (window.pixel(163, 123) == FRONT) == shows_wall);
    }
    window.x("key Escape");
    window.until_titled("click to look");
    window.close_without_saving();
    assert_eq!(window.finish()["changed"], 4);
}

#[test]
fn no_upload_is_lost_while_hidden_tiny_or_resized_in_every_frame() {
    let window = facing_walls();
    window.x("click 1");
    window.until_titled("building");
    // The dig is meshed and uploaded while the swapchain is being made again and again.
    let storm: String = (0..150)
        .map(|i| format!(" windowsize ID {} {} sleep 0.005", 200 + 2 * i, 400 - i))
        .collect();
    window.x(&format!("click 1{storm}"));
    window.x("windowsize ID 1 1 sleep 0.3 windowunmap ID sleep 0.3 windowmap --sync ID windowmove ID 0 0");
    window.x("windowsize ID 500 400 windowfocus --sync ID");
    window.until("the hole shows at the new size", |window| {
        window.pixel(250, 200) == BEHIND && window.pixel(495, 395) == FRONT
    });
    // Hiding the window has freed the mouse.
    window.close_without_saving();
    assert_eq!(window.finish()["changed"], 1);
}

#[test]
fn a_frozen_quadtree_leaves_a_marker_where_the_viewer_was() {
    let args = "--eye 0,3000,0 --target 0,3000,-9 --distance 2000 --detail 1";
    let mut window = Window::open(Desk::new(), args);
    window.focus();
    window.x("key f");
    window.until_titled("frozen");
    window.x("keydown s");
    window.until("the marker shows", |window| {
        matches!(window.pixel(160, 120), [200..=255, 0..=80, 0..=80])
    });
    window.x("keyup s key f");
    window.until("the marker goes", |window| window.pixel(160, 120)[2] > 150);
    window.x("key Escape");
    assert!(window.finish()["eye"][2].as_f64() > Some(0.0));
}

#[test]
fn hills_stream_in_and_the_window_closes_by_itself() {
    assert_eq!(Window::open(Desk::new(), "--frames 25").finish()["frames"], 25);
}

#[test]
fn the_first_start_shows_the_keys_and_a_walker_lands_with_its_own_keys_and_takes_a_picture() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("cuesta")).unwrap();
    desk.write("cuesta/preferences.json", r#"{"keys": {"Walk": "KeyH"}}"#);
    desk.write("flat.csv", "9,9\n9,9");
    let args = "flat.csv --spacing 60 --eye 30,14,30 --target 30,14,0 --background ff00ff";
    let mut window = Window::open_at(desk, args, "640x480");
    window.focus();
    window.until("the keys show", |window| window.pixel(620, 100)[0] < 80);
    window.x("key F1 key h");
    window.until("the keys go", |window| window.pixel(620, 100) == [255, 0, 255]);
    window.until_titled("| 30 10 30 |");
    window.x("key F2");
    window.until_titled("saved cuesta.png");
    window.x("key Escape");
    let (report, desk) = window.finish_with_desk();
    assert!((report["eye"][1].as_f64().unwrap() - 10.62).abs() < 0.01, "{report}");
    let picture = image::open(desk.path("cuesta.png")).unwrap().into_rgb8();
    assert!(
        picture[(320, 9)].0 == [255, 0, 255] && picture[(320, 460)][1] > picture[(320, 460)][2]
    );
    let stored: Value =
        serde_json::from_slice(&std::fs::read(desk.path("cuesta/preferences.json")).unwrap())
            .unwrap();
    assert!(stored["has_seen_help"] == true && stored["keys"]["Walk"] == "KeyH", "{stored}");
}
