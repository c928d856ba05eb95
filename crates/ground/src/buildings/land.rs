//! Finds the top of the ground, under any plants and water.

use cuesta_world::{BlockBox, BlockId, BlockKind, BlockPos, Model, World};

use super::building::BlockChanges;
use crate::Refusal;

/// The top of the ground at one x and z.
#[derive(Clone, Copy, Debug)]
pub(super) struct Surface {
    /// The highest block of ground, and what it is.
    pub(super) pos: BlockPos,
    pub(super) block: BlockId,
    /// How many blocks of liquid lie over it.
    pub(super) liquid_depth: i32,
    /// One above the highest block of any kind, such as a tree's.
    pub(super) open_air: i32,
}

impl Surface {
    pub(super) fn height(&self) -> i32 {
        self.pos.y + 1
    }
}

/// A world as it is, or as it would be if one building were taken away.
pub(super) struct Land<'a> {
    pub(super) world: &'a World,
    /// That building's changes, which count as undone.
    undone: Option<&'a BlockChanges>,
}

impl<'a> Land<'a> {
    pub(super) fn new(world: &'a World) -> Self {
        Self { world, undone: None }
    }

    pub(super) fn without(world: &'a World, undone: Option<&'a BlockChanges>) -> Self {
        Self { world, undone }
    }

    /// What would be in place of the block that is at a position now.
    fn restored(&self, pos: BlockPos, now: BlockId) -> BlockId {
        match self.undone {
            Some(changes) if is_as_built(self.world, &changes.after, pos, now) => {
                changes.before.get(pos).unwrap_or(now)
            }
            _ => now,
        }
    }

    /// The surface at an x and z, unless damage at or above it may hide the real one.
    pub(super) fn surface(&self, x: i32, z: i32) -> Result<Surface, Refusal> {
        let found = self.loaded_surface(x, z);
        let lowest = found.as_ref().map_or(BlockBox::WORLD.min().y, |surface| surface.pos.y);
        let searched = BlockBox::new([x, lowest, z], [x, BlockBox::WORLD.max().y, z]);
        match self.world.damage_in(searched) {
            Some(damage) => Err(Refusal::DamagedChunk(damage.region.min().chunk())),
            None => found,
        }
    }

    /// Searches downwards from the highest block.
    fn loaded_surface(&self, x: i32, z: i32) -> Result<Surface, Refusal> {
        let column_pos = BlockPos::new(x, 0, z).chunk().column();
        let column = self.world.column(column_pos).ok_or(Refusal::NotLoaded)?;
        let restored_top = self.undone.map(|changes| changes.before.bounds().max().y + 1);
        let top = self.world.height(x, z).flatten().max(restored_top).ok_or(Refusal::NoGround)?;
        // Under the stored chunks all blocks are the same, so one of them is enough.
        let bottom = (64 * column.stored().start - 1).max(BlockBox::WORLD.min().y);

        let mut open_air = None;
        let mut liquid_depth = 0;
        for y in (bottom..top).rev() {
            let pos = BlockPos::new(x, y, z);
            let block = self.restored(pos, column.chunk(pos.chunk().y).get(pos.local()));
            if block == BlockId::AIR {
                continue;
            }
            let open_air = *open_air.get_or_insert(y + 1);
            match self.world.registry().get(block) {
                Some(found) if found.kind() == BlockKind::Liquid => liquid_depth += 1,
                Some(found) if found.is_plant() => {}
                _ => return Ok(Surface { pos, block, liquid_depth, open_air }),
            }
        }
        Err(if liquid_depth > 0 { Refusal::InWater } else { Refusal::NoGround })
    }

    /// Every x and z of a box, row by row, with its surface.
    pub(super) fn surfaces(
        &self,
        area: BlockBox,
    ) -> impl Iterator<Item = ([i32; 2], Result<Surface, Refusal>)> {
        let low = area.min();
        let high = area.max();
        let positions = (low.z..=high.z).flat_map(move |z| (low.x..=high.x).map(move |x| [x, z]));
        positions.map(|[x, z]| ([x, z], self.surface(x, z)))
    }
}

/// Whether a block is still the one that a building has there. A door that has been opened is.
pub(super) fn is_as_built(world: &World, built: &Model, pos: BlockPos, now: BlockId) -> bool {
    let registry = world.registry();
    let swung = |block| registry.with_state(block, "open", registry.state(now, "open")?);
    built.get(pos).is_some_and(|block| block == now || swung(block) == Some(now))
}
