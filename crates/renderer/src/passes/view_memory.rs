//! The device memory of a frame's nth view. Barriers let all frames in flight share it.

use std::sync::Arc;

use ash::vk::BufferUsageFlags as Usage;
use cuesta_layout::{draw, hi_z, work};

use super::{OffscreenImage, OffscreenPass};
use crate::{
    error::Result,
    gpu::{Buffer, Context, DeletionQueue, InstanceFormat, shader_data::WorkLayout},
    scene::{ArenaId, Meshes, PropDraws},
};

/// Where the parts of culling's scratch buffer are, as `work.wgsl` draws them.
pub(crate) fn work_layout(meshes: &Meshes, props: &PropDraws) -> WorkLayout {
    let submesh_slots = meshes.arenas[ArenaId::Submeshes].capacity(0);
    // Testing a meshlet reads its submesh, so without that table none may be tested.
    let meshlet_slots =
        if submesh_slots == 0 { 0 } else { meshes.arenas[ArenaId::Meshlets].capacity(0) };
    let candidates = props.candidates.len() as u32;
    let prop_commands = props.commands.len() as u32;

    let meshlet_bits = meshlet_slots.div_ceil(32);
    let hidden_bits_start = work::ARRAYS + work::ARRAY_COUNT * submesh_slots + meshlet_bits;
    let prop_bits_start = hidden_bits_start + meshlet_bits;
    let prop_commands_start = prop_bits_start + candidates.div_ceil(32);
    WorkLayout {
        submesh_slots,
        meshlet_slots,
        props: candidates,
        prop_commands,
        hidden_bits_start,
        prop_bits_start,
        prop_commands_start,
        hi_z_start: prop_commands_start + draw::COMMAND_WORDS * prop_commands,
    }
}

/// The words in the Hi-Z of a picture.
pub(crate) fn hi_z_words([width, height]: [u32; 2]) -> u32 {
    hi_z::CELLS_PER_COARSEST * width.div_ceil(hi_z::COARSEST) * height.div_ceil(hi_z::COARSEST)
}

#[derive(Default)]
pub(crate) struct ViewMemory {
    work: Option<Buffer>,
    instances: Option<Buffer>,
    prop_instances: Option<Buffer>,
    pub(crate) occluders: Option<OffscreenImage>,
    pub(crate) reflection: Option<OffscreenImage>,
    /// Where in `work` the last view left its hidden bits, if they are still there.
    pub(crate) hidden_bits: Option<[u32; 2]>,
}

impl ViewMemory {
    /// The draw commands, and culling's scratch memory.
    pub(crate) fn work(&self) -> &Buffer {
        self.work.as_ref().expect("it was fitted")
    }

    /// Those of the meshlets that culling has kept.
    pub(crate) fn instances(&self) -> &Buffer {
        self.instances.as_ref().expect("it was fitted")
    }

    /// Those of the props.
    pub(crate) fn prop_instances(&self) -> &Buffer {
        self.prop_instances.as_ref().expect("it was fitted")
    }

    /// Makes room for culling, with a Hi-Z of so many words.
    pub(crate) fn fit(
        &mut self,
        context: &Arc<Context>,
        layout: WorkLayout,
        hi_z_words: u32,
        deletion_queue: &mut DeletionQueue,
    ) -> Result<()> {
        let mut fit = |buffer: &mut Option<Buffer>, name, bytes: u32, usage| -> Result<bool> {
            let bytes = u64::from(bytes);
            // One that is far too large is replaced too, to give its memory back.
            let fits =
                buffer.as_ref().is_some_and(|buffer| (bytes..=4 * bytes).contains(&buffer.size));
            if !fits {
                let new = Buffer::on_device(context, name, bytes, Usage::STORAGE_BUFFER | usage)?;
                deletion_queue.push(buffer.replace(new));
            }
            Ok(!fits)
        };
        // The number of props changes from frame to frame, so what depends on it is rounded up.
        let work_bytes = 4 * (layout.hi_z_start + hi_z_words).next_multiple_of(1 << 14);
        let work_usage = Usage::INDIRECT_BUFFER | Usage::TRANSFER_SRC;
        if fit(&mut self.work, "cuesta culling", work_bytes, work_usage)? {
            self.hidden_bits = None;
        }
        let instance_bytes = InstanceFormat::Meshlet.bytes() * layout.meshlet_slots.max(1);
        fit(&mut self.instances, "cuesta instances", instance_bytes, Usage::VERTEX_BUFFER)?;
        let prop_bytes = InstanceFormat::Prop.bytes() * layout.props.next_multiple_of(1 << 10);
        fit(&mut self.prop_instances, "cuesta props", prop_bytes, Usage::VERTEX_BUFFER).map(drop)
    }
}

/// Makes sure of an image for a pass to draw in.
pub(crate) fn fit_image(
    image: &mut Option<OffscreenImage>,
    name: &str,
    pass: &OffscreenPass,
    size: [u32; 2],
    deletion_queue: &mut DeletionQueue,
) -> Result<()> {
    let samples = pass.pipelines.target.samples;
    if image.as_ref().is_none_or(|old| old.size != size || old.samples != samples) {
        deletion_queue.push(image.replace(pass.new_image(name, size, None)?));
    }
    Ok(())
}
