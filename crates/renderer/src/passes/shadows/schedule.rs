//! What is drawn into the shadow maps in each frame. This makes no Vulkan call.
//!
//! The nearest map is always kept up to date. The others share a budget of quads for each frame:
//!
//! - Where terrain has changed, just those cells are drawn again, in place.
//! - When the camera or the sun has moved, the map's successor is drawn in a spare image, a strip at a time,
//!   and then copied over it. Under a still sun it starts with all the cells that the two share.
//! - After a cut, when what a map holds is of no use, it is drawn whole at once.

use glam::{DVec3, IVec2, Vec3};

use super::{
    CASCADES, LIVE_CASCADES, Layout,
    cells::{CellRect, CellSet},
    placement::{Costs, Placement},
};
use crate::scene::{Meshes, WorldBox};

/// The frames that each map can be out of date for before it matters as much as the others.
const PATIENCE: [f32; CASCADES] = [1.0, 3.0, 12.0, 30.0, 60.0];
/// Each strip needs culling of its own, so a frame draws only a few.
const MOST_STRIPS: usize = 2;
/// Frames pay back what one has overspent, up to so many budgets.
const MOST_DEBT: f32 = 3.0;
/// A map follows the camera once that has drifted this far, and is of no use past the second.
const DRIFT: [f32; 2] = [0.12, 0.9];
/// The cosine of how far the sun can move in one frame without that being a cut.
const SUN_JUMP: f32 = 0.998;

/// All that decides what the shadow maps hold, in one frame.
#[derive(Clone, Copy)]
pub(crate) struct ShadowScene<'a> {
    pub(crate) meshes: &'a Meshes,
    pub(crate) frame: u64,
    pub(crate) eye: DVec3,
    /// Where the sun is, and where the light comes from, which at night is the moon.
    pub(crate) sun: Vec3,
    pub(crate) to_light: Vec3,
    /// How many cascades are in use.
    pub(crate) cascades: usize,
    /// How many quads may be drawn, beside the nearest map.
    pub(crate) budget: f32,
    /// Changes with the props, their models and the table.
    pub(crate) casters_revision: u64,
    pub(crate) has_props: bool,
    pub(crate) has_host_casters: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Job {
    /// Draws some cells of a cascade's map, or of its successor.
    Draw { cascade: usize, is_spare: bool, placement: Placement, cells: CellRect },
    /// Starts a successor as a copy of a map, moved by some cells.
    Scroll { cascade: usize, shift: IVec2 },
    /// Puts the successor in a map's place.
    Replace { cascade: usize },
}

#[derive(Clone, Copy)]
struct Map {
    placement: Placement,
    /// The cells that do not show what is there.
    stale: CellSet,
    costs: Option<Costs>,
}

impl Map {
    fn new(placement: Placement, stale: CellSet) -> Self {
        Self { placement, stale, costs: None }
    }

    fn costs(&mut self, meshes: &Meshes) -> &Costs {
        self.costs.take_if(|costs| !costs.holds_for(meshes));
        self.costs.get_or_insert_with(|| Costs::estimate(&self.placement, meshes))
    }

    /// Picks the next of some cells that fit a budget, and lessens that by their cost. They are no longer stale.
    fn take_strip(
        &mut self,
        wanted: CellSet,
        meshes: &Meshes,
        budget: &mut f32,
    ) -> Option<CellRect> {
        let costs = self.costs(meshes);
        let is_affordable = |cells: CellRect| costs.of(cells.cells()) <= *budget;
        let strip = wanted
            .bounds()
            .filter(|&all| is_affordable(all))
            .or_else(|| wanted.next_strip(is_affordable))?;
        *budget -= costs.of(strip.cells());
        self.stale.remove(strip);
        Some(strip)
    }
}

/// What is in the spare image.
struct Successor {
    cascade: usize,
    /// Its stale cells wait until it is in use, or a world that keeps changing would never let it finish.
    map: Map,
    /// The cells that have yet to be drawn.
    blank: CellSet,
}

pub(super) struct Schedule {
    maps: [Option<Map>; CASCADES],
    successor: Option<Successor>,
    /// The last frame in which each map was up to date, or was renewed.
    fresh_at: [u64; CASCADES],
    /// Cells are counted from here, which keeps the arithmetic the same anywhere in the world.
    anchor: DVec3,
    /// The quads that earlier frames have drawn over their budgets.
    debt: f32,
    /// These are as in the last frame that was planned.
    sun: Vec3,
    casters_revision: u64,
    had_host_casters: bool,
    pub(super) jobs: Vec<Job>,
}

/// The scene, and how the maps lie over it.
#[derive(Clone, Copy)]
struct Setting<'a> {
    scene: &'a ShadowScene<'a>,
    layout: &'a Layout,
}

impl Setting<'_> {
    fn focus(self, cascade: usize) -> DVec3 {
        self.layout.fixed_centre(cascade).unwrap_or(self.scene.eye)
    }

    fn must_move(self, cascade: usize, map: &Map) -> bool {
        map.placement.to_sun != self.scene.to_light
            || map.placement.drift(self.focus(cascade)) > DRIFT[0]
    }
}

impl Schedule {
    pub(super) fn new() -> Self {
        Self {
            maps: [None; _],
            successor: None,
            fresh_at: [0; _],
            anchor: DVec3::INFINITY,
            debt: 0.0,
            sun: Vec3::ZERO,
            casters_revision: 0,
            had_host_casters: false,
            jobs: Vec::with_capacity(4 * CASCADES),
        }
    }

    /// Where a cascade's map lies, once this frame's jobs have run.
    pub(super) fn placement(&self, cascade: usize) -> Option<&Placement> {
        self.maps[cascade].as_ref().map(|map| &map.placement)
    }

    pub(super) fn forget_maps(&mut self) {
        self.maps = [None; _];
        self.successor = None;
    }

    /// Takes note that solid geometry has come or gone within a box.
    pub(super) fn mark(&mut self, bounds: WorldBox) {
        let successor = self.successor.as_mut().map(|successor| &mut successor.map);
        for map in self.maps.iter_mut().flatten().chain(successor) {
            map.placement.mark(bounds, &mut map.stale);
        }
    }

    /// Lists a frame's jobs. `make_spare` makes sure of the spare image, and says whether there is one.
    pub(super) fn plan(
        &mut self,
        scene: &ShadowScene,
        layout: &Layout,
        make_spare: &mut dyn FnMut() -> bool,
    ) {
        let setting = Setting { scene, layout };
        if self.anchor.distance(scene.eye) > 1e6 {
            self.anchor = (scene.eye / 512.0).floor() * 512.0;
        }
        if std::mem::replace(&mut self.sun, scene.sun).dot(scene.sun) < SUN_JUMP {
            self.forget_maps();
        }
        self.successor.take_if(|successor| successor.cascade >= scene.cascades);
        self.draw_what_cannot_wait(setting);

        let mut budget = scene.budget - self.debt;
        for _ in 0..MOST_STRIPS {
            let Some(cascade) = self.most_overdue(setting).filter(|_| budget > 0.25 * scene.budget)
            else {
                break;
            };
            self.work_on(cascade, setting, &mut budget, make_spare);
            // The spare image has one camera in a frame.
            if matches!(self.jobs.last(), Some(Job::Replace { .. })) {
                break;
            }
        }
        self.debt = (-budget).clamp(0.0, MOST_DEBT * scene.budget);
    }

    fn draw_what_cannot_wait(&mut self, setting: Setting) {
        let scene = setting.scene;
        let have_casters_moved =
            std::mem::replace(&mut self.had_host_casters, scene.has_host_casters)
                | scene.has_host_casters
                | (std::mem::replace(&mut self.casters_revision, scene.casters_revision)
                    != scene.casters_revision);
        if have_casters_moved {
            self.maps[..LIVE_CASCADES].fill(None);
        }
        for cascade in 0..scene.cascades {
            let is_useful = |map: &Map| match cascade {
                0 => !setting.must_move(0, map),
                _ => map.placement.drift(setting.focus(cascade)) <= DRIFT[1],
            };
            if !self.maps[cascade].as_ref().is_some_and(is_useful) {
                self.draw_whole(cascade, self.new_placement(cascade, setting), scene.frame);
            }
        }
        let mut no_limit = f32::INFINITY;
        self.draw_strip(0, scene, &mut no_limit);
    }

    fn new_placement(&self, cascade: usize, setting: Setting) -> Placement {
        let Setting { scene, layout } = setting;
        Placement::new(
            setting.focus(cascade),
            self.anchor,
            scene.to_light,
            layout.radius(cascade),
            layout.size,
        )
    }

    fn draw_whole(&mut self, cascade: usize, placement: Placement, frame: u64) {
        self.successor.take_if(|successor| successor.cascade == cascade);
        self.maps[cascade] = Some(Map::new(placement, CellSet::NONE));
        self.fresh_at[cascade] = frame;
        self.jobs.push(Job::Draw { cascade, is_spare: false, placement, cells: CellRect::WHOLE });
    }

    /// Draws some of the stale cells of a map, in place.
    fn draw_strip(&mut self, cascade: usize, scene: &ShadowScene, budget: &mut f32) {
        if let Some(map) = &mut self.maps[cascade]
            && map.stale != CellSet::NONE
            && let Some(cells) = map.take_strip(map.stale, scene.meshes, budget)
        {
            self.jobs.push(Job::Draw { cascade, is_spare: false, placement: map.placement, cells });
            // Each has its turn, even if the cells of one go stale in every frame.
            self.fresh_at[cascade] =
                self.fresh_at[cascade].midpoint(scene.frame).min(scene.frame.saturating_sub(1));
        }
    }

    fn most_overdue(&mut self, setting: Setting) -> Option<usize> {
        let frame = setting.scene.frame;
        for cascade in 1..setting.scene.cascades {
            let has_successor = self.successor.as_ref().is_some_and(|it| it.cascade == cascade);
            let is_fresh =
                |map: &Map| map.stale == CellSet::NONE && !setting.must_move(cascade, map);
            if !has_successor && self.maps[cascade].as_ref().is_some_and(is_fresh) {
                self.fresh_at[cascade] = frame;
            }
        }
        let overdue =
            |&cascade: &usize| (frame - self.fresh_at[cascade]) as f32 / PATIENCE[cascade];
        let waiting = (1..setting.scene.cascades).filter(|cascade| overdue(cascade) > 0.0);
        waiting.max_by(|a, b| overdue(a).total_cmp(&overdue(b)))
    }

    fn work_on(
        &mut self,
        cascade: usize,
        setting: Setting,
        budget: &mut f32,
        make_spare: &mut dyn FnMut() -> bool,
    ) {
        let scene = setting.scene;
        let Some(map) = self.maps[cascade] else { return };
        if self.successor.as_ref().is_some_and(|it| it.cascade == cascade) {
            return self.advance_successor(scene, budget);
        }
        if !setting.must_move(cascade, &map) {
            return self.draw_strip(cascade, scene, budget);
        }
        let mut whole = Map::new(self.new_placement(cascade, setting), CellSet::ALL);
        let cost = whole.costs(scene.meshes).of(CellRect::WHOLE.cells());
        // Props are culled against the terrain in the map itself, so they are never drawn in the spare.
        let has_props = scene.has_props && cascade < LIVE_CASCADES;
        if cost <= 1.5 * *budget || has_props || !make_spare() {
            *budget -= cost;
            return self.draw_whole(cascade, whole.placement, scene.frame);
        }
        // If the spare is taken, the way to get it is to finish what is in it.
        if self.successor.is_none() {
            let map = match map.placement.scrolled(setting.focus(cascade), scene.to_light) {
                Some((placement, shift)) => {
                    self.jobs.push(Job::Scroll { cascade, shift });
                    Map::new(placement, map.stale.scrolled(shift))
                }
                None => whole,
            };
            self.successor = Some(Successor { cascade, map, blank: map.stale });
        }
        self.advance_successor(scene, budget);
    }

    fn advance_successor(&mut self, scene: &ShadowScene, budget: &mut f32) {
        let Some(Successor { cascade, map, blank }) = &mut self.successor else { return };
        let cascade = *cascade;
        if let Some(cells) = map.take_strip(*blank, scene.meshes, budget) {
            blank.remove(cells);
            self.jobs.push(Job::Draw { cascade, is_spare: true, placement: map.placement, cells });
        }
        if *blank == CellSet::NONE {
            self.maps[cascade] = Some(*map);
            self.successor = None;
            self.fresh_at[cascade] = scene.frame;
            self.jobs.push(Job::Replace { cascade });
        }
    }
}
