//! Small inputs that promise much are refused in little memory, and below the limits memory grows
//! with the job. Times are printed, not asserted: run with `--nocapture --test-threads 1`.

use std::{fmt::Write, io::Cursor, sync::Arc, time::Instant};

use cuesta_formats::*;
use cuesta_ground::{Blueprint, Cell, Footprint, Ground};
use cuesta_mesher::{MeshOptions, Pool, Simd};
use cuesta_terrain::*;
use cuesta_world::{
    image::{GrayImage, ImageFormat, RgbaImage},
    *,
};
use miniz_oxide::deflate::compress_to_vec_zlib;

/// Seconds, and the most bytes held at once.
fn cost(job: impl FnOnce()) -> [f64; 2] {
    let start = Instant::now();
    let bytes = allocation_counter::measure(job).bytes_max;
    [start.elapsed().as_secs_f64(), bytes as f64]
}

fn assert_refused<T, E: ToString>(words: &str, job: impl FnOnce() -> Result<T, E>) {
    let mut message = None;
    let [seconds, bytes] = cost(|| message = job().err().map(|error| error.to_string()));
    println!("{seconds:.3} s, {:4.0} MiB: {message:?}", bytes / 1_048_576.0);
    assert!(message.is_some_and(|message| message.contains(words)) && bytes < 1e9, "{words}");
}

fn vox(chunks: impl IntoIterator<Item = (&'static str, Vec<u32>)>) -> Vec<u8> {
    let words =
        |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let chunk = |(id, body): (&str, Vec<u32>)| {
        [id.into(), words(&[4 * body.len() as u32, 0]), words(&body)].concat()
    };
    [b"VOX \x96\0\0\0MAIN\0\0\0\0\0\0\0\0".to_vec()]
        .into_iter()
        .chain(chunks.into_iter().map(chunk))
        .flatten()
        .collect()
}

/// A model of so many voxels, scattered through its box.
fn model(voxels: u32) -> [(&'static str, Vec<u32>); 2] {
    let places = (0..voxels).map(|i| i.wrapping_mul(2) & 0xff_ffff | (1 + i % 7) << 24);
    [("SIZE", vec![256; 3]), ("XYZI", [voxels].into_iter().chain(places).collect())]
}

/// Groups that each hold the next one twice, and then a shape.
fn doubling(levels: u32, voxels: u32) -> Vec<u8> {
    let groups = (0..levels).map(|id| ("nGRP", vec![id, 0, 2, id + 1, id + 1]));
    vox(model(voxels).into_iter().chain(groups).chain([("nSHP", vec![levels, 0, 1, 0, 0])]))
}

fn png(side: u32) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    GrayImage::from_fn(side, side, |x, y| [(x * y / 9) as u8].into())
        .write_to(&mut file, ImageFormat::Png)
        .unwrap();
    file.into_inner()
}

/// A tiny PNG whose header says otherwise.
fn boasting_png(side: u32) -> Vec<u8> {
    let mut file = png(4);
    file[16..24].copy_from_slice(&side.to_be_bytes().repeat(2));
    let checksum = crc32fast::hash(&file[12..29]);
    file[29..33].copy_from_slice(&checksum.to_be_bytes());
    file
}

fn map(bytes: impl AsRef<[u8]>, extension: &str) -> Result<Heightmap, HeightmapError> {
    Heightmap::from_bytes(bytes.as_ref(), extension, HeightmapOptions::default())
}

fn saved_board(folder: &tempfile::TempDir) -> (Arc<WorldFile>, World, Ground) {
    let (path, recipe) = (folder.path().join("w.cuesta"), Recipe::new(Source::Board([4000; 2])));
    if !path.exists() {
        WorldFile::create(&path, &recipe).unwrap();
    }
    let file = Arc::new(WorldFile::open(path).unwrap());
    let mut world = recipe.world(Simd::detect()).unwrap();
    world.attach(file.clone()).unwrap();
    let ground = Ground::new(&world, recipe.layout().unwrap()).unwrap();
    (file, world, ground)
}

#[test]
fn files_that_promise_much_are_refused_in_little_memory() {
    for (words, file) in [
        ("bytes should follow", vox([("SIZE", vec![9; 3]), ("XYZI", vec![u32::MAX])])),
        ("limit is", vox([("nGRP", vec![0, 0, u32::MAX])])),
        ("loop", vox(model(1).into_iter().chain([("nGRP", vec![0, 0, 1, 0])]))),
        ("nodes", doubling(60, 1)),
        ("voxels", doubling(18, 2000)),
    ] {
        assert_refused(words, || VoxScene::from_bytes(&file));
    }
    assert_refused("limit is 16384", || map(boasting_png(1 << 20), "png"));
    assert_refused("too short", || map(boasting_png(16_384), "png"));
    assert_refused("limit is 16384", || map("ncols 99999999\nnrows 99999999\n1", "asc"));
    assert_refused("ends in row 1", || map("ncols 16384\nnrows 16384\n1", "asc"));
    assert_refused("limit is 16384", || map("5,9\n".repeat(20_000), "csv"));
    assert_refused("1 MiB", || map("5,".repeat(4_000_000), "csv"));
    assert_refused("pixels", || {
        Registry::new().add_pack("blocks.a.texture = 'a'", |_| Ok(boasting_png(60_000)))
    });
    let kinds: String = (0..70_000).map(|i| format!("blocks.b{i}.color = '#102030'\n")).collect();
    assert_refused("at most 65535", || Registry::new().add_pack(&kinds, |_| Ok(Vec::new())));

    let folder = tempfile::tempdir().unwrap();
    let (file, mut world, _) = saved_board(&folder);
    let swelling = Some([vec![1], compress_to_vec_zlib(&vec![0; 300 << 20], 1)].concat());
    let keys = ["chunk/0/0/0", "world", "source/0"].map(|key| (key.to_owned(), swelling.clone()));
    let recipe = r#"{"generator":1,"closed_edges":false,"cell_size":4,"source":"heightmap","size":[16384,16384],"spacing":"1"}"#;
    file.write(&[&keys[..], &[("recipe".to_owned(), Some(recipe.into()))]].concat()).unwrap();
    assert_refused("damaged", || world.set([0; 3], BlockId(1)));
    assert_refused("malformed", || World::new(Registry::new()).attach(file.clone()));
    assert_refused("damaged", || Recipe::read(&*file));
    assert_refused("malformed", || Model::from_bytes(swelling.as_ref().unwrap(), world.registry()));
}

#[test]
fn requests_past_a_limit_are_refused_in_little_memory() {
    struct Vast;
    impl Generator for Vast {
        fn generate(&self, _: ColumnPos) -> Column {
            Column::EMPTY
        }

        fn bounds(&self) -> Option<BlockBox> {
            Some(BlockBox::WORLD)
        }
    }
    let mut world = World::generated(Registry::standard(), Vast);
    let pool = Pool::new(0).unwrap();
    assert_refused("too wide", || Terrain::new(&world, &pool, TerrainOptions::new()));
    assert_refused("too wide", || load_region(&mut world, &pool, BlockBox::WORLD));
    assert_refused("2048", || world.fill(BlockBox::WORLD, BlockId(1)));
    assert_refused("2048", || world.cut(BlockBox::WORLD));
    assert_refused("quads", || export_smooth_glb(&world, BlockBox::WORLD));
    assert_refused("too large", || {
        Model::new(std::iter::repeat((BlockPos::default(), BlockId(1))))
    });
    assert_refused("4096", || {
        Footprint::from_cells([Cell::new(i32::MIN, 0), Cell::new(i32::MAX, 0)])
    });
    assert_refused("1024", || Pool::new(usize::MAX));
    assert_refused("256", || Registry::new().add_texture(&RgbaImage::new(512, 512)));
}

/// `job` makes an input of so many times the usual size, and returns the cost of using it.
fn assert_grows_with_the_job(name: &str, job: impl Fn(u32) -> [f64; 2]) {
    let best =
        |times| [job(times), job(times)].into_iter().min_by(|a, b| a[0].total_cmp(&b[0])).unwrap();
    let usual = best(1);
    let tenfold = best(10);
    let [time, memory] = [0, 1].map(|i| tenfold[i] / usual[i]);
    println!("{name}: {:.3} s, {time:.1}× the time, {memory:.1}× the memory", usual[0]);
    // A vector that doubles may be twice as large as what it holds.
    assert!(memory < 20.0, "{name}");
}

#[test]
fn ten_times_the_job_takes_about_ten_times_the_memory_or_less() {
    let world_of = |times: u32| {
        VoxScene::from_bytes(&vox(model(20_000 * times)))
            .unwrap()
            .to_world(Registry::new())
            .unwrap()
    };
    assert_grows_with_the_job("reading voxels", |times| cost(|| drop(world_of(10 * times))));
    assert_grows_with_the_job("exporting", |times| {
        let world = world_of(times);
        cost(|| {
            drop((export_glb(&world, MeshOptions::new()).unwrap(), export_vox(&world).unwrap()))
        })
    });
    let land = |map: Heightmap| {
        drop(HeightField::new(map.size()[0], map.into_heights(1.0, 255.0), 1.0).unwrap())
    };
    assert_grows_with_the_job("a table", |times| {
        let text = format!("{}7\n", "12.5,9,".repeat(200)).repeat(400 * times as usize);
        cost(|| land(map(&text, "csv").unwrap()))
    });
    assert_grows_with_the_job("a picture", |times| {
        let file = png((1_000_000 * times).isqrt());
        cost(|| land(map(&file, "png").unwrap()))
    });
    assert_grows_with_the_job("a pack", |times| {
        let mut text = String::new();
        let picture = png(64);
        (0..200 * times).for_each(|i| writeln!(text, "blocks.t{i}.texture = '{i}'").unwrap());
        (0..5000 * times).for_each(|i| writeln!(text, "blocks.c{i}.color = '#102030'").unwrap());
        cost(|| Registry::new().add_pack(&text, |_| Ok(picture.clone())).unwrap())
    });
    assert_grows_with_the_job("edits and buildings, saved and opened", |times| {
        let folder = tempfile::tempdir().unwrap();
        cost(|| {
            let (file, mut world, mut ground) = saved_board(&folder);
            let lantern = Blueprint::built_in("lantern", world.registry_mut()).unwrap();
            for i in 0..300 * times as i32 {
                ground.place(&mut world, &lantern, Cell::new(i % 30 * 3, i / 30 * 3), 0).unwrap();
                let color = world.registry_mut().color([i as u8, (i >> 8) as u8, 0, 255]).unwrap();
                world.set([i % 30 * 9, 5, i / 30 * 9], color).unwrap();
            }
            world.save().unwrap().write().unwrap();
            drop((file, world));
            assert_eq!(saved_board(&folder).2.buildings().len(), 300 * times as usize);
        })
    });
}
