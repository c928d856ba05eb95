//! Bad input, and machines that lack something.

use crate::{Desk, failure, vox};

#[test]
fn failures_are_one_line_that_names_the_file_and_the_cause_and_write_nothing() {
    let desk = Desk::new();
    desk.write("cut.vox", &vox(&[[1; 4]])[..50]);
    desk.write("text.VOX", "hello");
    for (args, words) in [
        ("inspect gone.vox", &["gone.vox"][..]),
        ("mesh cut.vox", &["cut.vox", "damaged"]),
        ("render text.VOX -o a.png", &["text.VOX", "not a MagicaVoxel file"]),
        ("cut.vox", &["cut.vox", "damaged"]),
        ("mesh hils", &["hils", "not a source"]),
        ("mesh hills", &["hills", "--region"]),
        ("mesh hills --region 0,0,0,9,9,99999999", &["--region", "limit is 2048"]),
        ("render -o no/such/folder.png", &["folder.png", "cannot be written"]),
        ("render -o a.jpg", &["a.jpg", "PNG"]),
        ("render -o a.png --eye 1,2,3 --target 1,2,3", &["eye and target"]),
        ("render -o a.png --distance -5", &["distance", "not -5"]),
        ("render -o a.png --msaa 64", &["--msaa", "not 64"]),
        ("render -o a.png --device nonesuch", &["nonesuch", "there is: "]),
        ("edit hills gone.txt", &["gone.txt"]),
    ] {
        let error = failure(&mut desk.command(args));
        assert!(words.iter().all(|word| error.contains(word)), "{args}: {error}");
    }
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 2);
}

#[test]
fn wrong_usage_exits_with_2() {
    let wrong = [
        "render",
        "--size 0x9",
        "--eye 1,2",
        "--eye nan,0,0",
        "--fov 180",
        "--workers 9999",
        "--time inf",
        "--background red",
    ];
    for args in wrong.into_iter().chain(["--msaa 3", "mesh blockland --repeat 0", "--nonesuch"]) {
        assert_eq!(Desk::new().command(args).output().unwrap().status.code(), Some(2), "{args}");
    }
}

#[test]
fn with_no_driver_drawing_says_what_to_install_and_meshing_still_works() {
    let desk = Desk::new();
    let without_driver = |args| {
        let mut command = desk.command(args);
        command
            .env("VK_ICD_FILENAMES", desk.path("none.json"))
            .env("VK_DRIVER_FILES", desk.path("none.json"));
        command
    };
    for args in ["render -o a.png", "doctor"] {
        assert!(failure(&mut without_driver(args)).contains("install"));
    }
    assert!(without_driver("mesh blockland").status().unwrap().success());
    assert!(
        desk.json("doctor")["devices"]
            .as_array()
            .unwrap()
            .iter()
            .any(|device| device["usable"] == true)
    );
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_loader_layer_display_or_keyboard_library_the_error_says_what_to_do() {
    let desk = Desk::new();
    let without = |library: &str, args| {
        desk.write(library, "not a library");
        failure(
            desk.command(args).env("LD_LIBRARY_PATH", desk.path("")).env("DISPLAY", "unix:9999"),
        )
    };
    assert!(failure(&mut desk.command("")).contains("cuesta render"));
    assert!(
        failure(desk.command("").env("DISPLAY", "unix:9999")).contains("display cannot be opened")
    );
    let layers =
        failure(desk.command("render -o a.png --validate").env("VK_LAYER_PATH", desk.path("")));
    assert!(layers.contains("vulkan-validationlayers"));
    assert!(without("libvulkan.so.1", "render -o a.png").contains("libvulkan1"));
    desk.write("libxkbcommon-x11.so", "not a library");
    assert!(without("libxkbcommon-x11.so.0", "").contains("libxkbcommon-x11-0"));
}
