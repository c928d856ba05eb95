//! `cuesta render`

use std::{io::Cursor, path::PathBuf, time::Instant};

use anyhow::ensure;
use cuesta_mesher::Batch;
use cuesta_renderer::Camera;
use glam::DVec3;
use indicatif::ProgressBar;
use serde_json::json;

use crate::{
    cli::Options,
    gpu::{Gpu, Instance, Offscreen},
    output,
    source::{Source, has_extension},
    stage::Stage,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// hills, blockland, a .vox file or a heightmap
    #[arg(default_value = "hills")]
    source: PathBuf,
    /// The picture to write
    #[arg(short, long, value_name = "SHOT.png")]
    output: PathBuf,
}

pub(crate) fn run(args: &Args, options: &Options) -> anyhow::Result<()> {
    let (picture, path) = (&options.picture, &args.output);
    ensure!(has_extension(path, "png"), "{}: pictures are PNG, so name it *.png", path.display());
    output::check_writable(path)?;

    let start = Instant::now();
    let Source { world, eye, target } = Source::open(&args.source, options)?;
    let mut load_time = start.elapsed();
    let size = picture.size.unwrap_or([1280, 720]);
    let camera = Camera::looking_at(eye, target, picture.fov, size)?;
    let mut stage = Stage::new(world, eye, options, false)?;

    let gpu = Gpu::new(Instance::new(picture.validate, &[])?, picture.device.as_deref())?;
    let mut offscreen = Offscreen::new(&gpu, size, gpu.samples(picture, false)?)?;

    let start = Instant::now();
    let batches = load(&mut stage, eye)?;
    load_time += start.elapsed();
    let shot = offscreen.draw(&stage, batches, &camera)?;
    let terrain = stage.terrain.stats();
    let report = json!({
        "device": gpu.name,
        "tiles": terrain.tiles,
        "columns": terrain.tiles * 64 * 64,
        "detail": terrain.detail,
        "quads": shot.stats.quads,
        "quads_drawn": shot.view.quads(),
        "draw_calls": shot.view.draw_calls(),
        "gpu_bytes": shot.stats.gpu_bytes,
        "chunk_bytes": stage.world.chunks().map(|(_, chunk)| chunk.bytes()).sum::<usize>(),
        "load_seconds": load_time.as_secs_f64(),
        "frame_seconds": shot.time.as_secs_f64(),
        "eye": eye.to_array(),
        "target": target.to_array(),
    });
    drop(offscreen);
    gpu.close()?;

    let mut png = Cursor::new(Vec::new());
    shot.image.write_to(&mut png, image::ImageFormat::Png)?;
    output::write_whole(path, png.get_ref())?;
    Ok(output::report(options.json, &report)?)
}

/// Streams until nothing is left to do.
fn load(stage: &mut Stage, eye: DVec3) -> anyhow::Result<Vec<Batch>> {
    let (mut batches, progress) = (stage.update(eye)?, ProgressBar::new(0));
    while !stage.terrain.is_settled() {
        progress.set_length((batches.len() + stage.terrain.stats().pending) as u64);
        progress.set_position(batches.len() as u64);
        stage.terrain.wait();
        batches.extend(stage.update(eye)?);
    }
    progress.finish_and_clear();
    Ok(batches)
}
