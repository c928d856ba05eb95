//! `cuesta mesh -o`

use std::{fs, process::Command};

use glam::Vec3;
use serde_json::Value;

use crate::{Desk, failure};

/// Fails on any error or warning of the Khronos validator.
pub(crate) fn validate(desk: &Desk, name: &str) {
    let module = std::env::var("GLTF_VALIDATOR")
        .expect("this test needs gltf-validator; scripts/test installs it");
    let program = "require(process.argv[1]).validateBytes(new Uint8Array(require('fs').readFileSync(process.argv[2])))\
        .then(report => console.log(JSON.stringify(report.issues)))";
    let issues = crate::json(
        Command::new("node").args(["-e", program, &module]).arg(desk.path(name)).output().unwrap(),
    );
    assert!(issues["numErrors"] == 0 && issues["numWarnings"] == 0, "{issues}");
}

struct Glb(Value, Vec<u8>);

impl Glb {
    fn read(desk: &Desk, name: &str) -> Self {
        validate(desk, name);
        let bytes = fs::read(desk.path(name)).unwrap();
        let end = 20 + u32::from_le_bytes(bytes.as_chunks().0[3]) as usize;
        Self(serde_json::from_slice(&bytes[20..end]).unwrap(), bytes[end + 8..].to_vec())
    }

    /// The first `N` words of each element of an accessor.
    fn words<const N: usize>(&self, accessor: &Value) -> Vec<[u32; N]> {
        let number = |value: &Value, or| value.as_u64().map_or(or, |n| n as usize);
        let accessor = &self.0["accessors"][number(accessor, 0)];
        let view = &self.0["bufferViews"][number(&accessor["bufferView"], 0)];
        let start = number(&view["byteOffset"], 0) + number(&accessor["byteOffset"], 0);
        let stride = number(&view["byteStride"], 4);
        let element = |i: usize| {
            std::array::from_fn(|w| {
                u32::from_le_bytes(self.1[start + i * stride..].as_chunks().0[w])
            })
        };
        (0..number(&accessor["count"], 0)).map(element).collect()
    }

    fn primitives(&self) -> &[Value] {
        self.0["meshes"][0]["primitives"].as_array().unwrap()
    }

    /// Each triangle's corners and, if it has them, UVs.
    fn triangles(&self, primitive: &Value) -> Vec<[(Vec3, Vec3); 3]> {
        let [positions, uvs] =
            ["POSITION", "TEXCOORD_0"].map(|name| self.words::<3>(&primitive["attributes"][name]));
        let at = |list: &[[u32; 3]], index: u32| {
            list.get(index as usize).map_or(Vec3::ZERO, |words| words.map(f32::from_bits).into())
        };
        let indices = self.words::<1>(&primitive["indices"]);
        indices
            .as_chunks::<3>()
            .0
            .iter()
            .map(|three| three.map(|[i]| (at(&positions, i), at(&uvs, i).with_z(0.0))))
            .collect()
    }
}

#[test]
fn a_glb_has_models_in_their_layers_with_their_pieces_of_pictures() {
    let desk = Desk::new();
    desk.json("new w.cuesta ground --cells 4");
    desk.edit(
        "w.cuesta",
        "set 0 5 0 torch\nset 2 5 0 ladder\nset 4 5 0 pane\nset 6 5 0 water[level=4]",
    );
    desk.json("mesh w.cuesta --region 0,4,0,7,7,1 -o w.glb");
    let glb = Glb::read(&desk, "w.glb");
    let of = |name: &str| {
        let material =
            |it: &Value| glb.0["materials"][it["material"].as_u64().unwrap() as usize].clone();
        let primitive = glb.primitives().iter().find(|it| material(it)["name"] == name).unwrap();
        let corners = glb.triangles(primitive).concat();
        let highest =
            corners.iter().fold((Vec3::MIN, Vec3::MIN), |(a, b), it| (a.max(it.0), b.max(it.1)));
        (
            material(primitive)["alphaMode"].clone(),
            corners.len() / 3,
            highest.0 * 16.0,
            highest.1.x * 16.0,
        )
    };
    assert_eq!(of("torch"), ("OPAQUE".into(), 12, Vec3::new(9.0, 91.0, 9.0), 9.0));
    assert_eq!(of("ladder"), ("MASK".into(), 4, Vec3::new(48.0, 96.0, 1.0), 16.0));
    assert_eq!(of("pane"), ("BLEND".into(), 12, Vec3::new(73.0, 96.0, 9.0), 9.0));
    assert_eq!(of("water"), ("BLEND".into(), 12, Vec3::new(112.0, 88.0, 16.0), 16.0));
}

#[test]
fn a_glb_is_valid_closed_outward_and_repeats_each_texture_once_a_block() {
    let desk = Desk::new();
    desk.write("p.toml", "[blocks.'a\"b\\c']\ntexture = 'textures/rock.png'");
    desk.json("new w.cuesta ground --cells 20 --blocks p.toml");
    desk.edit("w.cuesta", "fill 0 0 0 5 3 4 planks\nset 0 9 0 slab\nplace oak 20 0\nfill -9 9 -9 -5 9 -5 glass\nset -20 5 0 #ff000080\nset -20 0 9 lava");
    let report = desk.json("mesh w.cuesta -o w.GLB");
    let glb = Glb::read(&desk, "w.GLB");
    let mut area = 0.0;
    for primitive in glb.primitives() {
        for [(a, s), (b, t), (c, u)] in glb.triangles(primitive) {
            let size = (b - a).cross(c - a).length();
            assert!(
                primitive["attributes"]["TEXCOORD_0"].is_null()
                    || (t - s).cross(u - s).length() == size
            );
            area += f64::from(size) / 2.0;
        }
    }
    // A slab has no whole faces to count, and an area of 4.
    assert_eq!(Some(area - 4.0), report["faces"].as_f64());
    let modes: Vec<_> = glb.0["materials"]
        .as_array()
        .unwrap()
        .iter()
        .map(|material| &material["alphaMode"])
        .collect();
    assert!(
        ["OPAQUE", "MASK", "BLEND"].iter().all(|mode| modes.iter().any(|found| *found == mode))
    );

    // The volume within outward faces is the number of blocks.
    let report = desk.json("mesh w.cuesta --opaque -o w.glb");
    let glb = Glb::read(&desk, "w.glb");
    let triangles = glb.primitives().iter().flat_map(|primitive| glb.triangles(primitive));
    let volume: f64 = triangles.map(|[a, b, c]| f64::from(a.0.dot(b.0.cross(c.0)))).sum();
    assert_eq!(Some(volume / 6.0), report["voxels"].as_f64());
}

#[test]
fn smooth_land_and_far_regions_export_too() {
    let desk = Desk::new();
    desk.write("h.csv", "5,9,7\n30,8,12\n");
    desk.json("mesh h.csv --spacing 40 --smooth -o h.glb");
    let glb = Glb::read(&desk, "h.glb");
    let triangles = glb.triangles(&glb.primitives()[0]);
    assert!(
        triangles.len() == 2 * 80 * 40
            && triangles.iter().all(|[a, b, c]| (b.0 - a.0).cross(c.0 - a.0).y == 1.0)
    );
    for smooth in ["", "--smooth"] {
        desk.json(&format!(
            "mesh hills {smooth} --region 999999990,-60,0,1000000030,1500,30 -o far.glb"
        ));
        assert!(
            Glb::read(&desk, "far.glb").0["nodes"][0]["translation"][0].as_i64()
                > Some(999_999_900)
        );
    }
}

#[test]
fn a_vox_over_256_is_split_and_reads_back_the_same() {
    let desk = Desk::new();
    desk.json("new w.cuesta ground --cells 1");
    let blocks =
        [([-300, 0, 7], "#123456"), ([301, 270, -260], "#ff000080"), ([-44, 255, 0], "#abcdef")];
    desk.edit(
        "w.cuesta",
        &blocks.map(|([x, y, z], name)| format!("set {x} {y} {z} {name}\n")).concat(),
    );
    desk.json("mesh w.cuesta -o w.vox");
    assert_eq!(desk.json("inspect w.vox")["voxels"], 64 + 3);
    let found = desk.edit(
        "w.vox",
        &blocks.map(|([x, y, z], _)| format!("get {} {} {}\n", x + 300, y + 4, z + 260)).concat(),
    );
    assert!(
        found.iter().zip(blocks).all(|(answer, (_, name))| answer["block"] == name),
        "{found:?}"
    );
    let theirs = dot_vox::load(desk.path("w.vox").to_str().unwrap()).unwrap();
    assert_eq!(theirs.models.iter().map(|model| model.voxels.len()).sum::<usize>(), 64 + 3);

    desk.edit(
        "w.cuesta",
        &(0..256).map(|i| format!("set {i} 9 0 #0000{i:02x}\n")).collect::<String>(),
    );
    for (args, cause) in [
        ("-o x.vox", "255 colours"),
        ("-o x.obj", "*.glb"),
        ("--region 0,50,0,1,51,1 -o x.glb", "nothing"),
    ] {
        assert!(failure(&mut desk.command(&format!("mesh w.cuesta {args}"))).contains(cause));
    }
    assert!(!desk.path("x.vox").exists() && !desk.path("x.glb").exists());
}
