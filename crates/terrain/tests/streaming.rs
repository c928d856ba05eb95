//! Streaming, judged only by the batches that come out of it.

use std::{collections::HashMap, time::Duration};

use cuesta_mesher::{MeshData, MeshId, Pool, Simd};
use cuesta_terrain::{
    Blockland, HeightField, HeightSource, Hills, Landscape, Quadtree, Terrain, TerrainOptions,
};
use cuesta_world::{BlockBox, BlockId, Face, Registry, TilePos, World};
use fastrand::Rng;

fn world_of(heights: impl HeightSource + 'static) -> World {
    let registry = Registry::standard();
    World::generated(registry.clone(), Landscape::new(heights, &registry).unwrap())
}

fn waves(x: f64, z: f64) -> f64 {
    30.0 * (x / 90.0).sin() + 20.0 * (z / 70.0).cos()
}

struct Run {
    world: World,
    terrain: Terrain,
    meshes: HashMap<MeshId, MeshData>,
}

impl Run {
    fn new(world: World, workers: usize, settings: TerrainOptions) -> Self {
        let terrain = Terrain::new(&world, &Pool::new(workers).unwrap(), settings).unwrap();
        Self { world, terrain, meshes: HashMap::new() }
    }

    fn frame(&mut self, [x, z]: [f64; 2]) {
        for batch in self.terrain.update(&mut self.world, &[[x, 0.0, z]]).unwrap() {
            batch.remove.iter().for_each(|id| drop(self.meshes.remove(id)));
            self.meshes.extend(batch.insert);
        }
    }

    /// Calls `check` after every frame.
    fn settle(&mut self, at: [f64; 2], mut check: impl FnMut(&Self)) {
        for _ in 0..200_000 {
            self.frame(at);
            check(self);
            if self.terrain.is_settled() {
                return;
            }
            self.terrain.wait();
        }
        panic!("it never settled");
    }

    /// The tiles with a mesh, sorted.
    fn tiles(&self) -> Vec<TilePos> {
        let tile = |id: &MeshId| match *id {
            MeshId::Chunk(pos) => Some(pos.column().into()),
            MeshId::Tile(tile) => Some(tile),
            _ => None,
        };
        let mut tiles: Vec<TilePos> = self.meshes.keys().filter_map(tile).collect();
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }

    fn bytes(&self) -> usize {
        self.meshes.values().map(MeshData::bytes).sum::<usize>()
            + self.world.chunks().map(|c| c.1.bytes()).sum::<usize>()
    }
}

/// Points on the ground that must stay covered, exactly once, from when they first are.
struct Probes(Vec<([f64; 2], bool)>);

impl Probes {
    fn new(spread: f64) -> Self {
        let mut rng = Rng::with_seed(9);
        Self(
            (0..1500)
                .map(|i| {
                    ([(); 2].map(|()| (rng.f64() - 0.5) * spread / f64::from(1 + i % 8)), false)
                })
                .collect(),
        )
    }

    fn check(&mut self, run: &Run, at: [f64; 2], distance: f64) {
        let tiles = run.tiles();
        for (point, was_covered) in &mut self.0 {
            let holder = |level| {
                TilePos::new(
                    level,
                    (point[0].floor() as i32) >> (6 + level),
                    (point[1].floor() as i32) >> (6 + level),
                )
            };
            let count =
                (0..12).filter(|&level| tiles.binary_search(&holder(level)).is_ok()).count();
            let in_range = (point[0] - at[0]).hypot(point[1] - at[1]) < distance - 5.0;
            assert!(
                count <= 1 && (count == 1 || !*was_covered || !in_range),
                "{point:?} is covered {count} times from {at:?}"
            );
            *was_covered = count == 1;
        }
    }
}

#[test]
fn flying_turning_back_and_teleporting_with_a_slow_worker_never_opens_a_hole() {
    for (workers, smooth) in [(0, false), (0, true), (1, false)] {
        // With no workers, one job runs each frame.
        let settings = TerrainOptions::new()
            .distance(3000.0)
            .detail(1.5)
            .smooth(smooth)
            .inline_budget(Duration::ZERO);
        let (mut run, mut probes, mut at) =
            (Run::new(world_of(waves), workers, settings), Probes::new(9000.0), [0.0; 2]);
        run.settle(at, |run| probes.check(run, at, 3000.0));
        for frame in 0..900 {
            at = match frame {
                ..300 => [at[0] + 6.0, at[1] + 2.0],
                300..450 => [at[0] - 11.0, at[1]],
                450 => [-1500.0, 900.0],
                _ => [at[0] + 1.0, at[1] - 4.0],
            };
            run.frame(at);
            probes.check(&run, at, 3000.0);
        }
        run.settle(at, |run| probes.check(run, at, 3000.0));
        assert!(
            probes
                .0
                .iter()
                .all(|(p, covered)| *covered || (p[0] - at[0]).hypot(p[1] - at[1]) > 2990.0)
        );
    }
}

#[test]
fn a_cold_view_is_the_quadtrees_leaves_each_built_once() {
    let mut run = Run::new(world_of(waves), 2, TerrainOptions::new().distance(9000.0).detail(1.5));
    run.settle([700.0, -90.0], |_| {});
    let mut leaves: Vec<_> = Quadtree::new(64, 1.5, 9000.0).unwrap().leaves(&[[700.0, 0.0, -90.0]]);
    leaves.sort_by_key(|leaf| (leaf.level, leaf.origin));
    assert!(
        run.tiles()
            .iter()
            .map(|t| (t.level(), t.origin()))
            .eq(leaves.iter().map(|leaf| (leaf.level, leaf.origin)))
    );
    assert_eq!(run.terrain.stats().tiles_built, leaves.len() as u64);
    assert!(run.world.columns().len() < 80, "only what is near has chunks");
}

#[test]
fn hovering_on_a_split_threshold_rebuilds_nothing() {
    // The tile from 0 to 128 splits within 256 of (64, 64).
    let mut run = Run::new(world_of(waves), 0, TerrainOptions::new().distance(2000.0).detail(2.0));
    let mut swing = || {
        for x in [325.0, 315.0] {
            run.settle([x, 64.0], |_| {});
        }
        (run.terrain.stats().tiles_built, run.tiles().contains(&TilePos::new(0, 0, 0)))
    };
    let first = swing();
    assert!(first.1 && (0..10).all(|_| swing() == first));
}

#[test]
fn a_box_is_ready_only_once_its_chunks_are_on_screen_and_edits_then_show() {
    let mut run = Run::new(world_of(waves), 1, TerrainOptions::new().distance(2000.0).detail(2.0));
    let spawn = BlockBox::new([-5, -100, -5], [5, 100, 5]);
    assert!(!run.terrain.is_ready(&run.world, spawn) && !run.terrain.is_settled());
    run.settle([0.0; 2], |run| {
        let shown = spawn.columns().all(|column| run.tiles().contains(&column.into()));
        assert_eq!(run.terrain.is_ready(&run.world, spawn), shown);
    });
    assert!(run.terrain.is_ready(&run.world, spawn) && run.world.get([5, 0, 5]).is_some());
    for far in
        [BlockBox::new([1500, 0, 0], [1501, 1, 1]), BlockBox::new([i32::MIN; 3], [i32::MAX; 3])]
    {
        assert!(!run.terrain.is_ready(&run.world, far));
    }

    // An edit shows, goes with its chunks when the viewer leaves, and is back on return.
    run.world.set([9, 500, 9], BlockId(4)).unwrap();
    for (x, shows) in [(0.0, true), (1500.0, false), (0.0, true)] {
        run.settle([x, 0.0], |_| {});
        assert_eq!(run.meshes.contains_key(&MeshId::Chunk([0, 7, 0].into())), shows);
        assert_eq!(run.world.get([9, 500, 9]).is_some(), shows);
    }
}

#[test]
fn under_a_small_budget_detail_drops_memory_holds_and_no_hole_opens() {
    for (budget, detail) in [(256 << 20, 12.0), (24 << 20, 4.0)] {
        let settings = TerrainOptions::new().distance(6000.0).detail(detail).memory(budget);
        let mut run = Run::new(world_of(waves), 2, settings);
        let mut probes = Probes::new(16_000.0);
        let mut frames = 0;
        for stop in 0..6 {
            let at = [f64::from(stop) * 350.0, 0.0];
            run.settle(at, |run| {
                assert!(run.terrain.stats().bytes <= budget, "{:?}", run.terrain.stats());
                frames += 1;
                if frames % 16 == 0 {
                    assert!(run.bytes() <= run.terrain.stats().bytes);
                    probes.check(run, at, 6000.0);
                }
            });
            probes.check(&run, at, 6000.0);
            assert!(
                probes
                    .0
                    .iter()
                    .all(|(p, covered)| *covered || (p[0] - at[0]).hypot(p[1] - at[1]) > 5990.0)
            );
        }
        let stats = run.terrain.stats();
        assert!(stats.detail < detail && stats.bytes > budget / 2, "{stats:?}");
    }
}

#[test]
fn detail_comes_back_where_there_is_room_for_it() {
    let rough_in_the_west = |x: f64, z: f64| if x < 10_000.0 { 8.0 * waves(x, z) } else { 64.0 };
    let settings = TerrainOptions::new().distance(3000.0).detail(3.0).memory(40 << 20);
    let mut run = Run::new(world_of(rough_in_the_west), 1, settings);
    run.settle([0.0; 2], |_| {});
    assert!(run.terrain.stats().detail < 3.0);
    run.settle([20_000.0, 0.0], |_| {});
    assert_eq!(run.terrain.stats().detail, 3.0);
}

#[test]
fn an_ocean_has_one_height_and_no_walls_at_any_level() {
    let mut run = Run::new(
        world_of(|x: f64, z: f64| waves(x, z) - 60.0),
        2,
        TerrainOptions::new().detail(1.0),
    );
    run.settle([0.0; 2], |_| {});
    let mut area = 0;
    for (id, shape) in &run.meshes {
        let layer = cuesta_mesher::Layer::Translucent;
        match (id, shape) {
            (MeshId::Chunk(pos), MeshData::Blocks(mesh)) => {
                for quad in mesh.layer(layer) {
                    assert_eq!((quad.face(), pos.block(quad.min()).y + 1), (Face::PosY, 0));
                    area += i64::from(quad.area());
                }
            }
            (MeshId::Tile(tile) | MeshId::Seam(tile), MeshData::Far(mesh)) => {
                for quad in
                    Face::ALL.into_iter().flat_map(|face| &mesh.quads()[mesh.range(layer, face)])
                {
                    assert_eq!(
                        (quad.face(), mesh.heights().start + quad.y() as i32),
                        (Face::PosY, 0)
                    );
                    area += i64::from(quad.length()) << (2 * tile.level());
                }
            }
            (MeshId::Light(_), _) => {}
            other => panic!("{other:?}"),
        }
    }
    assert_eq!(area, run.tiles().iter().map(|tile| tile.width().pow(2)).sum::<i64>());
}

#[test]
fn two_viewers_both_get_chunks_and_a_finite_world_is_shown_in_full() {
    let mut world = world_of(Hills::new(1, Simd::detect()));
    let mut terrain = Terrain::new(
        &world,
        &Pool::new(2).unwrap(),
        TerrainOptions::new().distance(900.0).detail(1.0),
    )
    .unwrap();
    let viewers = [[0, 0, 0], [1_000_000_000, 0, -1_000_000_000]];
    while !terrain.is_settled() {
        terrain.update(&mut world, &viewers.map(|v| v.map(f64::from))).unwrap();
        terrain.wait();
    }
    assert!(viewers.iter().all(|&v| terrain.is_ready(&world, BlockBox::new(v, v))));

    let registry = Registry::standard();
    let mut run = Run::new(
        World::generated(registry.clone(), Blockland::new(1, &registry).unwrap()),
        1,
        TerrainOptions::new(),
    );
    run.settle([1e6, 0.0], |_| {});
    assert!(run.tiles().len() == 16 && run.terrain.is_ready(&run.world, BlockBox::WORLD));
}

#[test]
fn a_generator_that_panics_is_reported_and_the_rest_still_loads() {
    let mut world =
        world_of(|x: f64, z: f64| if x.hypot(z) < 3.0 { panic!("on purpose") } else { 5.0 });
    let mut terrain = Terrain::new(
        &world,
        &Pool::new(1).unwrap(),
        TerrainOptions::new().distance(900.0).detail(2.0),
    )
    .unwrap();
    let mut panics = 0;
    while !terrain.is_settled() {
        panics += usize::from(
            terrain
                .update(&mut world, &[[0.0; 3]])
                .is_err_and(|error| error.to_string().ends_with("panicked: on purpose")),
        );
        terrain.wait();
    }
    assert!((1..20).contains(&panics) && terrain.stats().tiles > 100);
}

#[test]
fn chunks_that_the_host_unloads_come_back_and_edits_count_against_the_budget() {
    let mut run = Run::new(world_of(waves), 1, TerrainOptions::new().distance(900.0).detail(2.0));
    run.settle([0.0; 2], |_| {});
    let tiles = run.tiles();
    let bytes = run.terrain.stats().bytes;
    run.world.unload(Default::default());
    run.settle([0.0; 2], |_| {});
    assert_eq!((run.tiles(), run.terrain.stats().bytes), (tiles, bytes));

    run.world.sphere([0, 300, 0], 70.0, BlockId(3)).unwrap();
    run.settle([0.0; 2], |_| {});
    assert!(
        run.terrain.stats().bytes >= run.bytes() && run.terrain.stats().bytes > bytes + (300 << 10)
    );
}

#[test]
fn a_small_map_too_tall_for_the_budget_is_shown_as_far_tiles_and_never_vanishes() {
    let spikes = || {
        HeightField::new(128, (0..128 * 128).map(|i| (i * 37 % 101 * 60) as f32).collect(), 1.0)
            .unwrap()
    };
    let mut run = Run::new(world_of(spikes()), 0, TerrainOptions::new().memory(16 << 20));
    run.settle([64.0; 2], |_| {});
    assert!(run.tiles() == [TilePos::new(1, 0, 0)] && run.terrain.stats().bytes < 16 << 20);

    let mut run = Run::new(world_of(spikes()), 0, TerrainOptions::new().leaf(1 << 20));
    run.settle([64.0; 2], |_| {});
    assert_eq!(run.tiles().len(), 1);
}
