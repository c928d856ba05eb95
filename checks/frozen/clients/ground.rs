use cuesta_ground::{
    Blueprint, Board, Cell, Grid, Ground, GroundError, Layout, Occupancy, Refusal,
};
use cuesta_world::{Registry, World};

#[test]
fn a_grid_counts_and_a_building_is_placed_refused_and_undone() -> super::Outcome {
    let grid = Grid::board([64.0, 64.0], [8, 8])?;
    let barn = grid.footprint([[[-4.0, -4.0], [20.0, 4.0]]], [1.0, 1.0], 0)?.at(Cell::new(4, 4));
    let mut occupancy = Occupancy::new(grid);
    (1..=2).for_each(|id| drop(occupancy.insert(id, barn.clone())));
    assert_eq!(occupancy.count(Cell::new(6, 4)), 2);

    let (layout, registry) = (Layout::board([32, 32], 4)?, Registry::standard());
    let mut world = World::generated(registry.clone(), Board::new(layout, &registry)?);
    let (mut ground, house) =
        (Ground::new(&world, layout)?, Blueprint::built_in("house", world.registry_mut())?);
    let id = ground.place(&mut world, &house, Cell::new(9, 9), 1)?;
    let second = ground.place(&mut world, &house, Cell::new(10, 9), 0);
    assert_eq!(second, Err(GroundError::Refused(Refusal::Overlap(vec![id]))));
    world.undo();
    ground.follow(&world);
    assert!(ground.building(id).is_none());
    Ok(())
}
