//! egui: its input, its look, and the messages that pass over the picture.

use std::time::{Duration, Instant};

use egui::{Align2, Color32, RichText};
use glam::Vec2;
use winit::{event::WindowEvent, window::Window};

use crate::gpu::Drawing;

pub(super) struct Interface {
    state: egui_winit::State,
    message: Option<Message>,
    /// Shown while there is no message.
    hint: Option<String>,
}

struct Message {
    text: String,
    is_bad: bool,
    until: Instant,
}

impl Interface {
    pub(super) fn new(window: &Window) -> Self {
        let ctx = egui::Context::default();
        ctx.set_theme(egui::Theme::Dark);
        ctx.all_styles_mut(|style| {
            style.visuals.window_fill = Color32::from_rgba_unmultiplied(20, 24, 32, 244);
            style.visuals.window_shadow = egui::Shadow::NONE;
            style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(205);
            style.interaction.selectable_labels = false;
            style.animation_time = 0.0;
        });
        let scale = Some(window.scale_factor() as f32);
        Self {
            state: egui_winit::State::new(
                ctx,
                egui::ViewportId::ROOT,
                window,
                scale,
                None,
                Some(4096),
            ),
            message: None,
            hint: None,
        }
    }

    pub(super) fn handle(&mut self, window: &Window, event: &WindowEvent) {
        let _ = self.state.on_window_event(window, event);
    }

    /// Whether a pixel is on a panel. egui's own answer is a frame old.
    pub(super) fn covers(&self, pixel: Vec2) -> bool {
        let ctx = self.state.egui_ctx();
        let layer = ctx.layer_id_at(egui::pos2(pixel.x, pixel.y) / ctx.pixels_per_point());
        layer.is_some_and(|layer| layer.order != egui::Order::Background)
    }

    pub(super) fn is_typing(&self) -> bool {
        self.state.egui_ctx().text_edit_focused()
    }

    /// Returns whether a field had the keys. egui would let go of them only in the next frame.
    pub(super) fn stop_typing(&self) -> bool {
        let was_typing = self.is_typing();
        self.state.egui_ctx().memory_mut(egui::Memory::stop_text_input);
        was_typing
    }

    pub(super) fn tell(&mut self, text: impl Into<String>) {
        let until = Instant::now() + Duration::from_secs(4);
        self.message = Some(Message { text: text.into(), is_bad: false, until });
    }

    pub(super) fn complain(&mut self, error: impl Into<anyhow::Error>) {
        let until = Instant::now() + Duration::from_secs(8);
        self.message = Some(Message { text: format!("{:#}", error.into()), is_bad: true, until });
    }

    /// Says something for as long as it holds.
    pub(super) fn set_hint(&mut self, hint: Option<String>) {
        self.hint = hint;
    }

    fn fresh_message(&self) -> Option<&Message> {
        self.message.as_ref().filter(|message| Instant::now() < message.until)
    }

    pub(super) fn message(&self) -> Option<&str> {
        self.fresh_message().map(|message| message.text.as_str()).or(self.hint.as_deref())
    }

    pub(super) fn begin(&mut self, window: &Window) -> (egui::Context, egui::RawInput) {
        let mut input = self.state.take_egui_input(window);
        // A text field drops what is typed after Enter in the same frame, so that waits for the next.
        let is_enter = |event: &egui::Event| {
            matches!(event, egui::Event::Key { key: egui::Key::Enter, pressed: true, .. })
        };
        if let Some(enter) = input.events.iter().position(is_enter) {
            self.state.egui_input_mut().events = input.events.split_off(enter + 1);
        }
        (self.state.egui_ctx().clone(), input)
    }

    pub(super) fn show_message(&self, ctx: &egui::Context) {
        let Some(text) = self.message() else { return };
        let is_bad = self.fresh_message().is_some_and(|message| message.is_bad);
        egui::Area::new("message".into())
            .anchor(Align2::CENTER_TOP, [0.0, 14.0])
            .interactable(false)
            .show(ctx, |ui| {
                egui::Frame::popup(ui.style()).show(ui, |ui| {
                    ui.set_max_width(0.5 * ctx.content_rect().width());
                    ui.label(RichText::new(text).size(15.0).color(if is_bad {
                        Color32::LIGHT_RED
                    } else {
                        Color32::WHITE
                    }));
                });
            });
    }

    pub(super) fn end(
        &mut self,
        window: &Window,
        output: egui::FullOutput,
        has_mouse: bool,
    ) -> Drawing {
        let egui::FullOutput {
            mut platform_output, textures_delta, shapes, pixels_per_point, ..
        } = output;
        if has_mouse {
            platform_output.cursor_icon = egui::CursorIcon::None;
        }
        self.state.handle_platform_output(window, platform_output);
        let primitives = self.state.egui_ctx().tessellate(shapes, pixels_per_point);
        Drawing { primitives, pixels_per_point, textures: textures_delta }
    }
}
