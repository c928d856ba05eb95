//! The scene graph, flattened into models and where they stand.

use cuesta_world::{BlockBox, BlockPos};
use glam::{I64Vec3, IVec3};

use super::{
    VoxError,
    parse::{File, Model},
};

/// The most nodes that a walk of the graph may visit. A node that is shared counts each time.
const MAX_VISITS: u64 = 1 << 20;
/// The most nodes above one another.
const MAX_DEPTH: u64 = 1024;
/// How far from the file's origin a model may stand.
const MAX_SHIFT: u64 = 1 << 29;

pub(super) enum Node {
    Transform { child: u32, layer: u32, transform: Transform },
    Group(Vec<u32>),
    Shape(usize),
}

/// A signed permutation of the axes, then a shift.
#[derive(Clone, Copy, Debug)]
pub(super) struct Transform {
    /// Output axis `i` is `signs[i]` times input axis `axes[i]`.
    axes: [u8; 3],
    signs: [i8; 3],
    shift: I64Vec3,
}

impl Transform {
    pub(super) const NONE: Self = Self { axes: [0, 1, 2], signs: [1; 3], shift: I64Vec3::ZERO };

    /// From the file's rotation byte, `·zyx bbaa`: the first two input axes, then three signs.
    pub(super) fn new(rotation: u8, shift: [i32; 3]) -> Option<Self> {
        let (a, b) = (rotation & 3, rotation >> 2 & 3);
        (a != b && a < 3 && b < 3).then(|| Self {
            axes: [a, b, 3 - a - b],
            signs: [4, 5, 6].map(|bit| if rotation >> bit & 1 == 1 { -1 } else { 1 }),
            shift: IVec3::from(shift).as_i64vec3(),
        })
    }

    fn turn(&self, v: I64Vec3) -> I64Vec3 {
        [0, 1, 2].map(|i| i64::from(self.signs[i]) * v[self.axes[i].into()]).into()
    }

    /// `inner` first, then this.
    fn after(&self, inner: &Self) -> Self {
        let from = self.axes.map(usize::from);
        Self {
            axes: from.map(|axis| inner.axes[axis]),
            signs: [0, 1, 2].map(|i| self.signs[i] * inner.signs[from[i]]),
            shift: self.turn(inner.shift) + self.shift,
        }
    }
}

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
    pub(super) fn place(&self, model: &Model, voxel: [u8; 3]) -> BlockPos {
        let centre = 2 * (IVec3::from(voxel.map(i32::from)) - model.size / 2) + 1;
        let moved = self.transform.turn(centre.as_i64vec3()) + 2 * self.transform.shift;
        [moved.x, moved.z, -moved.y].map(|half_voxels| (half_voxels >> 1) as i32).into()
    }

    pub(super) fn bounds(&self, model: &Model) -> BlockBox {
        BlockBox::new(self.place(model, model.corners[0]), self.place(model, model.corners[1]))
    }
}

/// Every visible model, in the order of the graph.
pub(super) fn flatten(file: &File) -> Result<Vec<Instance>, VoxError> {
    if file.nodes.is_empty() {
        // Before there were graphs, further models were frames of an animation.
        let first = Instance { model: 0, transform: Transform::NONE };
        return Ok(file.models.first().map(|_| first).into_iter().collect());
    }
    let too_large = |what, limit| Err(VoxError::TooLarge { what, limit });
    let (mut instances, mut stack, mut visits) = (Vec::new(), vec![(0, Transform::NONE, 0)], 1);
    while let Some((number, above, depth)) = stack.pop() {
        if depth > MAX_DEPTH {
            return match depth > file.nodes.len() as u64 {
                true => Err(VoxError::Graph(format!("node {number} is in or under a loop"))),
                false => too_large("levels of nesting", MAX_DEPTH),
            };
        }
        let missing =
            |what: String| VoxError::Graph(format!("{what} is used, but is not in the file"));
        let (children, transform) = match file.nodes.get(&number) {
            None => return Err(missing(format!("node {number}"))),
            Some(Node::Transform { layer, .. }) if file.hidden_layers.contains(layer) => continue,
            Some(Node::Transform { child, transform, .. }) => {
                (std::slice::from_ref(child), above.after(transform))
            }
            Some(Node::Group(children)) => (children.as_slice(), above),
            Some(&Node::Shape(model)) => {
                file.models.get(model).ok_or_else(|| missing(format!("model {model}")))?;
                if above.shift.abs().max_element() as u64 > MAX_SHIFT {
                    return too_large("voxels from the origin", MAX_SHIFT);
                }
                instances.push(Instance { model, transform: above });
                continue;
            }
        };
        visits += children.len() as u64;
        if visits > MAX_VISITS {
            return too_large("nodes, counting shared ones each time", MAX_VISITS);
        }
        stack.extend(children.iter().rev().map(|&child| (child, transform, depth + 1)));
    }
    Ok(instances)
}
