//! A line to type edit commands in, and their answers.

use std::collections::VecDeque;

use egui::{Align2, Color32, Key, RichText};

#[derive(Default)]
pub(super) struct Console {
    pub(super) is_open: bool,
    line: String,
    /// Each with whether it is an error.
    log: VecDeque<(String, bool)>,
    history: Vec<String>,
    /// How far back in the history the line is from.
    back: usize,
}

impl Console {
    pub(super) fn print(&mut self, text: String, is_error: bool) {
        self.log.push_back((text, is_error));
        self.log.drain(..self.log.len().saturating_sub(12));
    }

    pub(super) fn entered(&self) -> usize {
        self.history.len()
    }

    /// Returns a line that has been entered.
    pub(super) fn show(&mut self, ctx: &egui::Context) -> Option<String> {
        let window = egui::Window::new("Console").title_bar(false).resizable(false);
        let [enter, up, down] = [Key::Enter, Key::ArrowUp, Key::ArrowDown]
            .map(|key| ctx.input(|input| input.key_pressed(key)));
        if up || down {
            self.back =
                (self.back + usize::from(up)).saturating_sub(down.into()).min(self.history.len());
            self.line =
                self.history.get(self.history.len() - self.back).cloned().unwrap_or_default();
        }
        window.anchor(Align2::RIGHT_BOTTOM, [-8.0, -64.0]).show(ctx, |ui| {
            ui.set_width((ctx.content_rect().width() - 32.0).clamp(40.0, 560.0));
            for (text, is_error) in &self.log {
                ui.label(RichText::new(text).monospace().color(if *is_error {
                    Color32::LIGHT_RED
                } else {
                    Color32::LIGHT_GRAY
                }));
            }
            // Before the field, so that what is typed in the frame that opens it is not lost.
            let id = egui::Id::new("console line");
            ui.memory_mut(|memory| memory.request_focus(id));
            let field = egui::TextEdit::singleline(&mut self.line)
                .id(id)
                .code_editor()
                .desired_width(f32::INFINITY);
            ui.add(field.char_limit(cuesta_engine::MAX_LINE).hint_text("help lists the commands"));
        });
        let line = std::mem::take(enter.then_some(&mut self.line)?);
        self.print(format!("> {line}"), false);
        self.history.push(line.clone());
        self.back = 0;
        Some(line)
    }
}
