//! A scene as the plain array that the peers' input is cut from, and a fingerprint of a mesh.

use std::collections::BTreeSet;

use cuesta_benches::Scene;
use cuesta_world::{BlockKind, Face};

pub(crate) struct Dense {
    size: [i32; 3],
    blocks: Vec<u16>,
    pub(crate) see_through: BTreeSet<u16>,
}

impl Dense {
    pub(crate) fn new(scene: &Scene, all_opaque: bool) -> Self {
        let world = &scene.world;
        let size = world.bounds().expect("a scene is finite").size().map(|side| side as i32);
        let blocks: Vec<u16> =
            cells(size).map(|pos| world.get(pos).unwrap_or_default().0).collect();
        let kinds = (0..).zip(world.registry().blocks()).skip(1);
        let clear = kinds.filter(|(id, block)| {
            !all_opaque && block.kind() != BlockKind::Opaque && blocks.contains(id)
        });
        Self { size, see_through: clear.map(|(id, _)| id).collect(), blocks }
    }

    pub(crate) fn get(&self, [x, y, z]: [i32; 3]) -> u16 {
        let inside = [x, y, z].iter().zip(self.size).all(|(c, side)| (0..side).contains(c));
        if inside {
            self.blocks[x as usize + self.size[0] as usize * (y + self.size[1] * z) as usize]
        } else {
            0
        }
    }

    /// The lowest corners of the chunks of this edge that cover the scene.
    pub(crate) fn origins(&self, edge: i32) -> impl Iterator<Item = [i32; 3]> {
        cells(self.size.map(|side| (side + edge - 1) / edge))
            .map(move |chunk| chunk.map(|c| c * edge))
    }

    /// The right answer, by looking at every side of every block.
    pub(crate) fn exposed(&self) -> Coverage {
        let mut coverage = Coverage::default();
        for (pos, &block) in cells(self.size).zip(&self.blocks).filter(|(_, block)| **block != 0) {
            for face in Face::ALL {
                let front = self.get(sum(pos, face.normal()));
                if front == 0 || front != block && self.see_through.contains(&front) {
                    coverage.add(pos, [1; 3], face, block);
                }
            }
        }
        coverage
    }
}

/// Every cell of a box, with x running fastest and z slowest.
pub(crate) fn cells([width, height, depth]: [i32; 3]) -> impl Iterator<Item = [i32; 3]> {
    (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
}

pub(crate) fn sum(a: [i32; 3], b: [i32; 3]) -> [i32; 3] {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

/// A count and a sum of hashes of unit faces, which is the same however they are merged or ordered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Coverage {
    pub(crate) faces: u64,
    hash: u64,
}

impl Coverage {
    pub(crate) fn add(&mut self, min: [i32; 3], size: [i32; 3], face: Face, block: u16) {
        for [x, y, z] in cells(size).map(|cell| sum(min, cell).map(|c| c as u64)) {
            let key = x | y << 15 | z << 30 | (face.index() as u64) << 45 | u64::from(block) << 48;
            self.hash = self.hash.wrapping_add(fastrand::Rng::with_seed(key).u64(..));
            self.faces += 1;
        }
    }
}
