//! A world's file: its format, copies of it, and other programs that get at it.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use cuesta_formats::{FileError, WorldFile};
use cuesta_world::*;
use rusqlite::Connection;
use tempfile::TempDir;

use crate::*;

fn new_file() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("w.cuesta");
    WorldFile::create(&path, &lawn()).unwrap();
    (folder, path)
}

fn put(file: &WorldFile, key: &str, value: &str) -> Result<(), StoreError> {
    file.write(&[(key.to_owned(), Some(value.into()))])
}

#[test]
fn a_locked_file_is_busy_and_not_damaged_and_works_again_once_it_is_free() {
    let (_folder, path) = new_file();
    let file = Arc::new(WorldFile::open(&path).unwrap());
    let mut world = unattached();
    world.attach(file.clone()).unwrap();
    build_tower(&mut world);
    save(&mut world);
    world.unload_all();
    world.set([0, 0, 0], ROCK).unwrap();

    let other = Connection::open(&path).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    file.set_timeout(Duration::from_millis(20));
    let Err(EditError::Store(read)) = world.set([1000, 900, 1000], ROCK) else { panic!() };
    for error in [read, world.save().unwrap().write().unwrap_err(), world.audit().unwrap_err()] {
        assert!(error.is_transient() && error.to_string().contains("busy"), "{error}");
    }

    drop(other);
    assert_eq!(world.set([1000, 900, 1000], ROCK), Ok(1));
    save(&mut world);
    assert_eq!((world.damage().count(), far_height(&world, 3)), (0, 900.0));
}

#[test]
fn a_second_writer_is_refused_by_any_name_of_the_file() {
    let (folder, path) = new_file();
    let link = folder.path().join("link.cuesta");
    fs::hard_link(&path, &link).unwrap();
    let first = WorldFile::open(&path).unwrap();
    put(&first, "note/a", "a save lets go of no lock").unwrap();
    assert!(matches!(WorldFile::open(&link), Err(FileError::InUse { .. })));
    drop(first);
    assert!(WorldFile::open(&link).is_ok());
}

#[test]
fn a_snapshot_sees_one_save_and_a_writer_waits_for_it() {
    let (_folder, path) = new_file();
    let writer = WorldFile::open(&path).unwrap();
    let reader = WorldFile::open_read_only(&path).unwrap();
    put(&writer, "note/a", "old").unwrap();
    reader.begin_snapshot().unwrap();
    writer.set_timeout(Duration::ZERO);
    assert!(put(&writer, "note/a", "new").unwrap_err().is_transient());
    assert_eq!(reader.read("note/a"), Ok(Some("old".into())));
    reader.end_snapshot();
    put(&writer, "note/a", "new").unwrap();
    assert_eq!(reader.read("note/a"), Ok(Some("new".into())));
}

#[test]
fn touching_or_vacuuming_a_file_is_not_replacing_it_but_restoring_an_older_copy_is() {
    let (folder, path) = new_file();
    let file = WorldFile::open(&path).unwrap();
    let backup = folder.path().join("backup");
    fs::copy(&path, &backup).unwrap();
    let touched = fs::File::options().write(true).open(&path).unwrap();
    touched.set_modified(std::time::UNIX_EPOCH).unwrap();
    put(&file, "note/a", "after a touch").unwrap();
    Connection::open(&path).unwrap().execute_batch("VACUUM").unwrap();
    put(&file, "note/a", "after a vacuum").unwrap();

    fs::copy(&backup, &path).unwrap();
    touched.set_modified(std::time::UNIX_EPOCH).unwrap();
    for error in [file.read("note/a").unwrap_err(), put(&file, "note/b", "lost").unwrap_err()] {
        assert!(error.to_string().contains("replaced"), "{error}");
    }
    assert!(fs::read(&path).unwrap() == fs::read(&backup).unwrap());
}

#[test]
fn a_copy_keeps_damage_as_damage_and_is_not_made_from_a_busy_file() {
    let (_first, path) = new_file();
    let (_second, copy) = new_file();
    let file = WorldFile::open(&path).unwrap();
    let copy = WorldFile::open(copy).unwrap();
    ["note/a", "note/b"].into_iter().for_each(|key| put(&file, key, "text").unwrap());
    let other = Connection::open(&path).unwrap();
    other
        .execute_batch("UPDATE records SET data = x'00' WHERE key = 'note/a'; BEGIN EXCLUSIVE")
        .unwrap();
    file.set_timeout(Duration::ZERO);
    assert!(copy.copy_from(&file).unwrap_err().is_transient());
    assert_eq!(copy.keys("note/"), Ok(Vec::new()));

    drop(other);
    copy.copy_from(&file).unwrap();
    assert!(!copy.read("note/a").unwrap_err().is_transient());
    assert_eq!(copy.read("note/b"), Ok(Some("text".into())));
}

#[test]
fn a_file_of_format_1_is_migrated_by_its_first_save_and_not_by_reading() {
    let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("frozen/format1.cuesta");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.cuesta");
    fs::write(&path, fs::read(&frozen).unwrap()).unwrap();
    let file = Arc::new(WorldFile::open(&path).unwrap());
    let mut world = Recipe::read(&*file).unwrap().world(Simd::detect()).unwrap();
    world.attach(file.clone()).unwrap();
    let audit = world.audit().unwrap();
    save(&mut world);
    assert!(file.format() == 1 && fs::read(&path).unwrap() == fs::read(&frozen).unwrap());

    // Made again from the blocks, the summaries are the very ones that format 1 has, but for lamps.
    let summaries = || {
        let keys = file.keys("far/").unwrap();
        keys.into_iter().map(|key| (file.read(&key).unwrap(), key)).collect::<Vec<_>>()
    };
    let old_summaries = summaries();
    assert_eq!(world.repair(), Ok(old_summaries.len() as u64));
    save(&mut world);
    let mut same = 0;
    for ((new, key), (old, old_key)) in summaries().into_iter().zip(old_summaries) {
        assert_eq!(key, old_key);
        same += usize::from(new == old);
        if let ["far", "0", x, z] = key.split('/').collect::<Vec<_>>()[..] {
            let pos = ColumnPos::new(x.parse().unwrap(), z.parse().unwrap());
            world.load(pos);
            let (column, registry) = (world.column(pos).unwrap(), world.registry());
            let generated = world.generator().unwrap().generate(pos);
            let lamps =
                (0..).map(BlockId).zip(registry.blocks()).filter(|(_, block)| block.glows());
            let is_added = |id| {
                column.stored().any(|y| column.chunk(y).count(id) > generated.chunk(y).count(id))
            };
            assert_eq!(new != old, lamps.map(|(id, _)| id).any(is_added), "{key}");
        }
    }
    assert!(same > 0 && world.audit() == Ok(audit));
    assert_eq!(WorldFile::open_read_only(&path).unwrap().format(), 2);
}
