//! The batches that are waiting to be uploaded. This makes no Vulkan call.

use std::collections::{BTreeMap, VecDeque};

use cuesta_mesher::{Batch, MeshData, MeshId};
use rustc_hash::{FxHashMap, FxHashSet};

/// A queue of fewer bytes than this is never merged.
const SMALL: u64 = 16 << 20;
/// What a batch, and each id in it, is counted as on top of its data.
const OVERHEAD: u64 = size_of::<(MeshId, MeshData)>() as u64;

#[derive(Default)]
pub(crate) struct BatchQueue {
    batches: VecDeque<Batch>,
    bytes: u64,
    /// Its size when it was last found to hold little that is replaced further on.
    checked_at: u64,
}

/// Every mesh that a batch removes or inserts.
pub(crate) fn ids(batch: &Batch) -> impl Iterator<Item = MeshId> {
    batch.remove.iter().copied().chain(batch.insert.iter().map(|(id, _)| *id))
}

pub(crate) fn inserted_bytes(batch: &Batch) -> u64 {
    batch.insert.iter().map(|(_, data)| data.bytes() as u64).sum()
}

fn size(batch: &Batch) -> u64 {
    inserted_bytes(batch) + OVERHEAD * (1 + batch.remove.len() + batch.insert.len()) as u64
}

/// One batch that leaves what all of these would.
fn merge(batches: impl IntoIterator<Item = Batch>) -> Batch {
    let mut last = BTreeMap::new();
    for batch in batches {
        last.extend(batch.remove.into_iter().map(|id| (id, None)));
        last.extend(batch.insert.into_iter().map(|(id, data)| (id, Some(data))));
    }
    let mut merged = Batch::default();
    for (id, data) in last {
        match data {
            Some(data) => merged.insert.push((id, data)),
            None => merged.remove.push(id),
        }
    }
    merged
}

impl BatchQueue {
    pub(crate) fn len(&self) -> usize {
        self.batches.len()
    }

    /// Adds a batch. Each time that the queue doubles, it is merged into one batch if that would halve it.
    /// `is_resident` says which meshes there are to be removed.
    pub(crate) fn push(&mut self, batch: Batch, is_resident: impl Fn(&MeshId) -> bool) {
        self.bytes += size(&batch);
        self.batches.push_back(batch);
        if self.bytes > SMALL.max(2 * self.checked_at) {
            if self.bytes > 2 * self.surviving_bytes() {
                let mut merged = merge(self.batches.drain(..));
                merged.remove.retain(is_resident);
                self.bytes = size(&merged);
                self.batches.push_back(merged);
            }
            self.checked_at = self.bytes;
        }
    }

    /// The size of the meshes that no later batch replaces or removes.
    fn surviving_bytes(&self) -> u64 {
        let mut later = FxHashSet::default();
        let mut bytes = 0;
        for batch in self.batches.iter().rev() {
            let surviving = batch.insert.iter().filter(|(id, _)| later.insert(*id));
            bytes += surviving.map(|(_, data)| OVERHEAD + data.bytes() as u64).sum::<u64>();
            later.extend(&batch.remove);
        }
        bytes
    }

    pub(crate) fn pop(&mut self) -> Option<Batch> {
        let batch = self.batches.pop_front()?;
        self.bytes -= size(&batch);
        self.checked_at = self.checked_at.min(self.bytes);
        Some(batch)
    }

    pub(crate) fn put_back(&mut self, batch: Batch) {
        self.bytes += size(&batch);
        self.batches.push_front(batch);
    }

    /// For when the first batch does not fit in memory. Offers to `apply` each later one that need not
    /// wait for it, which returns whether it took it. Of the rest, those that share a mesh are merged,
    /// so that nothing waits for room for a mesh that is no longer wanted.
    pub(crate) fn overtake(&mut self, mut apply: impl FnMut(&Batch) -> bool) {
        let mut held = Groups::default();
        for (index, batch) in self.batches.drain(..).enumerate() {
            let is_removal = batch.insert.is_empty();
            let may_go = index > 0 && (is_removal || !held.shares_a_mesh(&batch));
            let has_gone = may_go && apply(&batch);
            // A removal that has gone must still cancel what was to be inserted before it.
            if !has_gone || held.shares_a_mesh(&batch) {
                held.add(batch);
            }
        }
        self.batches =
            held.groups.into_iter().filter(|group| !group.is_empty()).map(merge_in_order).collect();
        self.bytes = self.batches.iter().map(size).sum();
    }
}

/// Batches, each with its place in the queue, in groups that share no mesh with each other.
#[derive(Default)]
struct Groups {
    groups: Vec<Vec<(usize, Batch)>>,
    group_of: FxHashMap<MeshId, usize>,
}

impl Groups {
    fn shares_a_mesh(&self, batch: &Batch) -> bool {
        ids(batch).any(|id| self.group_of.contains_key(&id))
    }

    /// Adds a batch to the earliest group that it shares a mesh with, and any others with it.
    fn add(&mut self, batch: Batch) {
        let place = self.groups.len();
        let sharing: FxHashSet<usize> =
            ids(&batch).filter_map(|id| self.group_of.get(&id).copied()).collect();
        let earliest = sharing.iter().copied().min().unwrap_or(place);
        self.groups.push(Vec::new());
        let mut joining = vec![(place, batch)];
        for group in sharing.into_iter().filter(|&group| group != earliest) {
            joining.append(&mut self.groups[group]);
        }
        self.group_of
            .extend(joining.iter().flat_map(|(_, batch)| ids(batch)).map(|id| (id, earliest)));
        self.groups[earliest].append(&mut joining);
    }
}

fn merge_in_order(mut group: Vec<(usize, Batch)>) -> Batch {
    group.sort_unstable_by_key(|(place, _)| *place);
    merge(group.into_iter().map(|(_, batch)| batch))
}
