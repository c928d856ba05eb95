//! The light of a view, as shaders read it: Cuesta's own, and a host's that match them.

use glam::Mat4;

use super::{CASCADES, Shadows};
use crate::settings::{Camera, Look};

/// A view's sun, sky, haze and shadow cascades, as the bytes of a uniform buffer.
///
/// [`Lighting::WGSL`] declares the same struct, with the functions that Cuesta's own shaders call:
/// `sun_reaches`, `ambient_light`, `through_air` and `tone_map`. A host's objects that use them
/// receive the same shadows and fade into the same haze.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Lighting {
    pub(crate) to_shadow: [[f32; 16]; CASCADES],
    pub(crate) to_sun: [f32; 3],
    pub(crate) fog_end: f32,
    pub(crate) sunlight: [f32; 3],
    pub(crate) haze: f32,
    pub(crate) zenith: [f32; 3],
    pub(crate) altitude: f32,
    pub(crate) horizon: [f32; 3],
    pub(crate) submerged: f32,
    pub(crate) glow: [f32; 3],
    pub(crate) night: f32,
    pub(crate) sun: [f32; 3],
    pub(crate) cascades: u32,
    pub(crate) shadow_texel: f32,
    pub(crate) cloud_threshold: f32,
    pub(crate) cloud_offset: [f32; 2],
}

impl Lighting {
    /// Source to put before a host's own WGSL, or to translate. Its head says what it needs bound.
    pub const WGSL: &str = cuesta_shaders::LIGHTING_SOURCE;

    /// What to copy to the uniform buffer.
    pub fn as_bytes(&self) -> &[u8] {
        bytemuck::bytes_of(self)
    }

    pub(crate) fn new(look: &Look, camera: &Camera, shadows: &Shadows, cascades: usize) -> Self {
        let daylight = look.daylight();
        let clouds = look.clouds_over(camera.position());
        let to_shadow = std::array::from_fn(|cascade| {
            let camera = shadows.camera(cascade, camera.position());
            camera.map_or(Mat4::ZERO, |camera| camera.to_clip).to_cols_array()
        });
        Self {
            to_shadow,
            to_sun: look.to_light().into(),
            fog_end: look.fog_end,
            sunlight: daylight.sunlight.into(),
            haze: look.haze(),
            zenith: daylight.zenith.into(),
            altitude: camera.position().y as f32,
            horizon: daylight.horizon.into(),
            submerged: look.submerged,
            glow: daylight.glow.into(),
            night: daylight.night,
            sun: look.to_sun.into(),
            cascades: cascades as u32,
            shadow_texel: shadows.texel(),
            // No cloud is thicker than 1.
            cloud_threshold: if look.has_cloud_shadows && cascades > 0 {
                clouds.threshold
            } else {
                1.0
            },
            cloud_offset: clouds.offset.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Lighting;
    use crate::gpu::shader_data::assert_same_layout;

    #[test]
    fn rust_and_the_shaders_agree_on_every_field() {
        assert_same_layout!("Lighting", Lighting: to_shadow to_sun fog_end sunlight haze zenith
            altitude horizon submerged glow night sun cascades shadow_texel cloud_threshold cloud_offset);
    }
}
