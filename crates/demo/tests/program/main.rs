//! The `cuesta` program, run as its users run it.

mod bench;
mod blocks;
#[cfg(target_os = "linux")]
mod c_hosts;
mod edit;
mod errors;
mod exports;
#[cfg(unix)]
mod faults;
mod files;
mod game;
mod ground;
mod heightmaps;
mod horizon;
mod hosts;
mod light;
mod manual;
mod meshing;
mod minecraft;
mod numbers;
mod samples;
#[cfg(unix)]
mod saves;
#[cfg(target_os = "linux")]
mod soak;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod window_building;
#[cfg(target_os = "linux")]
mod window_faults;

use std::{
    path::PathBuf,
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

/// An empty folder to run the program in.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// The arguments are split at spaces.
    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cuesta"));
        // Wine has no layers.
        let can_validate = std::env::var_os("CUESTA_NO_VALIDATION_LAYER").is_none();
        command
            .current_dir(self.0.path())
            .args(args.split_whitespace().filter(|&arg| can_validate || arg != "--validate"));
        command
            .env("XDG_CONFIG_HOME", self.0.path())
            .env("XDG_CACHE_HOME", self.0.path())
            // Or the driver would put its own cache there too.
            .env("MESA_SHADER_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"))
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    fn json(&self, args: &str) -> Value {
        json(self.command(args).arg("--json").output().unwrap())
    }

    /// The answers to a script, whether or not it is all accepted.
    fn edit(&self, source: &str, script: &str) -> Vec<Value> {
        self.write("script.txt", script);
        let output = self.command(&format!("edit {source} script.txt --json")).output().unwrap();
        assert!(!output.stdout.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
        str::from_utf8(&output.stdout)
            .unwrap()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    fn picture(&self, args: &str) -> image::RgbImage {
        self.json(&format!("render {args} --validate -o shot.png"));
        image::open(self.path("shot.png")).unwrap().into_rgb8()
    }
}

fn json(output: Output) -> Value {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// A field that must be there, and be a number.
#[track_caller]
fn number(field: &Value) -> f64 {
    field.as_f64().unwrap_or_else(|| panic!("{field} is not a number"))
}

/// The one `error:` line of a run that must fail.
fn failure(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{stderr}");
    let errors: Vec<&str> = stderr.lines().filter(|line| line.starts_with("error: ")).collect();
    assert_eq!(errors.len(), 1, "{stderr}");
    errors[0].to_owned()
}

/// A MagicaVoxel file of one model. Colour index `i` is `[i, 255 - i, 128]`.
fn vox(voxels: &[[u8; 4]]) -> Vec<u8> {
    let words = |values: &[usize]| {
        values.iter().flat_map(|&v| (v as u32).to_le_bytes()).collect::<Vec<u8>>()
    };
    let chunk = |id: &str, body: Vec<u8>| [id.into(), words(&[body.len(), 0]), body].concat();
    let chunks = [
        chunk("SIZE", words(&[256; 3])),
        chunk("XYZI", [words(&[voxels.len()]), voxels.concat()].concat()),
        chunk("RGBA", (1..=255).chain([0]).flat_map(|i| [i, 255 - i, 128, 255]).collect()),
    ]
    .concat();
    ["VOX ".into(), words(&[150]), "MAIN".into(), words(&[0, chunks.len()]), chunks].concat()
}
