//! A document that is being played: streamed round its viewers, and saved in the background.

mod autosave;

use std::{
    fmt,
    sync::Arc,
    time::{Duration, Instant},
};

use cuesta_mesher::{Batch, Pool};
use cuesta_terrain::{Terrain, TerrainError, TerrainOptions};
use glam::DVec3;

use self::autosave::Autosave;
use crate::document::{Document, DocumentError, DocumentFile};

/// A [`Document`] with its streaming and its autosave. Call [`Engine::update`] once a frame, and
/// [`Engine::close`] at the end: dropping it waits for a save that has begun, but starts none.
pub struct Engine {
    /// The world, its buildings and its file. For another document, make another engine.
    pub document: Document,
    terrain: Terrain,
    autosave: Autosave,
}

impl Engine {
    /// How often unsaved edits are saved, unless [another interval](Engine::set_autosave) is set.
    pub const AUTOSAVE_INTERVAL: Duration = Duration::from_secs(30);

    /// Streams a document on a pool's workers. Nothing is loaded until the first update.
    ///
    /// # Errors
    /// As [`Terrain::new`].
    pub fn new(
        document: Document,
        pool: &Pool,
        options: TerrainOptions,
    ) -> Result<Self, TerrainError> {
        Ok(Self {
            terrain: Terrain::new(&document.world, pool, options)?,
            document,
            autosave: Autosave::new(Self::AUTOSAVE_INTERVAL),
        })
    }

    /// Streams round the viewers, and starts a background save if one is due. Returns the meshes that
    /// have changed, for a renderer to apply in order.
    ///
    /// # Errors
    /// As [`Terrain::update`]; the next update goes on. A save that fails is told of by
    /// [`Engine::take_save_result`].
    pub fn update(
        &mut self,
        viewers: &[impl Into<DVec3> + Copy],
    ) -> Result<Vec<Batch>, TerrainError> {
        self.autosave.update(&mut self.document);
        self.terrain.update(&mut self.document.world, viewers)
    }

    /// The streaming: whether it has settled, what it holds, and a way to wait for it.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The streaming, to give it a lens or a cache. [Streaming again](Engine::restream) forgets those.
    pub fn terrain_mut(&mut self) -> &mut Terrain {
        &mut self.terrain
    }

    /// Streams and meshes everything again, with other options. Clear the renderer too.
    ///
    /// # Errors
    /// As [`Terrain::new`]. The old streaming then goes on.
    pub fn restream(&mut self, pool: &Pool, options: TerrainOptions) -> Result<(), TerrainError> {
        self.terrain = Terrain::new(&self.document.world, pool, options)?;
        Ok(())
    }

    /// Sets how often unsaved edits are saved, or with `None` that they are saved only on request.
    /// Either way, a background save that fails is tried again every three seconds.
    pub fn set_autosave(&mut self, interval: Option<Duration>) {
        self.autosave.interval = interval;
    }

    /// Asks for a background save, which the next update starts unless one is still being written.
    pub fn save_soon(&mut self) {
        self.autosave.is_requested = true;
    }

    /// Whether an update would now start a background save. That is the moment to write what changes
    /// all the time and is not worth a save of its own, such as a camera in a [note](cuesta_world::World::pin_note).
    pub fn is_save_due(&self) -> bool {
        self.autosave.is_due(&self.document)
    }

    /// How a background save has ended since the last call, if a player should be told: it failed, it
    /// was [asked for](Engine::save_soon), or it is the first to work after a failure.
    pub fn take_save_result(&mut self) -> Option<Result<(), DocumentError>> {
        self.autosave.result.take()
    }

    /// Waits for any background save, and then saves the rest on this thread.
    ///
    /// # Errors
    /// As [`Document::save`].
    pub fn save(&mut self) -> Result<(), DocumentError> {
        self.autosave.save_now(&mut self.document)
    }

    /// Saves, and lets go of the file, waiting up to two seconds for jobs that still read it.
    ///
    /// A document that has no file or is read-only is just dropped, so
    /// [give it a file](Document::save_as) first to keep its edits.
    ///
    /// # Errors
    /// If the save failed. The error says where the edits were [rescued](Document::rescue) to.
    pub fn close(mut self) -> Result<(), DocumentError> {
        let saved = match self.document.can_save() {
            true => self.save().map_err(|error| self.document.rescue(error)),
            false => Ok(()),
        };
        let file = self.document.file().cloned();
        drop(self);
        file.into_iter().for_each(release);
        saved
    }
}

/// Waits for the jobs that are still reading a file, so that it is free to open when this returns. The
/// wait is bounded, since the host may have kept a handle of its own.
fn release(file: Arc<DocumentFile>) {
    let deadline = Instant::now() + Duration::from_secs(2);
    while Arc::strong_count(&file) > 1 && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(1));
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("document", &self.document).finish_non_exhaustive()
    }
}
