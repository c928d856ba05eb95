//! The switch that says whether a game should run a world's ticks.

use cuesta_world::StoreError;

use super::Document;

/// `on` or `off`. A file from before there were ticks has neither.
const NOTE: &str = "ticks/switch";

impl Document {
    /// Whether a game should update the [ticks](Document::ticks). It is on in a new world, and off in one that
    /// was built before anything moved, where a roof of sand may be meant to stay.
    ///
    /// # Errors
    /// If the file cannot be read.
    pub fn runs_ticks(&self) -> Result<bool, StoreError> {
        Ok(self.world.note(NOTE)?.map_or(self.file.is_none(), |note| *note == *b"on"))
    }

    /// Sets that switch, which is saved with the world. It moves nothing itself.
    pub fn set_runs_ticks(&mut self, runs: bool) {
        self.world.pin_note(NOTE, Some(if runs { b"on" } else { b"off" }));
    }
}
