#[test]
fn in_a_cuesta_file() -> super::Outcome {
    use cuesta_engine::{
        Answer, Document,
        formats::{Recipe, Source},
        mesher::Simd,
    };

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("w.cuesta");
    let mut document = Document::from_recipe(Recipe::new(Source::Isles(5)), Simd::detect())?;
    let lamp = document.world.registry().find("lamp").unwrap();
    document.world.set([0, 600, 0], lamp)?;
    document.world.set_note("score", Some(b"12"))?; // your game's own state, saved and undone with the blocks
    document.save_as(&path)?; // after this, `save`
    drop(document); // a file has one writer at a time

    let mut document = Document::open(&path)?;
    assert_eq!(document.run("get 0 600 0")?, Answer::Block("lamp".into()));
    assert_eq!(*document.world.note("score")?.unwrap(), *b"12");
    Ok(())
}

/// This has only to compile.
mod while_the_game_runs {
    use cuesta_engine::{Document, Engine, mesher::Pool, terrain::TerrainOptions};
    use cuesta_renderer::Renderer;

    fn play(
        renderer: &mut Renderer,
        eyes: impl Iterator<Item = [f64; 3]>,
    ) -> Result<(), Box<dyn std::error::Error>> {
        let pool = Pool::new(Pool::default_workers())?;
        let mut engine = Engine::new(Document::open("home.cuesta")?, &pool, TerrainOptions::new())?;
        for eye in eyes {
            renderer.apply(engine.update(&[eye])?); // also saves every 30 s, on another thread
            renderer.set_blocks(engine.document.world.registry());
            if let Some(Err(error)) = engine.take_save_result() {
                eprintln!("{error}"); // it is tried again every 3 s
            }
        }
        Ok(engine.close()?) // if this save fails, the error says where the edits were rescued to
    }
}

#[test]
fn over_your_own_generator() -> super::Outcome {
    use cuesta_engine::{Document, OpenOptions, ground::Layout, terrain::Volume, world::*};

    fn plain() -> Result<World, Box<dyn std::error::Error>> {
        let registry = Registry::standard();
        let soil = registry.find("soil").unwrap();
        let land = Volume::new(|_: f64, y: f64, _: f64| -y, -16..16, move |_| soil, &registry)?;
        Ok(World::generated(registry, land.with_identity(GeneratorId::new("plain", 1))))
    }

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("w.cuesta");
    let cells = Layout::endless(4)?; // the grid that buildings stand on
    let mut document = Document::from_world(plain()?, cells)?;
    document.world.set([0, -1, 0], BlockId::AIR)?;
    document.save_as(&path)?;
    drop(document);

    let mut document = OpenOptions::new().open_over(&path, plain()?, cells)?;
    document.world.try_load(ColumnPos::new(0, 0))?;
    assert_eq!(document.world.height(0, 0), Some(Some(-1)));
    Ok(())
}

#[test]
fn in_a_store_of_your_own() -> super::Outcome {
    use std::{
        collections::BTreeMap,
        sync::{Arc, Mutex},
    };

    use cuesta_world::{BlockId, ColumnPos, Registry, Store, StoreError, World};

    #[derive(Default)]
    struct Table(Mutex<BTreeMap<String, Vec<u8>>>);

    impl Store for Table {
        fn read(&self, key: &str) -> Result<Option<Vec<u8>>, StoreError> {
            Ok(self.0.lock().unwrap().get(key).cloned())
        }

        fn keys(&self, prefix: &str) -> Result<Vec<String>, StoreError> {
            let table = self.0.lock().unwrap();
            let keys = table.range(prefix.to_owned()..).map(|(key, _)| key.clone());
            Ok(keys.take_while(|key| key.starts_with(prefix)).collect())
        }

        /// All of them or none: in a database, one transaction.
        fn write(&self, records: &[(String, Option<Vec<u8>>)]) -> Result<(), StoreError> {
            let mut table = self.0.lock().unwrap();
            for (key, data) in records {
                match data {
                    Some(data) => table.insert(key.clone(), data.clone()),
                    None => table.remove(key),
                };
            }
            Ok(())
        }
    }

    let table = Arc::new(Table::default());
    let mut world = World::new(Registry::standard());
    world.attach(table.clone())?;
    world.set([1, 2, 3], BlockId(3))?;
    if let Some(save) = world.save() {
        save.write()?; // a snapshot that copies no blocks, so this can run on any thread
    }

    let mut later = World::new(Registry::standard());
    later.attach(table)?;
    later.try_load(ColumnPos::new(0, 0))?;
    assert_eq!(later.get([1, 2, 3]), Some(BlockId(3)));
    Ok(())
}
