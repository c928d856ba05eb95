//! Loading a whole box at once, for tools that have no frame to keep.

use cuesta_mesher::{Jobs, Pool, Priority};
use cuesta_world::{BlockBox, World};

use crate::{TerrainError, error::check_width};

/// Generates every column that a box reaches into, on the pool, and waits for them.
///
/// # Errors
/// If the box is too wide, the generator panicked, the store failed for now, or the source failed
/// or was [late](cuesta_world::StoreError::is_late). What was loaded stays, so a second call goes on.
pub fn load_region(world: &mut World, pool: &Pool, region: BlockBox) -> Result<(), TerrainError> {
    check_width(region)?;
    let loader = world.loader();
    let mut jobs = Jobs::new(pool, 64);
    let mut columns = region.columns();
    loop {
        while !jobs.is_full()
            && let Some(pos) = columns.find(|&pos| world.column(pos).is_none())
        {
            let loader = loader.clone();
            jobs.submit(pos, Priority::EDIT, move |_| loader.load(pos)).expect("there is room");
        }
        let Some(job) = jobs.wait() else { return Ok(()) };
        world.try_insert(job.result?)?;
    }
}
