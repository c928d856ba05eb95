//! The commands of each release, and the worlds that it saved.
//!
//! Each folder has a `commands.txt`. Its `$` lines are run with `--json`, in a copy of the folder, and must give
//! the lines after them.

use std::{env, fs, path::Path, process::Command};

use serde_json::Value;

use crate::frozen;

const FOLDERS: [&str; 3] = ["", "release1", "release2"];

/// Whether all that was promised is there. `"*"` is any value, and fields may be added.
fn keeps(promised: &Value, found: &Value) -> bool {
    match promised {
        Value::Object(fields) => fields
            .iter()
            .all(|(name, value)| found.get(name).is_some_and(|found| keeps(value, found))),
        Value::Number(number) => number.as_f64() == found.as_f64(),
        _ => promised == "*" || promised == found,
    }
}

fn cuesta(args: &str) -> Command {
    let program = env::current_exe().unwrap().ancestors().nth(2).unwrap().join("cuesta");
    // An emulator, where this test is itself run by one.
    let mut command = match env::var_os("CUESTA_RUNNER") {
        Some(runner) => {
            let mut command = Command::new(runner);
            command.arg(program);
            command
        }
        None => Command::new(program),
    };
    let can_validate = env::var_os("CUESTA_NO_VALIDATION_LAYER").is_none();
    command.args(args.split(' ').filter(|&arg| can_validate || arg != "--validate")).arg("--json");
    command
}

fn values(lines: &str) -> Vec<Value> {
    lines.trim().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn run_step(desk: &Path, args: &str, promised: &[Value]) {
    let output = cuesta(args).current_dir(desk).output();
    let output = output.expect("this test needs the program; test with --workspace");
    let found = values(str::from_utf8(&output.stdout).unwrap());
    assert_eq!(promised.len(), found.len(), "{args}: {output:?}");
    let is_all_accepted = promised.iter().all(|answer| answer["ok"] != false);
    assert_eq!(output.status.success(), is_all_accepted, "{args}: {output:?}");
    for (promised, found) in promised.iter().zip(&found) {
        assert!(keeps(promised, found), "{args}: {found}, and not {promised}");
    }
}

fn replay(is_wanted: impl Fn(&str) -> bool) {
    for folder in FOLDERS.map(frozen) {
        let desk = tempfile::tempdir().unwrap();
        for file in fs::read_dir(&folder).unwrap().flatten().filter(|entry| entry.path().is_file())
        {
            fs::copy(file.path(), desk.path().join(file.file_name())).unwrap();
        }
        for step in
            fs::read_to_string(folder.join("commands.txt")).unwrap().split("$ cuesta ").skip(1)
        {
            let (args, promised) = step.split_once('\n').unwrap();
            if is_wanted(args) {
                run_step(desk.path(), args, &values(promised));
            }
        }
    }
}

fn needs_vulkan(args: &str) -> bool {
    ["render", "doctor", "bench frame"].iter().any(|command| args.starts_with(command))
}

#[test]
fn the_commands_give_the_answers_that_they_gave() {
    replay(|args| !needs_vulkan(args));
}

#[test]
fn those_that_need_the_renderer_do_too() {
    replay(needs_vulkan);
}
