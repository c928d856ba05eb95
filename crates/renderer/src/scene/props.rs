//! Meshed models that are drawn any number of times, each with a transform.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use cuesta_mesher::MeshId;
use cuesta_world::{ChunkPos, srgb};
use glam::{Affine3A, DVec3, IVec3, Mat3, Vec3, Vec4};

use crate::{
    Camera,
    clusters::Kind,
    meshes::{Meshes, Part},
    pipelines::Job,
};

/// One appearance of a model whose meshes were given to the renderer as [`MeshId::Model`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Prop {
    model: u32,
    position: DVec3,
    transform: Affine3A,
    tint: [u8; 4],
}

impl Prop {
    /// A model with its origin at a place in the world.
    pub fn new(model: u32, position: impl Into<DVec3>) -> Self {
        Self { model, position: position.into(), transform: Affine3A::IDENTITY, tint: [255; 4] }
    }

    /// Turns, scales, mirrors or shifts the model before it is placed. With a transform that has no
    /// inverse, it is not drawn.
    pub fn transform(self, transform: Affine3A) -> Self {
        Self { transform, ..self }
    }

    /// Multiplies its colours: sRGB bytes, then alpha. With an alpha under 255 it is a ghost, which
    /// is drawn last in the translucent pass and does write depth.
    pub fn tint(self, tint: [u8; 4]) -> Self {
        Self { tint, ..self }
    }

    /// `None` if it cannot be drawn.
    pub(crate) fn placed(&self, camera: &Camera) -> Option<Placed> {
        let matrix = Mat3::from(self.transform.matrix3);
        let shift =
            (self.position - camera.position()).as_vec3() + Vec3::from(self.transform.translation);
        let eye = matrix.inverse() * (camera.viewpoint() - shift);
        let rows = [0, 1, 2].map(|axis| matrix.row(axis).extend(shift[axis]).into());
        let (tint, eye) = (srgb::decode(self.tint).into(), eye.extend(matrix.determinant()));
        eye.is_finite().then(|| Placed { rows, tint, eye: eye.into() })
    }
}

/// The `Instance` of `transforms.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Placed {
    rows: [[f32; 4]; 3],
    tint: [f32; 4],
    eye: [f32; 4],
}

/// One part of a model, for a run of instances.
pub(crate) struct PropCall {
    pub(crate) job: Job,
    pub(crate) kind: Kind,
    pub(crate) page: usize,
    pub(crate) origin: [i32; 3],
    pub(crate) quads: Range<u32>,
    pub(crate) instances: Range<u32>,
}

/// The props of one view. It keeps its memory from frame to frame.
#[derive(Default)]
pub(crate) struct PropDraws {
    pub(crate) instances: Vec<Placed>,
    pub(crate) calls: Vec<PropCall>,
    /// The translucent chunks of instances, each after its distance.
    blended: Vec<((bool, f32, bool), PropCall)>,
}

fn parts_of(meshes: &Meshes, model: u32) -> impl Iterator<Item = &Part> + Clone {
    let [first, last] =
        [i32::MIN, i32::MAX].map(|end| MeshId::Model(model, ChunkPos::new(end, end, end)));
    meshes.resident.range(first..=last).flat_map(|(_, mesh)| &mesh.parts)
}

impl PropDraws {
    pub(crate) fn cast_shadows(&self) -> bool {
        self.calls.iter().any(|call| call.job == Job::Prop)
    }

    /// `props` are sorted by model. Those within `margin` are kept even if they are out of sight.
    /// Instance 0 is left for the grid box.
    pub(crate) fn build(
        &mut self,
        props: &[Prop],
        meshes: &Meshes,
        (camera, margin): (&Camera, f32),
        grid_box: Option<Placed>,
    ) {
        self.instances.clear();
        self.calls.clear();
        self.instances.push(grid_box.unwrap_or(Placed::zeroed()));
        for run in props.chunk_by(|a, b| order(a) == order(b)) {
            let (parts, is_ghost) = (parts_of(meshes, run[0].model), run[0].tint[3] < 255);
            let middle = |part: &Part| (IVec3::from(part.data.origin) + 32).as_vec3().extend(1.0);
            let first = self.instances.len() as u32;
            let call = |job, part: &Part, instances| {
                let (origin, quads) =
                    (part.data.origin, part.data.first..part.data.first + part.data.count);
                PropCall { job, kind: part.kind, page: part.page(), origin, quads, instances }
            };
            for placed in run.iter().filter_map(|prop| prop.placed(camera)) {
                let rows = placed.rows.map(Vec4::from);
                let centre = |part: &Part| Vec3::from(rows.map(|row| row.dot(middle(part))));
                let half = Vec3::from(rows.map(|row| 32.1 * row.truncate().abs().element_sum()));
                if !parts.clone().any(|part| {
                    camera.sees(centre(part), half)
                        || (centre(part).abs() - half).max_element() < margin
                }) {
                    continue;
                }
                let index = self.instances.len() as u32;
                self.instances.push(placed);
                for part in parts.clone().filter(|part| is_ghost || part.kind.is_translucent()) {
                    let nearness = -centre(part).distance(camera.viewpoint());
                    let jobs: &[Job] =
                        if is_ghost { &[Job::GhostDepth, Job::Ghost] } else { &[Job::PropGlass] };
                    for &job in jobs {
                        let key = (job == Job::Ghost, nearness, is_ghost);
                        self.blended.push((key, call(job, part, index..index + 1)));
                    }
                }
            }
            let instances = first..self.instances.len() as u32;
            let solid = parts
                .filter(|part| !(is_ghost || part.kind.is_translucent() || instances.is_empty()));
            self.calls.extend(solid.map(|part| call(Job::Prop, part, instances.clone())));
        }
        self.blended.sort_unstable_by(|(a, _), (b, _)| {
            (a.2, a.0).cmp(&(b.2, b.0)).then(a.1.total_cmp(&b.1))
        });
        self.calls.extend(self.blended.drain(..).map(|(_, call)| call));
    }
}

/// Props that agree on this are drawn together.
pub(crate) fn order(prop: &Prop) -> (u32, bool) {
    (prop.model, prop.tint[3] < 255)
}
