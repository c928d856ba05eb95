//! Keeps the columns round the viewers loaded and meshes nothing, as a server does.

use cuesta_world::{
    BlockBox, BlockPos, ColumnPos, World,
    glam::{DVec2, dvec3},
};

use super::{columns::Columns, viewers::Viewers, workers::Workers};

/// A column is dropped only this much further out than it is loaded, so that a viewer who paces to and
/// fro loads nothing twice.
const HYSTERESIS: f64 = 64.0;
/// A viewer is followed only every few blocks, so a little more is loaded than was asked for.
const MARGIN: f64 = 4.0;

#[derive(Debug)]
pub(super) struct BlocksOnly {
    radius: f64,
    viewers: Viewers,
}

/// The level distance from a point to the nearest block of a column.
fn gap(pos: ColumnPos, viewer: DVec2) -> f64 {
    let low = DVec2::new(pos.x.into(), pos.z.into()) * 64.0;
    viewer.distance(viewer.clamp(low, low + 64.0))
}

impl BlocksOnly {
    pub(super) fn new(radius: f64) -> Self {
        Self { radius: radius + MARGIN, viewers: Viewers::default() }
    }

    /// Makes the next update look at every column again.
    pub(super) fn review(&mut self) {
        self.viewers.forget();
    }

    pub(super) fn has_more(&self) -> bool {
        !self.viewers.are_known()
    }

    pub(super) fn follow_viewers(
        &mut self,
        world: &mut World,
        viewers: &[DVec2],
        columns: &mut Columns,
        workers: &mut Workers,
    ) {
        if !self.viewers.move_to(viewers) {
            return;
        }
        let mut in_range: Vec<(f64, ColumnPos)> = Vec::new();
        for &viewer in viewers.iter().filter(|viewer| viewer.is_finite()) {
            let corner = |sign: f64| {
                BlockPos::containing(dvec3(
                    viewer.x + sign * self.radius,
                    0.0,
                    viewer.y + sign * self.radius,
                ))
            };
            let square = BlockBox::new(corner(-1.0), corner(1.0)).columns();
            in_range.extend(
                square.map(|pos| (gap(pos, viewer), pos)).filter(|(gap, _)| *gap <= self.radius),
            );
        }
        in_range.sort_by(|(near, _), (far, _)| near.total_cmp(far));
        columns.want_only(world, in_range.into_iter().map(|(_, pos)| pos));

        let reach = self.radius + HYSTERESIS;
        let is_needed =
            |pos| self.viewers.positions().iter().any(|&viewer| gap(pos, viewer) <= reach);
        if columns.drop_unless(world, workers, is_needed) {
            self.review();
        }
    }
}
