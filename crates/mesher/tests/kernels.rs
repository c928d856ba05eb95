//! Every kernel against the reference, on seeded chunks of many kinds.

use cuesta_mesher::{Layer, Mesh, MeshOptions, Mesher, Mode, Quad, Simd, mesh_reference};
use cuesta_world::{
    BlockBox, BlockId, Chunk, ChunkPos, Column, Edges, Face, LocalPos, Registry, Snapshot, World,
};
use fastrand::Rng;

fn sorted_faces(mesh: &Mesh) -> Vec<u64> {
    let faces = mesh.quads().iter().flat_map(|quad| quad.unit_faces());
    let mut faces: Vec<u64> = faces.map(bytemuck::cast).collect();
    faces.sort_unstable();
    faces
}

/// Checks every mode, with and without occlusion, on every kernel that this processor has.
fn check(mesher: &mut Mesher, snapshot: &Snapshot, options: MeshOptions, case: &str) {
    for occlusion in [false, true] {
        let options = options.ambient_occlusion(occlusion);
        let expected = sorted_faces(&mesh_reference(snapshot, options));
        for mode in [Mode::Greedy, Mode::Culled] {
            let case = format!("{case}, {mode:?}, occlusion {occlusion}");
            let mut meshes = Simd::available().map(|simd| {
                let mut mesh = Mesh::new();
                mesher.mesh(snapshot, options.mode(mode).simd(simd), &mut mesh);
                mesh
            });
            let portable = meshes.next().unwrap();
            assert!(meshes.all(|mesh| mesh == portable), "{case}: the kernels disagree");

            let found = sorted_faces(&portable);
            let wrong = found.iter().zip(&expected).find(|(a, b)| a != b);
            let wrong = wrong.map(|(&a, &b)| [a, b].map(bytemuck::cast::<u64, Quad>));
            assert_eq!(wrong, None, "{case}: found and expected");
            assert_eq!(found.len(), expected.len(), "{case}");
            if mode == Mode::Culled {
                assert_eq!(portable.quads().len(), expected.len(), "{case}");
            }

            let mut grouped = 0;
            for (layer, face) in Layer::ALL.into_iter().flat_map(|l| Face::ALL.map(|f| (l, f))) {
                let group = &portable.quads()[portable.range(layer, face)];
                assert!(group.iter().all(|q| (q.layer(), q.face()) == (layer, face)), "{case}");
                grouped += group.len();
            }
            assert_eq!(grouped, portable.quads().len(), "{case}");
        }
    }
}

/// A chunk in one of several styles, since each takes its own path through the kernel.
fn random_chunk(rng: &mut Rng, blocks: &[BlockId]) -> Chunk {
    let pick = |rng: &mut Rng| blocks[rng.usize(..blocks.len())];
    match rng.u8(..6) {
        0 => Chunk::filled(pick(rng)),
        1 => {
            // Noise, in cells from one block to sixteen across.
            let shifts = [(); 3].map(|()| rng.u8(..5));
            let cells: Vec<BlockId> = (0..4099).map(|_| pick(rng)).collect();
            Chunk::from_fn(|pos| {
                let [x, y, z] = [0, 1, 2].map(|a| usize::from(pos.to_array()[a] >> shifts[a]));
                cells[(x + 67 * z + 1511 * y) % cells.len()]
            })
        }
        2 => {
            // Level strata, some with a rough top.
            let strata = [(); 5].map(|()| (rng.i32(0..24), rng.i32(1..4), pick(rng)));
            let column = Column::from_stacks(pick(rng), |x, z, stack| {
                let mut top = 0;
                for (depth, roughness, block) in strata {
                    top += depth;
                    stack.up_to(top + i32::from(x / 5 + z / 7) % roughness, block);
                }
            });
            column.chunk(0).clone()
        }
        _ => {
            // Boxes, written block by block, that often reach the sides.
            let mut chunk = Chunk::filled(pick(rng));
            for _ in 0..rng.u8(1..20) {
                let block = pick(rng);
                let [xs, ys, zs] = [(); 3].map(|()| {
                    let start = rng.i32(-12..64);
                    let length = rng.i32(1..30);
                    start.max(0) as u8..(start + length).clamp(1, 64) as u8
                });
                for (y, z) in ys.flat_map(|y| zs.clone().map(move |z| (y, z))) {
                    xs.clone().for_each(|x| chunk.set(LocalPos::new(x, y, z), block));
                }
            }
            chunk
        }
    }
}

fn random_snapshot(rng: &mut Rng, registry: &Registry, blocks: &[BlockId]) -> Snapshot {
    let chunks: Vec<Chunk> = (0..5).map(|_| random_chunk(rng, blocks)).collect();
    Snapshot::new(registry, |_| chunks[rng.usize(..chunks.len())].clone())
}

#[test]
fn opaque_chunks_match_the_reference() {
    let registry = Registry::standard();
    let mut mesher = Mesher::new();
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let blocks: Vec<BlockId> =
            (0..rng.u16(1..8)).flat_map(|b| [0, b + 1]).map(BlockId).collect();
        let snapshot = random_snapshot(&mut rng, &registry, &blocks);
        check(&mut mesher, &snapshot, MeshOptions::new(), &format!("seed {seed}"));
    }
}

#[test]
fn chunks_with_water_glass_and_leaves_match_the_reference() {
    let mut registry = Registry::standard();
    let mut mesher = Mesher::new();
    let names = ["water", "air", "glass", "rock", "leaves", "#ff000080", "soil"];
    let blocks = names.map(|name| registry.resolve(name).unwrap());
    for seed in 100..140 {
        let mut rng = Rng::with_seed(seed);
        let blocks = &blocks[..rng.usize(2..=blocks.len())];
        let snapshot = random_snapshot(&mut rng, &registry, blocks);
        let options = MeshOptions::new().all_opaque(seed % 8 == 0);
        check(&mut mesher, &snapshot, options, &format!("seed {seed}"));
    }
}

#[test]
fn chunks_with_300_and_5000_kinds_of_block_get_the_right_materials() {
    for kinds in [300u16, 5000] {
        let mut registry = Registry::new();
        let mut rng = Rng::with_seed(kinds.into());
        let color =
            |i: u16| [(i >> 8) as u8, i as u8, 0, if i.is_multiple_of(50) { 128 } else { 255 }];
        let blocks: Vec<BlockId> = (0..kinds).map(|i| registry.color(color(i)).unwrap()).collect();
        let chunk = Chunk::from_fn(|_| match rng.u8(..8) {
            0 => BlockId::AIR,
            _ => blocks[rng.usize(..blocks.len())],
        });
        let snapshot = Snapshot::new(&registry, |_| chunk.clone());
        check(&mut Mesher::new(), &snapshot, MeshOptions::new(), &format!("{kinds} kinds"));
    }
}

#[test]
fn a_face_on_every_side_of_every_block_fits() {
    let mut registry = Registry::standard();
    let pair = ["glass", "water"].map(|name| registry.resolve(name).unwrap());
    let chunk = Chunk::from_fn(|pos| pair[usize::from(pos.to_array().iter().sum::<u8>() % 2)]);
    let snapshot = Snapshot::new(&registry, |_| chunk.clone());
    let mut mesh = Mesh::new();
    Mesher::new().mesh(&snapshot, MeshOptions::new(), &mut mesh);
    assert_eq!(mesh.layer(Layer::Translucent).len() as u64, 6 * Chunk::VOLUME);
}

#[test]
fn closed_edges_match_the_reference_wherever_they_cross_a_chunk() {
    let registry = Registry::standard();
    let mut mesher = Mesher::new();
    for seed in 200..206 {
        let mut rng = Rng::with_seed(seed);
        let chunk = random_chunk(&mut rng, &[BlockId(1), BlockId(2), BlockId(11)]);
        let origin = ChunkPos::default();
        let bounds =
            BlockBox::new([(); 3].map(|()| rng.i32(0..20)), [(); 3].map(|()| rng.i32(50..64)));
        let whole = World::from_chunks(registry.clone(), origin.blocks(), [(origin, chunk)]);
        let snapshot =
            whole.cut(bounds).unwrap().with_edges(Edges::Closed).snapshot(origin).unwrap();
        assert!(Face::ALL.iter().all(|&face| snapshot.wall(face).is_some()));
        check(&mut mesher, &snapshot, MeshOptions::new(), &format!("seed {seed}"));
    }
}
