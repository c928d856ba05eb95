//! When the window lets water flow and sand fall.

use cuesta_engine::Document;
use cuesta_world::{EditError, StoreError};

const SECONDS_PER_TICK: f64 = 0.1;
/// A few milliseconds' work. A larger tick takes several frames.
const BUDGET: usize = 8192;
/// Slow frames catch up by at most so many ticks each.
const MOST_OWED: f64 = 3.0;

#[derive(Default)]
pub(super) struct Ticking {
    is_on: bool,
    /// The ticks whose time has come.
    owed: f64,
}

impl Ticking {
    /// As a document's switch says. Edits are followed either way, so that turning it on only ends a pause.
    pub(super) fn new(document: &mut Document) -> Result<Self, StoreError> {
        document.ticks.follow(&mut document.world)?;
        Ok(Self { is_on: document.runs_ticks()?, owed: 0.0 })
    }

    pub(super) fn is_on(&self) -> bool {
        self.is_on
    }

    pub(super) fn switch(&mut self, document: &mut Document, is_on: bool) {
        self.is_on = is_on;
        document.set_runs_ticks(is_on);
    }

    pub(super) fn advance(
        &mut self,
        document: &mut Document,
        seconds: f64,
    ) -> Result<(), EditError> {
        let Document { ticks, world, .. } = document;
        if !self.is_on {
            return Ok(ticks.follow(world)?);
        }
        self.owed = (self.owed + seconds / SECONDS_PER_TICK).min(MOST_OWED);
        while self.owed >= 1.0 && ticks.update(world, BUDGET)?.has_ended {
            self.owed -= 1.0;
        }
        Ok(())
    }
}
