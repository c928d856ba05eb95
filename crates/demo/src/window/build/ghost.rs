//! What build mode draws in the world: the ghost, and the colours on cells.

use std::f32::consts::FRAC_PI_2;

use cuesta_ground::{Blueprint, Cell, Ground, Refusal, Site};
use cuesta_renderer::{Overlay, Prop};
use glam::{Affine3A, IVec3, Quat, vec3};

use crate::stage;

const GREEN: [u8; 4] = [70, 230, 110, 150];
const RED: [u8; 4] = [255, 30, 30, 215];
const PALE: [u8; 4] = [255, 255, 255, 70];
const AMBER: [u8; 4] = [255, 170, 30, 70];

/// A model that is meshed already, turned and put on a site.
pub(super) fn prop(model: u32, blueprint: &Blueprint, turns: i32, site: &Site) -> Prop {
    let [x, _, z] = blueprint.model().bounds().size().map(|side| side as f32);
    let shift = [vec3(0.0, 0.0, 0.0), vec3(0.0, 0.0, x), vec3(x, 0.0, z), vec3(z, 0.0, 0.0)]
        [turns as usize & 3];
    let turned =
        Affine3A::from_rotation_translation(Quat::from_rotation_y(turns as f32 * FRAC_PI_2), shift);
    let tint = match site.refusal {
        None => [170, 255, 180, 190],
        Some(Refusal::NotLoaded) => [255, 255, 255, 120],
        Some(_) => [255, 140, 130, 140],
    };
    // A little off the blocks, so that it does not flicker where it lies in a real building.
    Prop::new(model, IVec3::from(site.corner).as_dvec3() + 0.03).transform(turned).tint(tint)
}

/// All that the marks on cells depend on.
#[derive(Clone, PartialEq)]
pub(super) struct Marks {
    pub(super) revision: u64,
    pub(super) centre: Cell,
    pub(super) shows_occupancy: bool,
    pub(super) site: Option<Site>,
    pub(super) brush: Option<Cell>,
    pub(super) path_start: Option<Cell>,
    /// The building under the cursor, and whether a click would remove it.
    pub(super) hovered: Option<(u64, bool)>,
}

impl Marks {
    pub(super) fn overlay(&self, ground: &Ground) -> Overlay {
        let mut marks = stage::buildings_near(
            ground,
            self.centre,
            if self.shows_occupancy { AMBER } else { [0; 4] },
        );
        let mut mark = |cells: &mut dyn Iterator<Item = Cell>, color| {
            marks.extend(cells.map(|cell| ([cell.x, cell.z], color)))
        };
        if let Some((building, is_doomed)) =
            self.hovered.and_then(|(id, is_doomed)| Some((ground.building(id)?, is_doomed)))
        {
            mark(&mut building.footprint.cells(), if is_doomed { RED } else { PALE });
        }
        mark(&mut self.brush.into_iter(), PALE);
        mark(&mut self.path_start.into_iter(), GREEN);
        if let Some(site) = &self.site {
            mark(&mut site.footprint.cells(), if site.refusal.is_none() { GREEN } else { PALE });
            let is_known = site.refusal != Some(Refusal::NotLoaded);
            mark(&mut site.conflicts.iter().copied().filter(|_| is_known), RED);
        }
        stage::overlay(ground).marks([self.centre.x, self.centre.z], marks)
    }
}
