//! The window's title, which has the place, the frame rate and a hint.

use std::time::Instant;

use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};

use super::viewer::Viewer;

impl Viewer<'_> {
    /// A Wayland compositor need not draw one, and GNOME's does not.
    pub(super) fn may_have_no_title(&self) -> bool {
        self.window
            .display_handle()
            .is_ok_and(|it| matches!(it.as_raw(), RawDisplayHandle::Wayland(_)))
    }

    /// What is going on, or what to do next.
    pub(super) fn status(&self) -> String {
        match &self.build {
            _ if self.save_dialog.is_asking() => "save this world?".to_owned(),
            _ if self.open_dialog.is_open() => "choose a file".to_owned(),
            _ if self.console.is_open => format!("console, {} entered", self.console.entered()),
            _ if !self.stage.engine.terrain().is_settled() => "loading".to_owned(),
            _ if self.frozen.is_some() => "frozen; F lets the terrain follow again".to_owned(),
            Some(build) => build.describe(&self.stage.engine.document),
            None if self.has_mouse => format!("building with {}", self.block_tool.block_name()),
            None => "click to look around, W A S D to fly".to_owned(),
        }
    }

    pub(super) fn write_title(&mut self) {
        let seconds = self.titled.0.elapsed().as_secs_f64();
        if seconds >= 0.25 {
            let rate = (self.frames - self.titled.1) as f64 / seconds;
            let [x, y, z] = self.pose().eye.floor().to_array();
            let status = self.status();
            let news =
                self.interface.message().map(|text| format!(" | {text}")).unwrap_or_default();
            self.window
                .set_title(&format!("Cuesta | {x} {y} {z} | {rate:.0} fps | {status}{news}"));
            self.titled = (Instant::now(), self.frames);
        }
    }
}
