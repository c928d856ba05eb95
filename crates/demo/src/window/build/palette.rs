//! Build mode's panel, and the names over buildings.

use cuesta_engine::Document;
use cuesta_ground::{Blueprint, Building};
use cuesta_renderer::Camera;
use cuesta_world::{EditError, Face, Registry};
use egui::{Align2, Color32, RichText, TextureHandle, vec2};
use glam::{DVec3, IVec3};

use super::{BuildMode, Tool, thumbnail};
use crate::window::controls::{Action, Preferences};

const SURFACES: [&str; 7] = ["path", "grass", "soil", "sand", "planks", "snow", "water"];
/// There are too many of these to label.
const UNLABELLED: [&str; 4] = ["wall", "lantern", "oak", "pine"];

pub(super) struct Entry {
    pub(super) blueprint: Blueprint,
    picture: Option<TextureHandle>,
}

impl Entry {
    pub(super) fn new(blueprint: Blueprint) -> Self {
        Self { blueprint, picture: None }
    }

    fn button(
        &mut self,
        ui: &mut egui::Ui,
        registry: &Registry,
        is_chosen: bool,
    ) -> egui::Response {
        let name = self.blueprint.name();
        let model = self.blueprint.model();
        let picture = self.picture.get_or_insert_with(|| {
            ui.ctx().load_texture(name, thumbnail::of(model, registry), Default::default())
        });
        let button = egui::Button::image((picture.id(), vec2(52.0, 52.0))).selected(is_chosen);
        ui.add(button).on_hover_text(name)
    }
}

impl BuildMode {
    pub(in crate::window) fn show(
        &mut self,
        ctx: &egui::Context,
        document: &mut Document,
        camera: &Camera,
        keys: &Preferences,
    ) -> Result<(), EditError> {
        self.label_buildings(ctx, document, camera);
        let window = egui::Window::new("Build")
            .title_bar(false)
            .resizable(false)
            .anchor(Align2::LEFT_TOP, [8.0, 8.0]);
        let mut outcome = Ok(());
        window.show(ctx, |ui| {
            ui.set_width(196.0);
            // Without the least height, it would keep to the room that it had in the last frame.
            let room = ctx.content_rect().height() - 32.0;
            let area = egui::ScrollArea::vertical().min_scrolled_height(room).max_height(room);
            outcome = area.show(ui, |ui| self.palette(ui, document, keys)).inner;
        });
        outcome
    }

    fn palette(
        &mut self,
        ui: &mut egui::Ui,
        document: &mut Document,
        keys: &Preferences,
    ) -> Result<(), EditError> {
        let mut stepped = Ok(false);
        let registry = document.world.registry().clone();
        let mut tool = self.tool;
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        ui.horizontal(|ui| {
            for name in SURFACES {
                let Some(block) = registry.find(name) else { continue };
                let [r, g, b, _] = registry.mean_color(block, Face::PosY);
                let edge = egui::Stroke::new(
                    2.0,
                    if tool == Tool::Paint(block) { Color32::WHITE } else { Color32::TRANSPARENT },
                );
                let swatch = egui::Button::new("")
                    .fill(Color32::from_rgb(r, g, b))
                    .stroke(edge)
                    .min_size(vec2(24.0, 24.0));
                if ui.add(swatch).on_hover_text(format!("Paint with {name}")).clicked() {
                    tool = Tool::Paint(block);
                }
            }
        });
        for (row, entries) in self.entries.chunks_mut(3).enumerate() {
            ui.horizontal(|ui| {
                for (index, entry) in (3 * row..).zip(entries) {
                    if entry.button(ui, &registry, tool == Tool::Place(index)).clicked() {
                        tool = Tool::Place(index);
                    }
                }
            });
        }
        ui.separator();
        ui.horizontal(|ui| {
            ui.selectable_value(&mut tool, Tool::Move, "Move");
            ui.selectable_value(&mut tool, Tool::Remove, "Remove");
            if let Some(path) = registry.find("path") {
                let button = ui.selectable_label(matches!(tool, Tool::Route(..)), "Lay a path");
                if button.on_hover_text("Between two cells, round the buildings").clicked() {
                    tool = Tool::Route(path, None);
                }
            }
        });
        ui.horizontal(|ui| {
            if ui.button("Undo").clicked() {
                stepped = document.undo();
            }
            if ui.button("Redo").clicked() {
                stepped = document.redo();
            }
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.shows_occupancy, "Occupancy");
            ui.checkbox(&mut self.shows_names, "Names");
        });
        let hints = format!(
            "{} turns. Drag the right button to orbit, the middle one to pan.",
            keys.key_name(Action::Turn)
        );
        ui.label(RichText::new(hints).small());
        self.tool = tool;
        stepped.map(drop)
    }

    fn label_buildings(&self, ctx: &egui::Context, document: &Document, camera: &Camera) {
        let top = |building: &Building| {
            let [low, high] = [building.bounds.min(), building.bounds.max()]
                .map(|end| IVec3::from(end).as_dvec3());
            DVec3::new((low.x + high.x + 1.0) / 2.0, high.y + 2.0, (low.z + high.z + 1.0) / 2.0)
        };
        let is_named = |building: &&Building| {
            let is_notable = self.shows_names && !UNLABELLED.contains(&building.name.as_str());
            self.hovered == Some(building.id)
                || is_notable && top(building).distance(camera.position()) < 300.0
        };
        let painter = ctx.layer_painter(egui::LayerId::background());
        for building in document.ground.buildings().filter(is_named).take(200) {
            let Some([x, y]) = camera.project(top(building)) else { continue };
            let text = if self.hovered == Some(building.id) {
                format!("{} {}", building.name, building.id)
            } else {
                building.name.clone()
            };
            let galley =
                painter.layout_no_wrap(text, egui::FontId::proportional(12.0), Color32::WHITE);
            let rect = Align2::CENTER_BOTTOM
                .anchor_size(egui::pos2(x, y) / ctx.pixels_per_point(), galley.size());
            painter.rect_filled(rect.expand2(vec2(5.0, 2.0)), 6.0, Color32::from_black_alpha(170));
            painter.galley(rect.min, galley, Color32::WHITE);
        }
    }
}
