//! Puts trees, grass and flowers into a column of chunks.

use std::ops::Range;

use cuesta_world::{BlockId, BlockPos, Chunk, Column, ColumnPos, Registry, Samples};

use super::{
    HEIGHTS,
    plan::Planner,
    trees::{PLOT, Species, Tree, Turf, turf_near},
};
use crate::{TerrainError, error::require_block, gradient_noise::hash};

/// How far the ground in a plot may be from that in its middle.
const UNEVENNESS: i32 = 4;
/// The low plants that are tried in each plot.
const PLANTS_PER_PLOT: u64 = 5;

pub(super) struct Plants {
    pub(super) grass: BlockId,
    tall_grass: BlockId,
    flowers: Vec<BlockId>,
    /// By [`Species`].
    logs: Vec<BlockId>,
    pub(super) leaves: Vec<BlockId>,
}

/// The chunks of a column, from the one that holds y = 0 up, while they are being planted.
struct Garden {
    corner: [i64; 2],
    chunks: Vec<Chunk>,
}

impl Garden {
    /// The x and z of a place within the column, if it is there.
    fn local(&self, place: [i64; 2]) -> Option<[i32; 2]> {
        let local = [0, 1].map(|axis| place[axis] - self.corner[axis]);
        local
            .iter()
            .all(|blocks| (0..64).contains(blocks))
            .then(|| local.map(|blocks| blocks as i32))
    }

    fn get(&self, [x, z]: [i32; 2], y: i32) -> Option<BlockId> {
        Some(self.chunks.get((y >> 6) as usize)?.get(BlockPos::new(x, y, z).local()))
    }

    /// Puts a block wherever there is air.
    fn fill(&mut self, [x, z]: [i32; 2], heights: Range<i32>, block: BlockId) {
        for y in heights {
            if self.get([x, z], y) == Some(BlockId::AIR) {
                self.chunks[(y >> 6) as usize].set(BlockPos::new(x, y, z).local(), block);
            }
        }
    }
}

impl Plants {
    pub(super) fn new(registry: &Registry) -> Result<Self, TerrainError> {
        let blocks = |names: &[&'static str]| -> Result<Vec<_>, _> {
            names.iter().map(|name| require_block(registry, name)).collect()
        };
        Ok(Self {
            grass: require_block(registry, "grass")?,
            tall_grass: require_block(registry, "tall_grass")?,
            flowers: blocks(&["poppy", "daisy", "cornflower"])?,
            logs: blocks(&Species::ALL.map(|(log, _)| log))?,
            leaves: blocks(&Species::ALL.map(|(_, leaves)| leaves))?,
        })
    }

    pub(super) fn grow(&self, planner: &Planner, pos: ColumnPos, mut column: Column) -> Column {
        let corner = [pos.x, pos.z].map(|chunks| 64 * i64::from(chunks));
        let turf = turf_near(planner, Samples { origin: corner, spacing: 1, size: [64; 2] });
        if turf.is_empty() {
            return column;
        }
        let chunks = (0..=HEIGHTS.end >> 6).map(|y| column.chunk(y).clone()).collect();
        let mut garden = Garden { corner, chunks };
        let trees: Vec<Tree> = turf.iter().filter_map(Turf::tree).collect();
        trees.iter().for_each(|tree| self.add_trunk(tree, &mut garden));
        trees.iter().for_each(|tree| self.add_crown(tree, &mut garden));
        turf.iter().for_each(|turf| self.add_low_plants(turf, &mut garden));
        for (y, chunk) in (0..).zip(garden.chunks) {
            if chunk.as_uniform().is_none() {
                column.set_chunk(y, chunk);
            }
        }
        column
    }

    fn add_trunk(&self, tree: &Tree, garden: &mut Garden) {
        for corner in 0..if tree.is_giant { 4 } else { 1 } {
            if let Some(place) =
                garden.local([tree.trunk[0] + corner % 2, tree.trunk[1] + corner / 2])
            {
                let heights = tree.ground - UNEVENNESS..tree.ground + tree.trunk_height;
                garden.fill(place, heights, self.logs[tree.species as usize]);
            }
        }
    }

    fn add_crown(&self, tree: &Tree, garden: &mut Garden) {
        let reach = tree.reach();
        for (x, z) in (-reach..=reach).flat_map(|z| (-reach..=reach).map(move |x| (x, z))) {
            if let Some(place) = garden.local([tree.trunk[0] + x, tree.trunk[1] + z]) {
                for heights in tree.leaves_at(x, z) {
                    garden.fill(place, heights, self.leaves[tree.species as usize]);
                }
            }
        }
    }

    fn add_low_plants(&self, turf: &Turf, garden: &mut Garden) {
        for number in 1..=PLANTS_PER_PLOT {
            let [for_x, for_z, for_kind, ..] = hash(turf.random ^ number).to_le_bytes();
            let place = [(0, for_x), (1, for_z)]
                .map(|(axis, it)| turf.middle[axis] + i64::from(it) % PLOT - PLOT / 2);
            let Some(place) = garden.local(place) else { return };
            let mut heights = turf.height as i32 - UNEVENNESS..turf.height as i32 + UNEVENNESS;
            let Some(y) = heights.find(|&y| garden.get(place, y) == Some(self.grass)) else {
                continue;
            };
            // The flowers of a plot are of one kind.
            let is_flower = turf.woods < -0.1 && for_kind < 70;
            let flower = self.flowers[(turf.random >> 8) as usize % 3];
            garden.fill(place, y + 1..y + 2, if is_flower { flower } else { self.tall_grass });
        }
    }
}
