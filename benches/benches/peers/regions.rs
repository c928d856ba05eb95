//! Reading a Minecraft region on one thread, and a view of a world that is made of copies of it.

use std::{
    fs::{self, File},
    hint::black_box,
    path::Path,
    time::Instant,
};

use anyhow::{Context, ensure};
use cuesta_benches::{Runner, race};
use cuesta_mesher::Pool;
use cuesta_minecraft::{Dimension, MinecraftWorld, Resources};
use cuesta_terrain::{Terrain, TerrainOptions};
use cuesta_world::{BlockBox, BlockPos, Generator, Registry, World, glam::DVec3};
use flate2::{Decompress, FlushDecompress};

/// Regions along a side of the large world.
const SIDE: i32 = 16;
/// The default one.
const BUDGET: usize = 1 << 30;

pub(crate) fn run(path: &Path, rounds: usize) -> anyhow::Result<()> {
    ensure!(
        path.extension().is_some_and(|it| it == "mca"),
        "{}: the regions job takes .mca files",
        path.display()
    );
    race_readers(path, rounds)
        .and_then(|()| race_views(path))
        .with_context(|| path.display().to_string())
}

fn open(path: &Path) -> anyhow::Result<MinecraftWorld> {
    Ok(MinecraftWorld::open(path, &Dimension::OVERWORLD, &Resources::built_in())?)
}

fn race_readers(path: &Path, rounds: usize) -> anyhow::Result<()> {
    let columns = |save: &MinecraftWorld| {
        save.columns().iter().for_each(|&pos| drop(black_box(save.try_generate(pos))));
        save.columns().len() as u64
    };
    let save = open(path)?;
    ensure!(inflate(path)? > 0, "its chunks are not compressed by zlib");
    let runners: &mut [Runner] = &mut [
        Box::new(|| inflate(path).unwrap_or(0)),
        Box::new(|| columns(&save)),
        Box::new(|| open(path).map_or(0, |save| columns(&save))),
        Box::new(|| fastanvil(path).unwrap_or(0)),
    ];
    let timings = race(runners, rounds);
    ensure!(timings.iter().all(|timing| timing.count > 0), "a reader failed");
    println!("\n{}", path.display());
    let names = [
        "only decompressing",
        "cuesta, to chunks",
        "the same, making every block's look",
        "fastanvil, to palettes",
    ];
    for (name, timing) in names.into_iter().zip(&timings) {
        println!(
            "  {name:<38}{:>9.1} ms{:>7.2}×",
            timing.best * 1e3,
            timing.best / timings[0].best
        );
    }
    Ok(())
}

/// With one decompressor and one buffer for all the chunks. Returns their bytes.
fn inflate(path: &Path) -> anyhow::Result<u64> {
    let file = fs::read(path)?;
    let (mut zlib, mut nbt, mut total) = (Decompress::new(true), vec![0; 4 << 20], 0);
    for &entry in file.as_chunks().0.iter().take(1024).filter(|&&entry| entry != [0; 4]) {
        let start = 4096 * (u32::from_be_bytes(entry) >> 8) as usize;
        zlib.reset(true);
        zlib.decompress(
            file.get(start + 5..).context("it is cut short")?,
            &mut nbt,
            FlushDecompress::Finish,
        )?;
        total += zlib.total_out();
    }
    Ok(total)
}

/// It leaves the blocks packed, and is not charged for reading them.
fn fastanvil(path: &Path) -> anyhow::Result<u64> {
    let mut count = 0;
    for chunk in fastanvil::Region::from_stream(File::open(path)?)?.iter() {
        black_box(fastanvil::JavaChunk::from_bytes(&chunk?.data)?);
        count += 1;
    }
    Ok(count)
}

fn race_views(path: &Path) -> anyhow::Result<()> {
    let scratch = tempfile::tempdir()?;
    let [one, many] = ["one", "many"].map(|name| scratch.path().join(name));
    for (folder, side) in [(&one, 1), (&many, SIDE)] {
        fs::create_dir(folder)?;
        for place in 0..side * side {
            let [x, z] = [place % side, place / side].map(|it| it - side / 2);
            fs::copy(path, folder.join(format!("r.{x}.{z}.mca")))?;
        }
    }
    let blocks = open(&one)?.census()?.bounds.context("it has no blocks")?;
    let (min, max) = (blocks.min(), blocks.max());
    let eye = DVec3::new(
        min.x.midpoint(max.x).into(),
        f64::from(max.y) + 10.0,
        min.z.midpoint(max.z).into(),
    );
    let [one, many] = [view(&one, eye)?, view(&many, eye)?];
    for (name, view) in [("1 region", &one), ("256 regions", &many)] {
        let View { first, whole, most_bytes } = view;
        println!(
            "  {name:<12} first view {:>7.1} ms, all of it {whole:>5.1} s and {} MiB",
            first * 1e3,
            most_bytes >> 20
        );
    }
    println!(
        "  The first view takes {:.2}× as long, and the budget is {} MiB.",
        many.first / one.first,
        BUDGET >> 20
    );
    Ok(())
}

/// In seconds, from before the world is opened.
struct View {
    /// Until all within 64 blocks of the eye is meshed.
    first: f64,
    whole: f64,
    most_bytes: usize,
}

fn view(folder: &Path, eye: DVec3) -> anyhow::Result<View> {
    let start = Instant::now();
    let mut world = World::generated(Registry::new(), open(folder)?);
    let mut terrain = Terrain::new(
        &world,
        &Pool::new(Pool::default_workers())?,
        TerrainOptions::new().memory(BUDGET),
    )?;
    let at = BlockPos::containing(eye);
    let near = BlockBox::new(at.offset([-64; 3]), at.offset([64; 3]));
    let (mut first, mut most_bytes) = (None, 0);
    while !terrain.is_settled() {
        terrain.wait();
        terrain.update(&mut world, &[eye])?;
        first = first.or(terrain.is_ready(&world, near).then(|| start.elapsed().as_secs_f64()));
        most_bytes = most_bytes.max(terrain.stats().bytes);
    }
    Ok(View {
        first: first.context("it was never ready")?,
        whole: start.elapsed().as_secs_f64(),
        most_bytes,
    })
}
