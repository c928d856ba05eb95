use cuesta_world::{
    Block, BlockBox, BlockId, BlockKind, Column, ColumnPos, Face, Generator, Model, Registry,
    Walker, World,
};

struct Floor(BlockId);

impl Generator for Floor {
    fn generate(&self, _: ColumnPos) -> Column {
        Column::from_stacks(self.0, |_, _, stack| {
            stack.up_to(0, self.0);
        })
    }
}

#[test]
fn a_world_of_its_own_blocks_is_edited_lit_and_walked_on() -> super::Outcome {
    let mut registry = Registry::new();
    let chalk = registry.add(Block::colored("chalk", BlockKind::Opaque, [240, 240, 230, 255]))?;
    let lamp = registry.resolve("#ffffff[emit=12]")?;
    let mut world = World::generated(registry, Floor(chalk));
    assert_eq!(world.get([0, -1, 0]), None);
    ColumnPos::new(0, 0).with_neighbors().into_iter().for_each(|column| world.load(column));

    assert_eq!(world.fill(BlockBox::new([9, 0, 0], [9, 2, 9]), chalk)?, 30);
    world.transaction(|world| world.stamp(&Model::new([([20, 0, 20].into(), lamp)]).unwrap()))?;
    assert_eq!(world.light([23, 0, 20]).map(|light| light.block), Some([9; 3]));
    assert!(world.undo() && world.height(20, 20) == Some(Some(0)));
    let hit = world.ray([0.5, 1.5, 0.5], [1.0, 0.0, 0.0], 99.0, |_| true)?.unwrap();
    assert_eq!((hit.pos.x, hit.face), (9, Some(Face::NegX)));

    let mut walker = Walker::new([5.0, 0.0, 5.0]);
    (0..3).try_for_each(|_| walker.advance(&world, [4.0, 0.0, 0.0], 1.0))?;
    assert!(walker.is_grounded && (8.0..9.0).contains(&walker.feet.x));
    std::thread::spawn(move || drop(world)).join().unwrap();
    Ok(())
}
