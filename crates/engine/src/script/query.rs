//! The commands that look at blocks. They load what they need, and the world drops it again.

use cuesta_world::{BlockBox, BlockPos, RayError, World};

use super::{Answer, CommandError};

pub(super) fn block(world: &mut World, pos: BlockPos) -> Result<Answer, CommandError> {
    load(world, pos)?;
    check_undamaged(world, BlockBox::new(pos, pos))?;
    let block = world.get(pos).and_then(|id| world.registry().get(id));
    Ok(Answer::Block(block.ok_or(CommandError::UnknownBlock)?.name().to_owned()))
}

pub(super) fn height(world: &mut World, [x, z]: [i32; 2]) -> Result<Answer, CommandError> {
    let pos = BlockPos::new(x, 0, z);
    load(world, pos)?;
    check_undamaged(world, pos.chunk().column().blocks())?;
    Ok(Answer::Height(world.height(x, z).flatten()))
}

pub(super) fn ray(
    world: &mut World,
    origin: [f64; 3],
    direction: [f64; 3],
    reach: f64,
) -> Result<Answer, CommandError> {
    // Within one transaction, every column on the ray's way stays loaded.
    let hit = world.transaction(|world| {
        loop {
            match world.ray(origin, direction, reach, |_| true) {
                Err(RayError::NotLoaded(column)) => world.load_temporarily(column)?,
                other => return other.map_err(CommandError::Ray),
            }
        }
    })?;
    let Some(hit) = hit else { return Ok(Answer::Miss) };
    Ok(Answer::Hit { pos: hit.pos, normal: hit.face.map_or([0; 3], |face| face.normal()) })
}

/// Loads a block's column until the next edit or query.
pub(super) fn load(world: &mut World, pos: BlockPos) -> Result<(), CommandError> {
    World::check_region(BlockBox::new(pos, pos))?;
    // The start of a transaction is when the world drops the columns of earlier queries.
    Ok(world.transaction(|world| world.load_temporarily(pos.chunk().column()))?)
}

/// A damaged chunk shows its generated blocks, which would be a wrong answer.
fn check_undamaged(world: &World, region: BlockBox) -> Result<(), CommandError> {
    world.damage_in(region).map_or(Ok(()), |damage| Err(damage.clone().into()))
}
