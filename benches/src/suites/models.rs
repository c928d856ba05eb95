//! Meshing a town in which a fifth of the blocks are models, against the same town as cubes.

use std::hint::black_box;

use cuesta_mesher::{Mesh, Mesher};
use cuesta_world::{BlockBox, Registry, World};
use fastrand::Rng;
use serde_json::{Value, json};

use super::Settings;
use crate::{Runner, Scene, race};

/// The lots along a side of the town, and the blocks along a lot.
const LOTS: i32 = 15;
const LOT: i32 = 16;

/// The cube that stands for each kind of model. All its states become one, so that they merge.
const CUBES: [(&str, &str); 9] = [
    ("tile_stairs", "tiles"),
    ("plank_slab", "planks"),
    ("fence", "wood"),
    ("pane", "glass"),
    ("door", "timber"),
    ("trapdoor", "timber"),
    ("ladder", "wood"),
    ("torch", "lamp"),
    ("poppy", "leaves"),
];

/// Both towns with the default settings, on one thread. A first mesh is by a mesher that has seen no model.
pub fn run(settings: &Settings) -> anyhow::Result<Value> {
    let [models, cubes] = [Town::build(false)?, Town::build(true)?];
    let first_mesh: Runner = Box::new(|| {
        let mut faces = 0;
        models.mesh(&mut Mesher::new(), &mut Mesh::new(), settings.meshing, |_, mesh| {
            faces += black_box(mesh).facets().len() as u64;
        });
        faces
    });
    let mut runners = [models.mesher(settings.meshing), cubes.mesher(settings.meshing), first_mesh];
    let timings = race(&mut runners, 3 * settings.rounds);

    let registry = models.world.registry();
    let blocks = || models.world.chunks().flat_map(|(_, chunk)| chunk.blocks());
    let count = blocks().filter(|&(_, block)| !registry.model_faces(block).is_empty()).count();
    Ok(json!({
        "share_of_models": count as f64 / blocks().count() as f64,
        "models": count,
        "facets": timings[2].count,
        "quads": timings[0].count,
        "quads_as_cubes": timings[1].count,
        "models_ms": timings[0].best * 1e3,
        "cubes_ms": timings[1].best * 1e3,
        "first_mesh_ms": timings[2].best * 1e3,
        "time_over_cubes": timings[0].best / timings[1].best,
    }))
}

/// The town with its models.
pub(super) fn town() -> anyhow::Result<Scene> {
    Town::build(false)
}

struct Town {
    world: World,
    is_all_cubes: bool,
    rng: Rng,
    /// Of the lot that is being built on.
    corner: [i32; 2],
}

impl Town {
    fn build(is_all_cubes: bool) -> anyhow::Result<Scene> {
        let mut registry = Registry::standard();
        registry.add_extras()?;
        let world = World::new(registry);
        let mut town = Self { world, is_all_cubes, rng: Rng::with_seed(1), corner: [0; 2] };
        for lot in 0..LOTS * LOTS {
            town.corner = [lot % LOTS * LOT, lot / LOTS * LOT];
            town.garden()?;
            town.house()?;
        }
        Ok(Scene { name: "town".to_owned(), world: town.world })
    }

    fn fill(&mut self, low: [i32; 3], high: [i32; 3], name: &str) -> anyhow::Result<()> {
        let stem = name.split('[').next();
        let cube = CUBES.iter().find(|(model, _)| self.is_all_cubes && stem == Some(model));
        let block = self.world.registry_mut().resolve(cube.map_or(name, |(_, cube)| cube))?;
        let [low, high] = [low, high].map(|[x, y, z]| [self.corner[0] + x, y, self.corner[1] + z]);
        self.world.fill(BlockBox::new(low, high), block)?;
        Ok(())
    }

    fn set(&mut self, pos: [i32; 3], name: &str) -> anyhow::Result<()> {
        self.fill(pos, pos, name)
    }

    /// Two layers of ground, a fence with a gap, and flowers.
    fn garden(&mut self) -> anyhow::Result<()> {
        self.fill([0, 0, 0], [15, 0, 15], "soil")?;
        self.fill([0, 1, 0], [15, 1, 15], "path")?;
        self.fill([1, 1, 1], [14, 1, 14], "grass")?;
        self.fill([1, 2, 1], [14, 2, 14], "fence")?;
        self.fill([2, 2, 2], [13, 2, 13], "air")?;
        self.fill([6, 2, 14], [7, 2, 14], "air")?;
        (0..20).try_for_each(|_| {
            let [x, z] = [(); 2].map(|()| self.rng.i32(2..14));
            self.set([x, 2, z], "poppy")
        })
    }

    /// One to three storeys, under a roof of stairs.
    fn house(&mut self) -> anyhow::Result<()> {
        let [east, south] = [(); 2].map(|()| self.rng.i32(9..13));
        let eaves = 2 + 4 * self.rng.i32(1..=3);
        let wall = ["plaster", "masonry", "planks"][self.rng.usize(..3)];
        self.fill([3, 2, 3], [east, eaves - 1, south], wall)?;
        for floor in (2..eaves).step_by(4) {
            self.storey(floor, east, south)?;
        }
        self.fill([4, 2, 4], [4, eaves - 1, 4], "ladder")?;
        self.set([6, 2, south], "door[facing=south]")?;
        self.set([6, 3, south], "door[facing=south,half=upper]")?;
        self.set([5, 4, south + 1], "torch[facing=north]")?;
        for step in 0..=(south - 1) / 2 {
            let (y, north_row, south_row) = (eaves + step, 2 + step, south + 1 - step);
            self.fill([3, y, north_row], [3, y, south_row], wall)?;
            self.fill([east, y, north_row], [east, y, south_row], wall)?;
            self.fill([2, y, north_row], [east + 1, y, north_row], "tile_stairs[facing=south]")?;
            let name =
                if north_row == south_row { "plank_slab" } else { "tile_stairs[facing=north]" };
            self.fill([2, y, south_row], [east + 1, y, south_row], name)?;
        }
        Ok(())
    }

    /// A room with windows, some of them with shutters, and some furniture.
    fn storey(&mut self, floor: i32, east: i32, south: i32) -> anyhow::Result<()> {
        self.fill([4, floor, 4], [east - 1, floor + 2, south - 1], "air")?;
        self.fill([3, floor + 3, 3], [east, floor + 3, south], "timber")?;
        for (x, outside, facing) in [(3, 2, "east"), (east, east + 1, "west")] {
            let z = self.rng.i32(5..south - 2);
            self.fill([x, floor + 1, z], [x, floor + 2, z + 1], "pane")?;
            if self.rng.u8(..4) > 0 {
                let shutter = format!("trapdoor[facing={facing},open=true]");
                self.fill([outside, floor + 1, z - 1], [outside, floor + 2, z - 1], &shutter)?;
            }
        }
        self.fill([east - 2, floor + 1, south], [east - 1, floor + 1, south], "pane")?;
        self.set([east - 1, floor + 2, 4], "torch[facing=north]")?;
        let [x, z] = [east, south].map(|wall| self.rng.i32(5..wall - 1));
        self.set([x, floor, z], "fence")?;
        self.set([x, floor + 1, z], "trapdoor")?;
        self.set([x + 1, floor, z], "plank_slab")
    }
}
