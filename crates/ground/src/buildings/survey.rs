//! Whether a building can stand somewhere, and at what height.

use cuesta_world::{BlockBox, BlockPos, World};

use super::{
    Blueprint, Ground, Site,
    building::{BlockChanges, Placement},
    land::{Land, Surface},
};
use crate::{Cell, GroundError, Refusal};

/// The verdict on a site, and the ground that it was reached from.
pub(super) struct Survey {
    pub(super) site: Site,
    /// Empty if the site was refused before its ground was looked at.
    pub(super) surfaces: Vec<Surface>,
}

impl Survey {
    /// Fails if the site is refused.
    pub(super) fn accepted(self) -> Result<Self, Refusal> {
        match self.site.refusal {
            Some(refusal) => Err(refusal),
            None => Ok(self),
        }
    }
}

impl Ground {
    /// Where a blueprint would stand with its low corner in `cell`, for drawing a ghost. The
    /// building that is `moving` there counts as gone. It changes nothing and loads nothing.
    pub fn preview(
        &self,
        world: &World,
        blueprint: &Blueprint,
        cell: Cell,
        turns: i32,
        moving: Option<u64>,
    ) -> Site {
        let placement = Placement { blueprint, cell, turns };
        let (undone, failure) = match self.changes_undone_by_move(world, placement, moving) {
            Ok(undone) => (undone, None),
            Err(GroundError::Damaged { id, .. }) => (None, Some(Refusal::DamagedBuilding(id))),
            Err(_) => (None, Some(Refusal::NotLoaded)),
        };
        let site = self.survey(&Land::without(world, undone.as_ref()), placement, moving).site;
        Site { refusal: failure.or(site.refusal), ..site }
    }

    /// A moving building's changes to the blocks, if its new site overlaps its old one.
    pub(super) fn changes_undone_by_move(
        &self,
        world: &World,
        placement: Placement,
        moving: Option<u64>,
    ) -> Result<Option<BlockChanges>, GroundError> {
        let Some(old) = moving.and_then(|id| self.building(id)) else { return Ok(None) };
        let footprint = placement.footprint(self.layout());
        if !footprint.cells().any(|cell| old.footprint.contains(cell)) {
            return Ok(None);
        }
        old.changes(world).map(Some)
    }

    /// Checks a site against the board, the other buildings and then the ground itself.
    pub(super) fn survey(&self, land: &Land, placement: Placement, moving: Option<u64>) -> Survey {
        let layout = self.layout();
        let footprint = placement.footprint(layout);
        let obstacles = self.occupancy().obstacles(&footprint, moving);
        let [x, z] = layout.corner(placement.cell);
        let mut site = Site {
            footprint,
            corner: BlockPos::new(x, 0, z),
            refusal: None,
            conflicts: Vec::new(),
        };
        let refused = |site, refusal| Survey {
            site: Site { refusal: Some(refusal), ..site },
            surfaces: Vec::new(),
        };

        let Some(area) = layout.blocks_under(&site.footprint) else {
            let off_board =
                site.footprint.cells().filter(|&cell| layout.blocks(cell, cell).is_none());
            site.conflicts = off_board.chain(obstacles.cells).collect();
            return refused(site, Refusal::OffBoard);
        };
        if let Some(other) = obstacles.ids.first().and_then(|&id| self.building(id)) {
            site.corner.y = other.bounds.min().y;
            site.conflicts = obstacles.cells;
            return refused(site, Refusal::Overlap(obstacles.ids));
        }
        if let Err(refusal) = self.check_no_damaged_building(area) {
            site.conflicts =
                site.footprint.cells().filter(|&cell| self.check_intact(cell).is_err()).collect();
            return refused(site, refusal);
        }

        let surfaces = self.check_dry_ground(land, area, &mut site);
        self.check_slope(&surfaces, &mut site);
        site.conflicts.sort_unstable();
        site.conflicts.dedup();
        Survey { site, surfaces }
    }

    /// Refuses the site wherever it has water or no ground. Returns the surfaces that it has.
    fn check_dry_ground(&self, land: &Land, area: BlockBox, site: &mut Site) -> Vec<Surface> {
        let mut surfaces = Vec::new();
        for ([x, z], surface) in land.surfaces(area) {
            let refusal = match surface {
                Ok(surface) => {
                    surfaces.push(surface);
                    (surface.liquid_depth > 0).then_some(Refusal::InWater)
                }
                Err(refusal) => Some(refusal),
            };
            if let Some(refusal) = refusal {
                site.refusal.get_or_insert(refusal);
                site.conflicts.push(self.layout().cell_of(x, z));
            }
        }
        surfaces
    }

    /// Sets the site's height, and refuses it if it is too steep and not refused already.
    fn check_slope(&self, surfaces: &[Surface], site: &mut Site) {
        let rule = self.rule();
        let heights = || surfaces.iter().map(|surface| surface.height() + surface.liquid_depth);
        let base = rule.rise(u32::MAX).base(heights()).unwrap_or(0);
        site.corner.y = base;
        if site.refusal.is_none()
            && let Err(refusal) = rule.base(heights())
        {
            site.refusal = Some(refusal);
            site.conflicts = surfaces
                .iter()
                .filter(|surface| rule.is_outlier(surface.height(), base))
                .map(|surface| self.layout().cell_of(surface.pos.x, surface.pos.z))
                .collect();
        }
    }
}
