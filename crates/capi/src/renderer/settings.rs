//! What a host says of its device, its attachments, its light and its camera.

use cuesta_renderer::{
    Camera, Depth, Look, Target,
    ash::vk::{self, Handle},
    glam::Mat4,
};

use super::vulkan::*;
use crate::{
    arguments::growable,
    error::{CuestaStatus, Result, guard, invalid},
    world::CuestaVec3,
};

/// The attachments that Cuesta draws into.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct CuestaTarget {
    /// sizeof(CuestaTarget)
    pub struct_size: usize,
    /// A VkRenderPass, or null for dynamic rendering.
    pub render_pass: *mut VkRenderPass_T,
    /// Within that.
    pub subpass: u32,
    /// A VkFormat. With VK_FORMAT_UNDEFINED, only depth is drawn.
    pub color_format: u32,
    /// A VkFormat.
    pub depth_format: u32,
    /// Those of each pixel: 1, 2, 4 and so on. 0 is 1.
    pub samples: u32,
    /// If 0, depth is reversed: near is 1, and you clear to 0. Otherwise near is 0, and you clear to 1.
    pub standard_depth: u32,
    /// If not 0, and with dynamic rendering, the depth image is the stencil attachment too.
    pub has_stencil: u32,
    /// If not 0, light is written as it is, for your own tone mapping.
    pub linear_hdr: u32,
    /// Leave it 0.
    pub reserved: u32,
}

impl CuestaTarget {
    /// A driver need not survive a number that is no format, so those are refused here.
    pub(super) fn to_target(self) -> Result<Target> {
        use vk::Format;
        let [color, depth] =
            [self.color_format, self.depth_format].map(|raw| Format::from_raw(raw as i32));
        if !(Format::UNDEFINED..Format::D16_UNORM).contains(&color) {
            return Err(invalid(format!(
                "`color_format` is {}, which is no colour format",
                self.color_format
            )));
        }
        if !(Format::D16_UNORM..=Format::D32_SFLOAT_S8_UINT).contains(&depth)
            || depth == Format::S8_UINT
        {
            return Err(invalid(format!(
                "`depth_format` is {}, which is no depth format",
                self.depth_format
            )));
        }
        let samples = self.samples.max(1);
        if !samples.is_power_of_two() || samples > 64 {
            return Err(invalid(format!(
                "`samples` is {samples}, and not a power of two up to 64"
            )));
        }
        let mut target = if color == Format::UNDEFINED {
            Target::depth_only(depth)
        } else {
            Target::new(color, depth)
        };
        target = target.samples(vk::SampleCountFlags::from_raw(samples));
        if !self.render_pass.is_null() {
            target =
                target.subpass(vk::RenderPass::from_raw(self.render_pass as u64), self.subpass);
        }
        if self.standard_depth != 0 {
            target = target.depth(Depth::Standard);
        }
        if self.has_stencil != 0 {
            target = target.with_stencil();
        }
        if self.linear_hdr != 0 {
            target = target.linear_hdr();
        }
        Ok(target)
    }
}

/// How much a frame may cost: it sets the shadows, the reflections and the detail.
pub type CuestaQuality = u32;
/// By the kind of device.
pub const CUESTA_QUALITY_AUTO: CuestaQuality = 0;
/// For software drivers and old laptops.
pub const CUESTA_QUALITY_LOW: CuestaQuality = 1;
/// For integrated GPUs.
pub const CUESTA_QUALITY_MEDIUM: CuestaQuality = 2;
/// For discrete GPUs.
pub const CUESTA_QUALITY_HIGH: CuestaQuality = 3;

/// Your device. It and its instance need Vulkan 1.2, and it must have been made with drawIndirectFirstInstance;
/// for a target with no render pass, also with dynamicRendering.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct CuestaRendererSettings {
    /// sizeof(CuestaRendererSettings)
    pub struct_size: usize,
    /// Your vkGetInstanceProcAddr. Cuesta loads no Vulkan library itself.
    pub get_instance_proc_addr: CuestaGetInstanceProcAddr,
    /// A VkInstance.
    pub instance: *mut VkInstance_T,
    /// A VkPhysicalDevice.
    pub physical_device: *mut VkPhysicalDevice_T,
    /// A VkDevice.
    pub device: *mut VkDevice_T,
    /// The attachments.
    pub target: *const CuestaTarget,
    /// Your promise that when you record frame n, frame n minus this has finished. From 1 to 16; 0 is 2.
    pub frames_in_flight: u32,
    /// One of CUESTA_QUALITY_AUTO and so on.
    pub quality: CuestaQuality,
    /// If not 0, the device was made with samplerAnisotropy.
    pub has_anisotropy: u32,
    /// The MiB of meshes to upload in one frame; 0 is 4.
    pub upload_mib: u32,
    /// To the horizon, in blocks. 0 is 32,768, or 2,048 over an endless generator of chunks.
    pub distance: f64,
    /// How fine far terrain is, from 0.5 to 32. With 0, it goes by the quality.
    pub detail: f64,
}

/// The light and the sky.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct CuestaLook {
    /// sizeof(CuestaLook)
    pub struct_size: usize,
    /// The sun rises at -6, and sets at 6.
    pub hours_after_noon: f64,
    /// The way to the sun, in place of the hour, unless it is all zeros.
    pub sun: CuestaVec3,
    /// The clock that ripples and clouds go by.
    pub seconds: f64,
    /// It picks the clouds.
    pub cloud_seed: u64,
    /// If not 0, the sun casts no shadows.
    pub no_shadows: u32,
    /// If not 0, the clouds cast shadows too.
    pub cloud_shadows: u32,
}

impl CuestaLook {
    pub(super) fn to_look(self) -> Result<Look> {
        let sun = cuesta_renderer::glam::DVec3::from(self.sun);
        if !(sun.is_finite() && self.hours_after_noon.is_finite() && self.seconds.is_finite()) {
            return Err(invalid("a number in `look` is not finite"));
        }
        let look = Look::new()
            .time((12.0 + self.hours_after_noon).rem_euclid(24.0) as f32)
            .sun(sun.normalize_or_zero().as_vec3())
            .seconds(self.seconds)
            .clouds(self.cloud_seed)
            .cloud_shadows(self.cloud_shadows != 0);
        Ok(if self.no_shadows == 0 { look } else { look.shadow_distance(0.0) })
    }
}

/// Where a view is seen from. The GPU gets only positions that are relative to it, which is what keeps a far
/// world steady. Draw your own things in the same way.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct CuestaCamera {
    /// sizeof(CuestaCamera)
    pub struct_size: usize,
    /// In the world.
    pub position: CuestaVec3,
    /// From a point less that position to Vulkan's clip space, column by column: your projection times your view
    /// matrix without its translation. It may be orthographic or jittered.
    pub to_clip: [f32; 16],
    /// Of the picture, in pixels. It is drawn into the top left of the attachments.
    pub width: u32,
    /// The same.
    pub height: u32,
}

impl CuestaCamera {
    pub(super) fn to_camera(self) -> Result<Camera> {
        let to_clip = Mat4::from_cols_array(&self.to_clip);
        Ok(Camera::new(self.position, Mat4::IDENTITY, to_clip, [self.width, self.height])?)
    }
}

/// Sets a camera's `to_clip` from its position and size: a perspective with reversed depth and no far plane, which
/// looks at `target` with a vertical angle of `fov` degrees.
///
/// Threads: any. Lifetimes: nothing is kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesta_camera_look_at(
    camera: *mut CuestaCamera,
    target: CuestaVec3,
    fov: f32,
) -> CuestaStatus {
    guard(|| {
        // SAFETY: the caller's promise.
        let CuestaCamera { position, width, height, .. } = unsafe { growable(camera, "camera") }?;
        let to_clip = Camera::looking_at(position, target, fov, [width, height])?.to_clip();
        // SAFETY: it has just been read, and so is there.
        unsafe { (*camera).to_clip = to_clip.to_cols_array() };
        Ok(())
    })
}
