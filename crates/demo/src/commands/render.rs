//! `cuesta render`

use std::{path::PathBuf, time::Instant};

use anyhow::ensure;
use cuesta_mesher::Batch;
use cuesta_renderer::{Camera, Quality};
use glam::DVec3;
use indicatif::ProgressBar;
use serde_json::json;

use crate::{
    cli::Options,
    document::{self, Access},
    gpu::{Gpu, Instance, Offscreen},
    output,
    source::{Pose, Purpose, has_extension},
    stage::{self, Stage},
};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cuesta render --seed 3 --time 17 -o dusk.png\n  cuesta render castle.vox --view albedo --background ffffff -o castle.png"
)]
pub(crate) struct Args {
    /// hills, isles, ground, blockland, a .vox file, a heightmap, a Minecraft world or schematic, or a .cuesta world
    #[arg(default_value = "hills")]
    source: PathBuf,
    /// The picture to write
    #[arg(short, long, value_name = "SHOT.png")]
    output: PathBuf,
    /// Whether the lines of the ground's cells are drawn [default: on a board]
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    grid: Option<bool>,
}

pub(crate) fn run(args: &Args, options: &Options) -> anyhow::Result<()> {
    let picture = &options.picture;
    let path = &args.output;
    ensure!(has_extension(path, "png"), "{}: pictures are PNG, so name it *.png", path.display());
    cuesta_formats::check_writable(path)?;

    let start = Instant::now();
    let document = document::open(&args.source, options, Access::Read, Purpose::View)?;
    let Pose { eye, target } = document::pose(&document, options)?;
    let mut load_time = start.elapsed();
    let size = picture.size.unwrap_or([1280, 720]);
    let camera = Camera::looking_at(eye, target, picture.fov, size)?;
    // One picture is worth its time on any device.
    let quality = picture.quality().unwrap_or(Quality::High);
    let mut stage = Stage::new(document, eye, options, quality)?;
    stage.look_through(Pose { eye, target }, picture.fov, size);
    if args.grid.unwrap_or(document::is_board(&stage.engine.document)) {
        let ground = &stage.engine.document.ground;
        let centre = ground.layout().cell_of(target.x as i32, target.z as i32);
        stage.overlay = Some(
            stage::overlay(ground)
                .marks([centre.x, centre.z], stage::buildings_near(ground, centre, [0; 4])),
        );
    }

    let gpu = Gpu::new(Instance::new(picture.validate, &[])?, picture.device.as_deref())?;
    let mut offscreen = Offscreen::new(&gpu, size, gpu.samples(picture, quality)?, quality)?;

    let start = Instant::now();
    let batches = load(&mut stage, eye)?;
    load_time += start.elapsed();
    stage.engine.document.end_snapshot();
    document::note_damage(&mut stage.engine.document);
    let shot = offscreen.draw(&stage, batches, &camera)?;
    let terrain = stage.engine.terrain().stats();
    let report = json!({
        "device": gpu.name,
        "tiles": terrain.tiles,
        "columns": terrain.tiles * 64 * 64,
        "detail": terrain.detail,
        "quads": shot.stats.quads,
        "quads_drawn": shot.report.drawn,
        "draw_calls": shot.view.draw_calls(),
        "gpu_bytes": shot.stats.gpu_bytes,
        "chunk_bytes": stage.engine.document.world.chunks().map(|(_, chunk)| chunk.bytes()).sum::<usize>(),
        "load_seconds": load_time.as_secs_f64(),
        "frame_seconds": shot.time.as_secs_f64(),
        "eye": eye.to_array(),
        "target": target.to_array(),
    });
    drop(offscreen);
    gpu.close()?;

    crate::output::write_png(path, &shot.image)?;
    Ok(output::report(options.json, &report)?)
}

/// Streams until nothing is left to do.
pub(super) fn load(stage: &mut Stage, eye: DVec3) -> anyhow::Result<Vec<Batch>> {
    let mut batches = stage.update(&[eye])?;
    let progress = ProgressBar::new(0);
    while !stage.engine.terrain().is_settled() {
        progress.set_length((batches.len() + stage.engine.terrain().stats().pending) as u64);
        progress.set_position(batches.len() as u64);
        stage.engine.terrain().wait();
        batches.extend(stage.update(&[eye])?);
    }
    progress.finish_and_clear();
    Ok(batches)
}
