//! MagicaVoxel files, written here chunk by chunk.

use std::collections::BTreeMap;

use cuesta_formats::{VoxError, VoxScene};
use cuesta_world::{BlockId, LocalPos, Registry};
use fastrand::Rng;

type Pairs<'a> = &'a [(&'a str, &'a str)];

fn ints(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn dict(pairs: Pairs) -> Vec<u8> {
    let string = |text: &str| [ints(&[text.len() as i32]), text.into()].concat();
    let body = pairs.iter().flat_map(|(key, value)| [string(key), string(value)].concat());
    ints(&[pairs.len() as i32]).into_iter().chain(body).collect()
}

fn chunk(id: &str, body: &[Vec<u8>]) -> Vec<u8> {
    let body = body.concat();
    [id.into(), ints(&[body.len() as i32, 0]), body].concat()
}

fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    let chunks = chunks.concat();
    ["VOX ".into(), ints(&[150]), "MAIN".into(), ints(&[0, chunks.len() as i32]), chunks].concat()
}

fn model(size: [i32; 3], voxels: &[[u8; 4]]) -> Vec<u8> {
    [chunk("SIZE", &[ints(&size)]), chunk("XYZI", &[ints(&[voxels.len() as i32]), voxels.concat()])]
        .concat()
}

fn transform(id: i32, child: i32, layer: i32, attributes: Pairs, frames: &[Pairs]) -> Vec<u8> {
    let header = ints(&[child, -1, layer, frames.len() as i32]);
    chunk(
        "nTRN",
        &[ints(&[id]), dict(attributes), header, frames.iter().flat_map(|f| dict(f)).collect()],
    )
}

fn group(id: i32, children: &[i32]) -> Vec<u8> {
    chunk("nGRP", &[ints(&[id, 0, children.len() as i32]), ints(children)])
}

fn shape(id: i32, model: i32) -> Vec<u8> {
    chunk("nSHP", &[ints(&[id, 0, 1, model, 0])])
}

fn dot(color: u8) -> Vec<u8> {
    model([1; 3], &[[0, 0, 0, color]])
}

/// Every voxel's place and block name.
fn load(chunks: &[Vec<u8>]) -> BTreeMap<[i32; 3], String> {
    let world = VoxScene::from_bytes(&file(chunks)).unwrap().to_world(Registry::new()).unwrap();
    let blocks = world
        .chunks()
        .flat_map(|(pos, chunk)| LocalPos::all().map(move |l| (pos.block(l), chunk.get(l))));
    let name = |block| world.registry().get(block).unwrap().name().to_owned();
    blocks
        .filter(|b| b.1 != BlockId::AIR)
        .map(|(pos, block)| (pos.to_array(), name(block)))
        .collect()
}

fn refusal(chunks: &[Vec<u8>]) -> String {
    VoxScene::from_bytes(&file(chunks)).unwrap_err().to_string()
}

#[test]
fn z_becomes_up_and_the_box_starts_at_the_origin() {
    let voxels = load(&[model([9; 3], &[[4, 4, 4, 1], [5, 4, 4, 1], [4, 6, 4, 1], [4, 4, 7, 1]])]);
    assert_eq!(
        voxels.into_keys().collect::<Vec<_>>(),
        [[0, 0, 0], [0, 0, 2], [0, 3, 2], [1, 0, 2]]
    );
}

#[test]
fn no_colour_is_off_by_one_with_a_palette_or_without() {
    let row = model([255, 1, 1], &(1..=255).map(|i| [i - 1, 0, 0, i]).collect::<Vec<_>>());
    let default: Vec<String> = load(std::slice::from_ref(&row)).into_values().collect();
    assert_eq!([&default[0], &default[254]], ["#ffffff", "#111111"]);
    let theirs =
        dot_vox::DEFAULT_PALETTE.iter().map(|c| format!("#{:02x}{:02x}{:02x}", c.r, c.g, c.b));
    assert_eq!(default, theirs.take(255).collect::<Vec<_>>());

    let palette = chunk("RGBA", &[(0..=255).flat_map(|i| [i, 0, 7, i]).collect()]);
    let own: Vec<String> = load(&[row, palette]).into_values().collect();
    assert_eq!([&own[0], &own[254]], ["#000007", "#fe0007"]);
}

#[test]
fn glass_is_translucent_in_every_spelling_and_metal_is_not() {
    let material = |pairs: Pairs| chunk("MATL", &[ints(&[1]), dict(pairs)]);
    for (material, name) in [
        (material(&[("_type", "_glass"), ("_trans", "0.6")]), "#ffffff66"),
        (material(&[("_type", "_glass"), ("_alpha", "0,6")]), "#ffffff66"),
        (material(&[("_type", "_glass"), ("_weight", "0.6")]), "#ffffff66"),
        (chunk("MATT", &[ints(&[1, 2, 0.6f32.to_bits() as i32, 0])]), "#ffffff66"),
        (material(&[("_type", "_glass"), ("_trans", "1")]), "#ffffff26"),
        (material(&[("_type", "_metal"), ("_trans", "0.6")]), "#ffffff"),
    ] {
        assert_eq!(load(&[dot(1), material])[&[0; 3]], name);
    }
}

#[test]
fn turned_and_mirrored_models_of_odd_and_even_sizes_land_where_matrices_put_them() {
    let rotations: Vec<u8> =
        (0..128).filter(|r| r & 3 != r >> 2 & 3 && r & 3 != 3 && r >> 2 & 3 != 3).collect();
    assert_eq!(rotations.len(), 48);
    let mut rng = Rng::with_seed(2);
    for &inner in &rotations {
        let outer = rotations[rng.usize(..48)];
        let size = [(); 3].map(|()| rng.i32(2..6));
        let voxels = [[0, 0, 0, 2], [1, 0, 0, 3], [0, 1, 1, 4]];
        let found = load(&[
            model(size, &voxels),
            dot(1),
            // Numbered and ordered at will, with a white voxel at the origin to measure from.
            shape(70, 0),
            transform(0, 9, -1, &[], &[]),
            group(9, &[8, 5]),
            transform(5, 6, 0, &[], &[&[("_r", &outer.to_string()), ("_t", "20 -3 8")]]),
            group(6, &[7]),
            transform(7, 70, 0, &[], &[&[("_t", "1 2 -4"), ("_r", &inner.to_string())]]),
            shape(8, 1),
        ]);
        let origin = *found.iter().find(|(_, name)| *name == "#ffffff").unwrap().0;
        let matrix = |r: u8| {
            glam::Mat3::from_cols_array_2d(&dot_vox::Rotation::from_byte(r).to_cols_array_2d())
        };
        for (voxel, name) in voxels.iter().zip(["#ffffcc", "#ffff99", "#ffff66"]) {
            let centre = glam::Vec3::from(
                [0, 1, 2].map(|a| f32::from(voxel[a]) + 0.5 - (size[a] / 2) as f32),
            );
            let inside = matrix(inner) * centre + glam::vec3(1.0, 2.0, -4.0);
            let cell = (matrix(outer) * inside + glam::vec3(20.0, -3.0, 8.0)).floor().as_ivec3();
            assert_eq!(found[&[origin[0] + cell.x, origin[1] + cell.z, origin[2] - cell.y]], name);
        }
    }
}

#[test]
fn hidden_nodes_and_layers_vanish_and_animations_give_their_earliest_frame() {
    let at = |x: &'static str| [("_t", x)];
    let found = load(&[
        dot(1),
        group(0, &[1, 2, 3, 4]),
        transform(1, 9, 0, &[("_hidden", "0")], &[&at("0 0 0")]),
        transform(2, 9, 0, &[("_hidden", "1")], &[&at("1 0 0")]),
        transform(3, 9, 5, &[], &[&at("2 0 0")]),
        transform(
            4,
            9,
            0,
            &[],
            &[&[("_f", "10"), ("_t", "3 0 0")], &[("_f", "2"), ("_t", "4 0 0")]],
        ),
        shape(9, 0),
        chunk("LAYR", &[ints(&[5]), dict(&[("_hidden", "1")]), ints(&[-1])]),
    ]);
    assert_eq!(found.into_keys().collect::<Vec<_>>(), [[0, 0, 0], [4, 0, 0]]);
    assert_eq!(load(&[dot(1), dot(2)]).into_values().collect::<Vec<_>>(), ["#ffffff"]);
}

#[test]
fn broken_and_swelling_files_are_refused_with_the_cause() {
    let moved = |id, t: &str| transform(id, 9, 0, &[], &[&[("_t", t)]]);
    let doubling: Vec<u8> = (0..60).flat_map(|id| group(id, &[id + 1, id + 1])).collect();
    let corners = model([256; 3], &[[0, 0, 0, 1], [255, 255, 255, 1]]);
    let spread: Vec<u8> = (0..400)
        .flat_map(|i| moved(10 + i, &format!("{} {} 0", i % 20 * 300, i / 20 * 300)))
        .collect();
    let dense = model([64; 3], &vec![[1; 4]; 1 << 18]);
    for (chunks, cause) in [
        (vec![], "no visible voxels"),
        (vec![model([1; 3], &[])], "no visible voxels"),
        (
            vec![chunk("SIZE", &[ints(&[1; 3])]), chunk("XYZI", &[ints(&[i32::MAX])])],
            "bytes should follow",
        ),
        (vec![chunk("XYZI", &[ints(&[0])])], "has no size"),
        (vec![dot(1), chunk("TDCZ", &[])], "not a MagicaVoxel file of a supported kind"),
        (vec![dot(1), group(0, &[1]), group(1, &[0])], "loop"),
        (vec![dot(1), group(0, &[1])], "node 1 is used"),
        (vec![dot(1), shape(0, 3)], "model 3 is used"),
        (vec![dot(1), moved(0, "1 2"), shape(9, 0)], "_t cannot be \"1 2\""),
        (vec![dot(1), transform(0, 9, 0, &[], &[&[("_r", "3")]]), shape(9, 0)], "_r cannot be"),
        (vec![dot(1), doubling, shape(60, 0)], "nodes, counting shared ones"),
        (vec![dot(1), group(0, &[9, 1]), moved(1, "40000 0 0"), shape(9, 0)], "along each axis"),
        (vec![dot(1), moved(0, "0 -2147483648 0"), shape(9, 0)], "from the origin"),
        (
            vec![corners, group(0, &(10..410).collect::<Vec<_>>()), spread, shape(9, 0)],
            "occupied chunks",
        ),
        (vec![dense, group(0, &[9; 1025]), shape(9, 0)], "268435456 voxels"),
    ] {
        assert!(refusal(&chunks).contains(cause), "{:?} lacks {cause:?}", refusal(&chunks));
    }
}

#[test]
fn a_file_cut_short_is_always_refused_and_a_changed_byte_never_panics() {
    let frame: Pairs = &[("_t", "1 2 3"), ("_r", "17")];
    let whole = file(&[dot(1), transform(0, 1, 0, &[], &[frame]), group(1, &[2]), shape(2, 0)]);
    for length in 0..whole.len() {
        let error = VoxScene::from_bytes(&whole[..length]).unwrap_err();
        assert!(matches!(error, VoxError::Damaged { .. } | VoxError::Unsupported(_)));
    }
    for (at, value) in (0..whole.len()).flat_map(|at| [0, 1, 127, 255].map(|value| (at, value))) {
        let mut changed = whole.clone();
        changed[at] = value;
        if let Ok(scene) = VoxScene::from_bytes(&changed) {
            assert_eq!(scene.to_world(Registry::new()).unwrap().chunks().count(), 1);
        }
    }
}

#[test]
fn errors_name_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my model.vox");
    let message = || VoxScene::open(&path).unwrap_err().to_string();
    assert!(message().contains("my model.vox: "));
    std::fs::File::create(&path).unwrap().set_len(VoxScene::MAX_FILE + 1).unwrap();
    assert!(message().ends_with("my model.vox: the file is larger than the limit of 512 MiB"));
}

#[test]
fn a_streamed_scene_has_the_blocks_of_the_whole_one() {
    let mut rng = Rng::with_seed(4);
    let voxels: Vec<[u8; 4]> =
        (0..20_000).map(|_| [rng.u8(..150), rng.u8(..90), rng.u8(..70), rng.u8(1..)]).collect();
    let mut chunks = vec![model([150, 90, 70], &voxels), transform(0, 1, -1, &[], &[&[]])];
    chunks.extend([group(1, &(3..43).collect::<Vec<_>>()), shape(2, 0)]);
    for id in 3..43 {
        let place = format!("{} {} {}", rng.i32(-350..350), rng.i32(-350..350), rng.i32(0..80));
        let rotation = ["4", "17", "40", "105"][rng.usize(..4)];
        chunks.push(transform(id, 2, -1, &[], &[&[("_t", &place), ("_r", rotation)]]));
    }
    let scene = VoxScene::from_bytes(&file(&chunks)).unwrap();
    let whole = scene.to_world(Registry::new()).unwrap();
    let mut streamed = scene.into_streamed_world(Registry::new()).unwrap();
    assert_eq!((streamed.columns().len(), streamed.bounds()), (0, whole.bounds()));
    let ids = |chunk: &cuesta_world::Chunk| {
        let mut ids = vec![0u16; 64 * 64 * 64];
        chunk.copy_to_slice(&mut ids, cuesta_world::AxisOrder::Xzy).map(|()| ids).unwrap()
    };
    for pos in whole.bounds().unwrap().chunks() {
        streamed.load(pos.column());
        assert!(ids(streamed.chunk(pos).unwrap()) == ids(whole.chunk(pos).unwrap()), "{pos:?}");
    }
}
