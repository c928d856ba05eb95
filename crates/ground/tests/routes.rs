//! Routes over cells, against a search that tries every step until nothing improves.

use std::collections::BTreeMap;

use cuesta_ground::{
    Blueprint, Board, Cell, Footprint, Grid, GridError, Ground, GroundError, Layout, Occupancy,
};
use cuesta_world::{BlockBox, Registry, World};
use fastrand::Rng;

const SIDE: i32 = 20;

fn board() -> (World, Ground) {
    let layout = Layout::board([SIDE as u32; 2], 4).unwrap();
    let registry = Registry::standard();
    let world = World::generated(registry.clone(), Board::new(layout, &registry).unwrap());
    let ground = Ground::new(&world, layout).unwrap();
    (world, ground)
}

fn place(
    world: &mut World,
    ground: &mut Ground,
    name: &str,
    cell: Cell,
) -> Result<u64, GroundError> {
    let blueprint = Blueprint::built_in(name, world.registry_mut()).unwrap();
    ground.place(world, &blueprint, cell, 0)
}

/// `steps` has the cost of a step onto each cell that can be entered.
fn costs_from(start: Cell, steps: &BTreeMap<Cell, u32>) -> BTreeMap<Cell, u32> {
    let mut costs = BTreeMap::from([(start, 0)]);
    loop {
        let before = costs.clone();
        for (&cell, step) in steps {
            let sides = [[1, 0], [-1, 0], [0, 1], [0, -1]].map(|side| cell.offset(side));
            let reached = sides.iter().filter_map(|side| Some(before.get(side)? + step));
            costs.extend(reached.chain(before.get(&cell).copied()).min().map(|cost| (cell, cost)));
        }
        if costs == before {
            return costs;
        }
    }
}

#[test]
fn a_route_round_buildings_is_as_cheap_as_any() {
    let paints = [("grass", Some(3)), ("path", Some(1)), ("sand", Some(8)), ("water", None)];
    let mut found = 0;
    for seed in 0..6 {
        let mut rng = Rng::with_seed(seed);
        let (mut world, mut ground) = board();
        let cells: Vec<Cell> = (0..SIDE * SIDE).map(|i| Cell::new(i % SIDE, i / SIDE)).collect();
        for name in ["house", "cottage", "wall", "well"].repeat(4) {
            let _ = place(&mut world, &mut ground, name, *rng.choice(&cells).unwrap());
        }
        let mut steps = BTreeMap::new();
        for &cell in
            cells.iter().filter(|&&cell| ground.building_at(cell).is_none()).collect::<Vec<_>>()
        {
            let (name, cost) = rng.choice(paints).unwrap();
            let paint = world.registry().find(name).unwrap();
            ground.paint(&mut world, cell, paint).unwrap();
            steps.extend(cost.map(|cost| (cell, cost)));
        }
        let registry = world.registry().clone();
        let cost = |block| paints.iter().find(|(name, _)| registry.find(name) == Some(block))?.1;
        let from = *rng.choice(steps.keys()).unwrap();
        let cheapest = costs_from(from, &steps);
        world.unload_all();
        for &to in cells.iter().step_by(9) {
            let route = ground.route(&mut world, from, to, cost).unwrap();
            let total = route.as_ref().map(|cells| cells[1..].iter().map(|cell| steps[cell]).sum());
            assert_eq!(total, cheapest.get(&to).copied(), "seed {seed}");
            if let Some(cells) = route {
                assert_eq!([cells[0], cells[cells.len() - 1]], [from, to]);
                assert!(cells.windows(2).all(|step| step[0].path_to(step[1]).count() == 2));
                found += 1;
            }
        }
    }
    assert!(found > 60, "{found}");
}

#[test]
fn a_laid_path_joins_an_older_one_and_is_one_step_of_undo_and_climbs_no_cliff() {
    let (mut world, mut ground) = board();
    let [path, rock] = ["path", "rock"].map(|name| world.registry().find(name).unwrap());
    let street = ground.lay_path(&mut world, Cell::new(0, 5), Cell::new(19, 5), path).unwrap();
    assert_eq!(street.len(), 20);
    let lane = ground.lay_path(&mut world, Cell::new(1, 8), Cell::new(18, 8), path).unwrap();
    assert_eq!(lane.iter().filter(|cell| street.contains(cell)).count(), 18);

    let is_paved = |world: &World, ground: &Ground, cell: Cell| {
        let [x, z] = ground.layout().corner(cell);
        world.get([x, -1, z]) == Some(path)
    };
    assert!(lane.iter().all(|&cell| is_paved(&world, &ground, cell)));
    world.undo();
    assert!(lane.iter().all(|cell| is_paved(&world, &ground, *cell) == street.contains(cell)));

    for (height, is_climbed) in [(4, true), (5, false)] {
        world.fill(BlockBox::new([0, 0, -40], [3, height - 1, 39]), rock).unwrap();
        let laid = ground.lay_path(&mut world, Cell::new(1, 15), Cell::new(18, 15), path);
        assert_eq!(laid.err(), (!is_climbed).then_some(GroundError::NoRoute));
    }
}

#[test]
fn a_search_of_an_endless_grid_ends_at_its_limit() {
    let mut occupancy = Occupancy::new(Grid::endless([1.0; 2]).unwrap());
    for (id, side) in (1..).zip([[1, 0], [-1, 0], [0, 1], [0, -1]]) {
        occupancy.insert(id, Footprint::rect([1, 1]).unwrap().at(Cell::default().offset(side)));
    }
    let route = |from, to| occupancy.route(from, to, |_, _| Some(1));
    assert_eq!(route(Cell::new(9, 9), Cell::default()), Err(GridError::RouteLimit));
    assert_eq!(route(Cell::default(), Cell::new(9, 9)), Ok(None));
    assert_eq!(route(Cell::new(i32::MIN, 0), Cell::new(i32::MAX, 0)), Err(GridError::RouteLimit));
}
