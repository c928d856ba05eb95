//! What this release stored through its libraries, and no command can show.

use std::{
    fs,
    path::{Path, PathBuf},
};

use cuesta_engine::{Document, OpenOptions, ground::Layout, terrain::Volume, world::*};

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("frozen/release2").join(name)
}

#[test]
fn a_world_of_the_hosts_generator_has_its_edit_its_note_and_its_blocks_data() -> super::Outcome {
    let registry = Registry::standard();
    let soil = registry.find("soil").unwrap();
    let land = Volume::new(|_: f64, y: f64, _: f64| -y, -16..16, move |_| soil, &registry)?;
    let world = World::generated(registry, land.with_identity(GeneratorId::new("plain", 1)));
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("w.cuesta");
    fs::copy(frozen("own_generator.cuesta"), &path)?;
    assert!(Document::open(&path).is_err());

    let mut document = OpenOptions::new().open_over(&path, world, Layout::endless(4)?)?;
    let world = &mut document.world;
    world.try_load(ColumnPos::new(0, 0))?;
    assert_eq!(world.get([1, 2, 3]), world.registry().find("lamp"));
    assert_eq!(*world.block_data([1, 2, 3])?.unwrap(), *b"12 gold");
    assert_eq!(*world.note("score")?.unwrap(), *b"7");
    Ok(())
}

#[test]
fn definitions_a_chunk_and_changes_are_read_from_their_bytes() -> super::Outcome {
    let mut registry = Registry::from_bytes(&fs::read(frozen("registry.bin"))?)?;
    let fence = registry.find("fence").unwrap();
    assert!(!registry.model_faces(fence).is_empty());

    let chunk = Chunk::from_bytes(&fs::read(frozen("chunk.bin"))?, &mut registry)?;
    let blocks: Vec<_> = chunk.blocks().map(|(pos, id)| (pos.to_array(), id)).collect();
    assert_eq!(blocks, [([5, 6, 7], fence)]);

    let mut world = World::new(registry);
    assert_eq!(world.apply_message(&fs::read(frozen("changes.bin"))?)?, 1);
    assert_eq!(world.get([5, 6, 7]), Some(fence));
    Ok(())
}
