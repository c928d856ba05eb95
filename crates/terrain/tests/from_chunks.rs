//! Far tiles for worlds that have only chunks.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    path::Path,
    sync::{Arc, Mutex},
};

use cuesta_mesher::{FarMesh, Layer, MeshData, MeshId, Pool};
use cuesta_terrain::{FarCache, Terrain, TerrainOptions};
use cuesta_world::*;

const GRASS: BlockId = BlockId(1);
const ROCK: BlockId = BlockId(3);

/// Rolling ground with a lake in each dip, as a disk would give it.
#[derive(Default)]
struct Disk {
    /// In columns of chunks. 0 is endless.
    side: i32,
    reads: Mutex<Vec<ColumnPos>>,
    /// How much each column has been raised since it was first written.
    raised: Mutex<BTreeMap<ColumnPos, i32>>,
    late: Mutex<Option<ColumnPos>>,
    damaged: Option<ColumnPos>,
}

fn ground(x: i32, z: i32) -> i32 {
    20 + (x.rem_euclid(400) - 200).abs() / 10 + (z.rem_euclid(300) - 150).abs() / 12
}

impl Disk {
    fn new(side: i32) -> Arc<Self> {
        Arc::new(Self { side, ..Self::default() })
    }

    fn take_reads(&self) -> Vec<ColumnPos> {
        std::mem::take(&mut self.reads.lock().unwrap())
    }
}

impl Generator for Disk {
    fn generate(&self, pos: ColumnPos) -> Column {
        self.reads.lock().unwrap().push(pos);
        let raised = self.stamp(pos).unwrap() as i32;
        let water = Registry::standard().find("water").unwrap();
        Column::from_stacks(BlockId::AIR, |x, z, stack| {
            let top = raised + ground(64 * pos.x + i32::from(x), 64 * pos.z + i32::from(z));
            stack.up_to(0, BlockId::AIR).up_to(top - 1, ROCK).up_to(top, GRASS).up_to(26, water);
        })
    }

    fn try_generate(&self, pos: ColumnPos) -> Generated {
        match Some(pos) {
            pos if pos == *self.late.lock().unwrap() => Generated::NotYet,
            pos if pos == self.damaged => Generated::Damaged("bad checksum".into()),
            _ => Generated::Ready(self.generate(pos)),
        }
    }

    fn bounds(&self) -> Option<BlockBox> {
        (self.side > 0)
            .then(|| BlockBox::new([0; 3], [64 * self.side - 1, 255, 64 * self.side - 1]))
    }

    fn stamp(&self, pos: ColumnPos) -> Option<u64> {
        Some(self.raised.lock().unwrap().get(&pos).map_or(0, |&blocks| blocks as u64))
    }
}

struct Run {
    world: World,
    terrain: Terrain,
    meshes: BTreeMap<MeshId, MeshData>,
    /// The columns that have been on show, which must stay so.
    covered: BTreeSet<ColumnPos>,
    most_bytes: usize,
}

impl Run {
    fn new(disk: &Arc<Disk>, options: TerrainOptions) -> Self {
        Self::of(World::generated(Registry::standard(), disk.clone()), options)
    }

    fn of(world: World, options: TerrainOptions) -> Self {
        let mut terrain = Terrain::new(&world, &Pool::new(0).unwrap(), options).unwrap();
        terrain.set_cache(None);
        Self { world, terrain, meshes: BTreeMap::new(), covered: BTreeSet::new(), most_bytes: 0 }
    }

    fn tiles(&self) -> BTreeSet<TilePos> {
        let tile = |id: &MeshId| match *id {
            MeshId::Chunk(pos) => Some(pos.column().into()),
            MeshId::Tile(tile) => Some(tile),
            _ => None,
        };
        self.meshes.keys().filter_map(tile).collect()
    }

    fn frame(&mut self, [x, z]: [f64; 2]) {
        let batches = self.terrain.update(&mut self.world, &[[x, 60.0, z]]).unwrap();
        self.most_bytes = self.most_bytes.max(self.terrain.stats().bytes);
        let has_changed = !batches.is_empty();
        for batch in batches {
            batch.remove.iter().for_each(|id| drop(self.meshes.remove(id)));
            self.meshes.extend(batch.insert);
        }
        let tiles = self.tiles();
        for pos in
            self.world.bounds().filter(|_| has_changed).into_iter().flat_map(BlockBox::columns)
        {
            let own = TilePos::from(pos);
            let count =
                own.ancestors().take(6).chain([own]).filter(|it| tiles.contains(it)).count();
            assert!(count == 1 || count == 0 && !self.covered.contains(&pos), "{pos:?}: {count}");
            self.covered.extend((count == 1).then_some(pos));
        }
    }

    fn settle(&mut self, at: [f64; 2]) -> &mut Self {
        self.frame(at);
        while !self.terrain.is_settled() {
            self.terrain.wait();
            self.frame(at);
        }
        self
    }

    fn far_meshes(&self) -> impl Iterator<Item = (TilePos, &FarMesh)> {
        self.meshes.iter().filter_map(|entry| match entry {
            (MeshId::Tile(tile), MeshData::Far(mesh)) => Some((*tile, mesh)),
            _ => None,
        })
    }

    /// The width of the far column at a place, and the heights and colours of its faces that look one way.
    fn faces(&self, [x, z]: [i64; 2], layer: Layer, face: Face) -> (i64, Vec<(i32, [u8; 3])>) {
        let holds = |tile: &TilePos| {
            (0..2).all(|i| (0..tile.width()).contains(&([x, z][i] - tile.origin()[i])))
        };
        let (tile, mesh) = self.far_meshes().find(|(tile, _)| holds(tile)).unwrap();
        let [x, z] = [0, 1].map(|i| (([x, z][i] - tile.origin()[i]) >> tile.level()) as u32);
        let covers = |quad: &&cuesta_mesher::FarQuad| {
            let [first, row] = quad.column().map(u32::from);
            row == z
                && (first..first + if face.axis() == 1 { quad.length() } else { 1 }).contains(&x)
        };
        let quads = mesh.quads()[mesh.range(layer, face)].iter().filter(covers);
        (
            tile.spacing().into(),
            quads.map(|it| (mesh.heights().start + it.y() as i32, it.color())).collect(),
        )
    }

    fn tops(&self, place: [i64; 2]) -> Vec<i32> {
        self.faces(place, Layer::Opaque, Face::PosY).1.into_iter().map(|(y, _)| y).collect()
    }

    fn fill(&mut self, xs: Range<i32>, ys: Range<i32>, zs: Range<i32>, name: &str) {
        let block = self.world.registry_mut().resolve(name).unwrap();
        let blocks =
            BlockBox::new([xs.start, ys.start, zs.start], [xs.end - 1, ys.end - 1, zs.end - 1]);
        self.world.fill(blocks, block).unwrap();
    }
}

fn within(mib: usize) -> TerrainOptions {
    TerrainOptions::new().memory(mib << 20).detail(2.0)
}

#[test]
fn a_world_that_fits_is_drawn_in_full_and_one_that_does_not_keeps_within_the_budget_with_no_hole() {
    let mut run = Run::new(&Disk::new(20), within(1024));
    run.settle([100.0; 2]);
    assert!(run.tiles().len() == 400 && run.far_meshes().count() == 0);
    let needed = (run.most_bytes >> 20) + 1;
    assert_eq!(
        Run::new(&Disk::new(20), within(needed * 11 / 10)).settle([100.0; 2]).far_meshes().count(),
        0
    );

    // The first is found to be too large only when most of it is on show, and may then go over by the
    // sheets of one tile.
    for (side, budget, excess) in [(20, needed * 9 / 10, 5), (48, 32, 0)] {
        let mut run = Run::new(&Disk::new(side), within(budget));
        for at in [[100.0; 2], [900.0, 1100.0]] {
            run.settle(at);
            assert_eq!(run.covered.len(), (side * side) as usize);
            let here = [at[0] as i32, 0, at[1] as i32];
            assert!(run.terrain.is_ready(&run.world, BlockBox::new(here, here)));
        }
        assert!(
            run.far_meshes().count() > 10 && run.most_bytes <= (budget + excess) << 20,
            "{}",
            run.most_bytes
        );
    }
}

#[test]
fn a_finite_world_is_ready_round_the_viewer_before_much_of_it_is_read() {
    let disk = Disk::new(40);
    let mut run = Run::new(&disk, within(1024));
    while !run.terrain.is_ready(&run.world, BlockBox::new([1900, 0, 1900], [2000, 0, 2000])) {
        run.terrain.update(&mut run.world, &[[1950.0, 0.0, 1950.0]]).unwrap();
    }
    let reads = disk.take_reads().len();
    assert!(reads < 40 * 40 / 4, "{reads}");
}

#[test]
fn a_world_with_no_generator_gets_far_tiles_too_even_where_it_is_built_on_later() {
    let disk = Disk::new(20);
    let bounds = disk.bounds().unwrap();
    let chunks = bounds.columns().map(|pos| (pos.chunk(0), disk.generate(pos).chunk(0).clone()));
    let mut run = Run::of(World::from_chunks(Registry::standard(), bounds, chunks), within(16));
    run.fill(3000..3100, 0..9, 0..100, "rock");
    run.settle([100.0; 2]);
    assert_eq!((run.covered.len(), run.tops([3050, 50])), (400, vec![9]));
    assert!(run.terrain.stats().bytes < 16 << 20 && run.terrain.stats().detail == 2.0);
}

#[test]
fn each_column_is_read_once_nearest_first_and_only_within_the_radius() {
    let disk = Disk::new(0);
    let mut run = Run::new(&disk, within(256).far_from_chunks(1000.0).leaf(128));
    run.settle([0.0; 2]);
    let reads = disk.take_reads();
    assert_eq!(reads.len(), reads.iter().collect::<BTreeSet<_>>().len());
    let distances: Vec<f64> = reads.iter().map(|pos| pos.distance_to([0.0; 3])).collect();
    let furthest = |some: &[f64]| some.iter().copied().fold(0.0, f64::max);
    assert!(furthest(&distances[..reads.len() / 5]) < 1000.0 && furthest(&distances) < 1800.0);

    for (x, z) in (0..400).map(|i| (i % 20 * 67 - 650, i / 20 * 67 - 650)) {
        let (width, tops) = run.faces([x.into(), z.into()], Layer::Opaque, Face::PosY);
        assert!(
            tops.len() == 1 && i64::from(tops[0].0.abs_diff(ground(x, z))) <= 1 + width / 4,
            "{x} {z}"
        );
        let lake = run.faces([x.into(), z.into()], Layer::Translucent, Face::PosY).1;
        assert!(
            lake.iter().all(|(y, _)| *y == 26) && (ground(x, z) > 23 || lake.len() == 1),
            "{x} {z}"
        );
    }
    let has_water_walls = |mesh: &FarMesh| {
        TilePos::SIDES.iter().any(|&side| !mesh.range(Layer::Translucent, side).is_empty())
    };
    assert!(
        !run.meshes
            .values()
            .any(|data| matches!(data, MeshData::Far(mesh) if has_water_walls(mesh)))
    );
}

#[test]
fn bridges_and_walls_stay_in_their_colours_while_poles_fade_and_sealed_rooms_fill() {
    for leaf in [128, 256, 512, 1024] {
        let mut run = Run::new(&Disk::new(16), within(24).leaf(leaf));
        run.fill(0..256, 100..101, 96..128, "#ff0000");
        run.fill(300..301, 40..96, 300..301, "rock");
        // A hollow tower with a roof of another colour, whose west wall is on the border of a region.
        run.fill(256..352, 20..120, 128..224, "#0000ff");
        run.fill(257..351, 60..110, 129..223, "air");
        run.fill(256..352, 120..121, 128..224, "#ffff00");
        run.settle([200.0; 2]);

        let (width, tops) = run.faces([100, 110], Layer::Opaque, Face::PosY);
        assert!(tops.len() == 2 && tops[1] == (101, [255, 0, 0]), "{leaf}: {tops:?}");
        assert_eq!(run.tops([300, 300]).contains(&96), width <= 4, "{leaf}");
        assert_eq!(run.faces([300, 170], Layer::Opaque, Face::PosY).1, [(121, [255, 255, 0])]);
        for (x, face) in [(256, Face::NegX), (351, Face::PosX)] {
            let walls = run.faces([x, 170], Layer::Opaque, face).1;
            assert!(
                !walls.is_empty() && walls.iter().all(|(_, it)| it[2] > 200 && it[0] < 60),
                "{leaf}: {walls:?}"
            );
        }

        run.world.undo();
        run.settle([200.0; 2]);
        assert_eq!(run.faces([300, 170], Layer::Opaque, Face::PosY).1, [(120, [0, 0, 255])]);
    }
}

#[test]
fn a_late_column_holds_back_only_the_tiles_round_it_and_a_damaged_one_is_listed() {
    let (late, damaged) = (ColumnPos::new(30, 30), ColumnPos::new(3, 30));
    let disk = Arc::new(Disk {
        side: 32,
        late: Some(late).into(),
        damaged: Some(damaged),
        ..Disk::default()
    });
    let mut run = Run::new(&disk, within(32));
    while run.covered.len() < 700 {
        run.frame([100.0; 2]);
    }
    (0..50).for_each(|_| run.frame([100.0; 2]));
    assert!(!run.covered.contains(&late) && !run.terrain.is_settled());
    *disk.late.lock().unwrap() = None;
    assert_eq!(run.settle([100.0; 2]).covered.len(), 1024);
    assert_eq!(run.world.damage().map(|it| it.region).collect::<Vec<_>>(), [damaged.blocks()]);
}

fn cached_run(disk: &Arc<Disk>, registry: Registry, folder: &Path, limit: u64) -> Run {
    let world = World::generated(registry, disk.clone());
    let mut run = Run::of(world, within(256).far_from_chunks(500.0).leaf(128));
    run.terrain.set_cache(Some(FarCache::new(folder, limit)));
    run
}

fn files_in(folder: &Path) -> Vec<std::path::PathBuf> {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn the_cache_gives_the_same_tiles_and_notices_new_chunks_new_looks_edits_and_damage() {
    let (disk, folder) = (Disk::new(0), tempfile::tempdir().unwrap());
    let start = |registry| cached_run(&disk, registry, folder.path(), 1 << 30);
    let quads = |run: &mut Run| -> Vec<_> {
        run.settle([0.0; 2])
            .far_meshes()
            .map(|(tile, mesh)| (tile, mesh.quads().to_vec()))
            .collect()
    };
    let first = quads(&mut start(Registry::standard()));
    let all = disk.take_reads().len();
    assert!(quads(&mut start(Registry::standard())) == first && disk.take_reads().is_empty());

    // An edit shows, and stays out of the cache.
    let mut run = start(Registry::standard());
    run.fill(200..230, 0..200, 200..230, "rock");
    assert_eq!(run.settle([0.0; 2]).tops([210, 210]), [200]);
    disk.take_reads();
    assert!(quads(&mut start(Registry::standard())) == first && disk.take_reads().is_empty());

    for (number, file) in files_in(folder.path()).iter().take(2).enumerate() {
        let mut bytes = std::fs::read(file).unwrap();
        if number == 0 {
            bytes.truncate(300)
        } else {
            bytes[300] ^= 1
        }
        std::fs::write(file, bytes).unwrap();
    }
    assert!(quads(&mut start(Registry::standard())) == first && disk.take_reads().len() == 32);

    disk.raised.lock().unwrap().insert(ColumnPos::new(3, 3), 100);
    assert!(start(Registry::standard()).settle([0.0; 2]).tops([210, 210])[0] > 100);
    assert_eq!(disk.take_reads().len(), 16);

    let mut pink = Registry::standard();
    let mut pack = Registry::new();
    pack.add(Block::colored("grass", BlockKind::Opaque, [255, 0, 132, 255])).unwrap();
    pink.restyle(&pack).unwrap();
    assert_eq!(
        start(pink).settle([0.0; 2]).faces([5, 5], Layer::Opaque, Face::PosY).1[0].1,
        [255, 0, 132]
    );
    assert_eq!(disk.take_reads().len(), all);
}

#[test]
fn the_cache_keeps_within_its_limit_leaves_other_files_alone_and_may_be_unwritable() {
    let (disk, folder) = (Disk::new(0), tempfile::tempdir().unwrap());
    let other = folder.path().join("notes.txt");
    std::fs::write(&other, "mine").unwrap();
    let tiles =
        cached_run(&disk, Registry::standard(), folder.path(), 3 << 20).settle([0.0; 2]).tiles();
    let bytes: u64 =
        files_in(folder.path()).iter().map(|file| file.metadata().unwrap().len()).sum();
    assert!((1 << 20..=3 << 20).contains(&bytes) && other.exists(), "{bytes}");
    assert_eq!(
        cached_run(&disk, Registry::standard(), &other, 1 << 30).settle([0.0; 2]).tiles(),
        tiles
    );
}
