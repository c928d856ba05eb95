//! A small saved world, one of whose records is replaced. An input is that record's number and bytes.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock, Mutex},
};

use cuesta_formats::{Recipe, Source};
use cuesta_ground::{Blueprint, Cell, Ground};
use cuesta_mesher::{Mesher, Simd};
use cuesta_world::{BlockId, ColumnPos, Model, Store, StoreError, TilePos};

type Records = BTreeMap<String, Vec<u8>>;

/// It has no checksums, which would keep a fuzzer from everything behind them.
struct Memory(Mutex<Records>);

impl Store for Memory {
    fn read(&self, key: &str) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(self.0.lock().unwrap().get(key).cloned())
    }

    fn keys(&self, prefix: &str) -> Result<Vec<String>, StoreError> {
        Ok(self.0.lock().unwrap().keys().filter(|key| key.starts_with(prefix)).cloned().collect())
    }

    fn write(&self, records: &[(String, Option<Vec<u8>>)]) -> Result<(), StoreError> {
        let written =
            records.iter().filter_map(|(key, record)| Some((key.clone(), record.clone()?)));
        self.0.lock().unwrap().extend(written);
        Ok(())
    }
}

static SOUND: LazyLock<Records> = LazyLock::new(|| {
    let (store, recipe) = (Arc::new(Memory(Mutex::default())), Recipe::new(Source::Board([8; 2])));
    recipe.write(&*store).unwrap();
    let mut world = recipe.world(Simd::detect()).unwrap();
    world.attach(store.clone()).unwrap();
    let post = Model::new((0..3).map(|y| ([0, y, 0].into(), BlockId(3)))).unwrap();
    let mut ground = Ground::new(&world, recipe.layout().unwrap()).unwrap();
    ground.place(&mut world, &Blueprint::new("post", &post), Cell::new(5, 5), 1).unwrap();
    world.set([1, -1, 1], BlockId::AIR).unwrap();
    world.set([70, 9, 1], BlockId(4)).unwrap();
    world.save().unwrap().write().unwrap();

    let mut records = store.0.lock().unwrap().clone();
    // Two levels of summaries are as good as all of them, and bytes are easier to vary unpacked.
    records.retain(|key, _| {
        !key.starts_with("far/") || key.starts_with("far/0/") || key.starts_with("far/2/")
    });
    for record in records.values_mut().filter(|record| record[0] == 1) {
        *record =
            [vec![0], miniz_oxide::inflate::decompress_to_vec_zlib(&record[1..]).unwrap()].concat();
    }
    records
});

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let mut seeds: Vec<_> = (0..)
        .zip(SOUND.values())
        .map(|(number, record)| [&[number], &record[..]].concat())
        .collect();
    let recipe = SOUND.keys().position(|key| key == "recipe").unwrap() as u8;
    for source in [
        r#""hills","seed":1,"width":1,"height":1,"octaves":2,"gain":0.5"#,
        r#""isles","seed":1"#,
        r#""vox","bytes":0"#,
        r#""heightmap","size":[0,2],"spacing":"1","sea_level":3"#,
    ] {
        let json =
            format!(r#"{{"generator":1,"closed_edges":true,"cell_size":4,"source":{source}}}"#);
        seeds.push([&[recipe], json.as_bytes()].concat());
    }
    seeds
}

pub(super) fn run(input: &[u8]) -> bool {
    let Some((&number, record)) = input.split_first() else { return false };
    let mut records = SOUND.clone();
    let key = SOUND.keys().nth(usize::from(number) % SOUND.len()).unwrap();
    records.insert(key.clone(), record.to_vec());
    use_fully(Arc::new(Memory(Mutex::new(records))), key).is_ok()
}

fn use_fully(store: Arc<Memory>, changed: &str) -> anyhow::Result<()> {
    let recipe = Recipe::read(&*store)?;
    let mut world = recipe.world(Simd::detect())?;
    world.attach(store)?;
    let mut ground = Ground::new(&world, recipe.layout()?)?;
    if changed.starts_with("far/") {
        let tile = TilePos::new(if changed.starts_with("far/0/") { 0 } else { 2 }, 0, 0);
        Mesher::new().far_tile(tile, &world.far_view(tile).unwrap().read()?);
    }
    world.load(ColumnPos::new(0, 0));
    world.set([2, -1, 2], BlockId(4))?;
    ground.move_to(&mut world, 1, Cell::new(5, 4), 2)?;
    anyhow::ensure!(world.undo());
    Ok(world.save().unwrap().write()?)
}
