#[test]
fn from_code() -> super::Outcome {
    use cuesta_world::{Block, BlockModel, Face, FaceLook, Part, PlaceTint, Registry, Tint, World};

    let mut registry = Registry::standard();
    let leaf = FaceLook::colored([255; 4]).tint(Tint::ByPlace(PlaceTint::Foliage));
    let blade = Part::new([0.0, 0.0, 8.0], [16.0, 12.0, 8.0]).faces(leaf).solid(false);
    let blades =
        [30.0, 90.0, 150.0].map(|degrees| blade.clone().tilted(Face::PosY, degrees, [8.0; 3]));
    let reed =
        registry.add(Block::modelled("reed", BlockModel::new(blades)).standing_in("water"))?;
    registry.add_extras()?; // fences, doors and so on, under the names that are still free

    let mut world = World::new(registry);
    world.set_tints(
        |_: PlaceTint, x: i64, _: i64| if x < 0 { [70, 140, 50] } else { [150, 150, 60] },
    );
    world.set([0, 0, 0], reed)?;
    assert!(world.depth_in_liquid([0.5, 0.5, 0.5]) > 0.0);
    Ok(())
}
