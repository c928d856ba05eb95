//! Resurfacing cells.

use cuesta_world::{BlockBox, BlockId, BlockPos, Model, World};

use super::{Ground, construction::load_area, land::Land};
use crate::{Cell, GroundError, Refusal};

impl Ground {
    /// Replaces the top block of the ground all over a cell, and returns how many changed.
    /// Under a building, that is the ground which it stands on, unless that was made for it. A sea's
    /// floor is painted, and a pond one block deep is painted over.
    ///
    /// # Errors
    /// If the cell is off the board or has no ground, a chunk or a building there is damaged, or the
    /// world refuses the edit.
    pub fn paint(
        &mut self,
        world: &mut World,
        cell: Cell,
        block: BlockId,
    ) -> Result<u64, GroundError> {
        self.change(world, |ground, world| {
            let area = ground.layout().blocks(cell, cell).ok_or(Refusal::OffBoard)?;
            ground.check_intact(cell)?;
            load_area(world, area)?;
            let blocks = ground.painted_blocks(world, cell, area, block)?;
            let model = Model::new(blocks).map_err(|_| Refusal::NoGround)?;
            Ok(world.stamp(&model)?)
        })
    }

    /// The blocks to write for painting a cell, which covers `area`.
    fn painted_blocks(
        &self,
        world: &World,
        cell: Cell,
        area: BlockBox,
        paint: BlockId,
    ) -> Result<Vec<(BlockPos, BlockId)>, GroundError> {
        let building = self.building_at(cell);
        let changes = building.map(|building| building.changes(world)).transpose()?;
        let mut blocks = Vec::new();
        for ([x, z], surface) in Land::new(world).surfaces(area) {
            let y = match (surface, building) {
                (Err(damaged @ Refusal::DamagedChunk(_)), _) => return Err(damaged.into()),
                (_, Some(building)) => building.bounds.min().y - 1,
                (Ok(pond), None) if pond.liquid_depth == 1 => pond.pos.y + 1,
                (Ok(surface), None) => surface.pos.y,
                (Err(_), None) => continue,
            };
            let pos = BlockPos::new(x, y, z);
            if let Some(current) = world.get(pos)
                && current != BlockId::AIR
            {
                // A painted foundation would be left in the air when its building goes.
                let is_foundation =
                    changes.as_ref().is_some_and(|changes| changes.after.get(pos).is_some());
                blocks.push((pos, if is_foundation { current } else { paint }));
            }
            // Grass and flowers go with the block that they grow in.
            let above = pos.offset([0, 1, 0]);
            if building.is_none() && is_small_plant(world, above) {
                blocks.push((above, BlockId::AIR));
            }
        }
        Ok(blocks)
    }
}

fn is_small_plant(world: &World, pos: BlockPos) -> bool {
    let block = world.get(pos).and_then(|id| world.registry().get(id));
    block.is_some_and(|block| block.is_plant() && !block.kind().is_solid())
}
