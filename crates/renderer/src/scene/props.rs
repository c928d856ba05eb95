//! Culls a view's props on the CPU, and turns those that are left into instanced draw calls.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use cuesta_world::srgb;
use glam::{IVec3, Mat3, Vec3, Vec4};

use super::{
    Kind, Meshes,
    light_probe::{LightProbe, OPEN_SKY},
    resident::Submesh,
};
use crate::settings::{Camera, Prop};

/// The `Instance` of `prop_instance.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PropInstance {
    /// Of the transform to camera-relative positions.
    rows: [[f32; 4]; 3],
    tint: [f32; 4],
    /// The camera in the model's own space, and the transform's determinant.
    eye: [f32; 4],
    /// Sky, red, green and blue.
    light: [f32; 4],
}

impl PropInstance {
    /// `None` if the prop cannot be drawn.
    pub(crate) fn new(prop: &Prop, camera: &Camera) -> Option<Self> {
        let matrix = Mat3::from(prop.transform.matrix3);
        let shift =
            (prop.position - camera.position()).as_vec3() + Vec3::from(prop.transform.translation);
        let eye = (matrix.inverse() * (camera.viewpoint() - shift)).extend(matrix.determinant());
        let rows = [0, 1, 2].map(|axis| matrix.row(axis).extend(shift[axis]).into());
        eye.is_finite().then(|| Self {
            rows,
            tint: srgb::decode(prop.tint).into(),
            eye: eye.into(),
            light: OPEN_SKY.into(),
        })
    }

    /// A point of the model, relative to the camera.
    fn place(&self, in_model: Vec3) -> Vec3 {
        Vec3::from(self.rows.map(|row| Vec4::from(row).dot(in_model.extend(1.0))))
    }

    /// Takes the light at the centre of the model's box, or if that is in solid blocks, on its top.
    fn take_light(&mut self, [low, high]: [Vec3; 2], lights: &LightProbe, camera: &Camera) {
        let centre = low.midpoint(high);
        let at = |point: Vec3| lights.at(camera.position() + self.place(point).as_dvec3());
        self.light = at(centre).or_else(|| at(centre.with_y(high.y))).unwrap_or(OPEN_SKY).into();
    }

    /// The centre of one of the model's chunks, relative to the camera.
    fn centre_of(&self, submesh: &Submesh) -> Vec3 {
        self.place((IVec3::from(submesh.data.origin) + 32).as_vec3())
    }

    /// Whether one of the model's chunks may be in view, or within `margin` of the camera.
    fn is_wanted(&self, submesh: &Submesh, camera: &Camera, margin: f32) -> bool {
        let centre = self.centre_of(submesh);
        let half_size =
            Vec3::from(self.rows.map(|row| 33.1 * Vec3::from_slice(&row).abs().element_sum()));
        camera.sees(centre, half_size) || (centre.abs() - half_size).max_element() < margin
    }
}

/// The ways of drawing a prop's submesh, in the order in which they are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PropPipeline {
    Solid,
    Translucent,
    /// A ghost is see-through as a whole. Its depth is drawn first, so that only its front shows.
    GhostDepth,
    Ghost,
}

impl PropPipeline {
    pub(crate) const ALL: [Self; 4] =
        [Self::Solid, Self::Translucent, Self::GhostDepth, Self::Ghost];

    /// Those that blend a submesh of a prop: none, if it is solid.
    fn blended(prop: &Prop, submesh: &Submesh) -> &'static [Self] {
        if prop.is_ghost() {
            &[Self::GhostDepth, Self::Ghost]
        } else if submesh.kind.is_translucent() {
            &[Self::Translucent]
        } else {
            &[]
        }
    }
}

/// One submesh of a model, for a run of instances.
pub(crate) struct PropCall {
    pub(crate) pipeline: PropPipeline,
    pub(crate) kind: Kind,
    pub(crate) page: usize,
    /// Of its chunk in the model.
    pub(crate) origin: [i32; 3],
    pub(crate) quads: Range<u32>,
    pub(crate) instances: Range<u32>,
}

impl PropCall {
    fn new(pipeline: PropPipeline, submesh: &Submesh, instances: Range<u32>) -> Self {
        let data = &submesh.data;
        let quads = data.first_item..data.first_item + data.item_count;
        Self {
            pipeline,
            kind: submesh.kind,
            page: submesh.page(),
            origin: data.origin,
            quads,
            instances,
        }
    }
}

/// A call of one instance, which is waiting to be sorted.
struct BlendedCall {
    call: PropCall,
    distance: f32,
}

/// The props of one view. It keeps its memory from frame to frame.
#[derive(Default)]
pub(crate) struct PropDraws {
    /// The first is the grid box.
    pub(crate) instances: Vec<PropInstance>,
    /// In the order in which to draw them.
    pub(crate) calls: Vec<PropCall>,
    blended: Vec<BlendedCall>,
}

impl PropDraws {
    pub(crate) fn cast_shadows(&self) -> bool {
        self.calls.iter().any(|call| call.pipeline == PropPipeline::Solid)
    }

    /// `props` are sorted by [`Prop::group`]. Those within `margin` are kept even if out of sight.
    pub(crate) fn build(
        &mut self,
        props: &[Prop],
        meshes: &Meshes,
        camera: &Camera,
        margin: f32,
        grid_box: Option<PropInstance>,
    ) {
        self.instances.clear();
        self.calls.clear();
        self.instances.push(grid_box.unwrap_or(PropInstance::zeroed()));
        for group in props.chunk_by(|a, b| a.group() == b.group()) {
            self.add_group(group, meshes, camera, margin);
        }
        self.blended.sort_unstable_by(|a, b| {
            let far_to_near = b.distance.total_cmp(&a.distance);
            a.call.pipeline.cmp(&b.call.pipeline).then(far_to_near)
        });
        self.calls.extend(self.blended.drain(..).map(|blended| blended.call));
    }

    /// Each solid submesh is one call for the whole group.
    fn add_group(&mut self, group: &[Prop], meshes: &Meshes, camera: &Camera, margin: f32) {
        let submeshes = meshes.model(group[0].model);
        let first = self.instances.len() as u32;
        let boxes = submeshes.clone().map(|submesh| submesh.bounds.map(|corner| corner.as_vec3()));
        let Some(bounds) = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else { return };
        for prop in group {
            let Some(mut instance) = PropInstance::new(prop, camera) else { continue };
            if submeshes.clone().any(|submesh| instance.is_wanted(submesh, camera, margin)) {
                instance.take_light(bounds, &meshes.lights, camera);
                self.add_instance(prop, instance, submeshes.clone(), camera);
            }
        }
        let instances = first..self.instances.len() as u32;
        for submesh in submeshes {
            let is_solid = PropPipeline::blended(&group[0], submesh).is_empty();
            if is_solid && !instances.is_empty() {
                self.calls.push(PropCall::new(PropPipeline::Solid, submesh, instances.clone()));
            }
        }
    }

    /// Each blended submesh is a call for this instance alone, so that it can be sorted.
    fn add_instance<'a>(
        &mut self,
        prop: &Prop,
        instance: PropInstance,
        submeshes: impl Iterator<Item = &'a Submesh>,
        camera: &Camera,
    ) {
        let index = self.instances.len() as u32;
        self.instances.push(instance);
        for submesh in submeshes {
            for &pipeline in PropPipeline::blended(prop, submesh) {
                let call = PropCall::new(pipeline, submesh, index..index + 1);
                let distance = instance.centre_of(submesh).distance(camera.viewpoint());
                self.blended.push(BlendedCall { call, distance });
            }
        }
    }
}
