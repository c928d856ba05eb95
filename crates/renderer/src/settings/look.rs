//! The light and air that views are drawn in.

use std::f32::consts::PI;

use cuesta_world::BlockPos;
use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles, dvec2, vec3};

/// What a pixel shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shading {
    /// The blocks in sun, sky light and haze.
    #[default]
    Shaded,
    /// The blocks' own colours. A plain colour gives its exact sRGB bytes.
    Albedo,
    /// The edges of quads and triangles, in the colour of their tile's level.
    Wireframe,
    /// Shaded, with each tile tinted by its level.
    Levels,
}

/// The sun, the haze and the kind of shading. The default is noon, in clear air.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Look {
    pub(crate) shading: Shading,
    pub(crate) to_sun: Vec3,
    pub(crate) fog_end: f32,
    pub(crate) seconds: f32,
    pub(crate) shadow_distance: f32,
    pub(crate) submerged: f32,
    pub(crate) outline: Option<BlockPos>,
    pub(crate) marker: Option<DVec3>,
    cloud_seed: u64,
    pub(crate) has_cloud_shadows: bool,
}

/// Colours in linear light, where a white block under the noon sun is a little over 1.
pub(crate) struct Daylight {
    pub(crate) sunlight: Vec3,
    pub(crate) zenith: Vec3,
    pub(crate) horizon: Vec3,
    pub(crate) glow: Vec3,
    pub(crate) night: f32,
}

/// The clouds over a camera.
pub(crate) struct Clouds {
    /// Where it is among them.
    pub(crate) offset: Vec2,
    /// How thick they must be to show.
    pub(crate) threshold: f32,
}

impl Look {
    /// The defaults.
    pub fn new() -> Self {
        Self {
            shading: Shading::Shaded,
            to_sun: Vec3::Y,
            fog_end: f32::MAX,
            seconds: 0.0,
            shadow_distance: f32::MAX,
            submerged: 0.0,
            outline: None,
            marker: None,
            cloud_seed: 0,
            has_cloud_shadows: false,
        }
        .time(12.0)
    }

    /// What a pixel shows.
    pub fn shading(self, shading: Shading) -> Self {
        Self { shading, ..self }
    }

    /// Puts the sun where it is at an hour of the day. It rises at 6 and sets at 18.
    pub fn time(self, hours: f32) -> Self {
        let (sin, cos) = ((hours - 12.0) * PI / 12.0).sin_cos();
        // Its path is askew to the blocks, so that no two of their sides are lit alike at noon.
        let west = vec3(-0.87, 0.0, 0.5);
        let south = vec3(0.5, 0.0, 0.87);
        self.sun(west * sin + (south * 0.68 + Vec3::Y * 0.73) * cos)
    }

    /// Puts the sun in a direction. One that is zero or not finite changes nothing.
    pub fn sun(self, direction: impl Into<Vec3>) -> Self {
        Self { to_sun: direction.into().normalize_or(self.to_sun), ..self }
    }

    /// Adds haze, which hides everything beyond this many blocks. Give it the view distance.
    pub fn fog(self, distance: f32) -> Self {
        Self { fog_end: if distance.is_finite() { distance.max(1.0) } else { f32::MAX }, ..self }
    }

    /// How far shadows must reach, if [`RendererOptions::shadows`](crate::RendererOptions::shadows) has made room for
    /// them. They end at 30, 150, 750, 3,750 or 18,750 blocks, which is the default; 0 is none.
    pub fn shadow_distance(self, blocks: f32) -> Self {
        Self { shadow_distance: blocks.max(0.0), ..self }
    }

    /// How far the camera is under water, as `World::depth_in_liquid` gives it. 0 is in the air.
    pub fn submerged(self, blocks: f32) -> Self {
        Self { submerged: blocks.max(0.0).clamp(0.0, 1e4), ..self }
    }

    /// The clock that ripples, clouds and moving textures go by. It starts again every hour.
    pub fn seconds(self, seconds: f64) -> Self {
        Self { seconds: (seconds.rem_euclid(3600.0) as f32).max(0.0), ..self }
    }

    /// Picks the clouds: their shapes, and how much of the sky they cover.
    pub fn clouds(self, seed: u64) -> Self {
        Self { cloud_seed: seed, ..self }
    }

    /// Whether the clouds cast shadows, where the sun has any. They then drift over the world; otherwise they
    /// go along with the camera.
    pub fn cloud_shadows(self, has_cloud_shadows: bool) -> Self {
        Self { has_cloud_shadows, ..self }
    }

    /// Draws the edges of one block dark, to show that it is aimed at.
    pub fn outline(self, block: Option<BlockPos>) -> Self {
        Self { outline: block, ..self }
    }

    /// Puts a red dot on a point, in front of everything.
    pub fn marker(self, point: Option<DVec3>) -> Self {
        Self { marker: point, ..self }
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.shading == Shading::Shaded && self.marker.is_none() && self.submerged == 0.0
    }

    pub(crate) fn clouds_over(&self, eye: DVec3) -> Clouds {
        /// `cuesta_cloud_period` in `lighting.wgsl`. The wind carries them that far in the clock's hour.
        const PERIOD: f64 = 32_768.0;
        let mixed = self.cloud_seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let [east, south, cover] =
            [16, 32, 48].map(|shift| f64::from((mixed >> shift) as u16) / 65_536.0);
        let start = dvec2(east + f64::from(self.seconds) / 3600.0, south) * PERIOD;
        let place = if self.has_cloud_shadows { start + eye.xz() } else { start };
        Clouds {
            offset: place.rem_euclid(DVec2::splat(PERIOD)).as_vec2(),
            threshold: 0.34 - 0.26 * cover as f32,
        }
    }

    /// The share of light that haze replaces in one block, at sea level.
    pub(crate) fn haze(&self) -> f32 {
        1.1 / self.fog_end.max(8000.0)
    }

    /// The sun, and once that has set the full moon opposite it.
    pub(crate) fn to_light(self) -> Vec3 {
        if self.to_sun.y < -0.05 { -self.to_sun } else { self.to_sun }
    }

    pub(crate) fn daylight(&self) -> Daylight {
        let rise = |from: f32, to: f32| ((self.to_sun.y - from) / (to - from)).clamp(0.0, 1.0);
        let day = rise(0.02, 0.42);
        let dusk = rise(-0.24, 0.04).powi(2);
        let through =
            |night: Vec3, sunset: Vec3, noon: Vec3| night.lerp(sunset, dusk).lerp(noon, day);
        let sun =
            vec3(2.3, 0.85, 0.26).lerp(vec3(1.55, 1.38, 1.08), day.sqrt()) * rise(-0.04, 0.05);
        Daylight {
            sunlight: sun + vec3(0.085, 0.12, 0.2) * rise(-0.05, -0.25),
            zenith: through(
                vec3(0.004, 0.009, 0.032),
                vec3(0.1, 0.21, 0.46),
                vec3(0.085, 0.27, 0.82),
            ),
            horizon: through(
                vec3(0.02, 0.034, 0.07),
                vec3(0.55, 0.46, 0.42),
                vec3(0.52, 0.69, 0.93),
            ),
            glow: vec3(1.3, 0.42, -0.12) * rise(-0.24, -0.02).powi(2) * rise(0.36, 0.04),
            night: rise(0.0, -0.2),
        }
    }
}

impl Default for Look {
    fn default() -> Self {
        Self::new()
    }
}
