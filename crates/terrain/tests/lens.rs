//! Detail by size on screen.

use std::collections::BTreeSet;

use cuesta_mesher::{MeshId, Pool};
use cuesta_terrain::{Landscape, Lens, Terrain, TerrainOptions};
use cuesta_world::{BlockBox, BlockId, BlockPos, Registry, TilePos, World, glam::DVec3};

const USUAL: [u32; 2] = [1280, 720];

struct Run {
    world: World,
    terrain: Terrain,
    shown: BTreeSet<MeshId>,
    most_columns: usize,
}

impl Run {
    /// Level ground at y = 10, and a plateau at 6,000 from x = 20,000 on.
    fn new() -> Self {
        let registry = Registry::standard();
        let land =
            Landscape::new(|x: f64, _: f64| if x < 20_000.0 { 10.0 } else { 6000.0 }, &registry)
                .unwrap();
        let world = World::generated(registry, land);
        let options = TerrainOptions::new().distance(9000.0).detail(2.0);
        let terrain = Terrain::new(&world, &Pool::new(1).unwrap(), options).unwrap();
        Self { world, terrain, shown: BTreeSet::new(), most_columns: 0 }
    }

    fn settle(&mut self, eye: [f64; 3], lens: Option<Lens>) -> &mut Self {
        loop {
            self.terrain.set_lens(lens);
            for batch in self.terrain.update(&mut self.world, &[eye]).unwrap() {
                batch.remove.iter().for_each(|id| _ = self.shown.remove(id));
                self.shown.extend(batch.insert.iter().map(|(id, _)| id));
            }
            self.most_columns = self.most_columns.max(self.world.columns().len());
            if self.terrain.is_settled() {
                return self;
            }
            self.terrain.wait();
        }
    }

    fn level_at(&self, x: i32, z: i32) -> u8 {
        let pos = BlockPos::new(x, 0, z);
        let mut over = TilePos::from(pos.chunk().column()).ancestors();
        over.find(|&tile| self.shown.contains(&MeshId::Tile(tile))).map_or_else(
            || {
                assert!(self.terrain.is_ready(&self.world, BlockBox::new(pos, pos)));
                0
            },
            TilePos::level,
        )
    }
}

fn lens(ahead: [f64; 3], fov: f64, size: [u32; 2]) -> Option<Lens> {
    Some(Lens::new(ahead, fov, size).unwrap())
}

#[test]
fn on_the_ground_the_usual_lens_changes_nothing_and_detail_goes_with_the_picture() {
    let eye = [5.0, 12.0, 5.0];
    let mut plain = Run::new();
    let mut usual = Run::new();
    assert!(
        plain.settle(eye, None).shown
            == usual.settle(eye, lens([1.0, 0.0, 0.0], 60.0, USUAL)).shown
    );
    let built = usual.terrain.stats().tiles_built;
    assert_eq!(built, plain.terrain.stats().tiles_built);
    assert_eq!(
        usual.settle(eye, lens([-1.0, 0.0, 0.0], 60.0, USUAL)).terrain.stats().tiles_built,
        built
    );

    let level = usual.level_at(3000, 0);
    assert_eq!(
        usual.settle(eye, lens([1.0, 0.0, 0.0], 60.0, [2560, 1440])).level_at(3000, 0),
        level - 1
    );
    assert_eq!(usual.terrain.stats().detail, 4.0);
    assert_eq!(usual.settle(eye, lens([1.0, 0.0, 0.0], 170.0, [16, 9])).level_at(5, 5), 0);
}

#[test]
fn no_chunk_is_loaded_far_below_a_viewer_but_high_ground_and_towers_get_theirs() {
    let down = lens([0.0, -1.0, 0.0], 60.0, USUAL);
    let mut run = Run::new();
    assert!(run.settle([0.0, 6010.0, 0.0], down).level_at(0, 0) >= 5);
    assert_eq!(run.most_columns, 0);
    assert_eq!(run.settle([0.0, 30.0, 0.0], down).level_at(0, 0), 0);
    assert_eq!(run.settle([0.0, -3000.0, 0.0], down).level_at(0, 0), 0);
    assert_eq!(run.settle([21_000.0, 6010.0, 0.0], down).level_at(21_000, 0), 0);
    run.world.set([0, 6000, 0], BlockId(3)).unwrap();
    assert_eq!(run.settle([0.0, 6010.0, 0.0], down).level_at(0, 0), 0);
}

#[test]
fn a_narrow_lens_sharpens_what_it_looks_at_and_nothing_else() {
    let eye = DVec3::new(0.0, 1000.0, 0.0);
    let mut run = Run::new();
    let usual = run.settle(eye.into(), lens([1.0, 0.0, 0.0], 60.0, USUAL)).level_at(3000, 0);
    let tiles = run.terrain.stats().tiles;
    for x in [3000, -3000] {
        run.settle(eye.into(), lens((DVec3::X * f64::from(x) - eye).into(), 4.0, USUAL));
        // It shows things 16 times as large, which is four levels.
        assert!(run.level_at(x, 0) <= usual - 4, "{} {usual}", run.level_at(x, 0));
        assert!(
            run.level_at(-x, 0) >= usual - 1
                && run.level_at(0, 3000) >= usual - 1
                && run.level_at(0, 0) > 1
        );
        assert!(run.terrain.stats().tiles < 5 * tiles);
    }
}

#[test]
fn a_lens_that_makes_no_sense_is_refused() {
    assert!(
        Lens::new([0.0; 3], 60.0, USUAL).is_err() && Lens::new([f64::NAN; 3], 60.0, USUAL).is_err()
    );
    assert!(
        Lens::new([1.0; 3], 180.0, USUAL).is_err() && Lens::new([1.0; 3], 60.0, [0, 9]).is_err()
    );
}
