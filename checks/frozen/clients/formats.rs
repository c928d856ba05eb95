use std::{path::Path, sync::Arc};

use cuesta_formats::{
    Heightmap, HeightmapOptions, Recipe, VoxScene, WorldFile, export_glb, export_vox,
};
use cuesta_ground::Ground;
use cuesta_mesher::{MeshOptions, Simd};
use cuesta_world::{BlockBox, Face};

#[test]
fn a_world_of_format_1_opens_with_its_pack_and_buildings_and_is_exported() -> super::Outcome {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("copy.cuesta");
    std::fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("frozen/format1.cuesta"), &path)?;
    let file = WorldFile::open(path)?;
    let recipe = Recipe::read(&file)?;
    let mut world = recipe.world(Simd::detect())?;
    world.attach(Arc::new(file))?;
    assert!(world.audit()?.damage.is_empty());

    let registry = world.registry();
    let tile = registry.tile(registry.find("jade").unwrap(), Face::PosY);
    assert_eq!(registry.atlas().tile_image(tile)[(0, 0)].0, [0, 170, 85, 255]);
    let ground = Ground::new(&world, recipe.layout()?)?;
    assert!(
        ground.buildings().len() == 2
            && ground.buildings().all(|building| building.blueprint(&world).is_ok())
    );

    let region = BlockBox::new([10, 200, 10], [14, 202, 11]);
    region.columns().for_each(|column| world.load(column));
    let piece = world.cut(region)?;
    assert_eq!(VoxScene::from_bytes(&export_vox(&piece)?)?.size(), [5, 3, 2]);
    assert!(export_glb(&piece, MeshOptions::new())?.starts_with(b"glTF"));
    assert_eq!(
        Heightmap::from_bytes(b"5;9,5\n7;3", "csv", HeightmapOptions::default())?.summary().max,
        9.5
    );
    Ok(())
}
