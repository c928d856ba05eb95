//! The scene `varied`: terrain as a block game has it, with about 200 kinds of block.
//!
//! It is built in passes over one array, as such games build theirs: the ground, then what is in
//! it, then what stands on it.

mod canvas;
mod ground;
mod kinds;
mod structures;

use cuesta_world::World;
use fastrand::Rng;

use self::{canvas::Canvas, ground::Land, kinds::Kinds};
use crate::scenes::volume_of;

pub(crate) fn world() -> World {
    let mut rng = Rng::with_seed(7);
    let (kinds, registry) = Kinds::new(&mut rng);
    let land = Land::new(&kinds);
    let mut canvas = Canvas::new();

    land.lay_strata(&mut canvas);
    land.scatter_stones_and_ores(&mut canvas, &mut rng);
    land.carve_caverns(&mut canvas);
    land.carve_tunnels_and_ravines(&mut canvas, &mut rng);
    land.line_caves(&mut canvas, &mut rng);
    structures::dig_mines(&land, &mut canvas, &mut rng);
    structures::raise_buildings(&land, &mut canvas, &mut rng);
    structures::grow_plants(&land, &mut canvas, &mut rng);
    canvas.part_see_through_kinds(&registry, kinds.water);

    volume_of(registry, |pos| canvas.get(pos.into()))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use cuesta_world::{BlockId, BlockKind};
    use glam::IVec3;

    use super::canvas::{Canvas, cells};

    #[test]
    fn it_has_about_200_kinds_and_no_two_see_through_ones_touch() {
        let world = super::world();
        let block_at = |pos: IVec3| world.get(pos.to_array()).unwrap_or_default();
        let is_see_through = |block: BlockId| {
            !matches!(world.registry().kind(block), BlockKind::Air | BlockKind::Opaque)
        };
        let mut all = BTreeSet::new();
        let mut by_chunk = vec![BTreeSet::new(); 64];
        for pos in cells(IVec3::ZERO, Canvas::MAX) {
            let block = block_at(pos);
            if by_chunk[(pos / 64).dot(IVec3::new(1, 16, 4)) as usize].insert(block) {
                all.insert(block);
            }
            if is_see_through(block) {
                let touches_another = |next| next != block && is_see_through(next);
                let neighbours = IVec3::AXES.map(|step| block_at(pos + step));
                assert!(!neighbours.into_iter().any(touches_another), "at {pos}");
            }
        }
        assert!((180..=220).contains(&all.len()), "{} kinds", all.len());

        let underground: Vec<usize> = by_chunk[..48].iter().map(BTreeSet::len).collect();
        let typical = underground.iter().filter(|kinds| (30..=100).contains(*kinds));
        assert!(typical.count() >= 40, "{underground:?}");
    }
}
