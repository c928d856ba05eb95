//! The panel of figures and live settings.

use std::collections::VecDeque;

use clap::ValueEnum;
use cuesta_formats::Source;
use cuesta_renderer::Renderer;
use cuesta_terrain::Relief;
use egui::{Align2, Color32, Slider, Ui};

use super::{
    controls::{ACTIONS, Action, Preferences},
    ticking::Ticking,
};
use crate::{cli::ViewChoice, document, stage::Stage};

/// What a changed setting needs.
pub(super) enum Request {
    Restream,
    Regenerate(u64, Relief),
}

#[derive(Default)]
pub(super) struct Panel {
    pub(super) is_open: bool,
    /// The action that the next key is bound to.
    pub(super) rebinding: Option<Action>,
    frame_ms: VecDeque<f32>,
    /// Hills as they are being set, until the mouse lets go.
    hills: Option<(u64, Relief)>,
    is_stream_stale: bool,
}

const PLOTTED: usize = 120;

impl Panel {
    pub(super) fn note_frame(&mut self, seconds: f64) {
        self.frame_ms.push_back(1e3 * seconds as f32);
        self.frame_ms.drain(..self.frame_ms.len().saturating_sub(PLOTTED));
    }

    pub(super) fn show(
        &mut self,
        ctx: &egui::Context,
        stage: &mut Stage,
        renderer: &Renderer,
        preferences: &mut Preferences,
        ticking: &mut Ticking,
    ) -> Option<Request> {
        let mut is_open = self.is_open;
        let window = egui::Window::new("Figures and settings")
            .open(&mut is_open)
            .collapsible(false)
            .resizable(false);
        window
            .anchor(Align2::RIGHT_TOP, [-8.0, 8.0])
            .vscroll(true)
            .default_size([270.0, 640.0])
            .show(ctx, |ui| {
                self.plot(ui);
                figures(ui, stage, renderer);
                ui.separator();
                self.picture(ui, stage);
                let mut is_on = ticking.is_on();
                if ui.checkbox(&mut is_on, "Water flows, and sand falls").changed() {
                    ticking.switch(&mut stage.engine.document, is_on);
                }
                if let Some(&Source::Hills(seed, relief)) = document::source(&stage.engine.document)
                {
                    let mut hills = self.hills.unwrap_or((seed, relief));
                    ui.collapsing("Hills", |ui| shape(ui, &mut hills));
                    self.hills = Some(hills).filter(|&hills| hills != (seed, relief));
                }
                ui.collapsing("Controls", |ui| self.controls(ui, preferences));
            });
        self.is_open = is_open;
        if ctx.input(|input| input.pointer.any_down()) || ctx.text_edit_focused() {
            return None;
        }
        let restream = std::mem::take(&mut self.is_stream_stale).then_some(Request::Restream);
        self.hills.take().map(|(seed, relief)| Request::Regenerate(seed, relief)).or(restream)
    }

    fn plot(&self, ui: &mut Ui) {
        let (response, painter) =
            ui.allocate_painter(egui::vec2(ui.available_width(), 48.0), egui::Sense::hover());
        let area = response.rect;
        let longest = self.frame_ms.iter().fold(20.0, |longest, &ms| ms.max(longest));
        let point = |(i, ms): (usize, &f32)| {
            area.lerp_inside([i as f32 / PLOTTED as f32, 1.0 - ms / longest])
        };
        painter.rect_filled(area, 3.0, Color32::from_black_alpha(160));
        painter.line(
            self.frame_ms.iter().enumerate().map(point).collect(),
            egui::Stroke::new(1.0, Color32::LIGHT_GREEN),
        );
        let text =
            format!("{:.1} ms; the top is {longest:.0}", self.frame_ms.back().unwrap_or(&0.0));
        painter.text(
            area.left_bottom(),
            Align2::LEFT_BOTTOM,
            text,
            egui::FontId::monospace(10.0),
            Color32::WHITE,
        );
    }

    fn picture(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let distance = Slider::new(&mut stage.distance, 256.0..=1_048_576.0)
            .logarithmic(true)
            .integer()
            .text("Distance");
        self.is_stream_stale |= ui.add(distance.clamping(egui::SliderClamping::Edits)).changed();
        let detail = Slider::new(&mut stage.detail, 0.5..=8.0)
            .text("Detail")
            .clamping(egui::SliderClamping::Edits);
        self.is_stream_stale |= ui.add(detail).changed();
        ui.add(Slider::new(&mut stage.hours, 0.0..=24.0).text("Time"));
        ui.add(
            Slider::new(&mut stage.shadow_distance, 0.0..=20_000.0)
                .logarithmic(true)
                .smallest_positive(20.0)
                .integer()
                .text("Shadows"),
        );
        ui.horizontal(|ui| {
            for (&view, name) in
                ViewChoice::value_variants().iter().zip(["Shaded", "Albedo", "Wires", "Levels"])
            {
                ui.selectable_value(&mut stage.view, view, name);
            }
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut stage.culling.frustum, "Frustum");
            ui.checkbox(&mut stage.culling.facing, "Facing");
            ui.checkbox(&mut stage.culling.occlusion, "Occlusion");
        });
    }

    fn controls(&mut self, ui: &mut Ui, preferences: &mut Preferences) {
        ui.checkbox(&mut preferences.vsync, "Vsync");
        ui.checkbox(&mut preferences.invert_look, "Inverted look");
        ui.add(
            Slider::new(&mut preferences.mouse_speed, 0.1..=10.0)
                .logarithmic(true)
                .text("Mouse speed"),
        );
        egui::Grid::new("bindings").show(ui, |ui| {
            for (action, _, what) in ACTIONS {
                ui.label(what);
                let key = if self.rebinding == Some(action) {
                    "press a key".to_owned()
                } else {
                    preferences.key_name(action)
                };
                if ui.button(key).clicked() {
                    self.rebinding = Some(action);
                }
                ui.end_row();
            }
        });
    }
}

fn shape(ui: &mut Ui, (seed, relief): &mut (u64, Relief)) {
    ui.horizontal(|ui| {
        let mut text = seed.to_string();
        ui.add(egui::TextEdit::singleline(&mut text).desired_width(130.0));
        *seed = if text.is_empty() { 0 } else { text.parse().unwrap_or(*seed) };
        *seed = seed.wrapping_add(ui.button("Next seed").clicked().into());
    });
    ui.add(Slider::new(&mut relief.width, 0.25..=4.0).logarithmic(true).text("Width"));
    ui.add(Slider::new(&mut relief.height, 0.25..=4.0).logarithmic(true).text("Height"));
    ui.add(Slider::new(&mut relief.octaves, 1..=8).text("Octaves"));
    ui.add(Slider::new(&mut relief.gain, 0.2..=0.7).text("Gain"));
}

fn figures(ui: &mut Ui, stage: &Stage, renderer: &Renderer) {
    let terrain = stage.engine.terrain().stats();
    let gpu = renderer.stats();
    let report = renderer.reports().first().copied().unwrap_or_default();
    let [resident, framed, facing, drawn] =
        [gpu.quads, report.in_frustum, report.facing, report.drawn].map(|quads| quads / 1000);
    let ms = |time: std::time::Duration| 1e3 * time.as_secs_f64();
    let times = report.times;
    let drawing = report.times.opaque + report.times.sky + report.times.translucent;
    egui::Grid::new("figures").spacing([12.0, 1.0]).show(ui, |ui| {
        for (name, value) in [
            (
                "Pool",
                format!("{} workers, {} jobs queued", stage.pool.workers(), stage.pool.queued()),
            ),
            ("Waiting", format!("{} to build, {} to upload", terrain.pending, gpu.waiting_batches)),
            ("Tiles", format!("{} at detail {:.2}", terrain.tiles, terrain.detail)),
            ("Due", format!("{} blocks", stage.engine.document.ticks.due())),
            ("Quads", format!("{resident} k, {drawn} k drawn")),
            ("Culling", format!("{framed} k in view, {facing} k facing")),
            (
                "Memory",
                format!("{} MiB, {} MiB on the GPU", terrain.bytes >> 20, gpu.gpu_bytes >> 20),
            ),
            (
                "GPU, ms",
                format!(
                    "shade {:.1}, cull {:.1}, draw {:.1}",
                    ms(times.shadows),
                    ms(times.occluders + times.culling),
                    ms(drawing)
                ),
            ),
        ] {
            ui.label(name);
            ui.strong(value);
            ui.end_row();
        }
    });
}
