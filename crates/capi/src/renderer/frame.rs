//! The four calls of a frame: update, upload, prepare and draw.

use std::mem::MaybeUninit;

use cuesta_engine::{mesher::MeshOptions, terrain::TerrainOptions};
use cuesta_renderer::{Pass, RenderError};

use super::{CuestaCamera, CuestaRenderer, VkCommandBuffer_T, handle};
use crate::{
    arguments::{array, choice, given, growable},
    error::{CuestaStatus, Result, guard},
    world::{CuestaVec3, CuestaWorld},
};

const HORIZON: f64 = 32_768.0;
/// Far tiles from chunks need every column within the distance to be generated.
const HORIZON_OF_CHUNKS: f64 = 2048.0;

/// A camera's view, prepared for the current frame. It is never 0.
pub type CuestaView = u64;

/// A part of a view, which you can draw your own things before or after. Draw them in this order.
pub type CuestaPass = u32;
/// Opaque and cut-out blocks. It writes depth.
pub const CUESTA_PASS_OPAQUE: CuestaPass = 0;
/// The sky, wherever depth is still clear.
pub const CUESTA_PASS_SKY: CuestaPass = 1;
/// Glass and water, blended from far to near. It writes no depth.
pub const CUESTA_PASS_TRANSLUCENT: CuestaPass = 2;

impl CuestaRenderer {
    /// Starts again from no meshes, with a world that it has not been drawing.
    fn take_on(&mut self, world: &mut CuestaWorld) -> Result {
        let generator = world.blocks().generator();
        let has_far_columns = generator.is_some_and(|generator| generator.far().is_some());
        let is_endless_chunks =
            generator.is_some() && !has_far_columns && world.blocks().bounds().is_none();
        let distance = match self.distance {
            0.0 if is_endless_chunks => HORIZON_OF_CHUNKS,
            0.0 => HORIZON,
            given => given,
        };
        let mut options = TerrainOptions::new()
            .distance(distance)
            .detail(self.detail)
            .meshing(MeshOptions::new().meshlets(true));
        // Players leave Minecraft's regions millions of blocks apart. Only those in view are read.
        let is_vast = world
            .blocks()
            .bounds()
            .is_some_and(|it| it.size().iter().any(|&side| side as f64 > 2.0 * HORIZON));
        if is_endless_chunks || is_vast && !has_far_columns {
            options = options.far_from_chunks(distance);
        }
        self.pairing = world.pair(options)?;
        self.fog =
            if has_far_columns || is_endless_chunks { distance as f32 } else { f32::INFINITY };
        self.renderer.clear();
        Ok(())
    }
}

/// Streams a world round its viewers, and takes the meshes that have changed. Call it once a frame, in place of
/// cuesta_world_update. It never waits. After an error, the next call goes on; one of them is a background save
/// that has failed.
///
/// A renderer draws one world, and a world is drawn by one renderer. A new pair starts again from no meshes.
///
/// Threads: the renderer's and the world's. Lifetimes: nothing is kept, so either may be destroyed first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesta_renderer_update(
    renderer: Option<&mut CuestaRenderer>,
    world: Option<&mut CuestaWorld>,
    viewers: *const CuestaVec3,
    viewer_count: usize,
) -> CuestaStatus {
    guard(|| {
        let handle = given(renderer, "renderer")?;
        let world = given(world, "world")?;
        // SAFETY: the caller's promise.
        let viewers = unsafe { array(viewers, viewer_count, "viewers") }?;
        if !world.is_paired_by(&handle.pairing) {
            handle.take_on(world)?;
        }
        let updated = world.update(viewers, |batches| handle.renderer.apply(batches));
        handle.renderer.set_blocks(world.blocks().registry());
        handle.submerged =
            viewers.first().map_or(0.0, |&eye| world.blocks().depth_in_liquid(eye) as f32);
        updated
    })
}

/// Begins a frame, and records the copies of new meshes. Call it once in each frame, first, outside any pass.
/// Submit the command buffer even after an error. All frames go in order to one queue that can draw and compute.
///
/// Threads: the renderer's and the command buffer's. Lifetimes: it ends those of the last frame's views.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesta_renderer_cmd_upload(
    renderer: Option<&mut CuestaRenderer>,
    cmd: *mut VkCommandBuffer_T,
) -> CuestaStatus {
    guard(|| {
        let renderer = given(renderer, "renderer")?;
        let cmd = handle(cmd, "cmd")?;
        renderer.earlier_views += renderer.views.drain(..).len() as u64;
        renderer.frames += 1;
        // SAFETY: the caller's promise.
        Ok(unsafe { renderer.renderer.cmd_upload(cmd, renderer.frames) }?)
    })
}

/// Records the shadows, the reflection and the culling of a view. Call it for each view, after the upload and
/// outside any pass. It changes all that drawing does, and the compute pipeline and its sets 0 and 1.
///
/// Threads: the renderer's and the command buffer's. Lifetimes: the view lasts until the next upload.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesta_renderer_cmd_prepare(
    renderer: Option<&mut CuestaRenderer>,
    cmd: *mut VkCommandBuffer_T,
    camera: *const CuestaCamera,
    view: Option<&mut MaybeUninit<CuestaView>>,
) -> CuestaStatus {
    guard(|| {
        let view = given(view, "view")?.write(0);
        let CuestaRenderer { renderer, look, fog, submerged, views, earlier_views, .. } =
            given(renderer, "renderer")?;
        let cmd = handle(cmd, "cmd")?;
        renderer.set_look(look.fog(*fog).submerged(*submerged));
        // SAFETY: the caller's promise.
        views
            .push(unsafe { renderer.cmd_prepare(cmd, &growable(camera, "camera")?.to_camera()?) }?);
        *view = *earlier_views + views.len() as u64;
        Ok(())
    })
}

/// Draws one pass of a view, within your render pass or dynamic rendering, which must match the target. It changes
/// the graphics pipeline, viewport, scissor, push constants, index buffer, vertex buffer 0, and sets 0 and 1.
///
/// Threads: the renderer's and the command buffer's. Lifetimes: nothing is kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesta_renderer_cmd_draw(
    renderer: Option<&CuestaRenderer>,
    cmd: *mut VkCommandBuffer_T,
    view: CuestaView,
    pass: CuestaPass,
) -> CuestaStatus {
    guard(|| {
        let renderer = given(renderer, "renderer")?;
        let cmd = handle(cmd, "cmd")?;
        let pass = choice(pass, &Pass::ALL, "pass")?;
        let index = view.checked_sub(renderer.earlier_views + 1);
        let view = index
            .and_then(|index| renderer.views.get(index as usize))
            .ok_or(RenderError::StaleView)?;
        // SAFETY: the caller's promise.
        Ok(unsafe { renderer.renderer.cmd_draw(cmd, view, pass) }?)
    })
}
