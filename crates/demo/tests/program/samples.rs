//! Real files by other people, with answers from an independent reader. They are not a part of the
//! project: `CUESTA_SAMPLES` names their folder.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::PathBuf,
};

use cuesta_formats::{Heightmap, VoxScene};
use cuesta_world::{Registry, srgb};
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
        let name = &row["file"];
        let number = |column: &str| row[column].parse::<u64>().unwrap();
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
        let name = &row["file"];
        let number = |column: &str| row[column].parse::<f64>().unwrap();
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

#[test]
#[ignore = "needs CUESTA_SAMPLES"]
fn every_elevation_file_gives_its_expected_values_and_spacing() {
    for row in expected("elevation") {
        let name = &row["file"];
        let report = run("inspect", folder("elevation").join(name));
        for field in ["width", "height", "min", "max", "mean", "missing"] {
            let error = report[field].as_f64().unwrap() - row[field].parse::<f64>().unwrap();
            assert!(error.abs() < 0.006, "{name}: {field} is {}", report[field]);
        }
        for (axis, column) in ["metres_x", "metres_z"].into_iter().enumerate() {
            let found = report["spacing"][axis].as_f64();
            match row[column].parse::<f64>() {
                Ok(metres) => assert!((found.unwrap() - metres).abs() < 0.01, "{name}: {found:?}"),
                // The table leaves out this one's 30 metres.
                Err(_) => assert!(found.is_none() || name == "tiled_lzw.tif", "{name}: {found:?}"),
            }
        }
    }
    let open = |name| Heightmap::open(folder("elevation").join(name), Default::default()).unwrap();
    assert_eq!(open("south_up.tif"), open("utm_30m.tif"));
    assert_eq!(open("big_endian.raw").values(), open("full_range.r16").values());
}

/// Every voxel of a file, by position and the name of its colour.
fn voxels(path: PathBuf) -> BTreeMap<[i32; 3], String> {
    let world = VoxScene::open(path).unwrap().to_world(Registry::new()).unwrap();
    let name = |block| world.registry().get(block).unwrap().name().to_owned();
    let blocks = world
        .chunks()
        .flat_map(|(pos, chunk)| chunk.blocks().map(move |(at, block)| (pos.block(at), block)));
    blocks.map(|(pos, block)| (pos.to_array(), name(block))).collect()
}

#[test]
#[ignore = "needs CUESTA_SAMPLES"]
fn every_vox_file_exports_as_valid_gltf_and_as_the_same_voxels() {
    let desk = Desk::new();
    for file in expected("vox").iter().map(|row| folder("vox").join(&row["file"])) {
        for name in ["out.vox", "out.glb"] {
            crate::json(
                desk.command(&format!("mesh --json -o {name}")).arg(&file).output().unwrap(),
            );
        }
        crate::exports::validate(&desk, "out.glb");
        assert!(voxels(desk.path("out.vox")) == voxels(file.clone()), "{}", file.display());
    }
}

#[test]
#[ignore = "needs CUESTA_SAMPLES"]
fn every_building_is_placed_whole_in_all_four_turns() {
    let desk = Desk::new();
    for row in expected("vox").iter().filter(|row| row["file"].starts_with("obj_")) {
        let file = folder("vox").join(&row["file"]);
        let mut model = voxels(file.clone());
        let mut size = ["size_x", "size_depth"].map(|side| row[side].parse::<i32>().unwrap());
        for turns in 0..4 {
            let gets: String =
                model.keys().map(|[x, y, z]| format!("get {} {y} {}\n", x - 12, z - 8)).collect();
            let found = desk
                .edit("ground", &format!("place \"{}\" -10 -5 {turns}\n{gets}", file.display()));
            assert_eq!(found[0]["cells"], json!(size.map(|side| (side + 3) / 4)));
            assert!(
                found[1..].iter().map(|answer| &answer["block"]).eq(model.values()),
                "{}",
                file.display()
            );
            // From above, what was furthest east goes furthest north.
            model = model
                .into_iter()
                .map(|([x, y, z], name)| ([z, y, size[0] - 1 - x], name))
                .collect();
            size.reverse();
        }
    }
}

#[test]
#[ignore = "needs CUESTA_SAMPLES"]
fn a_pack_of_every_texture_draws_each_texel_and_each_hole() {
    let desk = Desk::new();
    let files: Vec<PathBuf> =
        fs::read_dir(folder("textures")).unwrap().map(|entry| entry.unwrap().path()).collect();
    let block =
        |(i, file): (usize, &PathBuf)| format!("[blocks.b{i}]\ntexture = '{}'\n", file.display());
    desk.write("pack.toml", files.iter().enumerate().map(block).collect::<String>());
    desk.json("new w.cuesta ground --blocks pack.toml");
    for (i, file) in files.iter().enumerate() {
        desk.edit("w.cuesta", &format!("set 0 500 0 b{i}"));
        let view = "--eye 0.5,500.5,1.5 --target 0.5,500.5,0 --fov 90 --size 96x96 --view albedo --background 000000";
        let picture = desk.picture(&format!("w.cuesta {view}"));
        let texture = image::open(file).unwrap().into_rgba8();
        let side = texture.width();
        for (x, y, texel) in texture.enumerate_pixels().take((side * side) as usize) {
            let light = srgb::decode(texel.0);
            let expected = srgb::encode(light * light.w);
            let found = picture[((96 * x + 48) / side, (96 * y + 48) / side)];
            assert!(
                (0..3).all(|c| expected[c].abs_diff(found[c]) <= 3),
                "{}: {x} {y} {found:?} {texel:?}",
                file.display()
            );
        }
    }
}
