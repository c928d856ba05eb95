//! Choosing a file to open. It is drawn in the window, since on Wayland a dropped file never arrives.

use std::path::PathBuf;

use egui_file_dialog::{DialogState, FileDialog};

#[derive(Default)]
pub(super) struct OpenDialog(Option<FileDialog>);

impl OpenDialog {
    pub(super) fn is_open(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn open(&mut self) {
        let dialog = FileDialog::new().title("Open a world, a model, a heightmap or a pack");
        self.0
            .insert(
                dialog.anchor(egui::Align2::CENTER_CENTER, [0.0; 2]).default_size([560.0, 340.0]),
            )
            .pick_file();
    }

    pub(super) fn dismiss(&mut self) {
        self.0 = None;
    }

    /// Returns the file, once one has been chosen.
    pub(super) fn show(&mut self, ctx: &egui::Context) -> Option<PathBuf> {
        self.0.as_mut()?.update(ctx);
        self.0.take_if(|dialog| *dialog.state() != DialogState::Open)?.take_picked()
    }
}
