//! Finds a view that a finite map fills, by trying many on a coarse copy of it.

use std::f64::consts::TAU;

use cuesta_world::{
    Samples,
    glam::{DVec2, DVec3, Vec3Swizzles, dvec2, dvec3},
};

use super::{HeightField, HeightSource};

/// The coarse copy has up to this many samples a side.
const SIDE: u64 = 128;
/// Each view is judged by this many rays across and down.
const RAYS: [u32; 2] = [16, 10];
/// The share of a picture that should be land. The rest is left for the sky.
const GOOD_COVER: f64 = 0.66;
const GOOD_COVER_IF_SMALL: f64 = 0.52;
/// The way to the sun at noon, along x and z.
const TO_SUN: DVec2 = dvec2(0.5, 0.87);

impl HeightField {
    /// An eye and a target from which the land fills most of a picture, with its high ground in the
    /// middle and the noon sun to one side. `fov` is the vertical field of view in degrees, and
    /// `aspect` is the picture's width over its height.
    pub fn good_view(&self, fov: f64, aspect: f64) -> (DVec3, DVec3) {
        let map = CoarseMap::of(self);
        let lens = dvec2(aspect, 1.0) * (fov / 2.0).to_radians().tan();
        let relief = map.top - map.floor;
        // Far enough to see a whole mountain, and many samples of a coarse map.
        let farthest = (4.5 * relief).max(45.0 * self.spacing()[1]).max(400.0);
        let whole = (1.2 * map.extent.length()).max(2.5 * relief).max(4.0);
        // A small map is shown nearly whole, and so from above. So is a plain; mountains look best
        // against the sky.
        let is_small = farthest > 0.7 * whole || map.extent.max_element() < 1024.0;
        let good_pitch = if is_small || relief < 0.1 * farthest { 30.0 } else { 14.0 };
        let (target, farthest, good_cover) = match is_small {
            true => (map.middle(), whole, GOOD_COVER_IF_SMALL),
            false => (map.focus(), farthest, GOOD_COVER),
        };

        let mut best = (f64::NEG_INFINITY, target + DVec3::splat(farthest));
        for turn in (0..16).map(|step| DVec2::from_angle(f64::from(step) * TAU / 16.0)) {
            for pitch in [14.0, 22.0, 30.0, 40.0, 55.0] {
                for share in [1.0, 0.8, 0.64, 0.55, 0.47, 0.4, 0.33, 0.27, 0.22] {
                    let (rise, run) = f64::to_radians(pitch).sin_cos();
                    let eye = target + dvec3(turn.x * run, rise, turn.y * run) * farthest * share;
                    let score = map.judge(eye, target, lens, good_cover) + 0.9 * share
                        - 0.012 * (pitch - good_pitch).abs()
                        - 0.2 * turn.dot(TO_SUN).abs();
                    if score > best.0 {
                        best = (score, eye);
                    }
                }
            }
        }
        (best.1, target)
    }
}

struct CoarseMap {
    /// Row by row. NaN where there is no land.
    heights: Vec<f32>,
    size: [usize; 2],
    spacing: f64,
    /// In blocks, along x and z.
    extent: DVec2,
    floor: f64,
    top: f64,
}

impl CoarseMap {
    fn of(field: &HeightField) -> Self {
        let [across, tall, down] = field.land().size();
        let spacing = across.max(down).div_ceil(SIDE);
        let size = [across, down].map(|blocks| blocks.div_ceil(spacing) as usize);
        let samples = Samples { origin: [0, 0], spacing: spacing as u32, size };
        let mut heights = vec![0.0; samples.count()];
        field.fill(samples, &mut heights);
        let floor = f64::from(field.land().min().y);
        let extent = dvec2(across as f64, down as f64);
        Self { heights, size, spacing: spacing as f64, extent, floor, top: floor + tall as f64 }
    }

    /// Of the nearest sample, or NaN.
    fn height(&self, position: DVec2) -> f64 {
        if position.cmplt(DVec2::ZERO).any() || position.cmpge(self.extent).any() {
            return f64::NAN;
        }
        let [column, row] = (position / self.spacing).to_array().map(|place| place as usize);
        self.heights[row * self.size[0] + column].into()
    }

    fn land(&self) -> impl Iterator<Item = DVec3> {
        let point = |(index, &height): (usize, &f32)| {
            let [column, row] = [index % self.size[0], index / self.size[0]];
            dvec3(column as f64 * self.spacing, height.into(), row as f64 * self.spacing)
        };
        self.heights.iter().enumerate().map(point).filter(|point| !point.y.is_nan())
    }

    /// The mean of the land, or if that is too thin to show here, the middle of its box.
    fn middle(&self) -> DVec3 {
        match self.land().count() {
            0 => dvec3(self.extent.x / 2.0, self.top, self.extent.y / 2.0),
            count => self.land().sum::<DVec3>() / count as f64,
        }
    }

    /// What to look at: the flank of high ground that is not far from the middle of the land.
    fn focus(&self) -> DVec3 {
        let middle = self.middle();
        let appeal = |point: &DVec3| {
            let off_middle = point.xz().distance(middle.xz()) / self.extent.max_element();
            (point.y - self.floor) / (self.top - self.floor) - 2.5 * off_middle * off_middle
        };
        match self.land().max_by(|a, b| appeal(a).total_cmp(&appeal(b))) {
            Some(peak) => peak.with_y(peak.y.min(peak.y.midpoint(middle.y))),
            None => middle,
        }
    }

    /// How far a ray goes before it meets the land or its edge.
    fn cast(&self, eye: DVec3, direction: DVec3) -> Option<f64> {
        let reach = eye.distance(dvec3(0.0, self.floor, 0.0)) + self.extent.length();
        let mut distance = self.spacing / 2.0;
        while distance < reach {
            let point = eye + direction * distance;
            if point.y < self.floor || (point.y > self.top && direction.y >= 0.0) {
                return None;
            }
            if point.y < self.height(point.xz()) {
                return Some(distance);
            }
            // Flat land is a thin sheet, which a long step would go through.
            let to_floor = (point.y - self.floor) / direction.y.abs();
            distance += (0.03 * distance).max(self.spacing / 2.0).min(to_floor / 2.0 + 0.1);
        }
        None
    }

    /// 0 for a view that is filled with land, and less for one with gaps or something in its way.
    fn judge(&self, eye: DVec3, target: DVec3, lens: DVec2, good_cover: f64) -> f64 {
        let forward = (target - eye).normalize();
        let right = forward.cross(DVec3::Y).normalize();
        let up = right.cross(forward);
        let too_near = 0.2 * eye.distance(target);
        let (mut land, mut blocked) = (0.0, 0.0);
        for ray in 0..RAYS[0] * RAYS[1] {
            let place = dvec2((ray % RAYS[0]).into(), (ray / RAYS[0]).into()) + 0.5;
            let aside = (2.0 * place / DVec2::from(RAYS.map(f64::from)) - 1.0) * lens;
            let direction = (forward + right * aside.x + up * aside.y).normalize();
            if let Some(distance) = self.cast(eye, direction) {
                land += 1.0;
                blocked += f64::from(distance < too_near);
            }
        }
        let rays = f64::from(RAYS[0] * RAYS[1]);
        -6.0 * (good_cover - land / rays).max(0.0) - 6.0 * blocked / rays
    }
}
