//! The dialog that asks for a file's name, and asks before anything is lost.

use std::path::{Path, PathBuf};

use cuesta_engine::{Document, Engine};

use crate::{
    document,
    output::free_name,
    source::{Pose, has_extension},
};

/// What the user wants to do once the world is safe.
#[derive(Clone, PartialEq)]
pub(super) enum Then {
    Stay,
    Close,
    Open(PathBuf),
    /// Other hills, of this seed and shape.
    Regenerate(u64, cuesta_terrain::Relief),
}

struct Question {
    then: Then,
    name: String,
    problem: Option<String>,
}

#[derive(Default)]
pub(super) struct SaveDialog {
    question: Option<Question>,
}

impl SaveDialog {
    pub(super) fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    pub(super) fn dismiss(&mut self) {
        self.question = None;
    }

    fn ask(&mut self, document: &Document, then: Then, problem: Option<String>) {
        let own = document.file().map(|file| file.path());
        let name =
            own.unwrap_or_else(|| free_name("".as_ref(), "world", "cuesta")).display().to_string();
        self.question = Some(Question { then, name, problem });
    }

    /// Saves in the background, or asks for a name if the world has no file.
    pub(super) fn save_or_ask(&mut self, engine: &mut Engine) {
        match engine.document.file() {
            Some(_) => engine.save_soon(),
            None => self.ask(&engine.document, Then::Stay, None),
        }
    }

    /// Gives `then` back if nothing would be lost. Otherwise it asks.
    pub(super) fn leave(&mut self, engine: &mut Engine, pose: Pose, then: Then) -> Option<Then> {
        document::keep_pose(&mut engine.document, pose);
        let saved = if engine.document.can_save() { engine.save() } else { Ok(()) };
        if saved.is_ok() && !engine.document.world.has_unsaved() {
            return Some(then);
        }
        self.ask(&engine.document, then, saved.err().map(|error| error.to_string()));
        None
    }

    /// Shows the question, if there is one, and returns what to do once it is answered.
    pub(super) fn show(
        &mut self,
        ctx: &egui::Context,
        engine: &mut Engine,
        pose: Pose,
    ) -> Option<Then> {
        let question = self.question.as_mut()?;
        let mut saves = ctx.input(|input| input.key_pressed(egui::Key::Enter));
        let mut discards =
            ctx.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::D));
        let mut cancels = false;
        egui::Modal::new("save".into()).show(ctx, |ui| {
            ui.set_width(260.0);
            ui.heading("Save this world?");
            ui.text_edit_singleline(&mut question.name).request_focus();
            if let Some(problem) = &question.problem {
                ui.colored_label(egui::Color32::LIGHT_RED, problem);
                ui.label("Try again, or give another name.");
            }
            ui.horizontal(|ui| {
                saves |= ui.button("Save").on_hover_text("Enter").clicked();
                discards |= question.then != Then::Stay
                    && ui.button("Don't save").on_hover_text("Ctrl+D").clicked();
                cancels = ui.button("Cancel").on_hover_text("Esc").clicked();
            });
        });
        let Question { then, name, .. } =
            self.question.take_if(|_| saves || discards || cancels)?;
        if saves && let Err(error) = save_as(engine, &name, pose, &then) {
            self.question = Some(Question { then, name, problem: Some(format!("{error:#}")) });
            return None;
        }
        (!cancels).then_some(then)
    }
}

/// Saves under the name that was typed. It waits for the save only if the world is about to be left.
fn save_as(engine: &mut Engine, name: &str, pose: Pose, then: &Then) -> anyhow::Result<()> {
    let name = name.trim();
    let path = if has_extension(Path::new(name), "cuesta") {
        PathBuf::from(name)
    } else {
        PathBuf::from(format!("{name}.cuesta"))
    };
    let is_own_file = engine.document.file().is_some_and(|file| file.path() == path);
    if !is_own_file {
        engine.document.create_file(&path).map_err(document::with_advice)?;
    }
    document::keep_pose(&mut engine.document, pose);
    if *then == Then::Stay {
        engine.save_soon();
    } else {
        engine.save()?;
    }
    Ok(())
}
