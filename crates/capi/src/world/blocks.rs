//! Reading and writing a world's blocks. Each call loads the columns that it needs.

use std::{ffi::c_char, mem::MaybeUninit};

use cuesta_engine::world::{BlockBox, BlockId, BlockPos, EditError, RayError, World};

use super::{CuestaBox, CuestaPos, CuestaVec3, CuestaWorld};
use crate::{
    arguments::{given, text},
    error::{CuestaStatus, Result, guard, invalid},
};

/// The id of air in every world.
pub const CUESTA_AIR: u16 = 0;

/// What a ray met.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CuestaHit {
    /// How far it went, in blocks.
    pub distance: f64,
    /// Where the block is.
    pub pos: CuestaPos,
    /// That of the face that it came in by, or zeros if it started in the block.
    pub normal: CuestaPos,
    /// What the block is. It is CUESTA_AIR, and all the rest zero, if the ray met nothing.
    pub block: u16,
}

/// Finds the id of a block, such as `rock` or `door[open=true]`. A colour, such as `#ff8000`, is added on first use.
/// Ids hold for one world while it is open; files store names.
///
/// Threads: the world's. Lifetimes: `name` is not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesta_world_find_block(
    world: Option<&mut CuestaWorld>,
    name: *const c_char,
    block: Option<&mut MaybeUninit<u16>>,
) -> CuestaStatus {
    guard(|| {
        let registry = given(world, "world")?.blocks_mut().registry_mut();
        let block = given(block, "block")?;
        // SAFETY: the caller's promise.
        block.write(registry.resolve(unsafe { text(name, "name") }?).map_err(invalid)?.0);
        Ok(())
    })
}

/// Gives the name of a block.
///
/// Threads: the world's. Lifetimes: the name lasts until the next call that is given this world.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_block_name(
    world: Option<&mut CuestaWorld>,
    block: u16,
    name: Option<&mut MaybeUninit<*const c_char>>,
) -> CuestaStatus {
    guard(|| {
        let world = given(world, "world")?;
        let found = world.blocks().registry().get(BlockId(block));
        let found = found.ok_or(EditError::UnknownBlock(BlockId(block)))?.name().to_owned();
        given(name, "name")?.write(world.lend(&found));
        Ok(())
    })
}

/// Gives the block at a place.
///
/// Threads: the world's. Lifetimes: nothing is kept.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_get(
    world: Option<&mut CuestaWorld>,
    pos: CuestaPos,
    block: Option<&mut MaybeUninit<u16>>,
) -> CuestaStatus {
    guard(|| {
        let world = given(world, "world")?.blocks_mut();
        let block = given(block, "block")?;
        let region = BlockBox::new(pos, pos);
        World::check_region(region)?;
        let chunk = BlockPos::from(pos).chunk();
        if world.chunk(chunk).is_none() {
            // The start of a transaction is when the world drops the columns of earlier queries.
            world.transaction(|world| world.load_temporarily(chunk.column()))?;
        }
        if let Some(damage) = world.damage_at(chunk) {
            return Err(EditError::Damaged(damage.clone()).into());
        }
        block.write(world.get(pos).ok_or(EditError::NotLoaded(region))?.0);
        Ok(())
    })
}

/// Changes one block. It can be undone.
///
/// Threads: the world's. Lifetimes: nothing is kept.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_set(
    world: Option<&mut CuestaWorld>,
    pos: CuestaPos,
    block: u16,
) -> CuestaStatus {
    cuesta_world_fill(world, CuestaBox { from: pos, to: pos }, block)
}

/// Fills a box of up to 2,048 blocks a side. It can be undone.
///
/// Threads: the world's. Lifetimes: nothing is kept.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_fill(
    world: Option<&mut CuestaWorld>,
    region: CuestaBox,
    block: u16,
) -> CuestaStatus {
    guard(|| {
        given(world, "world")?.blocks_mut().fill(region.into(), BlockId(block))?;
        Ok(())
    })
}

/// Takes back the last edit, and says whether there was one.
///
/// Threads: the world's. Lifetimes: nothing is kept.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_undo(
    world: Option<&mut CuestaWorld>,
    was_undone: Option<&mut MaybeUninit<bool>>,
) -> CuestaStatus {
    guard(|| {
        let was_undone = given(was_undone, "was_undone")?;
        was_undone.write(given(world, "world")?.engine.document.undo()?);
        Ok(())
    })
}

/// Makes the last undone edit again, and says whether there was one.
///
/// Threads: the world's. Lifetimes: nothing is kept.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_redo(
    world: Option<&mut CuestaWorld>,
    was_redone: Option<&mut MaybeUninit<bool>>,
) -> CuestaStatus {
    guard(|| {
        let was_redone = given(was_redone, "was_redone")?;
        was_redone.write(given(world, "world")?.engine.document.redo()?);
        Ok(())
    })
}

/// Finds the first block along a ray, within a reach of up to 16,384 blocks. If `solid_only`, it passes through
/// water and plants.
///
/// Threads: the world's. Lifetimes: nothing is kept.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_cast_ray(
    world: Option<&mut CuestaWorld>,
    origin: CuestaVec3,
    direction: CuestaVec3,
    reach: f64,
    solid_only: bool,
    hit: Option<&mut MaybeUninit<CuestaHit>>,
) -> CuestaStatus {
    guard(|| {
        let world = given(world, "world")?.blocks_mut();
        let hit = given(hit, "hit")?;
        // Within one transaction, every column on the ray's way stays loaded.
        hit.write(world.transaction(|world| cast(world, origin, direction, reach, solid_only))?);
        Ok(())
    })
}

fn cast(
    world: &mut World,
    origin: CuestaVec3,
    direction: CuestaVec3,
    reach: f64,
    solid_only: bool,
) -> Result<CuestaHit> {
    loop {
        let stops = |block| !solid_only || world.registry().kind(block).is_solid();
        match world.ray(origin, direction, reach, stops) {
            Ok(None) => return Ok(CuestaHit::default()),
            Ok(Some(hit)) => {
                return Ok(CuestaHit {
                    distance: hit.distance,
                    pos: hit.pos.to_array().into(),
                    normal: hit.face.map_or([0; 3], |face| face.normal()).into(),
                    block: hit.block.0,
                });
            }
            Err(RayError::NotLoaded(column)) => world.load_temporarily(column)?,
            Err(error @ RayError::Damaged(_)) => {
                return Err(CuestaStatus::CuestaErrorDamaged.because(error));
            }
            Err(error) => return Err(invalid(error)),
        }
    }
}
