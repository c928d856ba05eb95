//! One view's buffer and descriptor sets, for one frame.

use std::sync::Arc;

use ash::vk;
use cuesta_layout::view::MARKED_SIDE;

use super::{Lighting, Shadows, Variants, ViewMemory, report::ReportQueries};
use crate::{
    error::Result,
    gpu::{
        Binding, Buffer, Context, DescriptorSet, Layouts,
        shader_data::{ViewData, WorkLayout},
    },
    scene::{ArenaId, Blocks, Meshes, PropDraws},
    settings::{Overlay, Target},
};

/// A camera's view, prepared for drawing in the current frame.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub(crate) frame: u64,
    pub(crate) index: usize,
    pub(crate) calls: usize,
}

impl View {
    /// The draw calls of its opaque and translucent passes. The sky is one more.
    pub fn draw_calls(&self) -> usize {
        self.calls
    }
}

/// A slot's buffer has its cameras, the lighting, the marks, the props, and then their commands. Every
/// device allows these offsets.
const ALIGNMENT: u64 = 256;
const CAMERA_BYTES: u32 = (size_of::<ViewData>() as u32).next_multiple_of(ALIGNMENT as u32);
const LIGHTING_AT: u64 = 7168;
const MARKS_AT: u64 = 8192;
pub(super) const PROPS_AT: u64 = MARKS_AT + 4 * (MARKED_SIDE * MARKED_SIDE) as u64;

/// One of the cameras in a view's buffer.
#[derive(Clone, Copy)]
pub(crate) enum CameraSlot {
    Main,
    Mirrored,
    /// That of the shadow map which is being renewed.
    Spare,
    Cascade(usize),
}

impl CameraSlot {
    /// The dynamic offset of its uniforms.
    pub(super) fn offset(self) -> u32 {
        match self {
            Self::Main => 0,
            Self::Mirrored => CAMERA_BYTES,
            Self::Spare => 2 * CAMERA_BYTES,
            Self::Cascade(cascade) => (3 + cascade as u32) * CAMERA_BYTES,
        }
    }
}

/// What a [`View`] refers to. It is reused once its frame has finished.
pub(crate) struct ViewSlot {
    pub(crate) props: PropDraws,
    pub(crate) queries: ReportQueries,
    /// What it was prepared for.
    pub(crate) target: Option<Target>,
    pub(crate) lighting: Lighting,
    pub(crate) variants: Variants,
    pub(crate) work_layout: WorkLayout,
    pub(crate) size: [u32; 2],
    pub(super) view_set: DescriptorSet,
    pub(super) culling_set: DescriptorSet,
    pub(super) props_set: DescriptorSet,
    pub(super) buffer: Buffer,
    /// The marks that are in the buffer.
    marks: Option<Arc<Vec<[u8; 4]>>>,
}

fn buffer(context: &Arc<Context>, prop_bytes: u64) -> Result<Buffer> {
    use vk::BufferUsageFlags as Usage;
    let usage = Usage::UNIFORM_BUFFER | Usage::VERTEX_BUFFER | Usage::STORAGE_BUFFER;
    Buffer::mapped(context, "cuesta view", PROPS_AT + prop_bytes.next_power_of_two(), usage)
}

impl ViewSlot {
    pub(crate) fn new(context: &Arc<Context>, layouts: &Layouts) -> Result<Self> {
        Ok(Self {
            props: PropDraws::default(),
            queries: ReportQueries::new(context)?,
            target: None,
            lighting: bytemuck::Zeroable::zeroed(),
            variants: Variants::FULL,
            work_layout: WorkLayout::default(),
            size: [0; 2],
            view_set: layouts.view.new_set("cuesta view")?,
            culling_set: layouts.culling.new_set("cuesta culling")?,
            props_set: layouts.culling.new_set("cuesta props")?,
            buffer: buffer(context, 1 << 12)?,
            marks: None,
        })
    }

    /// Writes the marks and `props`. The slot's last frame must have finished.
    pub(crate) fn write(
        &mut self,
        context: &Arc<Context>,
        overlay: Option<&Overlay>,
    ) -> Result<()> {
        let prop_bytes = self.commands_at() - PROPS_AT + self.command_bytes();
        if PROPS_AT + prop_bytes > self.buffer.size {
            self.buffer = buffer(context, prop_bytes)?;
            self.marks = None;
        }
        self.buffer.write(PROPS_AT, &self.props.candidates);
        self.buffer.write(self.commands_at(), &self.props.commands);
        if let Some(marks) = overlay.and_then(|overlay| overlay.marks.as_ref())
            && self.marks.as_ref().is_none_or(|old| !Arc::ptr_eq(old, &marks.colors))
        {
            self.buffer.write(MARKS_AT, &marks.colors);
            self.marks = Some(marks.colors.clone());
        }
        Ok(())
    }

    fn candidate_bytes(&self) -> u64 {
        size_of_val(self.props.candidates.as_slice()) as u64
    }

    fn commands_at(&self) -> u64 {
        PROPS_AT + self.candidate_bytes().next_multiple_of(ALIGNMENT)
    }

    /// A binding cannot be empty.
    fn command_bytes(&self) -> u64 {
        ALIGNMENT.max(size_of_val(self.props.commands.as_slice()) as u64)
    }

    pub(crate) fn write_camera(&mut self, camera: CameraSlot, data: ViewData) {
        self.buffer.write(camera.offset().into(), &[data]);
    }

    pub(crate) fn write_lighting(&mut self, lighting: Lighting) {
        self.lighting = lighting;
        self.buffer.write(LIGHTING_AT, &[lighting]);
    }

    /// Points its descriptors at what is current. The slot's last frame must have finished.
    pub(crate) fn bind(
        &mut self,
        blocks: &Blocks,
        meshes: &Meshes,
        memory: &ViewMemory,
        shadows: &Shadows,
        has_reflection: bool,
    ) {
        // A table or image that does not exist is not read, so any other can stand in for it.
        let table =
            |id: ArenaId| meshes.arenas[id].page(0).map_or(&blocks.table, |page| &page.buffer);
        let stand_in = &blocks.atlas.image;
        let reflection = memory
            .reflection
            .as_ref()
            .filter(|_| has_reflection)
            .and_then(|image| image.color.as_ref());
        let occluders = memory.occluders.as_ref().map_or(stand_in, |image| &image.depth);
        self.view_set.write_all([
            Binding::range(&self.buffer, 0, size_of::<ViewData>() as u64),
            Binding::whole(&blocks.table),
            Binding::Image(blocks.atlas.image.view.handle),
            Binding::Fixed,
            Binding::range(&self.buffer, MARKS_AT, PROPS_AT - MARKS_AT),
            Binding::whole(table(ArenaId::Lights)),
            Binding::Image(shadows.view()),
            Binding::Fixed,
            Binding::range(&self.buffer, LIGHTING_AT, size_of::<Lighting>() as u64),
            Binding::whole(&blocks.model_faces),
            Binding::whole(&blocks.tiles),
            Binding::Image(
                reflection.map_or(blocks.atlas.first_layer.handle, |image| image.view.handle),
            ),
        ]);
        self.culling_set.write_all([
            Binding::whole(table(ArenaId::Submeshes)),
            Binding::whole(table(ArenaId::Meshlets)),
            Binding::whole(memory.work()),
            Binding::whole(memory.instances()),
            Binding::Image(occluders.view.handle),
        ]);
        self.props_set.write_all([
            Binding::range(&self.buffer, PROPS_AT, self.candidate_bytes()),
            Binding::range(&self.buffer, self.commands_at(), self.command_bytes()),
            Binding::whole(memory.work()),
            Binding::whole(memory.prop_instances()),
        ]);
    }
}
