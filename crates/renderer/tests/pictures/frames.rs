//! Uploads, culling and misuse, from frame to frame.

#![allow(unsafe_code, reason = "Vulkan calls")]

use cuesta_mesher::{Batch, Mesh, MeshData, MeshId, MeshOptions, Mesher, Pool, Remesher};
use cuesta_renderer::{Camera, Pass, RenderError};
use cuesta_world::{BlockId, Chunk, ChunkPos, Registry, Snapshot, World};

use crate::{
    Shot, fill,
    host::{BACKGROUND, Host, PLAIN, SIZE, Setup},
};

#[test]
fn neither_block_types_nor_chunks_add_draw_calls_and_what_is_behind_is_culled() {
    let mut world = World::new(Registry::standard());
    for i in 0..400 {
        let pos = [i % 20 * 30 - 300, 0, i / 20 * 30 - 300];
        fill(&mut world, pos, pos, &format!("#{i:06x}"));
        fill(
            &mut world,
            [pos[0], 2, pos[2]],
            [pos[0], 2, pos[2]],
            ["leaves", "glass", "water"][i as usize % 3],
        );
    }
    let mut host = Host::showing(PLAIN, &mut world);
    let all = host.draw(&Shot::new([0.0, 900.0, 1.0], [0.0; 3]).camera()).1;
    assert_eq!((all.draw_calls(), host.renderer().stats().quads), (3, 800 * 6));
    let drawn = host.report().drawn;
    host.draw(&Shot::new([0.0, 9.0, 200.0], [0.0, 9.0, 300.0]).camera());
    assert!((1..drawn / 4).contains(&host.report().drawn));
}

#[test]
fn a_batch_over_the_budget_waits_whole_and_new_colours_arrive_with_it() {
    let mut world = World::new(Registry::new());
    let mut remesher = Remesher::new(&Pool::new(0).unwrap(), MeshOptions::new());
    let mut host = Host::new(Setup { upload_budget: 1, ..PLAIN });
    for name in ["#010000", "#020000", "#030000", "#040000", "air"] {
        fill(&mut world, [-30; 3], [30; 3], name);
        host.renderer().apply(remesher.finish(&mut world).unwrap());
    }
    host.renderer().set_blocks(world.registry());
    let camera = Shot::new([0.0, 0.0, 50.0], [0.0; 3]).camera();
    for expected in [[1, 0, 0, 255], [2, 0, 0, 255], [3, 0, 0, 255], [4, 0, 0, 255], BACKGROUND] {
        assert!(host.draw(&camera).0.pixels().all(|pixel| pixel.0 == expected));
    }
    assert_eq!((host.renderer().stats().quads, host.renderer().stats().waiting_batches), (0, 0));

    // A block that the renderer has not been told of is magenta, until it is.
    fill(&mut world, [-30; 3], [30; 3], "#050000");
    host.renderer().apply(remesher.finish(&mut world).unwrap());
    let image = host.draw(&camera).0;
    assert!(host.report().drawn > 0 && image[(9, 9)].0 == [255, 0, 255, 255]);
    host.renderer().set_blocks(world.registry());
    assert_eq!(host.draw(&camera).0[(9, 9)].0, [5, 0, 0, 255]);
}

#[test]
fn the_arena_grows_by_pages_and_gives_them_back() {
    let mut registry = Registry::new();
    let block = registry.resolve("#336699").unwrap();
    let checker = Chunk::from_fn(|pos| {
        if pos.to_array().iter().sum::<u8>() % 2 == 0 { block } else { BlockId::AIR }
    });
    let mut mesh = Mesh::new();
    Mesher::new().mesh(
        &Snapshot::new(&registry, |_| checker.clone()),
        MeshOptions::new(),
        &mut mesh,
    );

    // 24 meshes of 6 MiB are more than a page. Only the last is in view.
    let mut host = Host::new(PLAIN);
    let mut batch = Batch::default();
    let mut removal = Batch::default();
    for pos in (-18..6).map(|x| ChunkPos::new(9 * x, 0, 0)) {
        batch.set(MeshId::Chunk(pos), MeshData::Blocks(mesh.clone()));
        removal.remove.push(MeshId::Chunk(pos));
    }
    host.renderer().set_blocks(&registry);
    host.renderer().apply([batch]);
    let camera =
        Shot::new([45.0 * 64.0 + 30.0, 34.0, 80.0], [45.0 * 64.0 + 33.0, 30.0, 0.0]).camera();
    assert!(host.draw(&camera).0.pixels().all(|pixel| pixel.0 == [0x33, 0x66, 0x99, 255]));
    assert!(host.renderer().stats().gpu_bytes > 144 << 20);

    host.renderer().apply([removal]);
    (0..6).for_each(|_| assert_eq!(host.draw(&camera).1.draw_calls(), 0));
    assert!(host.renderer().stats().gpu_bytes < 24 << 20);
}

#[test]
fn misuse_is_an_error() {
    let (mut host, camera) = (Host::new(PLAIN), Shot::new([1.0; 3], [0.0; 3]).camera());
    // SAFETY: `cmd` is recording, and the draw is refused before it records anything.
    host.submit(|host, cmd, _| unsafe {
        assert!(matches!(host.renderer().cmd_prepare(cmd, &camera), Err(RenderError::NoFrame)));
    });
    let old = host.draw(&camera).1;
    // SAFETY: as above.
    host.submit(|host, cmd, frame| unsafe {
        assert!(matches!(
            host.renderer().cmd_upload(cmd, frame - 1),
            Err(RenderError::FrameOrder { .. })
        ));
        host.renderer().cmd_upload(cmd, frame).unwrap();
        assert!(matches!(
            host.renderer().cmd_draw(cmd, &old, Pass::Sky),
            Err(RenderError::StaleView)
        ));
    });
    for (eye, fov, size) in [
        (0.0, 60.0, SIZE),
        (f64::NAN, 60.0, SIZE),
        (3e9, 60.0, SIZE),
        (1.0, 180.0, SIZE),
        (1.0, 60.0, [0, 9]),
    ] {
        assert!(Camera::looking_at([eye; 3], [0.0; 3], fov, size).is_err());
    }
    assert!(Camera::looking_at([0.0, 9.0, 0.0], [0.0; 3], 60.0, SIZE).is_ok());
}

/// A chunk in which no two faces merge: 6 MiB of quads, or with `layers` of 64 a part of that.
fn checker(layers: u8) -> MeshData {
    let chunk = Chunk::from_fn(|pos| {
        let [x, y, z] = pos.to_array();
        BlockId(u16::from(y < layers && (x + y + z) % 2 == 0))
    });
    let mut mesh = Mesh::new();
    let snapshot = Snapshot::new(&Registry::standard(), |_| chunk.clone());
    Mesher::new().mesh(&snapshot, MeshOptions::new(), &mut mesh);
    MeshData::Blocks(mesh)
}

fn chunk_id(x: i32) -> MeshId {
    MeshId::Chunk(ChunkPos::new(x, 9, 9))
}

fn batch(remove: &[i32], insert: &[(i32, &MeshData)]) -> Batch {
    let mut batch = Batch::default();
    batch.remove.extend(remove.iter().copied().map(chunk_id));
    batch.insert.extend(insert.iter().map(|&(x, data)| (chunk_id(x), data.clone())));
    batch
}

fn upload(host: &mut Host) -> Result<(), RenderError> {
    // SAFETY: `cmd` is recording.
    host.submit(|host, cmd, frame| unsafe { host.renderer().cmd_upload(cmd, frame) })
}

#[test]
fn batches_that_pile_up_unseen_are_merged_and_leave_the_last_scene() {
    let mut host = Host::new(PLAIN);
    let mesh = checker(8);
    host.renderer().apply([batch(&[], &[(-1, &mesh), (0, &mesh)])]);
    upload(&mut host).unwrap();
    let quads_of_two = host.renderer().stats().quads;
    for x in 0..1000 {
        host.renderer().apply([batch(&[x], &[(x + 1, &mesh)])]);
        assert!(host.renderer().stats().waiting_batches * mesh.bytes() < 20 << 20);
    }
    while host.renderer().stats().waiting_batches > 0 {
        upload(&mut host).unwrap();
    }
    assert_eq!((host.renderer().stats().meshes, host.renderer().stats().quads), (2, quads_of_two));
}

#[test]
fn a_batch_that_does_not_fit_holds_up_no_removal_and_is_dropped_once_it_is_unwanted() {
    let mut host = Host::new(Setup { memory_limit: 40 << 20, ..PLAIN });
    let large = checker(64);
    let small = checker(1);
    host.renderer().apply([batch(&[], &[(0, &small), (1, &small), (2, &small), (3, &small)])]);
    upload(&mut host).unwrap();
    let too_much: Vec<_> = (10..20).map(|x| (x, &large)).collect();
    host.renderer().apply([
        batch(&[3], &too_much),
        batch(&[0], &[]),
        batch(&[1, 2], &[(4, &small)]),
    ]);
    assert!(matches!(upload(&mut host), Err(RenderError::OutOfMemory)));
    assert_eq!((host.renderer().stats().meshes, host.renderer().stats().waiting_batches), (2, 1));

    host.renderer().apply([batch(&Vec::from_iter(10..20), &[(5, &small), (6, &small)])]);
    assert!((0..4).any(|_| upload(&mut host).is_ok()));
    assert_eq!((host.renderer().stats().meshes, host.renderer().stats().waiting_batches), (3, 0));
}

#[test]
fn a_batch_whose_data_is_not_of_its_ids_kind_is_dropped_whole() {
    let mut host = Host::new(PLAIN);
    let blocks = checker(1);
    let chunk = ChunkPos::new(0, 0, 0);
    let tile = cuesta_world::TilePos::new(3, 0, 0);
    let light = MeshData::Light(Default::default());
    let wrong = [
        (MeshId::Light(chunk), &blocks),
        (MeshId::Tile(tile), &blocks),
        (MeshId::Seam(tile), &light),
        (MeshId::Chunk(chunk), &light),
        (MeshId::Model(0, chunk), &light),
    ];
    for (sound, (id, data)) in (1..).zip(wrong) {
        let mut malformed = batch(&[], &[(0, &blocks)]);
        malformed.insert.push((id, data.clone()));
        host.renderer().apply([malformed, batch(&[], &[(sound, &blocks)])]);
        assert!(matches!(upload(&mut host), Err(RenderError::WrongMeshData(named)) if named == id));
        assert_eq!(host.renderer().stats().meshes, sound as usize);
    }
    upload(&mut host).unwrap();
}
