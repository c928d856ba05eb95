//! Keeping a world loaded round its viewers, for a server or for one renderer.

use std::{mem::MaybeUninit, sync::Arc};

use cuesta_engine::{mesher::Batch, terrain::TerrainOptions};

use super::{CuestaVec3, CuestaWorld};
use crate::{
    arguments::{array, given},
    error::{CuestaStatus, Result, guard},
};

/// What a world and a renderer both hold while the one has the other's meshes.
pub(crate) type Pairing = Arc<()>;

/// What a world was last updated for.
#[derive(Debug)]
pub(super) enum Streaming {
    NotYet,
    /// Blocks alone, within this radius.
    Blocks(f64),
    Meshes(Pairing),
}

impl CuestaWorld {
    pub(crate) fn is_paired_by(&self, pairing: &Pairing) -> bool {
        matches!(&self.streaming, Streaming::Meshes(own) if Arc::ptr_eq(own, pairing))
    }

    /// Starts to make every mesh again, for a renderer that has none of them.
    pub(crate) fn pair(&mut self, options: TerrainOptions) -> Result<Pairing> {
        self.engine.restream(&self.pool, options)?;
        let pairing = Pairing::default();
        self.streaming = Streaming::Meshes(pairing.clone());
        Ok(pairing)
    }

    /// One update, whose meshes go to `take`. It also tells of a background save that has failed.
    pub(crate) fn update(
        &mut self,
        viewers: &[CuestaVec3],
        take: impl FnOnce(Vec<Batch>),
    ) -> Result {
        take(self.engine.update(viewers)?);
        Ok(self.engine.take_save_result().unwrap_or(Ok(()))?)
    }
}

/// For a world that is not drawn, such as a server's: has its threads load the blocks within `radius` of each
/// viewer, up to 4,096, and drops the rest. Call it once a tick. It never waits. After an error, the next call goes
/// on; one of them is a background save that has failed.
///
/// Threads: the world's. Lifetimes: `viewers` is not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesta_world_update(
    world: Option<&mut CuestaWorld>,
    viewers: *const CuestaVec3,
    viewer_count: usize,
    radius: f64,
) -> CuestaStatus {
    guard(|| {
        let world = given(world, "world")?;
        // SAFETY: the caller's promise.
        let viewers = unsafe { array(viewers, viewer_count, "viewers") }?;
        if !matches!(world.streaming, Streaming::Blocks(old) if old == radius) {
            world.engine.restream(&world.pool, TerrainOptions::new().blocks_only(radius))?;
            world.streaming = Streaming::Blocks(radius);
        }
        world.update(viewers, drop)
    })
}

/// Says whether the last update, the world's own or a renderer's, left nothing to load or mesh.
///
/// Threads: the world's. Lifetimes: nothing is kept.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_is_settled(
    world: Option<&CuestaWorld>,
    is_settled: Option<&mut MaybeUninit<bool>>,
) -> CuestaStatus {
    guard(|| {
        given(is_settled, "is_settled")?
            .write(given(world, "world")?.engine.terrain().is_settled());
        Ok(())
    })
}

/// Blocks until the next update has something to do. It is for a loading screen, and not for frames.
///
/// Threads: the world's. Lifetimes: nothing is kept.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_wait(world: Option<&CuestaWorld>) -> CuestaStatus {
    guard(|| {
        given(world, "world")?.engine.terrain().wait();
        Ok(())
    })
}
