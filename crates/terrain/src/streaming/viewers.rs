//! Where the viewers were when they were last followed.

use cuesta_world::glam::DVec2;

/// How far a viewer may move, in blocks, before it is followed again.
const STALE_AFTER: f64 = 4.0;

#[derive(Debug, Default)]
pub(super) struct Viewers(Option<Vec<DVec2>>);

impl Viewers {
    pub(super) fn are_known(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn positions(&self) -> &[DVec2] {
        self.0.as_deref().unwrap_or_default()
    }

    /// Makes the next move count, however short it is.
    pub(super) fn forget(&mut self) {
        self.0 = None;
    }

    /// Returns whether they have moved far enough to be followed, and if so, remembers where to.
    pub(super) fn move_to(&mut self, now: &[DVec2]) -> bool {
        let is_near = |(old, new): (&DVec2, &DVec2)| {
            old.distance(*new) < STALE_AFTER || !old.is_finite() && !new.is_finite()
        };
        let have_stayed = self
            .0
            .as_ref()
            .is_some_and(|old| old.len() == now.len() && old.iter().zip(now).all(is_near));
        if !have_stayed {
            self.0 = Some(now.to_vec());
        }
        !have_stayed
    }
}
