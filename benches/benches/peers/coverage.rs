//! A fingerprint of the faces that a mesh covers, by which every mesher is checked.

use cuesta_benches::Array;
use cuesta_mesher::OpacityTable;
use cuesta_world::{BlockPos, Face};

/// A count and a sum of hashes of unit faces, which is the same however they are merged or ordered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Coverage {
    pub(crate) faces: u64,
    hash: u64,
}

/// A quad, as its mesher sees it.
pub(crate) struct Rect {
    /// The lowest of the blocks whose faces it covers.
    pub(crate) min: [i32; 3],
    /// 1 along the normal.
    pub(crate) size: [i32; 3],
    pub(crate) face: Face,
    pub(crate) block: u16,
}

/// How a mesher's coordinates and ids become the scene's.
pub(crate) struct Frame<'a> {
    /// Where the mesher's (0, 0, 0) is.
    pub(crate) origin: BlockPos,
    /// For each of the mesher's axes, the scene's.
    pub(crate) axes: [usize; 3],
    /// For each of the mesher's ids, the scene's, if they differ.
    pub(crate) scene_ids: Option<&'a [u16]>,
}

impl Frame<'_> {
    /// For a mesher that has the scene's own axes and ids.
    pub(crate) fn at(origin: BlockPos) -> Self {
        Self { origin, axes: [0, 1, 2], scene_ids: None }
    }
}

impl Coverage {
    /// The right answer, by brute force.
    pub(crate) fn of(arrays: &[Array], table: &OpacityTable) -> Self {
        let mut coverage = Self::default();
        for array in arrays {
            array.faces(table).for_each(|(pos, face, block)| {
                coverage.add_face(pos.to_array(), face.index(), block.0)
            });
        }
        coverage
    }

    pub(crate) fn add(&mut self, frame: &Frame, rect: Rect) {
        let mut min = frame.origin.to_array();
        let mut size = [0; 3];
        for (own, scene) in frame.axes.into_iter().enumerate() {
            min[scene] += rect.min[own];
            size[scene] = rect.size[own];
        }
        let face = 2 * frame.axes[rect.face.axis()] + usize::from(rect.face.is_positive());
        let block = frame.scene_ids.map_or(rect.block, |ids| ids[usize::from(rect.block)]);
        for z in min[2]..min[2] + size[2] {
            for y in min[1]..min[1] + size[1] {
                for x in min[0]..min[0] + size[0] {
                    self.add_face([x, y, z], face, block);
                }
            }
        }
    }

    fn add_face(&mut self, pos: [i32; 3], face: usize, block: u16) {
        let [x, y, z] = pos.map(|c| c as u64 & 0x7fff);
        let key = x | y << 15 | z << 30 | (face as u64) << 45 | u64::from(block) << 48;
        self.hash = self.hash.wrapping_add(fastrand::Rng::with_seed(key).u64(..));
        self.faces += 1;
    }
}
