//! Programs in C and C++, built outside the checkout against an installed prefix, under AddressSanitizer.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use image::RgbImage;

use crate::{
    Desk,
    hosts::{assert_agrees_with, assert_silent, validated},
};

const FLAGS: &str = "-g -Wall -Wextra -Wpedantic -Werror -fsanitize=address";

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{command:?}\n{out}{err}");
    out
}

/// A folder with Cuesta installed in its `prefix`.
struct Workshop(Desk);

impl Workshop {
    fn new() -> Self {
        let workshop = Self(Desk::new());
        let built = Path::new(env!("CARGO_BIN_EXE_cuesta")).with_file_name("deps");
        assert!(
            built.join("libcuesta_capi.so").exists(),
            "these tests need the C libraries; test with --workspace"
        );
        let prebuilt = format!("-DCUESTA_PREBUILT={}", built.display());
        output_of(
            workshop
                .tool("cmake -Werror=dev -DCMAKE_INSTALL_LIBDIR=lib -B cuesta -S")
                .arg(in_checkout("crates/capi"))
                .arg(prebuilt),
        );
        output_of(&mut workshop.tool("cmake --install cuesta --prefix staged"));
        // It must not matter where it was installed at first.
        fs::rename(workshop.0.path("staged"), workshop.0.path("prefix")).unwrap();
        // If the driver and the layers were unloaded before the check for leaks, their globals would count as some.
        workshop.0.write("stay.c", "int dlclose(void *library) { return library == 0; }");
        output_of(&mut workshop.tool("cc -shared -fPIC stay.c -o stay.so"));
        // Debian's layer really does leak. It reports any Vulkan object that is leaked by others.
        workshop.0.write("leaks.txt", "leak:libVkLayer_khronos_validation");
        workshop
    }

    /// The words are split at spaces.
    fn tool(&self, words: &str) -> Command {
        let mut words = words.split_whitespace();
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(self.0.path(""));
        command
            .env("CMAKE_PREFIX_PATH", self.0.path("prefix"))
            .env("CFLAGS", FLAGS)
            .env("CXXFLAGS", FLAGS);
        command.env("PKG_CONFIG_PATH", self.0.path("prefix/lib/pkgconfig"));
        command
    }

    fn copy(&self, folder: &str) {
        fs::create_dir_all(self.0.path("source")).unwrap();
        for entry in fs::read_dir(in_checkout(folder)).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), self.0.path("source").join(entry.file_name())).unwrap();
        }
    }

    fn build_with_cmake(&self, example: &str) -> Command {
        self.copy(&format!("examples/c/{example}"));
        output_of(&mut self.tool("cmake -Werror=dev -S source -B build"));
        output_of(&mut self.tool("cmake --build build --parallel 2"));
        self.program(&format!("build/{example}"))
    }

    /// `compiler` has the sources too.
    fn build_with_pkg_config(&self, compiler: &str, packages: &str) -> Command {
        self.copy("crates/capi/tests/c");
        let found = output_of(&mut self.tool(&format!("pkg-config --cflags --libs {packages}")));
        output_of(&mut self.tool(&format!("{compiler} {FLAGS} -o program {found}")));
        let mut command = self.program("program");
        command.env("LD_LIBRARY_PATH", self.0.path("prefix/lib"));
        command
    }

    fn program(&self, path: &str) -> Command {
        let mut command = validated(&self.0, &self.0.path(path));
        command.env("MESA_SHADER_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
        command
            .env("LD_PRELOAD", self.0.path("stay.so"))
            .env("ASAN_OPTIONS", "verify_asan_link_order=0");
        command.env("LSAN_OPTIONS", "suppressions=leaks.txt");
        command
    }
}

#[test]
fn the_c_example_links_statically_and_makes_every_face_of_its_ball() {
    let workshop = Workshop::new();
    let printed = output_of(&mut workshop.build_with_cmake("mesh_array"));
    // Each line of voxels through a half of the ball has a face at both ends, but glass has none on stone.
    let disc = |lowest: i32, highest: i32| {
        let places = (-20..=20).flat_map(|a: i32| (lowest..=highest).map(move |b| a * a + b * b));
        places.filter(|&squared| squared <= 400).count()
    };
    let over_stone = (-20..=20).flat_map(|x: i32| (-20..=20).map(move |z: i32| x * x + z * z + 1));
    let stone = 2 * disc(-20, 20) + 4 * disc(-20, 0);
    let glass = over_stone.filter(|&squared| squared <= 400).count() + 4 * disc(1, 20);
    assert_eq!(printed, format!("{stone} faces of stone, {glass} of glass\n"));
    let model = fs::read_to_string(workshop.0.path("ball.obj")).unwrap();
    assert_eq!(model.matches("v ").count(), 2 * model.matches("f ").count());
}

#[test]
fn the_cpp_example_draws_what_the_program_does_with_its_gem_half_in_the_ground() {
    let workshop = Workshop::new();
    assert_silent(workshop.build_with_cmake("terrain").output().unwrap());
    let file = fs::read(workshop.0.path("terrain.ppm")).unwrap();
    let pixels = file.strip_prefix(b"P6\n640 360\n255\n").unwrap();
    let picture = RgbImage::from_raw(640, 360, pixels.to_vec()).unwrap();
    let seen = assert_agrees_with(&workshop.0, &picture, "--target 100,110,-100 --msaa 1");
    assert!((0.001..0.02).contains(&seen), "{seen}");
}

#[test]
fn the_mesher_and_worlds_work_from_c99_and_refuse_bad_arguments() {
    let workshop = Workshop::new();
    for test in ["mesher", "world"] {
        output_of(
            &mut workshop.build_with_pkg_config(&format!("cc -std=c99 source/{test}.c"), "cuesta"),
        );
    }
}

#[test]
fn a_renderer_refuses_bad_arguments_and_goes_from_world_to_world() {
    let workshop = Workshop::new();
    workshop.copy("examples/c/terrain");
    let compiler = "c++ -std=c++17 source/renderer.cpp source/gpu.cpp";
    assert_silent(workshop.build_with_pkg_config(compiler, "cuesta vulkan").output().unwrap());
}

#[test]
fn the_guides_code_builds_and_its_pillar_is_saved() {
    let workshop = Workshop::new();
    let guide = fs::read_to_string(in_checkout("docs/guides/c-interface.md")).unwrap();
    let blocks = guide.split("```c\n").skip(1).filter_map(|rest| rest.split("```").next());
    workshop
        .0
        .write("guide.c", blocks.collect::<String>() + "int main(void) { build_a_pillar(); }\n");
    output_of(
        &mut workshop
            .build_with_pkg_config("cc -std=c99 guide.c -Wl,--no-as-needed -lm", "cuesta vulkan"),
    );
    let top = &workshop.0.edit("home.cuesta", "ray 0.5 900 0.5 0 -1 0 2000")[0]["hit"][1];
    assert_eq!(workshop.0.edit("home.cuesta", &format!("get 0 {top} 0"))[0]["block"], "masonry");
}

#[test]
fn a_program_built_with_the_released_header_runs_on_this_library() {
    let workshop = Workshop::new();
    let released = in_checkout("checks/frozen/release2");
    fs::copy(released.join("client.c"), workshop.0.path("client.c")).unwrap();
    fs::copy(released.join("cuesta.h"), workshop.0.path("prefix/include/cuesta.h")).unwrap();
    let compiler = "cc -std=c99 client.c -Wl,--no-as-needed -lm";
    assert_eq!(
        output_of(&mut workshop.build_with_pkg_config(compiler, "cuesta vulkan")),
        "6 quads\n"
    );
}
