//! Edits in tiles that are on screen.

use std::collections::BTreeMap;

use cuesta_mesher::{MeshData, MeshId, Pool};
use cuesta_terrain::{HeightField, Landscape, Terrain, TerrainOptions};
use cuesta_world::{BlockBox, BlockId, Registry, World};

/// The bytes of every mesh that is shown.
type Screen = BTreeMap<MeshId, Vec<u8>>;

fn update(terrain: &mut Terrain, world: &mut World, screen: &mut Screen) {
    for batch in terrain.update(world, &[[0.0; 3]]).unwrap() {
        batch.remove.iter().for_each(|id| drop(screen.remove(id)));
        screen.extend(batch.insert.into_iter().map(|(id, shape)| match shape {
            MeshData::Far(mesh) => (id, bytemuck::cast_slice(mesh.quads()).to_vec()),
            MeshData::Smooth(mesh) => (id, bytemuck::cast_slice(mesh.vertices()).to_vec()),
            MeshData::Light(light) => {
                let words = cuesta_world::internal::LightParts::of(&light).to_words();
                (id, bytemuck::cast_slice(&words).to_vec())
            }
            other => (id, bytemuck::cast_slice(other.as_blocks().unwrap().quads()).to_vec()),
        }));
    }
}

fn settle(terrain: &mut Terrain, world: &mut World, screen: &mut Screen) {
    update(terrain, world, screen);
    while !terrain.is_settled() {
        terrain.wait();
        update(terrain, world, screen);
    }
}

#[test]
fn after_edits_at_any_moment_and_any_distance_the_screen_equals_a_fresh_one() {
    for (seed, smooth, is_finite) in [(0, false, false), (1, true, false), (2, false, true)] {
        let registry = Registry::standard();
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut world = match is_finite {
            true => {
                let map = HeightField::new(2, vec![5.0, 9.0, 30.0, 2.0], 500.0).unwrap();
                World::generated(registry.clone(), Landscape::new(map, &registry).unwrap())
            }
            false => World::generated(
                registry.clone(),
                Landscape::new(|x: f64, _| 9.0 * (x / 50.0).sin(), &registry).unwrap(),
            ),
        };
        let pool = Pool::new(1).unwrap();
        let settings = TerrainOptions::new().distance(2000.0).detail(1.5).smooth(smooth);
        let mut terrain = Terrain::new(&world, &pool, settings).unwrap();
        let mut screen = Screen::new();
        for round in 0..40 {
            // Half of them lie across the borders between levels.
            let [x, z] = [(); 2].map(|()| rng.i32(-6..6) * [64, 256][round % 2] - rng.i32(0..30));
            let y = rng.i32(-30..90);
            world
                .fill(BlockBox::new([x, y, z], [x + 40, y + 25, z + 40]), BlockId(3 * rng.u16(..2)))
                .unwrap();
            if round % 10 == 9 {
                settle(&mut terrain, &mut world, &mut screen)
            } else {
                update(&mut terrain, &mut world, &mut screen)
            }
        }
        let mut fresh = Screen::new();
        settle(&mut Terrain::new(&world, &pool, settings).unwrap(), &mut world, &mut fresh);
        let differs: Vec<_> = screen
            .keys()
            .chain(fresh.keys())
            .filter(|id| screen.get(id) != fresh.get(id))
            .collect();
        assert!(differs.is_empty() && screen.len() > 20, "{seed}: {differs:?}");
    }
}
