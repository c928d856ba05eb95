//! From what the mouse reports to how far it has moved.

use glam::DVec2;

/// No mouse moves this far in one report.
const LEAP: f64 = 1000.0;
/// An absolute pointer counts from 0 to 65,535 across the screen, which is about this many to a pixel.
const COUNTS_PER_PIXEL: f64 = 32.0;

/// Over Remote Desktop, in virtual machines and with tablets, what is reported as a motion is a position.
#[derive(Default)]
pub(super) struct Pointer {
    /// The last position, while that is what they seem to be.
    absolute: Option<DVec2>,
}

impl Pointer {
    /// In pixels, right and down.
    pub(super) fn motion(&mut self, reported: DVec2) -> DVec2 {
        let is_near_last = self.absolute.is_some_and(|last| last.distance(reported) < LEAP);
        let is_position =
            reported.min_element() >= 0.0 && (reported.max_element() > LEAP || is_near_last);
        match std::mem::replace(&mut self.absolute, is_position.then_some(reported)) {
            _ if !is_position => reported,
            // A pointer that has been put somewhere else has not moved there.
            Some(last) if last.distance(reported) < 8.0 * LEAP => {
                (reported - last) / COUNTS_PER_PIXEL
            }
            _ => DVec2::ZERO,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_become_motions_and_motions_stay() {
        let mut pointer = Pointer::default();
        for (reported, motion) in [
            ([3.0, 400.0], [3.0, 400.0]),
            ([-2000.0, 5.0], [-2000.0, 5.0]),
            ([32_000.0, 30_000.0], [0.0, 0.0]),
            ([32_320.0, 29_936.0], [10.0, -2.0]),
            ([1100.0, 64.0], [0.0, 0.0]),
            ([780.0, 0.0], [-10.0, -2.0]),
            ([-1.0, 2.0], [-1.0, 2.0]),
            ([4.0, 2.0], [4.0, 2.0]),
        ] {
            assert_eq!(pointer.motion(reported.into()).to_array(), motion, "{reported:?}");
        }
    }
}
