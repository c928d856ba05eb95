//! Resurfacing cells.

use cuesta_world::{BlockId, BlockPos, Model, World};

use crate::{Cell, Ground, GroundError, Refusal, site::Land};

impl Ground {
    /// Replaces the top block of the ground in every column of a cell, and returns how many changed.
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
            area.columns().try_for_each(|column| world.try_load(column))?;
            let building = ground.building_at(cell);
            let floor = building.map(|building| building.bounds.min().y - 1);
            let site = building.map(|building| building.site(world)).transpose()?;
            let land = Land { world, without: None };
            let mut blocks = Vec::new();
            for ([x, z], surface) in land.surfaces(area) {
                if let Err(damaged @ Refusal::DamagedChunk(_)) = surface {
                    return Err(damaged.into());
                }
                let top = surface.ok().map(|top| top.pos.y + i32::from(top.depth == 1));
                let Some(pos) = floor.or(top).map(|y| BlockPos::new(x, y, z)) else { continue };
                // A painted foundation would be left in the air when its building goes.
                let is_made = site.as_ref().is_some_and(|[_, after]| after.get(pos).is_some());
                let now = world.get(pos).filter(|&now| now != BlockId::AIR);
                blocks.extend(now.map(|now| (pos, if is_made { now } else { block })));
                // Grass and flowers go with the turf that they grow in.
                let above = pos.offset([0, 1, 0]);
                let grows = world.get(above).and_then(|id| world.registry().get(id));
                let is_tuft = floor.is_none()
                    && grows.is_some_and(|it| it.is_plant() && !it.kind().is_solid());
                blocks.extend(is_tuft.then_some((above, BlockId::AIR)));
            }
            Ok(world.stamp(&Model::new(blocks).map_err(|_| Refusal::NoGround)?)?)
        })
    }
}
