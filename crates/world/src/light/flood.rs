//! A flood fill with no queue.
//!
//! The blocks that have at least level n are those that have n + 1, grown by a step into clear blocks,
//! and the lamps of level n. A block's level is the number of these masks that it is in, and the bits
//! of a count come from XOR alone: bit b flips at every multiple of 2^b.
//!
//! ```text
//! at least 1 2 3 4 5 6 7
//! bit 0    ^ ^ ^ ^ ^ ^ ^
//! bit 1      ^   ^   ^
//! bit 2          ^
//! ```

use std::ops::Range;

use super::masks::{Neighborhood, Rows, no_rows};

/// The octant, and one more block on each side for its corners.
pub(super) const WANTED: Range<usize> = 15..49;
pub(super) const WANTED_BITS: u64 = (1 << 49) - (1 << 15);

/// The four bits of each block's level, within [`WANTED`].
pub(super) type Planes = [Rows; 4];

pub(super) enum Channel {
    Dark,
    /// Every clear block has level 15.
    Full,
    Varies(Planes),
}

/// Sky, red, green and blue.
pub(super) struct Levels<'a> {
    pub(super) channels: [Channel; 4],
    clear: &'a Rows,
}

/// The y and z of the rows that have a bit, if any has.
fn extent(mut row: impl FnMut(usize, usize) -> u64) -> Option<[Range<usize>; 2]> {
    let (mut ys, mut zs) = (0u64, [0; 64]);
    for y in 0..64 {
        let any = (0..64).fold(0, |any, z| {
            zs[z] |= row(y, z);
            any | row(y, z)
        });
        ys |= u64::from(any != 0) << y;
    }
    let zs: u64 = (0..64).map(|z| u64::from(zs[z] != 0) << z).sum();
    (ys != 0).then(|| {
        [ys, zs].map(|bits| bits.trailing_zeros() as usize..64 - bits.leading_zeros() as usize)
    })
}

/// Spreads `start`, which has level 15, and `lamps` of lower levels. Only rows in `active` can change.
pub(super) fn flood(
    clear: &Rows,
    start: Rows,
    lamps: &[(u8, &Rows)],
    active: &[Range<usize>; 2],
) -> Planes {
    let (mut next, mut reached, mut planes) = (start.clone(), start, [(); 4].map(|()| no_rows()));
    for level in (1..=15usize).rev() {
        // Light of this level that is any further out cannot get back to the octant.
        let [ys, zs] =
            active.clone().map(|rows| rows.start.max(16 - level)..rows.end.min(48 + level));
        if level < 15 && !zs.is_empty() {
            for y in ys.clone() {
                let line = |y: usize, z: usize| &reached[y][z..][..zs.len()];
                let own = line(y, zs.start);
                let north = line(y, zs.start - 1);
                let south = line(y, zs.start + 1);
                let under = line(y - 1, zs.start);
                let over = line(y + 1, zs.start);
                let clear = &clear[y][zs.clone()];
                let next = &mut next[y][zs.clone()];
                for i in 0..next.len() {
                    next[i] = own[i]
                        | (own[i] << 1 | own[i] >> 1 | north[i] | south[i] | under[i] | over[i])
                            & clear[i];
                }
            }
            std::mem::swap(&mut reached, &mut next);
        }
        for (_, lamp) in lamps.iter().filter(|(lit, _)| usize::from(*lit) == level) {
            ys.clone().for_each(|y| zs.clone().for_each(|z| reached[y][z] |= lamp[y][z]));
        }
        for plane in &mut planes[..=level.trailing_zeros() as usize] {
            for y in WANTED {
                plane[y][WANTED]
                    .iter_mut()
                    .zip(&reached[y][WANTED])
                    .for_each(|(bit, reached)| *bit ^= reached);
            }
        }
    }
    planes
}

fn sky(around: &Neighborhood, clear: &Rows) -> Channel {
    let mut open = no_rows();
    let mut shaft = around.skylight();
    if shaft == [0; 64] {
        return Channel::Dark;
    }
    for y in (0..64).rev() {
        shaft.iter_mut().zip(&clear[y]).for_each(|(open, clear)| *open &= clear);
        open[y] = shaft;
    }
    let shaded = |y: usize, z: usize| clear[y][z] & !open[y][z];
    let is_shaded =
        WANTED.fold(0, |any, y| WANTED.fold(any, |any, z| any | shaded(y, z))) & WANTED_BITS != 0;
    match is_shaded.then(|| extent(shaded)).flatten() {
        Some(active) => Channel::Varies(flood(clear, open, &[], &active)),
        None => Channel::Full,
    }
}

impl<'a> Levels<'a> {
    pub(super) fn new(around: &Neighborhood, clear: &'a Rows) -> Self {
        let lamps = around.lamps();
        let lit = lamps.values().filter_map(|rows| extent(|y, z| rows[y][z]));
        let lit =
            lit.reduce(|a, b| [0, 1].map(|i| a[i].start.min(b[i].start)..a[i].end.max(b[i].end)));
        let active = lit.map(|lit| lit.map(|rows| rows.start.saturating_sub(14)..rows.end + 14));
        let color = |channel: usize| {
            let lamps: Vec<_> =
                lamps.iter().map(|(levels, rows)| (levels[channel], rows)).collect();
            active.as_ref().map_or(Channel::Dark, |active| {
                Channel::Varies(flood(clear, no_rows(), &lamps, active))
            })
        };
        Self { channels: [sky(around, clear), color(0), color(1), color(2)], clear }
    }

    pub(super) fn at(&self, pos: [usize; 3]) -> [u8; 4] {
        self.channels.each_ref().map(|channel| channel.at(pos, self.clear))
    }
}

impl Channel {
    pub(super) fn at(&self, [x, y, z]: [usize; 3], clear: &Rows) -> u8 {
        match self {
            Self::Dark => 0,
            Self::Full => 15 * (clear[y][z] >> x & 1) as u8,
            Self::Varies(planes) => {
                planes.iter().rfold(0, |level, plane| level << 1 | (plane[y][z] >> x & 1) as u8)
            }
        }
    }
}
