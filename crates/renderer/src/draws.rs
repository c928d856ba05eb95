//! What a camera can see, as indirect draws. This is arithmetic only: it makes no Vulkan call.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use cuesta_mesher::HeightGrid;
use cuesta_world::Face;
use glam::{IVec3, Vec3};

use crate::{
    Camera, Pass,
    meshes::Meshes,
    parts::{self, Kind, Part},
};

/// The most quads in a draw, so that its indices fit 16 bits.
const MAX_QUADS: u32 = 1 << 14;

/// The indices of [`MAX_QUADS`] quads, and then of a tile's height grid. Every draw uses the start
/// of one or the other, from its own vertex offset.
pub(crate) fn indices() -> Vec<u16> {
    let quads = (0..MAX_QUADS).flat_map(|quad| [0, 1, 2, 2, 3, 0].map(|corner| 4 * quad + corner));
    let grid = HeightGrid::new([64; 2], 1.0).expect("a tile is a valid grid").indices();
    quads.chain(grid).map(|index| index as u16).collect()
}

/// A mesh's origin, in blocks from the camera's block, and its level.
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
    pub(crate) kind: Kind,
    pub(crate) page: usize,
    pub(crate) commands: Range<u32>,
}

/// A part of a mesh that is in view.
struct Seen {
    /// The page and distance, in the order in which its kind is drawn.
    order: (u32, u32),
    part: Part,
    page: usize,
    instance: u32,
    /// Where in the page it starts.
    first: u32,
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
        seen.sort_unstable_by_key(|seen| (seen.part.kind, seen.order, seen.instance));
        for seen in seen.drain(..) {
            let starts = seen.part.starts;
            if seen.part.kind == Kind::Smooth {
                for grid in starts.windows(2).filter(|grid| grid[0] < grid[1]) {
                    self.push(
                        &seen,
                        6 * MAX_QUADS,
                        seen.first + grid[0],
                        parts::cells(grid[1] - grid[0]),
                        max_commands,
                    );
                }
                continue;
            }
            let mut face = 0;
            while face < 6 {
                // Directions that follow one another in the mesh are drawn as one run.
                let run = (seen.facing >> face).trailing_ones() as usize;
                let (start, end) = (starts[face], starts[face + run]);
                for first in (start..end).step_by(MAX_QUADS as usize) {
                    self.push(
                        &seen,
                        0,
                        4 * (seen.first + first),
                        MAX_QUADS.min(end - first),
                        max_commands,
                    );
                }
                face += run + 1;
            }
        }
        self.seen = seen;
    }

    fn cull(&mut self, meshes: &Meshes, camera: &Camera) {
        let (frustum, eye, block) = (camera.frustum(), camera.eye(), IVec3::from(camera.block()));
        for mesh in meshes.resident.values() {
            let origin = mesh.placement.origin.saturating_sub(block);
            let [low, high] =
                mesh.placement.bounds.map(|corner| origin.saturating_add(corner).as_vec3() - eye);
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
            self.instances.push(origin.extend(mesh.placement.level.into()).to_array());

            for &(part, ref span) in &mesh.parts {
                let (page, first) = (span.page, span.range.start);
                let order = match part.kind.pass() {
                    Pass::Translucent => (!distance, 0),
                    _ => (page as u32, distance),
                };
                self.seen.push(Seen { order, part, page, instance, first, facing });
            }
        }
    }

    fn push(
        &mut self,
        seen: &Seen,
        first_index: u32,
        first_vertex: u32,
        quads: u32,
        max_commands: u32,
    ) {
        let (kind, page, index) = (seen.part.kind, seen.page, self.commands.len() as u32);
        match self.calls.last_mut() {
            Some(call)
                if (call.kind, call.page) == (kind, page)
                    && index - call.commands.start < max_commands =>
            {
                call.commands.end += 1;
            }
            _ => self.calls.push(Call { kind, page, commands: index..index + 1 }),
        }
        self.commands.push(Command {
            index_count: 6 * quads,
            instance_count: 1,
            first_index,
            vertex_offset: first_vertex as i32,
            first_instance: seen.instance,
        });
        self.quads += u64::from(quads);
    }
}
