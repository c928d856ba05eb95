//! What a camera can see, as indirect draws. This is arithmetic only: it makes no Vulkan call.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use cuesta_mesher::Layer;
use cuesta_world::Face;
use glam::{IVec3, Vec3};

use crate::{Camera, meshes::Meshes};

/// The most quads in a draw, so that its indices fit 16 bits.
pub(crate) const MAX_QUADS: u32 = 1 << 14;

/// The indices of [`MAX_QUADS`] quads. Every draw uses them, from its own vertex offset.
pub(crate) fn indices() -> Vec<u16> {
    (0..MAX_QUADS as u16)
        .flat_map(|quad| [0, 1, 2, 2, 3, 0].map(|corner| 4 * quad + corner))
        .collect()
}

/// A mesh's origin, in blocks from the camera's block.
pub(crate) type Instance = [i32; 4];

/// `VkDrawIndexedIndirectCommand`
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Command {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    vertex_offset: i32,
    first_instance: u32,
}

/// Commands that share a pipeline and a page, and so make one draw call.
pub(crate) struct Call {
    pub(crate) layer: Layer,
    pub(crate) page: usize,
    pub(crate) commands: Range<u32>,
}

/// A layer of a mesh that is in view.
struct Seen {
    /// The layer, then the page and distance in the order in which that layer is drawn.
    order: (Layer, u32, u32),
    page: usize,
    instance: u32,
    first_quad: u32,
    starts: [u32; 7],
    /// Bit n is set if quads that look in direction n may face the camera.
    facing: u8,
}

#[derive(Default)]
pub(crate) struct Draws {
    pub(crate) instances: Vec<Instance>,
    pub(crate) commands: Vec<Command>,
    pub(crate) calls: Vec<Call>,
    pub(crate) quads: u64,
    seen: Vec<Seen>,
}

impl Draws {
    /// Lists the draws for a camera, in calls of at most `max_commands`.
    pub(crate) fn build(&mut self, meshes: &Meshes, camera: &Camera, max_commands: u32) {
        self.instances.clear();
        self.commands.clear();
        self.calls.clear();
        self.quads = 0;
        self.cull(meshes, camera);

        let mut seen = std::mem::take(&mut self.seen);
        seen.sort_unstable_by_key(|seen| (seen.order, seen.instance));
        for part in seen.drain(..) {
            let mut face = 0;
            while face < 6 {
                // Directions that follow one another in the mesh are drawn as one run.
                let run = (part.facing >> face).trailing_ones() as usize;
                let (start, end) = (part.starts[face], part.starts[face + run]);
                for first in (start..end).step_by(MAX_QUADS as usize) {
                    self.push(&part, first, MAX_QUADS.min(end - first), max_commands);
                }
                face += run + 1;
            }
        }
        self.seen = seen;
    }

    fn cull(&mut self, meshes: &Meshes, camera: &Camera) {
        let (frustum, eye, block) = (camera.frustum(), camera.eye(), IVec3::from(camera.block()));
        for (pos, mesh) in &meshes.resident {
            let origin = IVec3::from(pos.origin()).saturating_sub(block);
            let [low, high] =
                mesh.bounds.map(|corner| origin.saturating_add(corner).as_vec3() - eye);
            if !frustum.touches(low, high) {
                continue;
            }
            let faces_camera = |face: &Face| match face.is_positive() {
                _ if camera.is_orthographic() => true,
                true => low[face.axis()] < 0.0,
                false => high[face.axis()] > 0.0,
            };
            let facing =
                Face::ALL.into_iter().filter(faces_camera).map(|face| 1 << face.index()).sum();
            // The bits of a positive float sort as it does.
            let distance = Vec3::midpoint(low, high).length_squared().to_bits();
            let instance = self.instances.len() as u32;
            self.instances.push(origin.extend(0).to_array());

            for (layer, part) in Layer::ALL.into_iter().zip(&mesh.parts) {
                let Some(part) = part else { continue };
                let (page, first_quad) = (part.span.page, part.span.range.start);
                let order = match layer {
                    Layer::Translucent => (layer, !distance, 0),
                    _ => (layer, page as u32, distance),
                };
                self.seen.push(Seen {
                    order,
                    page,
                    instance,
                    first_quad,
                    starts: part.starts,
                    facing,
                });
            }
        }
    }

    fn push(&mut self, part: &Seen, first: u32, quads: u32, max_commands: u32) {
        let (layer, page, index) = (part.order.0, part.page, self.commands.len() as u32);
        match self.calls.last_mut() {
            Some(call)
                if (call.layer, call.page) == (layer, page)
                    && index - call.commands.start < max_commands =>
            {
                call.commands.end += 1;
            }
            _ => self.calls.push(Call { layer, page, commands: index..index + 1 }),
        }
        self.commands.push(Command {
            index_count: 6 * quads,
            instance_count: 1,
            first_index: 0,
            vertex_offset: 4 * (part.first_quad + first) as i32,
            first_instance: part.instance,
        });
        self.quads += u64::from(quads);
    }
}
