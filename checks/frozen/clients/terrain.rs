use cuesta_mesher::Pool;
use cuesta_terrain::{Fbm, HeightSource, Landscape, Terrain, TerrainOptions};
use cuesta_world::{BlockBox, Registry, World};

#[test]
fn fbm_streams_until_a_player_can_spawn() -> super::Outcome {
    let (registry, heights) =
        (Registry::standard(), Fbm::builder(42).octaves(4).amplitude(30.0).build()?);
    let ground = heights.height(3, 4).round() as i32;
    let mut world = World::generated(
        registry.clone(),
        Landscape::new(heights, &registry)?.with_sea_level(None),
    );
    let options = TerrainOptions::new().distance(2000.0).detail(1.0).memory(256 << 20);
    let mut terrain = Terrain::new(&world, &Pool::new(0)?, options)?;
    while !terrain.is_settled() {
        terrain.update(&mut world, &[[3.0, 50.0, 4.0]])?;
    }
    assert!(terrain.is_ready(&world, BlockBox::new([0; 3], [9; 3])) && terrain.stats().tiles > 9);
    assert_eq!(world.height(3, 4), Some(Some(ground)));
    Ok(())
}
