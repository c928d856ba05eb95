//! The rule for how uneven a site may be, and the verdict on one site.

use cuesta_world::{BlockId, BlockPos};

use super::land::Surface;
use crate::{Cell, Footprint, Refusal};

/// How uneven a site may be, and what is done about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct SiteRule {
    rise: u32,
    levels: bool,
    foundation: Option<BlockId>,
}

impl SiteRule {
    /// A site may rise 4 blocks, and is levelled. Hollows get no foundation, but more of their own
    /// ground.
    pub fn new() -> Self {
        Self { rise: 4, levels: true, foundation: None }
    }

    /// The most blocks between a site's lowest ground and its highest.
    pub fn rise(self, blocks: u32) -> Self {
        Self { rise: blocks, ..self }
    }

    /// Whether high ground is cut down to the site's median height. If not, a building stands at
    /// the highest.
    pub fn levelling(self, levels: bool) -> Self {
        Self { levels, ..self }
    }

    /// What fills the space between low ground and the building.
    pub fn foundation(self, block: Option<BlockId>) -> Self {
        Self { foundation: block, ..self }
    }

    /// The height that a building stands at, on ground of these heights. A host with terraces of
    /// its own can give one for each cell of a footprint.
    ///
    /// # Errors
    /// If the ground is too steep, or there is none.
    pub fn base(&self, heights: impl IntoIterator<Item = i32>) -> Result<i32, Refusal> {
        let mut heights: Vec<i32> = heights.into_iter().collect();
        heights.sort_unstable();
        let (Some(&lowest), Some(&highest)) = (heights.first(), heights.last()) else {
            return Err(Refusal::NoGround);
        };
        let rise = highest.abs_diff(lowest);
        if rise > self.rise {
            return Err(Refusal::TooSteep { rise, limit: self.rise });
        }
        let median = heights[heights.len() / 2];
        Ok(if self.levels { median } else { highest })
    }

    /// Whether ground is further from a building's base than half of the rise that is allowed.
    pub(super) fn is_outlier(&self, height: i32, base: i32) -> bool {
        (2 * height).abs_diff(2 * base) > self.rise
    }

    /// The blocks that bring one surface to the height `base`, and clear it of plants.
    pub(super) fn earthworks(
        self,
        surface: Surface,
        base: i32,
    ) -> impl Iterator<Item = (BlockPos, BlockId)> {
        let at = move |y| BlockPos { y, ..surface.pos };
        let filling = self.foundation.unwrap_or(surface.block);
        let raised = (surface.height()..base).map(move |y| (at(y), filling));
        // Ground that is cut down keeps its top block.
        let lowered_top = (surface.height() > base).then_some((at(base - 1), surface.block));
        let cleared = (base..surface.open_air).map(move |y| (at(y), BlockId::AIR));
        raised.chain(lowered_top).chain(cleared)
    }
}

impl Default for SiteRule {
    fn default() -> Self {
        Self::new()
    }
}

/// Where a building would stand, and whether it can.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The cells that it would cover.
    pub footprint: Footprint,
    /// Where the box round its blocks would start. If it is refused, the height is only a guess.
    pub corner: BlockPos,
    /// Why it cannot stand there, if it cannot.
    pub refusal: Option<Refusal>,
    /// The cells that are the reason.
    pub conflicts: Vec<Cell>,
}
