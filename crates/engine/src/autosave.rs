//! Keeps the window's world safe: saves on another thread, and asks before anything is lost.

use std::{
    path::{Path, PathBuf},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use anyhow::anyhow;

use crate::{document::Document, output::free_name, source::Pose};

const AUTOSAVE: Duration = Duration::from_secs(30);
/// How soon a save that has failed is tried again.
const RETRY: Duration = Duration::from_secs(3);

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

pub(super) struct Keeper {
    /// A save that is being written, and whether the user asked for it.
    running: Option<(JoinHandle<anyhow::Result<()>>, bool)>,
    is_asked_for: bool,
    last: Instant,
    has_failed: bool,
    question: Option<Question>,
}

impl Keeper {
    pub(super) fn new() -> Self {
        Self {
            running: None,
            is_asked_for: false,
            last: Instant::now(),
            has_failed: false,
            question: None,
        }
    }

    pub(super) fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    pub(super) fn dismiss(&mut self) {
        self.question = None;
    }

    fn ask(&mut self, document: &Document, then: Then, problem: Option<String>) {
        let own = document.file.as_ref().map(|file| file.path());
        let name =
            own.unwrap_or_else(|| free_name("".as_ref(), "world", "cuesta")).display().to_string();
        self.question = Some(Question { then, name, problem });
    }

    pub(super) fn save_soon(&mut self, document: &Document) {
        match document.file {
            Some(_) => self.is_asked_for = true,
            None => self.ask(document, Then::Stay, None),
        }
    }

    /// Starts a save if one is due. Returns how one ended, if that is worth telling.
    pub(super) fn tend(
        &mut self,
        document: &mut Document,
        pose: Pose,
    ) -> Option<anyhow::Result<()>> {
        if let Some((thread, was_asked_for)) =
            self.running.take_if(|(thread, _)| thread.is_finished())
        {
            let result = thread.join().unwrap_or_else(|_| Err(anyhow!("saving panicked")));
            let had_failed = std::mem::replace(&mut self.has_failed, result.is_err());
            return Some(result).filter(|result| was_asked_for || had_failed || result.is_err());
        }
        let interval = if self.has_failed { RETRY } else { AUTOSAVE };
        let is_due =
            self.is_asked_for || self.last.elapsed() > interval && document.world.has_unsaved();
        if is_due && self.running.is_none() && document.file.is_some() {
            let was_asked_for = std::mem::take(&mut self.is_asked_for);
            self.last = Instant::now();
            document.keep_pose(pose);
            let thread = document.save().and_then(|job| {
                Ok(thread::Builder::new().name("cuesta-save".into()).spawn(job)?)
            });
            return thread
                .map(|thread| self.running = Some((thread, was_asked_for)))
                .err()
                .map(Err);
        }
        None
    }

    /// Saves a world that has a file, and waits for that.
    pub(super) fn finish(&mut self, document: &mut Document, pose: Pose) -> anyhow::Result<()> {
        // Whatever that one failed to write, this one has too.
        let _ = self.running.take().map(|(thread, _)| thread.join());
        document.keep_pose(pose);
        if document.file.is_some() { document.save()?() } else { Ok(()) }
    }

    /// Gives `then` back if nothing would be lost. Otherwise it asks.
    pub(super) fn leave(
        &mut self,
        document: &mut Document,
        pose: Pose,
        then: Then,
    ) -> Option<Then> {
        match self.finish(document, pose) {
            Ok(()) if !document.world.has_unsaved() => return Some(then),
            result => self.ask(document, then, result.err().map(|error| format!("{error:#}"))),
        }
        None
    }

    /// Shows the question, if there is one, and returns what to do once it is answered.
    pub(super) fn show(
        &mut self,
        ctx: &egui::Context,
        document: &mut Document,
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
        if saves {
            let stem = name.trim();
            let path = if crate::source::has_extension(stem.as_ref(), "cuesta") {
                stem.to_owned()
            } else {
                format!("{stem}.cuesta")
            };
            let is_own = document.file.as_ref().is_some_and(|file| file.path() == Path::new(&path));
            let created = if is_own { Ok(()) } else { document.create_file(path.as_ref()) };
            self.is_asked_for = created.is_ok();
            if let Err(error) = created.and_then(|()| {
                if then == Then::Stay { Ok(()) } else { self.finish(document, pose) }
            }) {
                self.question = Some(Question { then, name, problem: Some(format!("{error:#}")) });
                return None;
            }
        }
        (!cancels).then_some(then)
    }
}
