//! The commands of a frame's shadow jobs.
#![allow(unsafe_code, reason = "Vulkan calls")]

use ash::vk::{self, ImageLayout as Layout};
use glam::DVec3;

use super::{
    Cascade, Casters, LIVE_CASCADES, Shadows, cells::CellRect, placement::Placement, schedule::Job,
    slot_of,
};
use crate::{
    gpu::Context,
    passes::{Area, CullQuery, CullRecorder, DrawRecorder, Variant, Variants},
    scene::KindSet,
};

const READABLE: Layout = Layout::SHADER_READ_ONLY_OPTIMAL;

impl Shadows {
    /// Lets new maps be bound before any has been drawn.
    ///
    /// # Safety
    /// `cmd` is recording outside a pass, and is going to be submitted.
    pub(crate) unsafe fn make_readable(&mut self, context: &Context, cmd: vk::CommandBuffer) {
        for maps in std::iter::once(&mut self.maps).chain(&mut self.spare) {
            if std::mem::take(&mut maps.is_new) {
                let image = &maps.image.depth;
                // SAFETY: the caller's promise.
                unsafe {
                    context.transition(
                        cmd,
                        image.image.handle,
                        image.range,
                        [Layout::UNDEFINED, READABLE],
                    )
                };
            }
        }
    }

    /// # Safety
    /// The command buffer is recording outside a pass, the maps are readable, and the view holds their cameras.
    pub(crate) unsafe fn record(
        &self,
        draws: DrawRecorder,
        culling: CullRecorder,
        eye: DVec3,
        mut casters: Casters,
    ) {
        let whole = CellRect::WHOLE;
        for &job in &self.schedule.jobs {
            // SAFETY: the caller's promise.
            unsafe {
                match job {
                    Job::Draw { cascade, is_spare, placement, cells } => {
                        let piece = Piece { cascade, is_spare, placement, cells, eye };
                        self.draw(piece, draws, culling, &mut casters);
                    }
                    Job::Scroll { cascade, shift } => {
                        let from = self.area(cascade, false, whole.moved(-shift));
                        copy(culling, from, self.area(cascade, true, whole.moved(shift)));
                    }
                    Job::Replace { cascade } => {
                        copy(
                            culling,
                            self.area(cascade, true, whole),
                            self.area(cascade, false, whole),
                        );
                    }
                }
            }
        }
    }

    fn area(&self, cascade: usize, is_spare: bool, cells: CellRect) -> Area<'_> {
        let rect = cells.texels(self.layout.size);
        match &self.spare {
            Some(spare) if is_spare => Area { image: &spare.image, layer: 0, rect },
            _ => Area { image: &self.maps.image, layer: cascade, rect },
        }
    }

    unsafe fn draw(
        &self,
        piece: Piece,
        draws: DrawRecorder,
        culling: CullRecorder,
        casters: &mut Casters,
    ) {
        let Piece { cascade, is_spare, placement, cells, eye } = piece;
        let area = self.area(cascade, is_spare, cells);
        let Some(camera) = placement.camera(eye).filter(|_| !is_empty(area)) else { return };
        let is_live = cascade < LIVE_CASCADES;
        let cell_bits = if is_live { 0 } else { placement.cell_bits() };
        let culling = CullRecorder { camera: slot_of(cascade, is_spare), ..culling };
        let draws = DrawRecorder {
            pipelines: &self.pass.pipelines,
            camera: culling.camera,
            size: camera.size,
            scissor: area.rect,
            variants: if is_live { Variants::FULL } else { Variants::only(Variant::Silhouette) },
            cell_bits,
            ..draws
        };
        let query = CullQuery::shadow_casters(cells.region(self.layout.size), cell_bits);
        let hi_z_size = self.hi_z_size(&draws.view.props).filter(|_| is_live && !is_spare);
        // SAFETY: the caller's promise, and the draws are within the pass of their pipelines.
        unsafe {
            let mut draw_objects = || {
                draws.draw_solid_props();
                if let Some(draw) = casters {
                    draw(Cascade { to_clip: camera.to_clip });
                }
            };
            let has_one_pass = is_live && hi_z_size.is_none();
            culling.select(query);
            if has_one_pass {
                culling.select_props(query);
            }
            self.pass.record(draws.cmd, area, || {
                draws.bind_view();
                draws.draw_meshlets(KindSet::solid());
                if has_one_pass {
                    draw_objects();
                }
            });
            if let Some(size) = hi_z_size {
                culling.build_shadow_hi_z(size, cascade);
                culling.select_props(query.with_occlusion());
                self.pass.resume(draws.cmd, area, || {
                    draws.bind_view();
                    draw_objects();
                });
            }
        }
    }
}

/// What one job draws.
struct Piece {
    cascade: usize,
    is_spare: bool,
    placement: Placement,
    cells: CellRect,
    eye: DVec3,
}

fn is_empty(area: Area) -> bool {
    area.rect.extent.width == 0 || area.rect.extent.height == 0
}

/// # Safety
/// The command buffer is recording outside a pass. The areas are of one size, in two readable images.
unsafe fn copy(CullRecorder { context, cmd, .. }: CullRecorder, from: Area, to: Area) {
    let image = |area: Area| area.image.depth.image.handle;
    let range =
        |area: Area| area.image.depth.range.base_array_layer(area.layer as u32).layer_count(1);
    let layer = |area: Area| {
        vk::ImageSubresourceLayers::default()
            .aspect_mask(vk::ImageAspectFlags::DEPTH)
            .base_array_layer(area.layer as u32)
            .layer_count(1)
    };
    let corner = |area: Area| vk::Offset3D { x: area.rect.offset.x, y: area.rect.offset.y, z: 0 };
    let region = vk::ImageCopy {
        src_subresource: layer(from),
        src_offset: corner(from),
        dst_subresource: layer(to),
        dst_offset: corner(to),
        extent: from.rect.extent.into(),
    };
    let [source, target] = [Layout::TRANSFER_SRC_OPTIMAL, Layout::TRANSFER_DST_OPTIMAL];
    if is_empty(from) {
        return;
    }
    // SAFETY: the caller's promise.
    unsafe {
        context.transition(cmd, image(from), range(from), [READABLE, source]);
        context.transition(cmd, image(to), range(to), [READABLE, target]);
        context.device.cmd_copy_image(cmd, image(from), source, image(to), target, &[region]);
        context.transition(cmd, image(from), range(from), [source, READABLE]);
        context.transition(cmd, image(to), range(to), [target, READABLE]);
    }
}
