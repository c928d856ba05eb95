//! The rule of sand and gravel.

use super::{DueBlock, liquid::is_washed_away};
use crate::{BlockId, BlockKind, Face};

/// The tallest stack that moves as one. The rest of it follows a tick later.
const TALLEST_STACK: i32 = 256;

/// The lowest block of a stack moves all of it down by one, so that it does not come apart as it falls.
pub(super) fn fall(due: &mut DueBlock, falling: &[BlockId]) {
    let registry = due.registry();
    let gives_way = |&block: &BlockId| {
        is_washed_away(registry, block) || registry.kind(block) == BlockKind::Liquid
    };
    let Some(below) = due.get([0, -1, 0]).filter(gives_way) else { return };

    let mut moves = smallvec::SmallVec::<[_; 8]>::new();
    moves.push(([0, -1, 0], due.block()));
    let mut top = 0;
    while top + 1 < TALLEST_STACK
        && let Some(above) = due.get([0, top + 1, 0]).filter(|block| falling.contains(block))
    {
        moves.push(([0, top, 0], above));
        top += 1;
    }
    moves.push(([0, top, 0], left_behind(due, below, top)));
    due.set_together(moves);
}

/// A sea closes over what sinks in it, but is not lifted above its surface.
fn left_behind(due: &mut DueBlock, displaced: BlockId, top: i32) -> BlockId {
    let is_source = due
        .registry()
        .get(displaced)
        .is_some_and(|block| block.kind() == BlockKind::Liquid && block.liquid().is_none());
    let mut around = Face::ALL.into_iter().filter(|&face| face != Face::NegY).map(Face::normal);
    let is_submerged =
        is_source && around.any(|[x, y, z]| due.get([x, top + y, z]) == Some(displaced));
    if is_submerged { displaced } else { BlockId::AIR }
}
