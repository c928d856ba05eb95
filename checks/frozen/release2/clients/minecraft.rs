/// This has only to compile.
mod in_your_own_program {
    use cuesta_minecraft::{Dimension, MinecraftError, MinecraftWorld, Resources};
    use cuesta_world::{Registry, World};

    fn open(folder: &str) -> Result<World, MinecraftError> {
        let resources = Resources::built_in(); // or Resources::open(["1.21.1.jar"])?
        let save = MinecraftWorld::open(folder, &Dimension::OVERWORLD, &resources)?;
        Ok(World::generated(Registry::standard(), save))
    }
}

#[test]
fn in_your_own_program_2() -> super::Outcome {
    use cuesta_minecraft::{Resources, Schematic, export_schem};
    use cuesta_world::{BlockBox, Registry, World};

    let resources = Resources::built_in();
    let mut world = World::new(Registry::standard());
    let stairs =
        resources.add_block("minecraft:oak_stairs[facing=east]", world.registry_mut())?.unwrap();
    let bench = BlockBox::new([0, 0, 0], [0, 0, 3]);
    world.fill(bench, stairs)?;
    let bytes = export_schem(&world, bench)?;

    let model = Schematic::from_bytes(&bytes, &resources)?.to_model(world.registry_mut())?; // or Schematic::open
    world.stamp(&model.moved_to([100, 70, 100]))?;
    assert_eq!(world.get([100, 70, 103]), Some(stairs));
    Ok(())
}
