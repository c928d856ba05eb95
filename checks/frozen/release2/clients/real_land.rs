#[test]
fn in_your_own_program() -> super::Outcome {
    use cuesta_formats::{Heightmap, HeightmapOptions};
    use cuesta_terrain::Landscape;
    use cuesta_world::{ColumnPos, Registry, World};

    // Or `Heightmap::open(path, options)`. This hill has a sample every 30 m.
    let file = b"ncols 3 nrows 3 xllcorner 0 yllcorner 0 cellsize 30  0 0 0  0 200 0  0 0 0";
    let map = Heightmap::from_bytes(file, "asc", HeightmapOptions::default())?;
    let field = map.into_field(10.0, 1.0)?.ok_or("it states no spacing")?; // blocks of 10 m, in true proportions
    let (eye, target) = field.good_view(60.0, 16.0 / 9.0); // for your camera

    let registry = Registry::standard();
    let mut world = World::generated(registry.clone(), Landscape::new(field, &registry)?);
    world.try_load(ColumnPos::new(0, 0))?;
    assert_eq!(world.height(3, 3), Some(Some(20)));
    Ok(())
}
