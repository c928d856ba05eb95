//! Where a shadow map lies in the world, and what lands in which of its cells.

use cuesta_layout::meshlet::COARSE_LEVELS;
use glam::{DVec3, IVec2, Mat3, Mat4, Vec2, Vec3, Vec3Swizzles, camera::rh};

use super::cells::{CellRect, CellSet, SIDE};
use crate::{
    scene::{Meshes, WorldBox},
    settings::Camera,
};

/// How far towards the sun something can be and still cast a shadow.
const TOWARDS_SUN: f32 = 12_000.0;
/// How far a map reaches the other way, in radii.
const AWAY_FROM_SUN: f32 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Placement {
    centre: DVec3,
    pub(super) to_sun: Vec3,
    /// To the sun's space, in which z leads to it.
    rotation: Mat3,
    /// Half its width, in blocks.
    radius: f32,
    /// Its width in texels.
    size: u32,
}

impl Placement {
    /// Round a point, moved to a whole number of cells from `anchor`. So edges do not crawl, and a map that
    /// follows the camera can keep the cells that it has.
    pub(super) fn new(focus: DVec3, anchor: DVec3, to_sun: Vec3, radius: f32, size: u32) -> Self {
        let up = if to_sun.y.abs() > 0.999 { Vec3::Z } else { Vec3::Y };
        let rotation = Mat3::from_mat4(rh::view::look_to_mat4(Vec3::ZERO, -to_sun, up));
        let texel = f64::from(2.0 * radius / size as f32);
        let step = texel * f64::from(size.div_ceil(SIDE as u32));
        let steps = (rotation.as_dmat3() * (focus - anchor) / step).round();
        let centre = anchor + rotation.as_dmat3().inverse() * (steps * step);
        Self { centre, to_sun, rotation, radius, size }
    }

    /// A point in the sun's space, in radii from the centre.
    fn offset_of(&self, point: DVec3) -> Vec3 {
        self.rotation * (point - self.centre).as_vec3() / self.radius
    }

    /// How far a point is from the middle of the map, where 1 is at its edge.
    pub(super) fn drift(&self, point: DVec3) -> f32 {
        let offset = self.offset_of(point).abs();
        offset.xy().max_element().max(offset.z / 8.0)
    }

    /// The same map moved sideways to a point, and how many cells its contents move. `None` if they would be
    /// of no use there.
    pub(super) fn scrolled(&self, focus: DVec3, to_sun: Vec3) -> Option<(Self, IVec2)> {
        let offset = self.offset_of(focus);
        let cells = (offset.xy() * (SIDE / 2) as f32).round();
        let travel = cells.as_dvec2() * f64::from(self.radius) / (SIDE / 2) as f64;
        let centre = self.centre + self.rotation.as_dmat3().inverse() * travel.extend(0.0);
        let can_scroll =
            to_sun == self.to_sun && self.size.is_multiple_of(SIDE as u32) && offset.z.abs() < 0.8;
        // In a picture, y runs down.
        can_scroll.then(|| (Self { centre, ..*self }, cells.as_ivec2() * IVec2::new(-1, 1)))
    }

    /// What sees it, with positions relative to `eye`.
    pub(super) fn camera(&self, eye: DVec3) -> Option<Camera> {
        let half = self.radius;
        let shift = Mat4::from_translation(self.rotation * (eye - self.centre).as_vec3());
        let projection = rh::proj::vulkan::orthographic(
            -half,
            half,
            -half,
            half,
            AWAY_FROM_SUN * half,
            -half - TOWARDS_SUN,
        );
        Camera::new(eye, Mat4::from_mat3(self.rotation), projection * shift, [self.size; 2]).ok()
    }

    /// The grid that its geometry is moved to, for `Push::cell_bits`. A cell is at most about two texels, which
    /// is what a surface is moved off itself by when it looks for its shadow.
    pub(super) fn cell_bits(&self) -> u32 {
        let texel = 2.0 * self.radius / self.size as f32;
        let bits = ((2.2 * texel) as u32).max(1).ilog2();
        if bits >= COARSE_LEVELS { bits } else { 0 }
    }

    /// The rectangle that a box covers, in cells. `None` if it is out of the range of depth.
    fn footprint(&self, bounds: WorldBox) -> Option<[Vec2; 2]> {
        let centre = self.offset_of(bounds.centre());
        let half_size = self.rotation.abs() * (bounds.half_size() + (1 << self.cell_bits()) as f32)
            / self.radius;
        let in_cells = |offset: Vec2| (offset + 1.0) * (SIDE / 2) as f32;
        let middle = Vec2::new(centre.x, -centre.y);
        let is_in_range = centre.z + half_size.z > -AWAY_FROM_SUN
            && (centre.z - half_size.z - 1.0) * self.radius < TOWARDS_SUN;
        is_in_range.then(|| [in_cells(middle - half_size.xy()), in_cells(middle + half_size.xy())])
    }

    /// Adds the cells that a box may cast a shadow in.
    pub(super) fn mark(&self, bounds: WorldBox, cells: &mut CellSet) {
        if let Some(footprint) = self.footprint(bounds) {
            cells.insert(CellRect::touching(footprint));
        }
    }
}

/// About how many quads drawing each cell of a map takes.
#[derive(Clone, Copy)]
pub(super) struct Costs {
    cells: [[f32; SIDE]; SIDE],
    /// The quads that the scene had then.
    scene_quads: u64,
}

impl Costs {
    /// Each submesh's quads are spread evenly over its footprint.
    pub(super) fn estimate(placement: &Placement, meshes: &Meshes) -> Self {
        /// The share of quads that are in meshlets which look at the sun.
        const FACING: f32 = 0.65;
        let cell_bits = placement.cell_bits();
        let mut cells = [[0.0; SIDE]; SIDE];
        for submesh in meshes.casters() {
            let Some([low, high]) = placement.footprint(submesh.bounds) else { continue };
            let density =
                FACING * submesh.quads_in_grid(cell_bits) as f32 / (high - low).element_product();
            for [x, y] in CellRect::touching([low, high]).cells() {
                let corner = Vec2::new(x as f32, y as f32);
                cells[y][x] +=
                    density * (high.min(corner + 1.0) - low.max(corner)).element_product();
            }
        }
        Self { cells, scene_quads: meshes.quads }
    }

    /// Whether the scene is still much as it was.
    pub(super) fn holds_for(&self, meshes: &Meshes) -> bool {
        self.scene_quads.abs_diff(meshes.quads) <= meshes.quads / 16
    }

    pub(super) fn of(&self, cells: impl Iterator<Item = [usize; 2]>) -> f32 {
        cells.map(|[x, y]| self.cells[y][x]).sum()
    }
}
