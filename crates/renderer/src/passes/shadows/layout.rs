//! How many shadow maps there are, how large, and what each is round.

use glam::DVec3;

use crate::scene::{Meshes, WorldBox};

/// Half the width of the nearest, in blocks, unless it is fitted to a small scene.
const NEAREST: f32 = 30.0;
/// The share of a map's radius that is sure to have shadows, though it lags and fades at its edge.
const USABLE: f32 = 0.72;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Layout {
    pub(super) cascades: usize,
    /// Of each map, in texels.
    pub(super) size: u32,
    nearest: f32,
    /// The middle of the scene, if the last map holds all of it.
    scene_centre: Option<DVec3>,
}

impl Layout {
    /// Every map follows the camera.
    pub(super) fn full(cascades: usize, size: u32) -> Self {
        Self { cascades, size, nearest: NEAREST, scene_centre: None }
    }

    /// As much of this as a scene needs.
    pub(super) fn fitted(self, meshes: &Meshes) -> Self {
        let widest = USABLE * self.radius(self.cascades - 1);
        let mut bounds: Option<WorldBox> = None;
        // The widest tiles are last, and end this soonest.
        for submesh in meshes.in_world().rev() {
            let wider = bounds.map_or(submesh.bounds, |bounds| bounds.union(submesh.bounds));
            if wider.half_size().max_element() > widest {
                return self;
            }
            bounds = Some(wider);
        }
        let radius = bounds.map_or(1.0, |bounds| bounds.half_size().length()) / USABLE;
        let scene_centre = Some(bounds.map_or(DVec3::ZERO, WorldBox::centre));

        // One map will do if its texels need be at most three times the usual ones. They are at least half as
        // wide again, since a small scene is seen from about twice its radius.
        let least_texel = 1.5 * self.texel();
        let size = ((2.0 * radius / least_texel).ceil() as u32).next_multiple_of(128);
        if size <= 2 * self.size {
            let nearest = 0.5 * least_texel * size as f32;
            return Self { cascades: 1, size: size.min(self.size), nearest, scene_centre };
        }
        match (0..self.cascades).find(|&cascade| self.radius(cascade) >= radius) {
            Some(last) => Self { cascades: last + 1, scene_centre, ..self },
            None => self,
        }
    }

    /// Half the width of a cascade, in blocks.
    pub(super) fn radius(&self, cascade: usize) -> f32 {
        self.nearest * 5f32.powi(cascade as i32)
    }

    /// One of the nearest cascade, in blocks.
    pub(super) fn texel(&self) -> f32 {
        2.0 * self.nearest / self.size as f32
    }

    /// What a cascade is round, unless that is the camera.
    pub(super) fn fixed_centre(&self, cascade: usize) -> Option<DVec3> {
        self.scene_centre.filter(|_| cascade + 1 == self.cascades)
    }

    /// How many cascades it takes for shadows to reach a distance.
    pub(super) fn cascades_for(&self, distance: f32) -> usize {
        let start =
            |cascade: usize| cascade.checked_sub(1).map_or(0.0, |before| self.radius(before));
        (0..self.cascades).take_while(|&cascade| distance > start(cascade)).count()
    }
}
