//! Clearing a site of trees leaves none of their leaves hanging beside it.

use cuesta_world::{BlockBox, BlockId, BlockKind, BlockPos, World};

use crate::site::{Land, Surface};

/// The furthest that a leaf is taken to be from its trunk.
const CROWN: u16 = 4;
/// What must be loaded round a site.
pub(crate) const MARGIN: u16 = 2 * CROWN;

fn plant_kind(world: &World, pos: BlockPos) -> Option<BlockKind> {
    world.registry().get(world.get(pos)?).filter(|block| block.is_plant()).map(|block| block.kind())
}

/// The leaves outside a site whose nearest trunk is within it. Those where `is_built_on` stay.
pub(crate) fn stray_leaves(
    land: &Land,
    site: BlockBox,
    is_built_on: impl Fn(i32, i32) -> bool,
) -> Vec<(BlockPos, BlockId)> {
    let surfaces = |area| land.surfaces(area).filter_map(|(_, surface)| surface.ok());
    let is_trunk = |surface: &Surface| {
        plant_kind(land.world, surface.pos.offset([0, 1, 0])) == Some(BlockKind::Opaque)
    };
    let is_on_site = |pos: BlockPos| site.contains(BlockPos { y: 0, ..pos });
    if !surfaces(site).any(|surface| is_trunk(&surface)) {
        return Vec::new();
    }
    let trunks: Vec<BlockPos> =
        surfaces(site.grown(MARGIN)).filter(is_trunk).map(|surface| surface.pos).collect();
    let is_stray = |&Surface { pos, .. }: &Surface| {
        let distance = |trunk: &&BlockPos| (trunk.x - pos.x).pow(2) + (trunk.z - pos.z).pow(2);
        !is_on_site(pos)
            && !is_built_on(pos.x, pos.z)
            && trunks.iter().min_by_key(distance).is_some_and(|&trunk| is_on_site(trunk))
    };
    let above = |surface: Surface| {
        (surface.height()..surface.top).map(move |y| BlockPos { y, ..surface.pos })
    };
    let blocks = surfaces(site.grown(CROWN)).filter(is_stray).flat_map(above);
    blocks
        .filter(|&pos| plant_kind(land.world, pos) == Some(BlockKind::Cutout))
        .map(|pos| (pos, BlockId::AIR))
        .collect()
}
