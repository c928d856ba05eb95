#[test]
fn buildings_of_blocks() -> super::Outcome {
    use cuesta_ground::{Blueprint, Board, Cell, Ground, Layout};
    use cuesta_world::{Registry, World};

    let (layout, registry) = (Layout::board([32, 32], 4)?, Registry::standard()); // on terrain, Layout::endless(4)
    let mut world = World::generated(registry.clone(), Board::new(layout, &registry)?);
    let mut ground = Ground::new(&world, layout)?;
    let house = Blueprint::built_in("house", world.registry_mut())?; // or Blueprint::new, of any model

    let cell = layout.cell_of(10, 10); // the x and z at which the cursor's ray hits
    let id = ground.place(&mut world, &house, cell, 0)?;

    // A second one would overlap. Draw its ghost at `site.corner`, and these cells in red.
    let site = ground.preview(&world, &house, cell, 1, None);
    assert!(site.refusal.is_some() && site.conflicts.contains(&cell));

    // A path finds its way round.
    let gravel = world.registry().find("path").unwrap();
    let cells =
        ground.lay_path(&mut world, Cell::new(15, cell.z), Cell::new(28, cell.z), gravel)?;
    assert!(cells.iter().all(|&cell| ground.building_at(cell).is_none()));

    // Each of those was one step of the world's history.
    world.undo();
    world.undo();
    ground.follow(&world);
    assert!(ground.building(id).is_none());
    Ok(())
}

#[test]
fn buildings_of_your_own() -> super::Outcome {
    use cuesta_ground::{Cell, Grid, Occupancy};

    let grid = Grid::board([64.0, 64.0], [8, 8])?; // 8×8 cells, each 8 units wide
    let barn = grid.footprint([[[-4.0, -4.0], [20.0, 4.0]]], [1.0, 1.0], 0)?; // its boxes, its scale, and quarter turns

    let mut occupancy = Occupancy::new(grid);
    occupancy.insert(1, barn.clone().at(Cell::new(2, 3)));
    assert!(!occupancy.is_free(&barn.clone().at(Cell::new(4, 3))));
    assert!(occupancy.is_free(&barn.at(Cell::new(5, 3))));
    Ok(())
}
