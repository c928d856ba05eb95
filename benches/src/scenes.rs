//! The worlds that meshers are timed on.

use cuesta_mesher::{Mesh, MeshOptions, Mesher};
use cuesta_terrain::Blockland;
use cuesta_world::{BlockBox, BlockId, Chunk, ChunkPos, Registry, World};
use fastrand::Rng;
use noise::{Fbm, MultiFractal, NoiseFn, Perlin};

use crate::{Runner, varied};

/// The edge of a scene: four of the 62-block chunks that suit the fastest peer exactly. Cuesta's
/// four chunks of 64 are left partly empty.
pub(crate) const EDGE: i32 = 248;

pub(crate) const AIR: u16 = 0;
const GRASS: u16 = 1;
const SOIL: u16 = 2;
const ROCK: u16 = 3;
const SAND: u16 = 6;
const WOOD: u16 = 8;
const LEAVES: u16 = 9;
const GLASS: u16 = 10;
const WATER: u16 = 11;

/// A finite, fully loaded world, with air all round it.
#[derive(Debug)]
pub struct Scene {
    /// What the tables call it.
    pub name: String,
    /// The blocks.
    pub world: World,
}

impl Scene {
    /// The built-in scenes.
    pub const NAMES: [&str; 8] =
        ["hills", "caves", "sphere", "varied", "random", "checker", "blockland", "lakeside"];

    /// Builds one of [`Scene::NAMES`].
    pub fn named(name: &str) -> Option<Self> {
        let mut rng = Rng::with_seed(1);
        let world = match name {
            "hills" => hills(),
            "caves" => caves(),
            "sphere" => volume(|p| {
                ROCK * u16::from(
                    p.iter().map(|c| (2 * c + 1 - EDGE).pow(2)).sum::<i32>() < 240 * 240,
                )
            }),
            "varied" => varied::world(),
            "random" => volume(|_| rng.u16(AIR..=4)),
            "checker" => volume(|[x, y, z]| ROCK * ((x + y + z) % 2) as u16),
            "blockland" => blockland(),
            "lakeside" => lakeside(),
            _ => return None,
        };
        Some(Self { name: name.to_owned(), world })
    }

    /// The number of blocks in the scene's box.
    pub fn volume(&self) -> u64 {
        self.world.bounds().map_or(0, |bounds| bounds.size().iter().product())
    }

    /// The memory that its chunks hold.
    pub fn stored_bytes(&self) -> u64 {
        self.world.chunks().map(|(_, chunk)| chunk.bytes() as u64).sum()
    }

    /// Meshes every stored chunk, from gathering its neighbours to finished quads, and hands each
    /// mesh over. No result is kept from one chunk or call to the next.
    pub fn mesh(
        &self,
        mesher: &mut Mesher,
        mesh: &mut Mesh,
        options: MeshOptions,
        mut each: impl FnMut(ChunkPos, &Mesh),
    ) {
        for (pos, _) in self.world.chunks() {
            mesher.mesh(&self.world.snapshot(pos).expect("a scene is all loaded"), options, mesh);
            each(pos, mesh);
        }
    }

    /// [`Scene::mesh`] as a runner that counts quads.
    pub fn mesher(&self, options: MeshOptions) -> Runner<'_> {
        let mut mesher = Mesher::new();
        let mut mesh = Mesh::new();
        Box::new(move || {
            let mut quads = 0;
            self.mesh(&mut mesher, &mut mesh, options, |_, mesh| {
                quads += std::hint::black_box(mesh).quads().len() as u64
            });
            quads
        })
    }
}

/// A scene of the standard blocks.
fn volume(block_at: impl FnMut([i32; 3]) -> u16) -> World {
    volume_of(Registry::standard(), block_at)
}

pub(crate) fn volume_of(registry: Registry, mut block_at: impl FnMut([i32; 3]) -> u16) -> World {
    let bounds = BlockBox::new([0; 3], [EDGE - 1; 3]);
    let chunk = |pos: ChunkPos| {
        let blocks = Chunk::from_fn(|local| match pos.block(local) {
            block if bounds.contains(block) => BlockId(block_at(block.to_array())),
            _ => BlockId::AIR,
        });
        (pos, blocks)
    };
    World::from_chunks(registry, bounds, bounds.chunks().map(chunk))
}

/// Heights from 74 to 174.
fn relief() -> impl Fn(i32, i32) -> i32 {
    let noise = Fbm::<Perlin>::new(1).set_octaves(5).set_frequency(1.0 / 160.0);
    let raw: Vec<f64> =
        (0..EDGE * EDGE).map(|i| noise.get([f64::from(i % EDGE), f64::from(i / EDGE)])).collect();
    let (low, high) =
        raw.iter().fold((f64::MAX, f64::MIN), |(low, high), &h| (low.min(h), high.max(h)));
    move |x, z| 74 + (100.0 * (raw[(z * EDGE + x) as usize] - low) / (high - low)).round() as i32
}

fn layered(depth: i32) -> u16 {
    match depth {
        ..=0 => AIR,
        1 => GRASS,
        2..=4 => SOIL,
        _ => ROCK,
    }
}

fn hills() -> World {
    let height = relief();
    volume(|[x, y, z]| layered(height(x, z) - y))
}

/// Rock, a third of it hollowed out, with pockets of two ores.
fn caves() -> World {
    let hollows = Perlin::new(2);
    let ores = Perlin::new(3);
    volume(|pos| {
        let at = |scale: f64| pos.map(|c| (f64::from(c) + 0.5) / scale);
        if hollows.get(at(28.0)) > 0.15 {
            return AIR;
        }
        match ores.get(at(5.0)) {
            0.6.. => 4,
            ..-0.6 => SOIL,
            _ => ROCK,
        }
    })
}

fn blockland() -> World {
    let registry = Registry::standard();
    let blockland = Blockland::new(1, &registry).expect("the standard blocks are enough");
    let mut world = World::generated(registry, blockland);
    world.bounds().into_iter().flat_map(BlockBox::columns).for_each(|column| world.load(column));
    world
}

/// The hills with a lake in their lowest quarter, and on dry land trees and glass houses. No two
/// see-through kinds touch, because the peers disagree on what happens there.
fn lakeside() -> World {
    let height = relief();
    let mut all: Vec<i32> = (0..EDGE * EDGE).map(|i| height(i % EDGE, i / EDGE)).collect();
    all.sort_unstable();
    let lake = all[all.len() / 4];
    volume(|[x, y, z]| {
        let ground = height(x, z);
        if y < ground {
            return if ground <= lake && y >= ground - 4 { SAND } else { layered(ground - y) };
        }
        // One thing stands in the middle of each plot of 16×16.
        let centre_x = (x | 15) - 8;
        let centre_z = (z | 15) - 8;
        let base = height(centre_x, centre_z);
        let dx = x - centre_x;
        let dy = y - base;
        let dz = z - centre_z;
        match (centre_x * 7 + centre_z * 3) / 16 % 8 {
            _ if y < lake => WATER,
            _ if base <= lake || y == lake => AIR,
            0 if dx.abs().max(dz.abs()).max(dy) == 5 => GLASS,
            1..=5 if dx == 0 && dz == 0 && dy < 6 => WOOD,
            1..=5 if dx * dx + (dy - 6).pow(2) + dz * dz <= 11 => LEAVES,
            _ => AIR,
        }
    })
}
