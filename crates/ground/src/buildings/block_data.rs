//! The data of a building's blocks moves with it, and that of the blocks which it replaced waits in
//! notes until they come back.

use std::sync::Arc;

use cuesta_world::{BlockBox, BlockPos, EditError, Model, StoreError, World};
use glam::IVec3;

use super::{Building, notes};
use crate::GroundError;

/// One block's data, while it is on no block.
pub(super) struct LooseData {
    pos: BlockPos,
    bytes: Arc<[u8]>,
}

/// Takes a block's data off it.
fn take(world: &mut World, pos: BlockPos) -> Result<Option<LooseData>, EditError> {
    let bytes = match world.block_data(pos) {
        Err(cause) if !cause.is_transient() => return Err(EditError::DamagedData { pos, cause }),
        read => read?,
    };
    world.set_block_data(pos, None)?;
    Ok(bytes.map(|bytes| LooseData { pos, bytes }))
}

/// The places of a model's blocks at which the world has data.
fn places_with_data(world: &World, model: &Model) -> Result<Vec<BlockPos>, StoreError> {
    let nearby = world.blocks_with_data(model.bounds())?;
    Ok(nearby.into_iter().filter(|&pos| model.get(pos).is_some()).collect())
}

/// Drops the data wherever a model is about to be stamped, even on a block that will stay the same.
pub(super) fn clear(world: &mut World, model: &Model) -> Result<(), EditError> {
    places_with_data(world, model)?.into_iter().try_for_each(|pos| world.set_block_data(pos, None))
}

/// Moves into notes the data of the blocks that building `id` is about to replace with `after`.
pub(super) fn set_aside(world: &mut World, id: u64, after: &Model) -> Result<(), GroundError> {
    for pos in places_with_data(world, after)? {
        if let Some(data) = take(world, pos)? {
            world.set_note(&notes::site_data(id, pos), Some(&data.bytes))?;
        }
    }
    Ok(())
}

/// All that was [set aside](set_aside) for a building.
pub(super) fn read_set_aside(world: &World, id: u64) -> Result<Vec<LooseData>, GroundError> {
    let failed = |cause| GroundError::reading(id, cause);
    let mut all = Vec::new();
    for pos in notes::blocks_with_site_data(world, id).map_err(failed)? {
        if let Some(bytes) = world.note(&notes::site_data(id, pos)).map_err(failed)? {
            all.push(LooseData { pos, bytes });
        }
    }
    Ok(all)
}

/// Gives the blocks that have been `restored` what was set aside for them, and drops the rest.
pub(super) fn give_back(
    world: &mut World,
    id: u64,
    restored: Option<&Model>,
) -> Result<(), GroundError> {
    for LooseData { pos, bytes } in read_set_aside(world, id)? {
        world.set_note(&notes::site_data(id, pos), None)?;
        if restored.is_some_and(|model| model.get(pos).is_some()) {
            world.set_block_data(pos, Some(&bytes))?;
        }
    }
    Ok(())
}

/// The data of a building that is being moved, and how that stood.
pub(super) struct CarriedData {
    data: Vec<LooseData>,
    bounds: BlockBox,
    turns: i32,
}

impl CarriedData {
    /// Takes the data off a building's own blocks, in whatever state they now are. Other blocks in or
    /// under it keep theirs.
    pub(super) fn take(world: &mut World, building: &Building) -> Result<Self, GroundError> {
        let mut carried = Self { data: Vec::new(), bounds: building.bounds, turns: building.turns };
        let places = world.blocks_with_data(building.bounds)?;
        if places.is_empty() {
            return Ok(carried);
        }
        let built = building.changes(world)?.after;
        for pos in places {
            world.try_load(pos.chunk().column())?;
            if let (Some(own), Some(present)) = (built.get(pos), world.get(pos))
                && world.keeps_block_data(own, present)
            {
                carried.data.extend(take(world, pos)?);
            }
        }
        Ok(carried)
    }

    /// Puts it on the same blocks of the building, which now starts at `corner` and has these turns.
    pub(super) fn put(
        self,
        world: &mut World,
        corner: BlockPos,
        turns: i32,
    ) -> Result<(), EditError> {
        for data in &self.data {
            let offset = turned_offset(data.pos, self.bounds, turns.wrapping_sub(self.turns));
            world.set_block_data(corner.offset(offset), Some(&data.bytes))?;
        }
        Ok(())
    }
}

/// How far a block is from the low corner of its box, once that is turned as by [`Model::turned`].
fn turned_offset(pos: BlockPos, bounds: BlockBox, turns: i32) -> IVec3 {
    let from_low = IVec3::from(pos) - IVec3::from(bounds.min());
    let from_high = IVec3::from(bounds.max()) - IVec3::from(pos);
    match turns & 3 {
        0 => from_low,
        1 => IVec3::new(from_low.z, from_low.y, from_high.x),
        2 => IVec3::new(from_high.x, from_low.y, from_high.z),
        _ => IVec3::new(from_high.z, from_low.y, from_low.x),
    }
}
