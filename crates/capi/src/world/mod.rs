//! A world's handle: opening, saving and closing.

mod blocks;
mod generator;
mod open;
mod space;
mod streaming;

use std::{
    ffi::{CString, c_char},
    mem::MaybeUninit,
};

use cuesta_engine::{Engine, mesher::Pool, terrain::TerrainOptions, world::World};

pub(crate) use self::streaming::Pairing;
use self::streaming::Streaming;
pub use self::{
    blocks::*,
    generator::*,
    open::CuestaWorldSettings,
    space::*,
    streaming::{cuesta_world_is_settled, cuesta_world_update, cuesta_world_wait},
};
use crate::{
    arguments::{given, growable, handle_slot, text},
    error::{CuestaStatus, c_text, guard, invalid},
};

/// Blocks, the threads that stream them, and their file if they have one.
#[derive(Debug)]
pub struct CuestaWorld {
    engine: Engine,
    /// It is dropped after the engine, and waits for the jobs that are still in a host's callback.
    pool: Pool,
    streaming: Streaming,
    /// The text that was last handed out.
    answer: CString,
}

impl CuestaWorld {
    pub(crate) fn blocks(&self) -> &World {
        &self.engine.document.world
    }

    fn blocks_mut(&mut self) -> &mut World {
        &mut self.engine.document.world
    }

    fn lend(&mut self, answer: &str) -> *const c_char {
        self.answer = c_text(answer);
        self.answer.as_ptr()
    }
}

/// Opens a source, a saved world, or your generator. Nothing is loaded yet.
///
/// Threads: any. Lifetimes: it lasts until cuesta_world_destroy. Of the settings, only a generator's callbacks
/// and `user` are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesta_world_open(
    settings: *const CuestaWorldSettings,
    world: Option<&mut MaybeUninit<*mut CuestaWorld>>,
) -> CuestaStatus {
    guard(|| {
        let slot = handle_slot(world, "world")?;
        // SAFETY: the caller's promise.
        let settings = unsafe { growable(settings, "settings") }?;
        let workers = match settings.workers {
            0 => Pool::default_workers(),
            count @ ..=1024 => count as usize,
            count => return Err(invalid(format!("`workers` is {count}, and the limit is 1,024"))),
        };
        // SAFETY: the caller's promise.
        let document = unsafe { settings.open() }?;
        let pool =
            Pool::new(workers).map_err(|error| CuestaStatus::CuestaErrorInternal.because(error))?;
        let engine = Engine::new(document, &pool, TerrainOptions::new().blocks_only(1.0))?;
        let streaming = Streaming::NotYet;
        *slot = Box::into_raw(Box::new(CuestaWorld {
            engine,
            pool,
            streaming,
            answer: CString::default(),
        }));
        Ok(())
    })
}

/// Frees a world, and does not save it. Null does nothing. It waits for its threads, so no callback runs once it
/// has returned.
///
/// Threads: the world's, and not within one of its callbacks. Lifetimes: it ends the world's.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_destroy(world: Option<Box<CuestaWorld>>) {
    let _ = guard(|| {
        drop(world);
        Ok(())
    });
}

/// Writes all that is unsaved to the world's file, and returns once that is safe on disk. If it fails, the edits
/// stay in memory. While a world is being updated, it is also saved every 30 seconds.
///
/// Threads: the world's. Lifetimes: nothing is kept.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_save(world: Option<&mut CuestaWorld>) -> CuestaStatus {
    guard(|| Ok(given(world, "world")?.engine.save()?))
}

/// Saves to a new file whose name ends in .cuesta, which is the world's from now on. It never replaces a file.
///
/// Threads: the world's. Lifetimes: `path` is not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesta_world_save_as(
    world: Option<&mut CuestaWorld>,
    path: *const c_char,
) -> CuestaStatus {
    guard(|| {
        let engine = &mut given(world, "world")?.engine;
        // SAFETY: the caller's promise.
        engine.document.create_file(unsafe { text(path, "path") }?)?;
        Ok(engine.save()?)
    })
}

/// Runs one of the edit commands of `cuesta edit`, such as "place house 0 0", "tick 1" or "route 0 0 0 9 0 9", and
/// gives its answer as a JSON object. Some commands read the file that they name.
///
/// Threads: the world's. Lifetimes: the answer lasts until the next call that is given this world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesta_world_run(
    world: Option<&mut CuestaWorld>,
    command: *const c_char,
    answer: Option<&mut MaybeUninit<*const c_char>>,
) -> CuestaStatus {
    guard(|| {
        let world = given(world, "world")?;
        let answer = given(answer, "answer")?;
        // SAFETY: the caller's promise.
        let json = world.engine.document.run(unsafe { text(command, "command") }?)?.to_json();
        answer.write(world.lend(&json.to_string()));
        Ok(())
    })
}
