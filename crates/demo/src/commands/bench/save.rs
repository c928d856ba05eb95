//! What opening and saving cost with a hundred edited chunks, and with a hundred thousand.

use std::{path::Path, time::Instant};

use cuesta_engine::Document;
use cuesta_world::{BlockBox, BlockId};
use serde_json::{Value, json};

use crate::{
    cli::Options,
    commands::render::load,
    document::{self, Access},
    stage::Stage,
};

const LAVA: BlockId = BlockId(4);

fn make(path: &Path, chunks: i32, options: &Options) -> anyhow::Result<Document> {
    let mut document = document::open("hills".as_ref(), options, Access::Write)?;
    document.create_file(path)?;
    for i in 0..chunks {
        // All but the first hundred are 500 km away, ten to a column.
        let x = if i < 100 { 0 } else { 500_000 } + i / 10 % 100 * 64;
        let z = i / 1000 * 64;
        document.world.set([x, i % 10 * 64, z], LAVA)?;
        if i % 1000 == 999 {
            document.world.unload_all();
        }
    }
    document.save()?;
    Ok(document)
}

pub(super) fn run(options: &Options, rounds: usize) -> anyhow::Result<Value> {
    let folder = tempfile::tempdir()?;
    let paths = ["few", "many"].map(|name| folder.path().join(name).with_extension("cuesta"));
    drop((make(&paths[0], 100, options)?, make(&paths[1], 100_000, options)?));
    let mut best = [[f64::MAX; 2]; 2];
    for round in 0..rounds.min(5) {
        for (path, [open, save]) in paths.iter().zip(&mut best) {
            let start = Instant::now();
            let eye = glam::dvec3(0.0, 300.0, 0.0);
            let mut stage =
                Stage::new(document::open(path, options, Access::Write)?, eye, options, false)?;
            load(&mut stage, eye)?;
            *open = open.min(start.elapsed().as_secs_f64());
            stage.engine.document.world.set([round as i32, 700, 9], LAVA)?;
            let start = Instant::now();
            stage.engine.document.save()?;
            *save = save.min(start.elapsed().as_secs_f64());
        }
    }
    let [open, save] = [0, 1].map(|i| json!({ "with_100_ms": 1e3 * best[0][i], "with_100000_ms": 1e3 * best[1][i], "ratio": best[1][i] / best[0][i] }));

    let mut document = make(&folder.path().join("fill.cuesta"), 0, options)?;
    let start = Instant::now();
    document.world.fill(BlockBox::new([1, -499, 1], [1000, 500, 1000]), LAVA)?;
    document.save()?;
    Ok(
        json!({ "open": open, "save": save, "fill_1000_cubed_seconds": start.elapsed().as_secs_f64() }),
    )
}
