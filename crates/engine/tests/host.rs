//! The engine as a host uses it, with no other dependency.

use std::{
    path::Path,
    thread::sleep,
    time::{Duration, Instant},
};

use cuesta_engine::{
    Answer, CommandError, Document, DocumentError, Engine, MAX_LINE, OpenOptions,
    formats::{Recipe, Source},
    ground::Layout,
    mesher::{Pool, Simd},
    terrain::TerrainOptions,
    world::{BlockBox, Column, ColumnPos, Generator, Registry, World},
};

const EYE: [f64; 3] = [0.0, 20.0, 0.0];

fn board() -> Document {
    Document::from_recipe(Recipe::new(Source::Board([16, 16])), Simd::detect()).unwrap()
}

fn start(document: Document) -> Engine {
    Engine::new(document, &Pool::new(1).unwrap(), TerrainOptions::new().distance(256.0)).unwrap()
}

/// Returns how many batches came.
fn settle(engine: &mut Engine) -> usize {
    let mut batches = engine.update(&[EYE]).unwrap().len();
    while !engine.terrain().is_settled() {
        engine.terrain().wait();
        batches += engine.update(&[EYE]).unwrap().len();
    }
    batches
}

fn update_until<T>(engine: &mut Engine, mut found: impl FnMut(&mut Engine) -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        engine.update(&[EYE]).unwrap();
        if let Some(value) = found(engine) {
            return value;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        sleep(Duration::from_millis(2));
    }
}

fn read_only(path: &Path) -> Document {
    OpenOptions::new().read_only(true).open(path).unwrap()
}

fn say(document: &mut Document, line: &str) -> String {
    document.run(line).unwrap().to_string()
}

#[test]
fn a_game_streams_builds_undoes_autosaves_and_reopens() {
    let folder = tempfile::tempdir().unwrap();
    let first = folder.path().join("first.cuesta");
    let second = folder.path().join("second.cuesta");
    let mut engine = start(board());
    engine.document.save_as(&first).unwrap();
    assert!(settle(&mut engine) > 0);

    assert_eq!(engine.document.run("set 20 30 20 glass").unwrap(), Answer::Changed(1));
    assert!(matches!(engine.document.run("place house 0 0"), Ok(Answer::Placed { id: 1, .. })));
    assert!(settle(&mut engine) > 0);
    assert!(engine.document.undo().unwrap());
    assert_eq!(engine.document.ground.buildings().len(), 0);
    assert!(engine.document.redo().unwrap());

    assert!(!engine.is_save_due());
    engine.set_autosave(Some(Duration::ZERO));
    update_until(&mut engine, |engine| (!engine.document.world.has_unsaved()).then_some(()));
    assert_eq!(say(&mut read_only(&first), "occupancy 0 0"), "count 1");

    engine.document.run("remove 1").unwrap();
    engine.document.save_as(&second).unwrap();
    engine.document.run("set 20 31 20 rock").unwrap();
    engine.close().unwrap();

    assert_eq!(Document::open(&first).unwrap().ground.buildings().len(), 1);
    let mut copy = Document::open(&second).unwrap();
    assert_eq!(copy.ground.buildings().len(), 0);
    assert_eq!(say(&mut copy, "get 20 30 20"), "block glass");
    assert_eq!(say(&mut copy, "ray 20,5 40 20,5 0 -1 0 99"), "hit 20 31 20, normal 0 1 0");
}

/// Nothing, in a box.
struct Void;

impl Generator for Void {
    fn generate(&self, _: ColumnPos) -> Column {
        Column::default()
    }

    fn bounds(&self) -> Option<BlockBox> {
        Some(BlockBox::new([-64; 3], [63; 3]))
    }
}

#[test]
fn a_hosts_own_generator_is_saved_without_a_recipe() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.cuesta");
    let world = || World::generated(Registry::standard(), Void);
    let layout = Layout::endless(4).unwrap();

    let mut engine = start(Document::from_world(world(), layout).unwrap());
    engine.document.run("fill -30 0 -30 30 0 30 rock").unwrap();
    engine.document.run("place house 0 0").unwrap();
    assert!(settle(&mut engine) > 0);
    engine.document.create_file(&path).unwrap();
    engine.save_soon();
    update_until(&mut engine, Engine::take_save_result).unwrap();
    drop(engine);

    assert!(matches!(Document::open(&path), Err(DocumentError::Open { .. })));
    let mut document = OpenOptions::new().open_over(&path, world(), layout).unwrap();
    assert!(document.recipe().is_none());
    assert_eq!(say(&mut document, "height -30 30"), "height 1");
    assert_eq!(say(&mut document, "occupancy 0 0"), "count 1");
}

#[test]
fn a_reader_neither_writes_nor_holds_up_the_writer() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shared.cuesta");
    let mut writer = board();
    writer.save_as(&path).unwrap();
    writer.file().unwrap().set_timeout(Duration::ZERO);

    let mut reader = start(read_only(&path));
    writer.run("set 0 9 0 rock").unwrap();
    writer.save().unwrap();
    reader.set_autosave(Some(Duration::ZERO));
    reader.document.run("set 0 9 0 glass").unwrap();
    assert!(!reader.is_save_due());
    reader.close().unwrap();
    assert_eq!(say(&mut read_only(&path), "get 0 9 0"), "block rock");
}

#[cfg(unix)]
#[test]
fn edits_are_rescued_when_their_file_is_gone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("gone.cuesta");
    let mut engine = start(board());
    engine.document.save_as(&path).unwrap();
    settle(&mut engine);
    engine.document.run("set 0 9 0 glass").unwrap();
    std::fs::remove_file(&path).unwrap();

    engine.save_soon();
    let result = update_until(&mut engine, Engine::take_save_result);
    assert!(matches!(result, Err(DocumentError::Save { .. })));
    let Err(DocumentError::Unsaved { rescue: cuesta_engine::Rescue::World(copy), .. }) =
        engine.close()
    else {
        panic!("the world was not rescued");
    };
    assert_eq!(say(&mut Document::open(copy).unwrap(), "get 0 9 0"), "block glass");
}

#[test]
fn refusals_are_typed() {
    let mut document = board();
    let too_long = format!("undo{}", " ".repeat(MAX_LINE));
    for line in ["", "fly", "set 1 2", "sphere 0 0 0 1,000 rock", "get \"0", &too_long] {
        assert!(matches!(document.run(line), Err(CommandError::Syntax(_))), "{line}");
    }
    assert!(matches!(document.run("undo"), Err(CommandError::NothingToUndo)));
    assert!(matches!(document.run("save"), Err(CommandError::Save(DocumentError::NoFile))));
    assert!(matches!(document.save_as("world.txt"), Err(DocumentError::WrongExtension(_))));
}

#[test]
fn queries_leave_the_history_alone_and_do_not_pile_up_columns() {
    const QUERIES: usize = 2000;
    let recipe = Recipe::new(Source::Hills(1, Default::default()));
    let mut document = Document::from_recipe(recipe, Simd::detect()).unwrap();
    document.run("set 0 5000 0 glass").unwrap();
    document.undo().unwrap();
    for column in 0..QUERIES {
        document.run(&format!("height {} 0", column * 64)).unwrap();
    }
    assert!(document.world.columns().len() < QUERIES);
    assert!(document.redo().unwrap());
}

#[test]
fn a_file_is_free_as_soon_as_an_engine_with_jobs_under_way_is_closed() {
    use cuesta_engine::{formats, mesher, terrain};

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("busy.cuesta");
    let recipe = formats::Recipe::new(formats::Source::Hills(1, Default::default()));
    formats::WorldFile::create(&path, &recipe).unwrap();
    let pool = mesher::Pool::new(2).unwrap();
    for _ in 0..20 {
        let document = Document::open(&path).unwrap();
        let mut engine = Engine::new(document, &pool, terrain::TerrainOptions::new()).unwrap();
        (0..8).for_each(|_| drop(engine.update(&[[0.0; 3]]).unwrap()));
        engine.close().unwrap();
    }
}
