//! What checking and placing cost among a hundred buildings, and among a hundred thousand.

use std::{hint::black_box, time::Instant};

use cuesta_ground::{Blueprint, Board, Cell, Footprint, Ground, Layout, Occupancy};
use cuesta_world::{Registry, World};
use fastrand::Rng;
use serde_json::{Value, json};

/// Wells on every fourth cell each way, and a free site among them for each operation.
struct Town {
    world: World,
    ground: Ground,
    occupancy: Occupancy,
    well: Blueprint,
    sites: Vec<Cell>,
}

impl Town {
    fn new(buildings: u32) -> anyhow::Result<Self> {
        let (layout, mut registry) = (Layout::board([2000; 2], 4)?, Registry::standard());
        let well = Blueprint::built_in("well", &mut registry)?;
        let board = Board::new(layout, &registry)?;
        let mut world = World::generated(registry, board);
        let side = buildings.isqrt() as i32;
        let mut rng = Rng::with_seed(1);
        let mut ground = Ground::new(&world, layout)?;
        let mut occupancy = Occupancy::new(*layout.grid());
        for cell in (0..buildings as i32).map(|i| Cell::new(i % side * 4, i / side * 4)) {
            occupancy.insert(
                ground.place(&mut world, &well, cell, 0)?,
                Footprint::rect([2, 2])?.at(cell),
            );
        }
        let sites = (0..20_000)
            .map(|_| Cell::new(4 * rng.i32(0..side) + 2, 4 * rng.i32(0..side) + 2))
            .collect();
        Ok(Self { world, ground, occupancy, well, sites })
    }

    /// Nanoseconds to check a footprint, to add and remove one, and to build and remove a well.
    fn time(&mut self, round: usize) -> anyhow::Result<[f64; 3]> {
        let footprint = Footprint::rect([2, 2])?;
        let mut clock = Instant::now();
        let mut lap = |count: usize| {
            std::mem::replace(&mut clock, Instant::now()).elapsed().as_secs_f64() * 1e9
                / count as f64
        };
        self.sites
            .iter()
            .for_each(|&cell| _ = black_box(self.occupancy.is_free(&footprint.at(cell))));
        let check = lap(self.sites.len());
        for &cell in &self.sites {
            self.occupancy.insert(0, footprint.at(cell));
            self.occupancy.remove(0);
        }
        let place = lap(self.sites.len());
        for &cell in self.sites.iter().cycle().skip(200 * round).take(200) {
            let id = self.ground.place(&mut self.world, &self.well, cell, 0)?;
            self.ground.remove(&mut self.world, id)?;
        }
        Ok([check, place, lap(200)])
    }
}

/// Runs the suite.
pub fn run(rounds: usize) -> anyhow::Result<Value> {
    let (mut towns, mut best) = ([Town::new(100)?, Town::new(100_000)?], [[f64::MAX; 3]; 2]);
    for round in 0..rounds {
        for (town, best) in towns.iter_mut().zip(&mut best) {
            best.iter_mut().zip(town.time(round)?).for_each(|(best, time)| *best = best.min(time));
        }
    }
    let [check, place, build] = [0, 1, 2].map(|i| json!({ "among_100_ns": best[0][i], "among_100000_ns": best[1][i], "ratio": best[1][i] / best[0][i] }));
    Ok(json!({ "check": check, "place": place, "build": build }))
}
