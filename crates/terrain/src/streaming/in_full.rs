//! The mode that shows all of a finite world as chunks, for as long as that fits the budget.

use cuesta_mesher::Priority;
use cuesta_world::{BlockBox, Column, ColumnPos, World, glam::DVec3};

use super::columns::Columns;

/// So many scattered columns are loaded early, to see if the whole is far too large.
const SAMPLE: usize = 64;
/// Only the columns within this distance of the viewer go before those.
const NEAR: f64 = 192.0;
/// A column must be loaded before its neighbours can be meshed, and they are up to this much nearer.
const TO_NEIGHBOR: f64 = 91.0;

#[derive(Debug, Default)]
pub(super) struct InFull {
    /// Until it has been judged.
    sample: Vec<ColumnPos>,
    total: usize,
    /// What that says of the chunks of a column.
    bytes_per_column: usize,
}

impl InFull {
    /// Asks for every column that the world's generator makes, from the viewer outwards.
    pub(super) fn want_all(&mut self, world: &mut World, columns: &mut Columns, focus: DVec3) {
        let bounds = world.bounds().filter(|_| world.generator().is_some());
        let mut all: Vec<ColumnPos> = bounds.into_iter().flat_map(BlockBox::columns).collect();
        self.total = all.len();
        if all.len() > 4 * SAMPLE {
            // Steps of the golden ratio never fall into line with the rows.
            let place = |step: usize| ((step as f64 + 0.5) * 0.618_033_988_75).fract();
            self.sample =
                (0..SAMPLE).map(|step| all[(place(step) * all.len() as f64) as usize]).collect();
        }
        all.sort_by_cached_key(|pos| pos.distance_to(focus) as u64);
        let (near, rest) = all.split_at(all.partition_point(|pos| pos.distance_to(focus) < NEAR));
        near.iter().chain(&self.sample).chain(rest).for_each(|&pos| columns.want(world, pos));
    }

    /// Where loading a column comes among the jobs that mesh others.
    pub(super) fn priority(&self, pos: ColumnPos, focus: DVec3) -> Priority {
        let most = if self.sample.contains(&pos) { NEAR } else { f64::INFINITY };
        Priority::at_distance((pos.distance_to(focus) - TO_NEIGHBOR).min(most))
    }

    /// Whether the world has outgrown a budget, or is clearly going to.
    pub(super) fn is_too_large(&mut self, world: &World, columns: &Columns, budget: usize) -> bool {
        let loaded = || self.sample.iter().filter_map(|&pos| world.column(pos));
        let count = loaded().count();
        if count >= SAMPLE / 4 * 3 {
            self.bytes_per_column = loaded().map(Column::bytes).sum::<usize>() / count;
            self.sample.clear();
        }
        // Meshes are taken to go with chunks as they have so far.
        let meshes = columns.remesher().bytes();
        let chunks = (columns.bytes() - meshes).max(1);
        let expected =
            (self.bytes_per_column * self.total) as f64 * (1.0 + meshes as f64 / chunks as f64);
        // While more is to come, a twentieth is kept back for what the next update brings.
        let has_more = world.columns().len() < self.total;
        columns.bytes() > budget - usize::from(has_more) * budget / 20
            || expected > 1.25 * budget as f64
    }
}
