//! Real files by other people, with answers from an independent reader. They are not a part of the
//! project: `CUESTA_SAMPLES` names their folder.

use std::{collections::HashMap, fs, path::PathBuf};

use serde_json::{Value, json};

use crate::{Desk, failure};

fn folder(kind: &str) -> PathBuf {
    PathBuf::from(
        std::env::var_os("CUESTA_SAMPLES").expect("CUESTA_SAMPLES names the samples' folder"),
    )
    .join(kind)
}

/// The rows of a folder's `expected.tsv`, by column name.
fn expected(kind: &str) -> Vec<HashMap<String, String>> {
    let text = fs::read_to_string(folder(kind).join("expected.tsv")).unwrap();
    let mut rows = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let names = rows.next().unwrap();
    let rows: Vec<_> = rows.map(|row| names.clone().zip(row).collect()).collect();
    assert!(!rows.is_empty());
    rows
}

fn run(args: &str, file: PathBuf) -> Value {
    let desk = Desk::new();
    crate::json(desk.command(args).arg(file).arg("--json").output().unwrap())
}

#[test]
#[ignore = "needs CUESTA_SAMPLES"]
fn every_vox_file_gives_its_expected_values_and_renders() {
    for row in expected("vox") {
        let (name, number) = (&row["file"], |column: &str| row[column].parse::<u64>().unwrap());
        let file = folder("vox").join(name);
        let size = ["size_x", "size_up", "size_depth"].map(number);
        let report = json!({ "kind": "vox", "size": size, "voxels": number("cells"), "colors": number("colors") });
        assert_eq!(run("inspect", file.clone()), report, "{name}");
        for mode in ["greedy", "culled"] {
            let report = run(&format!("mesh --opaque --mode {mode}"), file.clone());
            assert_eq!(
                [&report["voxels"], &report["faces"]],
                [number("cells"), number("faces")],
                "{name}"
            );
        }
        assert!(
            run("render --validate --size 64x64 -o shot.png", file)["quads_drawn"].as_u64()
                > Some(0),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs CUESTA_SAMPLES"]
fn other_formats_called_vox_are_refused() {
    let files: Vec<_> =
        fs::read_dir(folder("vox").join("unsupported")).unwrap().map(Result::unwrap).collect();
    assert!(!files.is_empty());
    for file in files {
        let error = failure(Desk::new().command("inspect").arg(file.path()));
        assert!(error.contains("not a MagicaVoxel file of a supported kind"), "{error}");
    }
}

#[test]
#[ignore = "needs CUESTA_SAMPLES"]
fn every_heightmap_gives_its_expected_values_and_renders() {
    for row in expected("heightmaps") {
        let (name, number) = (&row["file"], |column: &str| row[column].parse::<f64>().unwrap());
        let file = folder("heightmaps").join(name);
        let options = if row["form"] == "png-terrarium" { "--encoding terrarium" } else { "" };
        let report = run(&format!("inspect {options}"), file.clone());
        let tolerance = if row["form"] == "jpeg" { 2.0 } else { 1e-3 };
        for (field, column) in ["width", "height", "min", "max", "mean"]
            .map(|f| (f, f))
            .into_iter()
            .chain([("missing", "nodata")])
        {
            let found = report[field].as_f64().unwrap();
            assert!((found - number(column)).abs() <= tolerance, "{name}: {field} is {found}");
        }
        let report =
            run(&format!("render {options} --validate --detail 1 --size 64x64 -o shot.png"), file);
        assert!(report["quads_drawn"].as_u64() > Some(0), "{name}");
    }
}
