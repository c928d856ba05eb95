//! A scene as each mesher is given it. All of this is made off the clock.

use std::collections::BTreeSet;

use anyhow::ensure;
use cuesta_benches::{Array, cut_arrays};
use cuesta_mesher::{AxisOrder, Opacity, OpacityTable};
use cuesta_world::{BlockPos, World};

use crate::coverage::{Coverage, Frame};

/// A scene in arrays of one edge, which Cuesta reads as they are.
pub(crate) struct Cut<'a> {
    pub(crate) edge: u8,
    pub(crate) table: &'a OpacityTable,
    pub(crate) arrays: Vec<Array>,
    pub(crate) expected: Coverage,
    palette: Palette,
}

impl<'a> Cut<'a> {
    pub(crate) fn new(world: &World, edge: u8, table: &'a OpacityTable) -> anyhow::Result<Self> {
        Self::of(cut_arrays(world, edge, table).collect(), edge, table)
    }

    fn of(arrays: Vec<Array>, edge: u8, table: &'a OpacityTable) -> anyhow::Result<Self> {
        let expected = Coverage::of(&arrays, table);
        let palette = Palette::new(&arrays, table)?;
        Ok(Self { edge, table, arrays, expected, palette })
    }

    /// Only every `step`th array.
    pub(crate) fn thinned(&self, step: usize) -> anyhow::Result<Self> {
        Self::of(self.arrays.iter().step_by(step).cloned().collect(), self.edge, self.table)
    }

    /// A copy in this order, with the peers' ids.
    pub(crate) fn for_peers<Id: From<u8>>(&self, order: AxisOrder) -> PeerInput<Id> {
        let padded = usize::from(self.edge) + 2;
        let [fast, middle, slow] = order.axes().map(|axis| padded.pow(axis as u32));
        let copy = |array: &Array| {
            let mut ids = Vec::with_capacity(array.ids.len());
            for row in 0..padded * padded {
                let start = row % padded * middle + row / padded * slow;
                let scene_ids = (0..padded).map(|i| array.ids[start + i * fast]);
                ids.extend(scene_ids.map(|id| Id::from(self.palette.peer_ids[usize::from(id)])));
            }
            ids
        };
        PeerInput {
            edge: self.edge,
            order,
            has_see_through: self.palette.has_see_through,
            arrays: self.arrays.iter().map(copy).collect(),
            origins: self.arrays.iter().map(|array| array.origin).collect(),
            scene_ids: self.palette.scene_ids,
        }
    }
}

/// In a scene with see-through blocks, the peers' ids for those are this and up.
pub(crate) const FIRST_SEE_THROUGH: u8 = 224;

/// The scene's kinds, numbered again so that a peer can tell the opacity of one by a comparison.
/// Cuesta has to look it up.
struct Palette {
    peer_ids: Vec<u8>,
    scene_ids: [u16; 256],
    has_see_through: bool,
}

impl Palette {
    fn new(arrays: &[Array], table: &OpacityTable) -> anyhow::Result<Self> {
        let mut is_used = vec![false; 1 << 16];
        for array in arrays {
            array.ids.iter().for_each(|&id| is_used[usize::from(id)] = true);
        }
        let cubes = (0..=u16::MAX)
            .filter(|&id| is_used[usize::from(id)] && table.get(id) != Opacity::Empty);
        let (opaque, see_through): (Vec<u16>, Vec<u16>) =
            cubes.partition(|&id| table.get(id) == Opacity::Opaque);

        let has_see_through = !see_through.is_empty();
        let opaque_ids = 1..=if has_see_through { FIRST_SEE_THROUGH - 1 } else { u8::MAX };
        let mut palette = Self { peer_ids: vec![0; 1 << 16], scene_ids: [0; 256], has_see_through };
        for (kinds, peer_ids) in [(opaque, opaque_ids), (see_through, FIRST_SEE_THROUGH..=u8::MAX)]
        {
            ensure!(
                kinds.len() <= peer_ids.len(),
                "it has too many kinds for the peers' one-byte ids"
            );
            for (scene_id, peer_id) in kinds.into_iter().zip(peer_ids) {
                palette.peer_ids[usize::from(scene_id)] = peer_id;
                palette.scene_ids[usize::from(peer_id)] = scene_id;
            }
        }
        Ok(palette)
    }
}

/// Padded arrays for a peer. It reads them in the one order that it knows, so in any other it meshes
/// the scene turned on its side, and is not charged for turning the mesh back.
pub(crate) struct PeerInput<Id> {
    pub(crate) edge: u8,
    order: AxisOrder,
    pub(crate) has_see_through: bool,
    pub(crate) arrays: Vec<Vec<Id>>,
    origins: Vec<BlockPos>,
    scene_ids: [u16; 256],
}

impl<Id> PeerInput<Id> {
    /// For a mesher that takes the arrays to be in `own_order`, and whose coordinates give the
    /// chunk's first block as `first` along each axis.
    pub(crate) fn frame(&self, chunk: usize, own_order: AxisOrder, first: i32) -> Frame<'_> {
        let mut axes = [0; 3];
        for (own, scene) in own_order.axes().into_iter().zip(self.order.axes()) {
            axes[own] = scene;
        }
        Frame {
            origin: self.origins[chunk].offset([-first; 3]),
            axes,
            scene_ids: Some(&self.scene_ids),
        }
    }

    pub(crate) fn see_through(&self) -> BTreeSet<u16> {
        let ids = u16::from(FIRST_SEE_THROUGH)..256;
        ids.filter(|&id| self.has_see_through && self.scene_ids[usize::from(id)] != 0).collect()
    }

    /// What follows a mesher's name in the tables.
    pub(crate) fn label(&self) -> String {
        format!("edge {}, {:?}", self.edge, self.order)
    }
}
