//! What is always at hand: the crosshair, the hotbar, loading progress, and the keys.

use cuesta_world::Registry;
use egui::{Align2, Color32, ColorImage, RichText, Stroke, TextureHandle, TextureOptions, vec2};

use super::{
    block_tool::BlockTool,
    controls::{ACTIONS, Preferences},
    icon::icon,
};

#[derive(Default)]
pub(super) struct Hud {
    pub(super) shows_help: bool,
    icons: Option<Icons>,
    /// The most that has been pending since the terrain was last settled.
    most_pending: usize,
}

/// The hotbar's pictures, and the blocks that they were made from.
struct Icons {
    registry: Registry,
    row: [&'static str; 9],
    pictures: [TextureHandle; 9],
}

pub(super) fn crosshair(ctx: &egui::Context) {
    let painter = ctx.layer_painter(egui::LayerId::background());
    let centre = ctx.content_rect().center();
    for stroke in
        [Stroke::new(3.5, Color32::from_black_alpha(110)), Stroke::new(1.5, Color32::WHITE)]
    {
        for arm in [vec2(7.0, 0.0), vec2(0.0, 7.0)] {
            painter.line_segment([centre - arm, centre + arm], stroke);
        }
    }
}

/// The hint that is otherwise only in the window's title.
pub(super) fn status(ctx: &egui::Context, text: &str) {
    let painter = ctx.layer_painter(egui::LayerId::background());
    let galley =
        painter.layout_no_wrap(text.to_owned(), egui::FontId::proportional(13.0), Color32::WHITE);
    let rect = Align2::CENTER_BOTTOM
        .anchor_size(ctx.content_rect().center_bottom() - vec2(0.0, 68.0), galley.size());
    painter.rect_filled(rect.expand2(vec2(7.0, 3.0)), 6.0, Color32::from_black_alpha(170));
    painter.galley(rect.min, galley, Color32::WHITE);
}

impl Hud {
    pub(super) fn hotbar(&mut self, ctx: &egui::Context, registry: &Registry, tool: &BlockTool) {
        let load = |name: &str| {
            // Resolving a name that is no colour changes nothing.
            let picture = icon(registry, registry.clone().resolve(name).unwrap_or_default());
            let image = ColorImage::from_rgba_unmultiplied([picture.width() as usize; 2], &picture);
            ctx.load_texture(name, image, TextureOptions::NEAREST)
        };
        let row = tool.row();
        self.icons.take_if(|old| old.registry != *registry || old.row != row);
        let new = || Icons { registry: registry.clone(), row, pictures: row.map(load) };
        let icons = &self.icons.get_or_insert_with(new).pictures;
        let painter = ctx.layer_painter(egui::LayerId::background());
        let screen = ctx.content_rect();
        let step = (screen.width() / 12.0).min(46.0);
        let bar = Align2::CENTER_BOTTOM
            .anchor_size(screen.center_bottom() - vec2(0.0, 10.0), vec2(9.0 * step, step));
        painter.rect_filled(bar.expand(3.0), 6.0, Color32::from_black_alpha(200));
        for (index, icon) in icons.iter().enumerate() {
            let slot = egui::Rect::from_min_size(
                bar.min + vec2(index as f32 * step, 0.0),
                vec2(step, step),
            )
            .shrink(4.0);
            painter.image(
                icon.id(),
                slot,
                egui::Rect::from_min_max([0.0; 2].into(), [1.0; 2].into()),
                Color32::WHITE,
            );
            painter.text(
                slot.min + vec2(2.0, 0.0),
                Align2::LEFT_TOP,
                index + 1,
                egui::FontId::monospace(10.0),
                Color32::WHITE,
            );
            if index == tool.chosen {
                painter.rect_stroke(
                    slot,
                    2.0,
                    Stroke::new(2.5, Color32::WHITE),
                    egui::StrokeKind::Outside,
                );
            }
        }
    }

    /// The few jobs that moving always leaves are not worth a bar.
    pub(super) fn progress(&mut self, ctx: &egui::Context, pending: usize) {
        self.most_pending = if pending < 16 { 0 } else { self.most_pending.max(pending) };
        if self.most_pending > 200 {
            let bar = egui::ProgressBar::new(1.0 - pending as f32 / self.most_pending as f32)
                .text("loading")
                .desired_width(180.0);
            egui::Area::new("progress".into())
                .anchor(Align2::CENTER_BOTTOM, [0.0, -94.0])
                .interactable(false)
                .show(ctx, |ui| ui.add(bar));
        }
    }

    pub(super) fn help(&mut self, ctx: &egui::Context, preferences: &Preferences) {
        const FIXED: [(&str, &str); 5] = [
            ("Click, Esc", "Take the mouse, and free it"),
            ("Left, right button", "Dig, build or open"),
            ("1 to 9; 0", "Choose a block; a row"),
            ("Wheel", "Flying speed"),
            ("Z, Y", "Undo, redo"),
        ];
        let window = egui::Window::new("Keys")
            .open(&mut self.shows_help)
            .collapsible(false)
            .resizable(false);
        window
            .anchor(Align2::RIGHT_TOP, [-8.0, 8.0])
            .vscroll(true)
            .default_size([250.0, 480.0])
            .show(ctx, |ui| {
                egui::Grid::new("keys").spacing([16.0, 1.0]).show(ui, |ui| {
                    let bound =
                        ACTIONS.map(|(action, _, what)| (preferences.key_name(action), what));
                    for (key, what) in
                        FIXED.map(|(key, what)| (key.to_owned(), what)).into_iter().chain(bound)
                    {
                        ui.label(RichText::new(key).strong());
                        ui.label(what);
                        ui.end_row();
                    }
                });
            });
    }
}
