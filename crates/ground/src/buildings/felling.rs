//! Clearing a site of trees leaves none of their leaves hanging beside it.

use cuesta_world::{BlockBox, BlockKind, BlockPos, World};

use super::land::{Land, Surface};

/// The furthest that a leaf is taken to be from its trunk.
const CROWN_RADIUS: u16 = 4;
/// What must be loaded round a site.
pub(super) const MARGIN: u16 = 2 * CROWN_RADIUS;

fn plant_kind(world: &World, pos: BlockPos) -> Option<BlockKind> {
    world.registry().get(world.get(pos)?).filter(|block| block.is_plant()).map(|block| block.kind())
}

/// The leaves outside a site whose nearest trunk is within it. Those where `is_built_on` stay.
pub(super) fn stray_leaves(
    land: &Land,
    site: BlockBox,
    is_built_on: impl Fn(i32, i32) -> bool,
) -> Vec<BlockPos> {
    let surfaces = |area| land.surfaces(area).filter_map(|(_, surface)| surface.ok());
    let has_trunk = |surface: &Surface| {
        plant_kind(land.world, surface.pos.offset([0, 1, 0])) == Some(BlockKind::Opaque)
    };
    let is_on_site = |pos: BlockPos| site.contains(BlockPos { y: 0, ..pos });
    if !surfaces(site).any(|surface| has_trunk(&surface)) {
        return Vec::new();
    }
    let trunks: Vec<BlockPos> =
        surfaces(site.grown(MARGIN)).filter(has_trunk).map(|surface| surface.pos).collect();
    let has_nearest_trunk_on_site = |pos: BlockPos| {
        let distance_squared =
            |trunk: &&BlockPos| (trunk.x - pos.x).pow(2) + (trunk.z - pos.z).pow(2);
        trunks.iter().min_by_key(distance_squared).is_some_and(|&trunk| is_on_site(trunk))
    };

    let mut leaves = Vec::new();
    for surface in surfaces(site.grown(CROWN_RADIUS)) {
        let ground = surface.pos;
        if is_on_site(ground)
            || is_built_on(ground.x, ground.z)
            || !has_nearest_trunk_on_site(ground)
        {
            continue;
        }
        for y in surface.height()..surface.open_air {
            let pos = BlockPos { y, ..ground };
            if plant_kind(land.world, pos) == Some(BlockKind::Cutout) {
                leaves.push(pos);
            }
        }
    }
    leaves
}
