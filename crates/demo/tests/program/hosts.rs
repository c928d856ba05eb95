//! The example hosts run with validation silent, and draw what `cuesta render` draws.

use std::{
    path::Path,
    process::{Command, Output},
};

use image::RgbImage;

use crate::Desk;

fn example(desk: &Desk, name: &str) -> Command {
    let path = Path::new(env!("CARGO_BIN_EXE_cuesta")).with_file_name("examples").join(name);
    assert!(
        path.parent().unwrap().exists(),
        "these tests need the examples; test with --workspace"
    );
    validated(desk, &path)
}

/// The layer is switched on from outside, and prints what it finds, leaks included.
pub(crate) fn validated(desk: &Desk, program: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(desk.path("")).env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    // Newer layers, which are named by their path, warn of the older way to ask for this.
    match std::env::var_os("VK_LAYER_PATH") {
        Some(_) => command.env("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true"),
        None => command
            .env("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"),
    };
    command.env("VK_LOADER_DEBUG", "layer");
    command
}

pub(crate) fn assert_silent(output: Output) {
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success() && err.contains("Insert instance layer"), "{out}{err}");
    assert!(!(out.clone() + &err).contains("MessageID"), "{out}");
}

fn is_orange([r, g, b]: [u8; 3]) -> bool {
    r > 170 && g < 150 && b < 20
}

/// Returns the share of the picture that is the host's own orange object.
fn assert_agrees(desk: &Desk, picture: &RgbImage, view: &str) -> f64 {
    assert_agrees_with(desk, picture, &format!("--no-shadows {view}"))
}

pub(crate) fn assert_agrees_with(desk: &Desk, picture: &RgbImage, args: &str) -> f64 {
    let expected =
        desk.picture(&format!("--seed 6 --eye 0,150,0 --detail 2 --size 640x360 {args}"));
    let terrain: Vec<_> = picture
        .pixels()
        .zip(expected.pixels())
        .filter(|(theirs, _)| !is_orange(theirs.0))
        .collect();
    let wrong = terrain.iter().filter(|(a, b)| (0..3).any(|c| a[c].abs_diff(b[c]) > 16)).count();
    assert!(wrong < terrain.len() / 50, "{wrong} pixels differ");
    1.0 - terrain.len() as f64 / 640.0 / 360.0
}

fn open(desk: &Desk, name: &str) -> RgbImage {
    image::open(desk.path(name)).unwrap().into_rgb8()
}

#[test]
fn a_classic_render_pass_host_draws_two_views() {
    let desk = Desk::new();
    assert_silent(example(&desk, "embed_render_pass").output().unwrap());
    assert_agrees(&desk, &open(&desk, "ahead.png"), "--target 100,110,-100");
    assert_agrees(&desk, &open(&desk, "behind.png"), "--target -100,110,100");
}

#[test]
fn wgpu_lends_its_device_and_its_triangle_is_partly_hidden() {
    let desk = Desk::new();
    assert_silent(example(&desk, "embed_wgpu").output().unwrap());
    let seen = assert_agrees(&desk, &open(&desk, "wgpu.png"), "--target 100,110,-100 --msaa 1");
    // The whole triangle is 3.5% of the picture.
    assert!((0.003..0.032).contains(&seen), "{seen}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_windowed_host_has_under_50_lines_of_cuesta_and_a_cube_half_in_the_ground() {
    let source = include_str!("../../../../examples/embed/main.rs");
    assert!((1..50).contains(&source.lines().filter(|line| line.ends_with("// cuesta")).count()));
    let desk = Desk::new();
    let mut command = example(&desk, "embed");
    command.arg("16").stderr(std::fs::File::create(desk.path("stderr")).unwrap());
    let window = crate::window::Window::run(desk, command);
    let mut last = RgbImage::new(1, 1);
    window.until("it opens", |window| !window.x("search --onlyvisible --name embed").is_empty());
    window.until("it closes", |window| {
        let picture = image::imageops::crop_imm(&window.screen(), 0, 0, 640, 360).to_image();
        if picture.pixels().all(|pixel| pixel.0 != [0; 3]) {
            last = picture;
        }
        window.x("search --name embed").is_empty()
    });
    let (output, desk) = window.output();
    assert_silent(Output { stderr: std::fs::read(desk.path("stderr")).unwrap(), ..output });
    let seen = assert_agrees(&desk, &last, "--target 100,110,-100 --msaa 1");
    assert!((0.002..0.025).contains(&seen), "{seen}");
}

#[test]
fn the_mesh_only_host_makes_every_face_of_its_ball() {
    let desk = Desk::new();
    // Each line of voxels through the ball has a face at both ends.
    let lines = (0..91 * 91)
        .filter(|i: &i32| (i % 91 - 45).pow(2) + (i / 91 - 45).pow(2) <= 45 * 45)
        .count();
    assert_eq!(
        example(&desk, "mesh_only").output().unwrap().stdout,
        format!("{} faces\n", 6 * lines).into_bytes()
    );
    assert!(desk.path("ball.obj").exists() && desk.path("atlas.png").exists());
}

fn printed_by(name: &str) -> String {
    let output = example(&Desk::new(), name).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn rapiers_crates_rest_on_the_ground_and_then_on_the_floors_of_their_pits() {
    let printed = printed_by("physics");
    let numbers = |line: &str| line.split(' ').filter_map(|word| word.parse().ok()).collect();
    let rests: Vec<Vec<f64>> = printed.lines().map(numbers).collect();
    assert_eq!(rests.len(), 8, "{printed}");
    let registry = cuesta_world::Registry::standard();
    let hills = cuesta_terrain::Landscape::hills(6, &registry).unwrap();
    let mut world = cuesta_world::World::generated(registry, hills);
    for (dropped, dug) in rests[..4].iter().zip(&rests[4..]) {
        let above = [dropped[0] + 0.5, 2000.0, dropped[1] + 0.5];
        world.load(cuesta_world::BlockPos::containing(above).chunk().column());
        let hit = world
            .ray(above, [0.0, -1.0, 0.0], 4000.0, |block| world.registry().kind(block).is_solid());
        let ground = f64::from(hit.unwrap().unwrap().pos.y + 1);
        assert!(
            (dropped[2] - ground).abs() < 0.15 && (dug[2] - ground + 6.0).abs() < 0.15,
            "{printed}"
        );
    }
}

#[test]
fn two_late_clients_end_with_the_servers_blocks() {
    let printed = printed_by("shared_world");
    let numbers: Vec<u64> =
        printed.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    let [bytes_with, blocks_with, bytes_without, blocks_without] = numbers[..] else {
        panic!("{printed}")
    };
    assert!(bytes_with < bytes_without && blocks_with == blocks_without && blocks_with > 1 << 20);
}
