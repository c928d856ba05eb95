//! The scene graph, flattened into models and where they stand.

use std::fmt::Display;

use cuesta_world::{BlockBox, BlockPos};
use glam::{I64Vec3, IVec3};

use super::parse::{VoxFile, VoxModel};
use crate::VoxError;

/// The most nodes that a walk of the graph may visit. A node that is shared counts each time.
const MAX_VISITS: u64 = 1 << 20;
/// The most nodes above one another.
const MAX_DEPTH: u64 = 1024;
/// How far from the file's origin a model may stand.
const MAX_TRANSLATION: u64 = 1 << 29;

pub(super) enum Node {
    Transform { child: u32, layer: u32, transform: Transform },
    Group(Vec<u32>),
    Shape(usize),
}

/// A signed permutation of the axes, then a translation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Transform {
    /// Output axis `i` is `signs[i]` times input axis `axes[i]`.
    axes: [u8; 3],
    signs: [i8; 3],
    translation: I64Vec3,
}

impl Transform {
    pub(super) const IDENTITY: Self =
        Self { axes: [0, 1, 2], signs: [1; 3], translation: I64Vec3::ZERO };

    /// From the file's rotation byte, unless that names no permutation.
    ///
    /// ```text
    /// bits 0 and 1   the input axis of x
    /// bits 2 and 3   the input axis of y; z has the one that is left
    /// bits 4, 5, 6   set if x, y or z is negated
    /// ```
    pub(super) fn new(rotation: u8, translation: [i32; 3]) -> Option<Self> {
        let for_x = rotation & 3;
        let for_y = (rotation >> 2) & 3;
        if for_x == for_y || for_x == 3 || for_y == 3 {
            return None;
        }
        Some(Self {
            axes: [for_x, for_y, 3 - for_x - for_y],
            signs: [4, 5, 6].map(|bit| if (rotation >> bit) & 1 == 1 { -1 } else { 1 }),
            translation: IVec3::from(translation).as_i64vec3(),
        })
    }

    fn rotate(&self, v: I64Vec3) -> I64Vec3 {
        [0, 1, 2].map(|i| i64::from(self.signs[i]) * v[self.axes[i].into()]).into()
    }

    /// `inner` first, then this.
    fn after(&self, inner: &Self) -> Self {
        let from = self.axes.map(usize::from);
        Self {
            axes: from.map(|axis| inner.axes[axis]),
            signs: [0, 1, 2].map(|i| self.signs[i] * inner.signs[from[i]]),
            translation: self.rotate(inner.translation) + self.translation,
        }
    }
}

/// One appearance of a model in the scene.
#[derive(Clone, Debug)]
pub(super) struct Instance {
    pub(super) model: usize,
    transform: Transform,
}

impl Instance {
    /// Where a voxel ends up, with y up.
    ///
    /// It is the voxel's centre that turns, about the model's middle rounded down. Working in half
    /// voxels keeps that centre an integer, and is why a mirrored cell c lands on −c − 1.
    fn place(&self, model: &VoxModel, voxel: [u8; 3]) -> BlockPos {
        let centre = 2 * (IVec3::from(voxel.map(i32::from)) - model.size / 2) + 1;
        let moved = self.transform.rotate(centre.as_i64vec3()) + 2 * self.transform.translation;
        [moved.x, moved.z, -moved.y].map(|half_voxels| (half_voxels >> 1) as i32).into()
    }

    pub(super) fn bounds(&self, model: &VoxModel) -> BlockBox {
        BlockBox::new(self.place(model, model.min), self.place(model, model.max))
    }

    /// Where all of a model's voxels end up, once they are moved by `shift`.
    pub(super) fn placement(&self, model: &VoxModel, shift: IVec3) -> Placement {
        let place = |voxel| IVec3::from(self.place(model, voxel));
        let origin = place([0, 0, 0]);
        let steps = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map(|voxel| place(voxel) - origin);
        Placement { origin: origin + shift, steps }
    }
}

/// An instance's transform as a matrix, which is quicker to apply to many voxels.
#[derive(Hash)]
pub(super) struct Placement {
    /// Where the model's voxel (0, 0, 0) ends up.
    origin: IVec3,
    /// What one step along each of the model's axes adds.
    steps: [IVec3; 3],
}

impl Placement {
    #[inline]
    pub(super) fn place(&self, voxel: [u8; 3]) -> BlockPos {
        let [x, y, z] = voxel.map(i32::from);
        (self.origin + x * self.steps[0] + y * self.steps[1] + z * self.steps[2]).into()
    }
}

/// A node that a walk of the graph has yet to visit.
struct Visit {
    node: u32,
    /// Of all the nodes above it together.
    transform: Transform,
    depth: u64,
}

/// Every visible model, in the order of the graph.
pub(super) fn flatten(file: &VoxFile) -> Result<Vec<Instance>, VoxError> {
    let mut instances = Vec::new();
    if file.nodes.is_empty() {
        // Before there were graphs, further models were frames of an animation.
        if !file.models.is_empty() {
            instances.push(Instance { model: 0, transform: Transform::IDENTITY });
        }
        return Ok(instances);
    }

    let mut stack = vec![Visit { node: 0, transform: Transform::IDENTITY, depth: 0 }];
    let mut visits = 1;
    while let Some(visit) = stack.pop() {
        check_depth(file, &visit)?;
        let node = file.nodes.get(&visit.node).ok_or_else(|| missing("node", visit.node))?;
        let (children, transform) = match node {
            Node::Transform { layer, .. } if file.hidden_layers.contains(layer) => continue,
            Node::Transform { child, transform, .. } => {
                (std::slice::from_ref(child), visit.transform.after(transform))
            }
            Node::Group(children) => (children.as_slice(), visit.transform),
            Node::Shape(model) => {
                instances.push(checked_instance(file, *model, visit.transform)?);
                continue;
            }
        };
        visits += children.len() as u64;
        if visits > MAX_VISITS {
            let what = "nodes, counting shared ones each time";
            return Err(VoxError::TooLarge { what, limit: MAX_VISITS });
        }
        let depth = visit.depth + 1;
        stack.extend(children.iter().rev().map(|&node| Visit { node, transform, depth }));
    }
    Ok(instances)
}

fn check_depth(file: &VoxFile, visit: &Visit) -> Result<(), VoxError> {
    if visit.depth <= MAX_DEPTH {
        Ok(())
    } else if visit.depth > file.nodes.len() as u64 {
        Err(VoxError::Graph(format!("node {} is in or under a loop", visit.node)))
    } else {
        Err(VoxError::TooLarge { what: "levels of nesting", limit: MAX_DEPTH })
    }
}

fn checked_instance(
    file: &VoxFile,
    model: usize,
    transform: Transform,
) -> Result<Instance, VoxError> {
    if model >= file.models.len() {
        return Err(missing("model", model));
    }
    if transform.translation.abs().max_element() as u64 > MAX_TRANSLATION {
        return Err(VoxError::TooLarge { what: "voxels from the origin", limit: MAX_TRANSLATION });
    }
    Ok(Instance { model, transform })
}

fn missing(kind: &str, number: impl Display) -> VoxError {
    VoxError::Graph(format!("{kind} {number} is used, but is not in the file"))
}
