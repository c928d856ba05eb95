//! The real window, while its file or its screen is out of reach.

use std::{
    process::{Command, Stdio},
    thread::sleep,
    time::Duration,
};

use crate::{
    Desk,
    faults::{interrupt, lock},
    window::{Running, Window},
};

const JADE: [u8; 3] = [0, 0xaa, 0x55];

/// The block in the middle of the view, near its top, where a full console does not cover it.
fn block_color(window: &Window) -> [u8; 3] {
    window.pixel(320, 150)
}

/// A saved block, looked at from near by, with the console open.
fn with_console() -> Window {
    let desk = Desk::new();
    desk.json("new w.cuesta --eye 0.5,5000.5,3 --target 0.5,5000.5,0");
    desk.edit("w.cuesta", "set 0 5000 0 #00aa55\nset 9000 5000 0 #00aa55");
    let mut window = Window::open_at(desk, "w.cuesta --view albedo --distance 200", "640x480");
    window.focus_until("click to look");
    window.until("the block shows", |window| block_color(window) == JADE);
    window.x("key t");
    window.until_titled("console");
    window
}

#[test]
fn the_window_goes_on_drawing_while_its_file_is_locked_and_saves_once_it_is_free() {
    let window = with_console();
    let other = lock(&window.desk);
    // Each of these would take 30 seconds, if the window waited as a script does.
    for count in 1..=3 {
        window.enter("get 9000 5000 0");
        window.until_titled(&format!("{count} entered"));
    }
    window.enter("set 0 5000 0 #ff0000");
    window.until("the edit shows", |window| block_color(window) == [255, 0, 0]);
    window.enter("save");
    window.until_titled("5 entered");
    window.until_titled("busy");
    window.enter("go 9000.5 5000.5 3");
    window.until_titled("| 9000 5000 3 |");

    drop(other);
    window.until("the far block shows", |window| block_color(window) == JADE);
    window.until("the save is tried again", |window| {
        window.desk.json("mesh w.cuesta --region 0,5000,0,0,5000,0 -o x.vox");
        dot_vox::load(window.desk.path("x.vox").to_str().unwrap()).unwrap().palette[0].r == 255
    });
    window.x("key Escape key Escape");
    window.finish_with_desk();
}

#[test]
fn ctrl_c_reaches_a_covered_window_and_rescues_a_world_whose_file_is_gone() {
    let window = with_console();
    window.enter("set 0 5000 0 #ff0000");
    window.until("the edit shows", |window| block_color(window) == [255, 0, 0]);
    std::fs::remove_file(window.desk.path("w.cuesta")).unwrap();
    let _cover = window.cover();
    window.until_titled("hidden");

    interrupt(window.process());
    let (output, desk) = window.output();
    assert_eq!(output.status.code(), Some(1));
    let found = desk.edit("w-rescue.cuesta", "get 0 5000 0\nget 9000 5000 0");
    assert!(found.iter().map(|answer| &answer["block"]).eq(&["#ff0000", "#00aa55"]));
}

#[test]
fn going_into_rock_says_so_and_how_to_get_out() {
    let window = with_console();
    window.enter("go 0 -2000 0");
    window.until_titled("inside rock; G climbs out");
    window.x("key Escape key g");
    window.until("the hint goes", |window| !window.x("getwindowname ID").contains("inside"));
    window.x("key Escape");
    window.finish_with_desk();
}

#[test]
fn the_build_palette_grows_back_with_the_window() {
    let mut window =
        Window::open_at(Desk::new(), "ground --background ff00ff --cells 2", "640x480");
    window.focus_until("moving buildings");
    let has_palette = |window: &Window| window.pixel(12, 350)[0] < 60;
    window.until("the palette shows", has_palette);
    window.x("windowsize ID 640 150");
    window.until("it shrinks", |window| window.pixel(12, 146)[0] > 60);
    window.x("windowsize ID 640 480");
    window.until("the window grows", |window| window.pixel(630, 470) != [0; 3]);
    window.until("it grows back", has_palette);
    window.x("key Escape");
    window.finish_with_desk();
}

#[test]
fn ctrl_c_reaches_a_window_on_a_wayland_screen_that_has_gone_to_sleep() {
    let desk = Desk::new();
    let within_a_minute = |what: &str, holds: &mut dyn FnMut() -> bool| {
        let mut tries = (0..600).inspect(|_| sleep(Duration::from_millis(100)));
        assert!(tries.any(|_| holds()), "never happened: {what}");
    };
    let mut server = Command::new("weston");
    server.args(["--backend=headless-backend.so", "--use-pixman", "--socket=w", "--idle-time=1"]);
    server.env("XDG_RUNTIME_DIR", desk.path("")).stderr(Stdio::null());
    let _server =
        Running(Some(server.spawn().expect("this test needs weston; scripts/test installs it")));
    within_a_minute("the server starts", &mut || desk.path("w").exists());

    let mut program = desk.command("ground --size 64x64");
    program.env("XDG_RUNTIME_DIR", desk.path("")).env("WAYLAND_DISPLAY", "w");
    let mut program = Running(Some(program.spawn().unwrap()));
    let program = program.0.as_mut().unwrap();
    within_a_minute("the window opens", &mut || desk.path("cuesta/preferences.json").exists());
    // The screen fades out, and then asks for no more frames.
    sleep(Duration::from_secs(5));
    interrupt(program.id());
    within_a_minute("the program ends", &mut || program.try_wait().unwrap().is_some());
    assert!(program.wait().unwrap().success());
}
