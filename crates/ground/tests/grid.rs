//! The grid, footprints and occupancy, with no voxels.

use std::collections::{BTreeMap, BTreeSet};

use cuesta_ground::{Cell, Footprint, Grid, Occupancy, Refusal, SiteRule};
use fastrand::Rng;

fn board() -> Grid {
    Grid::board([64.0, 64.0], [8, 8]).unwrap()
}

#[test]
fn a_model_stands_half_a_cell_further_on() {
    for (position, cell) in [
        ([0.0, 0.0], Some((4, 4))),
        ([8.0, -8.0], Some((5, 3))),
        ([-32.0, -32.0], Some((0, 0))),
        ([27.9, 27.9], Some((7, 7))),
        ([28.0, 28.0], None),
        ([-36.1, 0.0], None),
        ([f64::NAN, 0.0], None),
    ] {
        assert_eq!(board().base_cell(position), cell.map(|(x, z)| Cell::new(x, z)), "{position:?}");
    }
    let oblong = Grid::board([30.0, 10.0], [3, 5]).unwrap();
    assert_eq!(oblong.cell_at([14.9, -3.0]), Some(Cell::new(2, 1)));
    let endless = Grid::endless([8.0; 2]).unwrap();
    assert_eq!(endless.cell_at([-0.1, 8e9]), Some(Cell::new(-1, 1_000_000_000)));
    assert_eq!(endless.cell_at([1e300, 0.0]), None);
}

#[test]
fn a_partly_covered_cell_counts_whole_along_each_axis_and_at_either_sign_of_scale() {
    for (low, high, first, last) in
        [(-4.0, 4.0, 0, 0), (-4.01, 4.01, -1, 1), (-4.0, 20.0, 0, 2), (10.0, 14.0, 1, 2)]
    {
        let corners = |boxes: [[f64; 2]; 2], scale: [f64; 2], turns| {
            let footprint = board().footprint([boxes], scale, turns).unwrap();
            [footprint.min(), footprint.max()].map(|cell| (cell.x, cell.z))
        };
        let along_x = [[low, -1.0], [high, 1.0]];
        let along_z = [[-1.0, low], [1.0, high]];
        assert_eq!(corners(along_x, [1.0; 2], 0), [(first, 0), (last, 0)]);
        assert_eq!(corners(along_z, [1.0; 2], 0), [(0, first), (0, last)]);
        assert_eq!(corners(along_x, [-1.0, 1.0], 0), [(-last, 0), (-first, 0)]);
        assert_eq!(corners(along_z, [1.0, -1.0], 0), [(0, -last), (0, -first)]);
        assert_eq!(
            corners([[low / 2.0, 0.0], [high / 2.0, 0.0]], [2.0; 2], 4),
            [(first, 0), (last, 0)]
        );
        // From above, east turns counter-clockwise to north, which is −z.
        assert_eq!(corners(along_x, [1.0; 2], 1), [(0, -last), (0, -first)]);
        assert_eq!(corners(along_x, [1.0; 2], -1), [(0, first), (0, last)]);
    }
    let two = [[[-4.0, -4.0], [4.0, 4.0]], [[10.0, 0.0], [14.0, 5.0]]];
    assert_eq!(board().footprint(two, [1.0; 2], 0), Footprint::rect([3, 2]));
}

#[test]
fn numbers_that_make_no_grid_or_footprint_are_refused() {
    for bad in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(Grid::board([bad, 1.0], [1, 1]).is_err() && Grid::endless([1.0, bad]).is_err());
    }
    assert!(
        Grid::board([1.0; 2], [0, 1]).is_err() && Grid::board([1.0; 2], [1, u32::MAX]).is_err()
    );
    for bad in [f64::NAN, f64::INFINITY, 1e6] {
        assert!(board().footprint([[[0.0, 0.0], [1.0, bad]]], [1.0; 2], 0).is_err());
    }
    assert!(board().footprint::<[f64; 2]>([], [1.0; 2], 0).is_err());
    assert!(Footprint::from_cells([]).is_err());
    assert!(Footprint::from_cells([Cell::new(i32::MIN, 0), Cell::new(i32::MAX, 0)]).is_err());
}

#[test]
fn a_footprint_dragged_over_another_makes_two_and_loses_nothing() {
    let mut occupancy = Occupancy::new(board());
    let square = Footprint::rect([2, 2]).unwrap();
    occupancy.insert(1, square.at(Cell::new(3, 3)));
    occupancy.insert(2, square.at(Cell::new(4, 4)));
    assert_eq!(occupancy.count(Cell::new(4, 4)), 2);
    occupancy.insert(2, square.at(Cell::new(7, 7)));
    assert_eq!([(4, 4), (7, 7), (8, 8)].map(|(x, z)| occupancy.count(Cell::new(x, z))), [1, 1, 0]);
    // Counts wrap neither below 0 nor past a byte or a short.
    assert!(occupancy.remove(1).is_some() && occupancy.remove(1).is_none());
    assert_eq!(occupancy.count(Cell::new(4, 4)), 0);
    (10..70_010).for_each(|id| drop(occupancy.insert(id, square.clone())));
    assert_eq!(occupancy.count(Cell::new(1, 1)), 70_000);
}

fn any_cells(rng: &mut Rng) -> BTreeSet<Cell> {
    let size = [rng.u32(1..12), rng.u32(1..12)];
    let is_mask = rng.bool();
    let rect = Footprint::rect(size).unwrap().at(Cell::new(rng.i32(-14..20), rng.i32(-14..20)));
    rect.cells().filter(|&cell| !is_mask || cell == rect.min() || rng.bool()).collect()
}

#[test]
fn every_answer_equals_a_brute_force_recount() {
    let grids = [Grid::board([1.0; 2], [21, 27]).unwrap(), Grid::endless([1.0; 2]).unwrap()];
    for (seed, grid) in (0..).zip(grids) {
        let mut rng = Rng::with_seed(seed);
        let mut occupancy = Occupancy::new(grid);
        let mut plain: BTreeMap<u64, BTreeSet<Cell>> = BTreeMap::new();
        for _ in 0..300 {
            let id = rng.u64(..9);
            let cells = any_cells(&mut rng);
            let turns = rng.i32(-4..5);
            let footprint = Footprint::from_cells(cells.clone()).unwrap();
            let turn = |cell| (0..turns & 3).fold(cell, |at: Cell, _| Cell::new(at.z, -at.x));
            let cells: BTreeSet<Cell> = cells.into_iter().map(turn).collect();
            let footprint = footprint.turned(turns);
            assert_eq!(footprint.cells().collect::<BTreeSet<_>>(), cells);

            let owners = |cell: Cell| {
                let covers = move |(_, cells): &(&u64, &BTreeSet<Cell>)| cells.contains(&cell);
                plain.iter().filter(covers).map(|(&id, _)| id).filter(move |_| grid.contains(cell))
            };
            for cell in (0..64 * 64).map(|i| Cell::new(i % 64 - 32, i / 64 - 32)) {
                assert_eq!(occupancy.count(cell), owners(cell).count());
            }
            let others = |cell: &Cell| owners(*cell).filter(|&other| other != id);
            let obstacles = occupancy.obstacles(&footprint, Some(id));
            assert!(
                obstacles.cells.iter().eq(cells.iter().filter(|cell| others(cell).count() > 0))
            );
            assert!(
                obstacles
                    .ids
                    .into_iter()
                    .eq(cells.iter().flat_map(others).collect::<BTreeSet<_>>())
            );

            let is_free = |step: &[i32; 2]| {
                let mut moved = cells.iter().map(|cell| cell.offset(*step));
                moved.all(|cell| grid.contains(cell) && owners(cell).count() == 0)
            };
            let steps = (0..19 * 19).map(|i| [i % 19 - 9, i / 19 - 9]);
            let nearest = occupancy.nearest_free(&footprint, 9).map(|found| {
                let step = [found.min().x - footprint.min().x, found.min().z - footprint.min().z];
                assert!(is_free(&step));
                step[0].pow(2) + step[1].pow(2)
            });
            assert_eq!(nearest, steps.filter(is_free).map(|[x, z]| x * x + z * z).min());

            if rng.u8(..3) == 0 {
                assert_eq!(occupancy.remove(id).is_some(), plain.remove(&id).is_some());
            } else {
                occupancy.insert(id, footprint);
                plain.insert(id, cells);
            }
        }
    }
}

#[test]
fn the_ends_of_an_unbounded_grid_hold_footprints_too() {
    let mut occupancy = Occupancy::new(Grid::endless([1.0; 2]).unwrap());
    for (id, end) in (0..).zip([i32::MIN, i32::MAX]) {
        let footprint = Footprint::rect([9, 9]).unwrap().at(Cell::new(end, end));
        assert_eq!(footprint.turned(1).cells().count(), 81);
        occupancy.insert(id, footprint);
        assert_eq!(occupancy.at(Cell::new(end, end)).collect::<Vec<_>>(), [id]);
    }
}

#[test]
fn a_path_steps_from_side_to_side_along_the_straight_line() {
    for [x, z] in [[0, 0], [7, 0], [0, -3], [5, 5], [-9, 2], [1, 8]] {
        let path: Vec<Cell> = Cell::new(0, 0).path_to(Cell::new(x, z)).collect();
        assert_eq!(
            (path.len() as i32, path.last()),
            (x.abs() + z.abs() + 1, Some(&Cell::new(x, z)))
        );
        assert!(path.iter().all(|at| 2 * (at.x * z - at.z * x).abs() <= x.abs() + z.abs()));
    }
}

#[test]
fn a_rule_judges_terraces_by_their_heights_alone() {
    let rule = SiteRule::new().rise(2);
    assert_eq!((rule.base([5, 3, 3]), rule.levelling(false).base([5, 3, 3])), (Ok(3), Ok(5)));
    assert_eq!(rule.base([0, 3]), Err(Refusal::TooSteep { rise: 3, limit: 2 }));
    assert_eq!(rule.base([]), Err(Refusal::NoGround));
}
