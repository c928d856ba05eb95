//! `cuesta mesh` from arrays, to vertices, and on each kernel.

use std::collections::HashSet;

use cuesta_mesher::Simd;
use glam::IVec3;

use crate::{Desk, failure, files::write_model, number, vox};

#[test]
fn arrays_of_any_edge_have_every_face_and_those_with_none_are_left_out() {
    let desk = Desk::new();
    let voxels = write_model(&desk);
    let sides = voxels.keys().flat_map(|&pos| {
        IVec3::AXES.into_iter().flat_map(move |axis| [(pos, pos + axis), (pos, pos - axis)])
    });
    let faces: Vec<IVec3> =
        sides.filter(|(_, front)| !voxels.contains_key(front)).map(|(pos, _)| pos).collect();
    for (options, edge) in [
        ("", 62),
        ("--edge 64 --no-ao --workers 0", 64),
        ("--edge 32 --workers 3 --repeat 2", 32),
        ("--edge 7 --simd portable", 7),
    ] {
        let report = desk.json(&format!("mesh model.vox --input array {options}"));
        let with_faces: HashSet<IVec3> = faces.iter().map(|pos| pos / edge).collect();
        assert_eq!(report["chunks"], with_faces.len(), "{options}");
        assert_eq!(report["faces"], faces.len(), "{options}");
        assert_eq!(report["voxels"], voxels.len(), "{options}");
    }
}

#[test]
fn a_quad_ends_where_its_array_does() {
    let desk = Desk::new();
    let bar: Vec<[u8; 4]> = (0..70).map(|x| [x, 0, 0, 1]).collect();
    desk.write("bar.vox", vox(&bar));
    for (edge, arrays) in [(1, 70), (16, 5), (35, 2)] {
        let report = desk.json(&format!("mesh bar.vox --input array --edge {edge}"));
        assert_eq!(report["chunks"], arrays);
        // Four sides in each, and the two ends.
        assert_eq!(report["quads"], 4 * arrays + 2);
    }
}

#[test]
fn arrays_have_the_stored_chunks_faces_in_any_source() {
    let desk = Desk::new();
    desk.json("new pond.cuesta ground --cells 5");
    let script = "fill -3 0 -3 3 2 3 water\nfill 0 0 0 5 3 1 glass\nset 4 0 2 leaves\n\
        set 0 4 0 stairs[facing=east]\nset -700 90 300 rock";
    assert!(desk.edit("pond.cuesta", script).iter().all(|answer| answer["ok"] == true));
    desk.write("slope.csv", "1,2,3\n4,50,6\n7,8,200\n");
    desk.json("new walled.cuesta slope.csv --edges closed");
    for source in [
        "pond.cuesta",
        "pond.cuesta --opaque",
        "slope.csv",
        "walled.cuesta",
        "hills --region -5,-3000,-70,4,-2991,9",
        "hills --region -5,-3000,-70,4,-2991,9 --edges closed",
        "blockland --region 50,0,50,75,255,70 --edges closed",
    ] {
        let stored = desk.json(&format!("mesh {source}"));
        let arrays = desk.json(&format!("mesh {source} --input array --edge 20"));
        assert_eq!(number(&arrays["faces"]), number(&stored["faces"]), "{source}");
    }
}

#[test]
fn vertices_are_four_for_each_quad_from_either_input() {
    let desk = Desk::new();
    desk.json("new steps.cuesta ground --cells 20");
    desk.edit("steps.cuesta", "set 0 0 0 stairs[facing=east]\nset 5 0 0 glass");
    for input in ["stored", "array"] {
        let mesh = format!("mesh steps.cuesta --input {input}");
        let plain = desk.json(&mesh);
        let expanded = desk.json(&format!("{mesh} --vertices --repeat 2"));
        assert!(plain.get("vertices").is_none());
        assert_eq!(number(&expanded["vertices"]), 4.0 * number(&plain["quads"]));
    }
}

#[test]
fn a_bad_input_or_edge_is_wrong_usage_and_says_what_would_do() {
    for (options, words) in [
        ("--input slice", "stored, array"),
        ("--input array --edge 0", "1..=64"),
        ("--input array --edge 65", "1..=64"),
        ("--input array --edge closed", "--edge <N>"),
        ("--edge 32", "--edge needs --input array"),
        ("--input stored --edge 32", "--edge needs --input array"),
        ("--simd sse", "avx512"),
    ] {
        let output = Desk::new().command(&format!("mesh blockland {options}")).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{options}");
        assert!(stderr.starts_with("error: ") && stderr.contains(words), "{options}: {stderr}");
    }
}

#[test]
fn each_kernel_runs_if_the_processor_has_it_and_is_refused_if_not() {
    let desk = Desk::new();
    desk.write("cube.vox", vox(&[[0, 0, 0, 1]]));
    assert_eq!(desk.json("mesh cube.vox --simd auto")["simd"], Simd::detect().to_string());
    for name in ["portable", "avx2", "avx512"] {
        let args = format!("mesh cube.vox --simd {name}");
        if Simd::available().any(|simd| simd.to_string() == name) {
            let report = desk.json(&args);
            assert!(report["simd"] == name && report["quads"] == 6, "{report}");
        } else {
            assert!(failure(&mut desk.command(&args)).contains("this processor lacks"));
        }
    }
}
