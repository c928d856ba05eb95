//! The difference between the tiles that are shown and those that are wanted.

use cuesta_world::{TilePos, glam::DVec2};
use rustc_hash::FxHashMap;

use super::scene::Scene;
use crate::{Quadtree, quadtree::Node};

/// Tiles that replace others in one frame. Both sides cover the same ground, as far as it is in
/// range, so no swap can open a hole or draw ground twice.
#[derive(Debug)]
pub(super) struct Swap {
    pub(super) remove: Vec<TilePos>,
    pub(super) add: Vec<TilePos>,
    /// The gap to the viewer, scaled to a tile of 64 blocks. What looks largest is built first:
    /// that is what is near, and what is coarse.
    pub(super) urgency: f64,
}

impl Swap {
    /// Whether it ends with less in memory than it started with.
    pub(super) fn frees_memory(&self) -> bool {
        self.add.len() < self.remove.len()
    }
}

/// The swaps that can be made next, most urgent first. They share no tile.
///
/// A tile that is too coarse is split one level at a time, even if its children are too coarse as
/// well. That keeps batches small, and lets the picture sharpen under a viewer who moves faster
/// than the finest tiles can be made.
pub(super) fn swaps(
    tree: &Quadtree,
    viewers: &[DVec2],
    wanted: &FxHashMap<TilePos, Node>,
    scene: &Scene,
    is_from_chunks: bool,
) -> Vec<Swap> {
    // A coarse tile that is made from chunks costs as much as all the fine ones under it.
    let scale = |tile: TilePos| if is_from_chunks { 1.0 } else { f64::from(tile.spacing()) };
    let urgency = |tile: TilePos| tree.gap(tile, viewers) / scale(tile);
    let mut swaps = Vec::new();

    let gone = |tile: TilePos| Swap { remove: scene.within(tile), add: Vec::new(), urgency: 0.0 };
    let mut stack: Vec<TilePos> =
        wanted.keys().copied().filter(|tile| tile.level() == tree.coarsest).collect();
    stack.extend(scene.occupied(tree.coarsest).filter(|root| !wanted.contains_key(root)));
    // The order of the roots is the only thing here that a hash map could change.
    stack.sort_unstable();
    while let Some(tile) = stack.pop() {
        match (wanted.get(&tile), scene.contains(tile)) {
            (None, _) => swaps.extend(Some(gone(tile)).filter(|swap| !swap.remove.is_empty())),
            (Some(Node::Leaf), true) => {}
            (Some(Node::Leaf), false) => swaps.push(Swap {
                remove: scene.within(tile),
                add: vec![tile],
                urgency: urgency(tile),
            }),
            (Some(Node::Split), false) => stack.extend(tile.children()),
            (Some(Node::Split), true) => {
                let add = tile.children().filter(|child| wanted.contains_key(child)).collect();
                swaps.push(Swap { remove: vec![tile], add, urgency: 2.0 * urgency(tile) });
            }
        }
    }
    // One far tile is quickly made, and what it replaces would otherwise pile up behind a fast viewer.
    swaps.iter_mut().filter(|swap| swap.frees_memory()).for_each(|swap| swap.urgency /= 4.0);
    swaps.sort_by(|a, b| a.urgency.total_cmp(&b.urgency));
    swaps
}
