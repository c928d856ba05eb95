//! Lists the props that a view or its shadows may show, and the draws for them. `props.wgsl` then leaves
//! out those that are hidden, and fills in how many instances each draw has.

use std::ops::Range;

use bytemuck::Zeroable;
use cuesta_layout::{cull, prop};
use glam::{DVec3, IVec3, Vec3};

use super::{Kind, MAX_QUADS, Meshes, Submesh, WorldBox, prop_placement::PlacedProp};
use crate::{
    gpu::shader_data::{PropCandidate, PropCommand},
    settings::{Camera, Prop, Settings, Table},
};

/// The most props in one draw. Each finds its place by counting those before it, so a run must not be long.
const MAX_RUN: usize = 16_384;
/// As many candidates, and commands, as one dispatch has threads for on every device.
const MAX_THREADS: usize = 65_535 * cull::GROUP_SIZE as usize;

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
#[derive(Clone)]
pub(crate) struct PropCall {
    pub(crate) pipeline: PropPipeline,
    pub(crate) kind: Kind,
    pub(crate) page: usize,
    /// Of its chunk in the model.
    pub(crate) origin: [i32; 3],
    pub(crate) quads: Range<u32>,
    /// Its draw commands: one, unless it has very many quads.
    pub(crate) commands: Range<u32>,
}

impl PropCall {
    /// It has no commands yet.
    fn new(pipeline: PropPipeline, submesh: &Submesh) -> Self {
        let data = &submesh.data;
        let quads = data.first_item..data.first_item + data.item_count;
        Self {
            pipeline,
            kind: submesh.kind,
            page: submesh.page(),
            origin: data.origin,
            quads,
            commands: 0..0,
        }
    }

    /// Whether it needs the same pipeline and constants as another.
    pub(crate) fn binds_as(&self, other: &Self) -> bool {
        (self.pipeline, self.kind, self.page, &self.quads)
            == (other.pipeline, other.kind, other.page, &other.quads)
    }
}

/// A call of one instance, which is waiting to be sorted.
struct BlendedCall {
    call: PropCall,
    candidate: PropCandidate,
    distance: f32,
}

/// What decides which props are listed.
#[derive(Clone, Copy)]
struct Sight<'a> {
    meshes: &'a Meshes,
    camera: &'a Camera,
    fog_end: f32,
    to_sun: Vec3,
    /// How far from the sunbeam through the camera a prop casts a shadow, if any does.
    shadow_reach: Option<f32>,
}

/// The props of one view. It keeps its memory from frame to frame.
#[derive(Default)]
pub(crate) struct PropDraws {
    /// The first is the grid box, which is not culled.
    pub(crate) candidates: Vec<PropCandidate>,
    pub(crate) commands: Vec<PropCommand>,
    /// In the order in which to draw them.
    pub(crate) calls: Vec<PropCall>,
    pub(crate) has_grid_box: bool,
    /// The quads of all the candidates.
    pub(crate) quads: u64,
    /// How far the furthest that is in view is.
    pub(crate) reach: f32,
    blended: Vec<BlendedCall>,
}

impl PropDraws {
    /// `table` is the one to draw, and `shadow_reach` is as in [`Sight`].
    pub(crate) fn build(
        &mut self,
        settings: &Settings,
        table: Option<Table>,
        meshes: &Meshes,
        camera: &Camera,
        shadow_reach: Option<f32>,
    ) {
        self.candidates.clear();
        self.commands.clear();
        self.calls.clear();
        self.quads = 0;
        self.reach = 0.0;
        let point = WorldBox { low: DVec3::ZERO, high: DVec3::ZERO };
        let grid_box = table
            .and_then(|table| PlacedProp::new(&table.as_prop(), point, camera).candidate(false));
        self.has_grid_box = grid_box.is_some();
        self.candidates.push(grid_box.unwrap_or(PropCandidate::zeroed()));

        let look = &settings.look;
        let sight =
            Sight { meshes, camera, fog_end: look.fog_end, to_sun: look.to_light(), shadow_reach };
        for group in settings.props.chunk_by(|a, b| a.group() == b.group()) {
            group.chunks(MAX_RUN).for_each(|run| self.add_run(run, sight));
        }
        self.add_blended();
    }

    /// Whether there are more than can be culled, on a device whose largest binding has so many bytes.
    pub(crate) fn is_too_long(&self, largest_binding: u32) -> bool {
        size_of_val(self.candidates.as_slice()) > largest_binding as usize
            || self.candidates.len().max(self.commands.len()) > MAX_THREADS
    }

    /// Each solid submesh is one call for the whole run.
    fn add_run(&mut self, run: &[Prop], sight: Sight) {
        let submeshes = sight.meshes.model(run[0].model);
        let Some(bounds) = submeshes.clone().map(|it| it.bounds).reduce(WorldBox::union) else {
            return;
        };
        let solid = submeshes.clone().filter(|it| PropPipeline::blended(&run[0], it).is_empty());
        let has_solid = solid.clone().next().is_some();
        let has_blended = solid.clone().count() < submeshes.clone().count();
        let quads: u64 = submeshes.map(Submesh::quads).sum();

        let run_start = self.candidates.len() as u32;
        for prop in run {
            let placed = PlacedProp::new(prop, bounds, sight.camera);
            let is_in_view = placed.is_in_view(sight.fog_end);
            let casts_shadow = |reach| has_solid && placed.is_near_sunbeam(sight.to_sun, reach);
            if !is_in_view && !sight.shadow_reach.is_some_and(casts_shadow) {
                continue;
            }
            let Some(mut candidate) = placed.candidate(is_in_view) else { continue };
            self.quads += quads;
            if is_in_view {
                candidate.data.light = placed.light(&sight.meshes.lights);
                self.reach = self.reach.max(placed.centre.length());
            }
            if has_solid {
                self.candidates.push(PropCandidate { run_start, ..candidate });
                candidate.flags &= !prop::COUNTED;
            }
            if is_in_view && has_blended {
                self.hold_blended(prop, &placed, candidate, sight);
            }
        }
        let instances = run_start..self.candidates.len() as u32;
        for submesh in solid.filter(|_| !instances.is_empty()) {
            self.add_call(PropCall::new(PropPipeline::Solid, submesh), instances.clone());
        }
    }

    /// Each blended submesh is a call for this instance alone, so that it can be sorted.
    fn hold_blended(
        &mut self,
        prop: &Prop,
        placed: &PlacedProp,
        mut candidate: PropCandidate,
        sight: Sight,
    ) {
        for submesh in sight.meshes.model(prop.model) {
            let chunk_centre = placed.place((IVec3::from(submesh.data.origin) + 32).as_vec3());
            let distance = chunk_centre.distance(sight.camera.viewpoint());
            for &pipeline in PropPipeline::blended(prop, submesh) {
                self.blended.push(BlendedCall {
                    call: PropCall::new(pipeline, submesh),
                    candidate,
                    distance,
                });
                candidate.flags &= !prop::COUNTED;
            }
        }
    }

    fn add_blended(&mut self) {
        let mut blended = std::mem::take(&mut self.blended);
        blended.sort_unstable_by(|a, b| {
            let far_to_near = b.distance.total_cmp(&a.distance);
            a.call.pipeline.cmp(&b.call.pipeline).then(far_to_near)
        });
        for BlendedCall { call, candidate, .. } in blended.drain(..) {
            let run_start = self.candidates.len() as u32;
            self.candidates.push(PropCandidate { run_start, ..candidate });
            self.add_call(call, run_start..run_start + 1);
        }
        self.blended = blended;
    }

    fn add_call(&mut self, call: PropCall, instances: Range<u32>) {
        let first = self.commands.len() as u32;
        let count = call.quads.len() as u32;
        self.commands.extend((0..count).step_by(MAX_QUADS as usize).map(|start| PropCommand {
            index_count: 6 * MAX_QUADS.min(count - start),
            vertex_offset: 4 * start,
            run_start: instances.start,
            run_end: instances.end,
        }));
        self.calls.push(PropCall { commands: first..self.commands.len() as u32, ..call });
    }
}
