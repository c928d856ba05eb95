/// This has only to compile.
mod quality {
    use cuesta_mesher::MeshOptions;
    use cuesta_renderer::{Quality, RendererOptions, Target, ash::vk};
    use cuesta_terrain::{Lens, TerrainError, TerrainOptions};

    fn settings(
        device: vk::PhysicalDeviceType,
        target: Target,
    ) -> (RendererOptions, TerrainOptions) {
        let quality = Quality::for_device(device);
        let renderer = RendererOptions::new(target.samples(quality.samples()))
            .quality(quality)
            .fit_to_scene(true); // a small model then takes little memory
        let meshing = MeshOptions::new().meshlets(true); // on the workers, and not in `cmd_upload`
        (renderer, TerrainOptions::new().detail(quality.detail()).meshing(meshing))
    }

    /// For `Terrain::set_lens`.
    fn lens(quality: Quality, ahead: [f64; 3], size: [u32; 2]) -> Result<Lens, TerrainError> {
        Lens::new(ahead, 60.0, quality.lens_size(size))
    }
}

/// This has only to compile.
mod motion_vectors {
    use cuesta_renderer::{Camera, Pass, Prop, RenderError, Renderer, Target, View, ash::vk};

    /// Call this after the upload. If you jitter, make `old_camera` with this frame's jitter.
    unsafe fn prepare(
        renderer: &mut Renderer,
        cmd: vk::CommandBuffer,
        [old_camera, camera]: [Camera; 2],
        [old_cart, cart]: [Prop; 2],
    ) -> Result<View, RenderError> {
        renderer.set_props([cart.after(&old_cart)]);
        unsafe { renderer.cmd_prepare(cmd, &camera.after(&old_camera)) }
    }

    /// Call this within your pass for motion. Its depth can be kept for the picture, as a pre-pass.
    unsafe fn draw_motion(
        renderer: &mut Renderer,
        cmd: vk::CommandBuffer,
        view: &View,
        picture: Target,
    ) -> Result<(), RenderError> {
        unsafe {
            renderer
                .set_target(Target::motion(vk::Format::R16G16_SFLOAT, vk::Format::D32_SFLOAT))?;
            renderer.cmd_draw(cmd, view, Pass::Opaque)?;
            renderer.cmd_draw(cmd, view, Pass::Sky)?;
            renderer.set_target(picture)
        }
    }
}
