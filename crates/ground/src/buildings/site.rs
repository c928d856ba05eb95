//! The lie of the land under a footprint, and the earthworks that make it fit to build on.

use cuesta_world::{BlockBox, BlockId, BlockKind, BlockPos, Model, World};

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
        let (&low, &high) = heights.first().zip(heights.last()).ok_or(Refusal::NoGround)?;
        match high.abs_diff(low) {
            rise if rise > self.rise => Err(Refusal::TooSteep { rise, limit: self.rise }),
            _ => Ok(if self.levels { heights[heights.len() / 2] } else { high }),
        }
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

/// The top of one column of blocks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    /// The highest block of ground, and what it is.
    pub(crate) pos: BlockPos,
    pub(crate) block: BlockId,
    /// The blocks of liquid over it.
    pub(crate) depth: i32,
    /// One above the highest block of any kind, such as a tree's.
    pub(crate) top: i32,
}

impl Surface {
    pub(crate) fn height(&self) -> i32 {
        self.pos.y + 1
    }
}

/// A world as it would be if one building were taken away.
pub(crate) struct Land<'a> {
    pub(crate) world: &'a World,
    /// What that building replaced, and what with.
    pub(crate) without: Option<&'a [Model; 2]>,
}

impl Land<'_> {
    fn restored(&self, pos: BlockPos, now: BlockId) -> BlockId {
        let site = self.without.filter(|[_, after]| after.get(pos) == Some(now));
        site.and_then(|[before, _]| before.get(pos)).unwrap_or(now)
    }

    /// The top of one column, unless damage at or above it may hide the real one.
    pub(crate) fn surface(&self, x: i32, z: i32) -> Result<Surface, Refusal> {
        let found = self.loaded_surface(x, z);
        let [bottom, top] = [BlockBox::WORLD.min().y, BlockBox::WORLD.max().y];
        let lowest = found.as_ref().map_or(bottom, |surface| surface.pos.y);
        match self.world.damage_in(BlockBox::new([x, lowest, z], [x, top, z])) {
            Some(damage) => Err(Refusal::DamagedChunk(damage.region.min().chunk())),
            None => found,
        }
    }

    fn loaded_surface(&self, x: i32, z: i32) -> Result<Surface, Refusal> {
        let column = self.world.column(BlockPos::new(x, 0, z).chunk().column());
        let (column, registry) = (column.ok_or(Refusal::NotLoaded)?, self.world.registry());
        let replaced = self.without.map(|[before, _]| before.bounds().max().y + 1);
        let start = self.world.height(x, z).flatten().max(replaced).ok_or(Refusal::NoGround)?;
        let (mut top, mut depth) = (None, 0);
        for y in ((64 * column.stored().start - 1).max(BlockBox::WORLD.min().y)..start).rev() {
            let pos = BlockPos::new(x, y, z);
            let block = self.restored(pos, column.chunk(pos.chunk().y).get(pos.local()));
            if block == BlockId::AIR {
                continue;
            }
            let top = *top.get_or_insert(y + 1);
            match registry.get(block) {
                Some(found) if found.kind() == BlockKind::Liquid => depth += 1,
                Some(found) if found.is_plant() => {}
                _ => return Ok(Surface { pos, block, depth, top }),
            }
        }
        Err(if depth > 0 { Refusal::InWater } else { Refusal::NoGround })
    }

    /// The surface of every column under a box.
    pub(crate) fn surfaces(
        &self,
        under: BlockBox,
    ) -> impl Iterator<Item = ([i32; 2], Result<Surface, Refusal>)> {
        let (low, high) = (under.min(), under.max());
        let columns = (low.z..=high.z).flat_map(move |z| (low.x..=high.x).map(move |x| [x, z]));
        columns.map(|[x, z]| ([x, z], self.surface(x, z)))
    }
}

/// The blocks that bring one column to the height `base`, and clear it of plants.
pub(crate) fn earthworks(
    surface: Surface,
    base: i32,
    rule: SiteRule,
) -> impl Iterator<Item = (BlockPos, BlockId)> {
    let at = move |y| BlockPos { y, ..surface.pos };
    let filling = rule.foundation.unwrap_or(surface.block);
    let raised = (surface.height()..base).map(move |y| (at(y), filling));
    // Ground that is cut down keeps its turf.
    let turf = (surface.height() > base).then_some((at(base - 1), surface.block));
    raised.chain(turf).chain((base..surface.top).map(move |y| (at(y), BlockId::AIR)))
}
