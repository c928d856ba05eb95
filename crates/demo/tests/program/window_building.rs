//! Build mode, the console and saving, in the real window.

use crate::{Desk, window::Window};

/// From straight above, the pixel over a place on the board.
fn pixel([x, z]: [f64; 2]) -> [usize; 2] {
    let scale = 240.0 / 80.0 / 30f64.to_radians().tan();
    [(320.0 + x * scale) as usize, (240.0 + z * scale) as usize]
}

impl Window {
    fn point(&self, place: [f64; 2], then: &str) {
        let [x, y] = pixel(place);
        self.x(format!("mousemove {x} {y} {then}").trim());
    }

    fn until_ground(&self, what: &str, place: [f64; 2], holds: impl Fn([i32; 3]) -> bool) {
        let [x, y] = pixel(place);
        self.until(what, |window| holds(window.pixel(x, y).map(i32::from)));
    }
}

#[test]
fn a_building_is_picked_refused_placed_beside_and_dragged_and_a_path_is_painted() {
    let desk = Desk::new();
    desk.json("new w.cuesta ground");
    desk.edit("w.cuesta", "place wall 0 0");
    let mut window = Window::open_at(desk, "w.cuesta --eye 0,80,0.01 --target 0,0,0", "640x480");
    window.focus_until("moving buildings");
    window.x("mousemove 110 75 sleep 0.3 click 1");
    window.until_titled("placing cottage");

    let [x, y] = pixel([13.0, 0.0]);
    let lawn = window.pixel(x, y).map(i32::from);
    window.point([2.0, 2.0], "");
    window.until_ground("the cell in conflict is red", [3.0, 3.0], |[r, g, _]| r > g + 40);
    window.x("click 1");
    window.until_titled("overlap building 1");
    window.point([18.0, 2.0], "");
    window.until_ground("the ghost is green", [13.0, 0.0], |found| {
        found != lawn && found[1] > found[0]
    });
    window.x("click 1 key Escape");
    window.until_titled("moving buildings");
    window.point([18.0, 2.0], "mousedown 1");
    window.point([30.0, -14.0], "key r mouseup 1");

    window.x("mousemove 27 27 sleep 0.3 click 1");
    window.until_titled("painting path");
    for z in [18.0, 26.0] {
        window.point([2.0, z], "mousedown 1");
        window.point([30.0, z], "mouseup 1");
    }
    window.x("key z key Escape key Escape");
    let (report, desk) = window.finish_with_desk();
    let found =
        desk.edit("w.cuesta", "get 1 -1 17\nget 17 -1 17\nget 31 -1 19\nget 17 -1 25\nget 1 -1 25");
    assert!(
        found.iter().map(|answer| &answer["block"]).eq(&["path", "path", "path", "grass", "grass"])
    );
    let found =
        desk.edit("w.cuesta", "occupancy 18 2\noccupancy 30 -14\noccupancy 24 -20\noccupancy 0 0");
    assert!(
        report["buildings"] == 2 && found.iter().map(|answer| &answer["count"]).eq(&[0, 1, 1, 1])
    );
}

#[test]
fn the_console_edits_a_pack_reloads_and_a_world_without_a_file_is_offered_one() {
    let desk = Desk::new();
    desk.write("p.toml", "[blocks.jade]\ncolor = '#00aa55'");
    desk.write("m.vox", crate::vox(&[[0, 0, 0, 9]]));
    let args = "blockland --blocks p.toml --view albedo --eye 0.5,900.5,3 --target 0.5,900.5,0";
    let mut window = Window::open_at(desk, args, "640x480");
    window.focus_until("click to look");
    let type_line = |window: &Window, line: &str| {
        window.x("key t");
        window.until_titled("console");
        window.enter(line);
    };
    type_line(&window, "set 0 900 0 jade");
    window.until("the block shows", |window| window.pixel(320, 240) == [0, 0xaa, 0x55]);
    window.x("key Escape");
    window.desk.write("p.toml", "[blocks.jade]\ncolour = 5");
    window.until_titled("p.toml, line 2");
    window.desk.write("p.toml", "[blocks.jade]\ncolor = '#aa5500'");
    window.until("it has its new colour", |window| window.pixel(320, 240) == [0xaa, 0x55, 0]);

    // Opening another file, as dropping one does, first offers to save this world.
    type_line(&window, "open m.vox");
    window.until_titled("save this world?");
    window.x("key Return");
    window.until_titled("opened m.vox");
    window.x("key Escape key Escape");
    let (_, desk) = window.finish_with_desk();
    assert_eq!(desk.picture("world.cuesta --view albedo --size 8x8")[(4, 4)].0, [0xaa, 0x55, 0]);
}

#[test]
fn a_world_opened_later_keeps_its_pack_and_is_saved_elsewhere_if_its_file_goes() {
    let desk = Desk::new();
    desk.write("own.toml", "[blocks.jade]\ncolor = '#00aa55'");
    desk.write("other.toml", "[blocks.jade]\ncolor = '#aa5500'");
    desk.json("new w.cuesta blockland --blocks own.toml");
    desk.edit("w.cuesta", "set 0 900 0 jade");
    let args = "blockland --blocks other.toml --view albedo --eye 0.5,900.5,3 --target 0.5,900.5,0";
    let mut window = Window::open_at(desk, args, "640x480");
    window.focus_until("click to look");
    window.x("key t");
    window.until_titled("console");
    window.enter("open w.cuesta");
    window.until("the block shows", |window| window.pixel(320, 240) == [0, 0xaa, 0x55]);
    std::fs::remove_file(window.desk.path("w.cuesta")).unwrap();
    // Escape, T and the line come faster than frames do.
    window.enter("\x1btset 1 900 0 lava");
    window.until("the lava shows", |window| window.pixel(480, 240) != [0; 3]);
    window.x("key Escape key Escape");
    window.until_titled("save this world?");
    window.until("the question shows", |window| window.pixel(320, 240) != [0, 0xaa, 0x55]);
    window.x("key ctrl+a");
    window.enter("rescued");
    let (_, desk) = window.finish_with_desk();
    assert_eq!(desk.edit("rescued.cuesta", "get 1 900 0")[0]["block"], "lava");
    assert_eq!(desk.picture("rescued.cuesta --view albedo --size 8x8")[(4, 4)].0, [0, 0xaa, 0x55]);
}

#[test]
fn a_path_is_laid_round_a_building_and_water_flows_unless_it_is_switched_off() {
    let desk = Desk::new();
    desk.json("new w.cuesta ground");
    desk.edit("w.cuesta", "place wall 12 -4\nplace wall 12 0\nplace wall 12 4");
    let mut window = Window::open_at(desk, "w.cuesta --eye 0,80,0.01 --target 0,0,0", "640x480");
    window.focus_until("moving buildings");
    window.x("mousemove 150 352 sleep 0.3 click 1");
    window.until_titled("click where it starts");
    window.point([2.0, 2.0], "sleep 0.3 click 1");
    window.until_titled("click where it ends");
    window.point([26.0, 2.0], "sleep 0.3 click 1");
    window.until_titled("click where it starts");

    window.x("key t");
    window.until_titled("console");
    window.enter("set 40 0 -25 water");
    window.until_ground("the water has spread", [35.5, -24.5], |[r, _, b]| b > r + 20);
    // These two lines come faster than frames do.
    window.enter("ticks off\rset 40 9 25 sand");
    window.until_titled("3 entered");
    window.x("sleep 1 key Escape key Escape key Escape");
    let (_, desk) = window.finish_with_desk();

    let cells = (0..7).flat_map(|x| (-3..4).map(move |z| format!("get {} -1 {}\n", 4 * x, 4 * z)));
    let found = desk.edit("w.cuesta", &(cells.collect::<String>() + "get 40 9 25"));
    assert_eq!(found.iter().filter(|answer| answer["block"] == "path").count(), 7 + 2 * 2);
    assert_eq!(found[49]["block"], "sand");
    assert!(!cuesta_engine::Document::open(desk.path("w.cuesta")).unwrap().runs_ticks().unwrap());
}

#[test]
fn a_file_is_chosen_in_the_window_itself() {
    let desk = Desk::new();
    desk.write("a.vox", crate::vox(&[[0, 0, 0, 9]]));
    let mut window = Window::open_at(desk, "blockland --eye 0,900,3 --target 0,900,0", "640x480");
    window.focus_until("click to look");
    window.x("key F4");
    window.until_titled("choose a file");
    window.x("key Escape");
    window.until_titled("click to look");

    window.x("key F4");
    window.until_titled("choose a file");
    // Typing searches the working folder.
    window.x("sleep 1 type a.vox");
    window.x("sleep 1 key Down sleep 1 key Return");
    window.until_titled("a.vox");
    window.x("key Escape");
    window.finish_with_desk();
}

#[test]
fn build_mode_starts_from_the_eye_that_was_given_however_low_and_near() {
    let args = "ground --eye 1.5,1.6,3 --target 1.5,1.2,0 --frames 2";
    let (report, _) = Window::open_at(Desk::new(), args, "64x48").finish_with_desk();
    for (axis, given) in [1.5, 1.6, 3.0].into_iter().enumerate() {
        assert!((crate::number(&report["eye"][axis]) - given).abs() < 1e-9, "{report}");
    }
}
