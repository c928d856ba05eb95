//! Where trees stand, and their crowns as a range of heights over each column.

use cuesta_world::{Samples, Span};

use super::climate::Cover;
use crate::{fbm::split_mix, landscape::Spots};

/// Each square of this many blocks has one place for a tree.
const PLOT: i64 = 6;
/// The furthest that a leaf is from its trunk.
pub(super) const REACH: usize = 4;

/// Each size is that of the smallest tree, and the largest is half as big again.
pub(super) struct Species {
    pub(super) log: &'static str,
    pub(super) leaves: &'static str,
    /// The bare trunk, and the crown's height and radius.
    trunk: f32,
    height: f32,
    radius: f32,
    is_cone: bool,
}

pub(super) const OAK: usize = 0;
pub(super) const BIRCH: usize = 1;
pub(super) const MAPLE: usize = 2;
pub(super) const PINE: usize = 3;
pub(super) const ACACIA: usize = 4;
/// Out of 256 temperate trees.
pub(super) const MAPLES: u8 = 7;

pub(super) const SPECIES: [Species; 5] = [
    Species { log: "log", leaves: "leaves", trunk: 2.8, height: 5.0, radius: 2.8, is_cone: false },
    Species {
        log: "birch_log",
        leaves: "birch_leaves",
        trunk: 3.2,
        height: 6.0,
        radius: 1.9,
        is_cone: false,
    },
    Species {
        log: "log",
        leaves: "maple_leaves",
        trunk: 2.8,
        height: 5.2,
        radius: 2.5,
        is_cone: false,
    },
    Species { log: "log", leaves: "needles", trunk: 1.9, height: 8.6, radius: 2.95, is_cone: true },
    Species {
        log: "log",
        leaves: "acacia_leaves",
        trunk: 4.4,
        height: 2.0,
        radius: 3.2,
        is_cone: false,
    },
];

/// The leaves over one column. Where crowns meet they are one, of the kind of the highest.
#[derive(Clone, Copy)]
pub(super) struct Crown {
    pub(super) bottom: i32,
    pub(super) top: i32,
    pub(super) species: u8,
    pub(super) is_trunk: bool,
}

/// The crowns at each sample. A tree takes its ground and its climate from the nearest sample, so
/// those within [`REACH`] of the grid's edge lack the trees beyond it.
pub(super) fn crowns(seed: u64, samples: Samples, spots: &Spots, cover: &Cover) -> Vec<Crown> {
    let mut crowns = vec![
        Crown { bottom: i32::MAX, top: i32::MIN, species: 0, is_trunk: false };
        samples.count()
    ];
    let (spacing, size) = (i64::from(samples.spacing), samples.size.map(|side| side as i64));
    // Far outside any world there are none, and so nothing here overflows.
    if samples.origin.iter().any(|c| c.unsigned_abs() > 1 << 40) || samples.count() == 0 {
        return crowns;
    }
    let plots = |axis: usize| {
        samples.origin[axis].div_euclid(PLOT)
            ..=(samples.origin[axis] + size[axis] * spacing).div_euclid(PLOT)
    };
    for plot in plots(1).flat_map(|z| plots(0).map(move |x| [x, z])) {
        let dice =
            split_mix(&mut (seed.rotate_left(41) ^ (plot[0] << 32 ^ plot[1]) as u64)).to_le_bytes();
        // From the grid's first sample, in blocks.
        let trunk = [0, 1].map(|axis| {
            plot[axis] * PLOT + i64::from(dice[axis]) % (PLOT - 1) - samples.origin[axis]
        });
        let [column, row] = trunk.map(|blocks| (blocks + spacing / 2).div_euclid(spacing));
        let at = (row * size[0] + column) as usize;
        if !(0..size[0]).contains(&column)
            || !(0..size[1]).contains(&row)
            || f32::from(dice[2]) + 0.5 >= 256.0 * cover.forest[at]
        {
            continue;
        }
        let number = match () {
            () if i32::from(dice[3]) < cover.cold[at] => PINE,
            () if i32::from(dice[4]) < cover.dry[at] => ACACIA,
            () if dice[5] < MAPLES => MAPLE,
            () => [OAK, OAK, OAK, BIRCH][usize::from(dice[5] % 4)],
        };
        let (species, scale, ground) =
            (&SPECIES[number], 1.0 + f32::from(dice[6]) / 512.0, Span::round(spots.heights[at]));
        let near = |axis: usize| {
            let [first, last] = [-1, 1].map(|side| trunk[axis] + side * REACH as i64);
            (first + spacing - 1).div_euclid(spacing).max(0)
                ..=last.div_euclid(spacing).min(size[axis] - 1)
        };
        for (column, row) in near(1).flat_map(|row| near(0).map(move |column| (column, row))) {
            let [dx, dz] = [column * spacing - trunk[0], row * spacing - trunk[1]];
            let ragged = (split_mix(&mut ((9 * dx + dz) as u64 ^ u64::from(dice[7]) << 20)) >> 56)
                as f32
                / 256.0;
            let out = ((dx * dx + dz * dz) as f32).sqrt() / (species.radius * scale - 0.5 * ragged);
            if out < 1.0 {
                let round = (1.0 - out * out).sqrt();
                let (low, high) = if species.is_cone {
                    (0.0, (1.0 - out).min(0.86))
                } else {
                    (0.4 - 0.4 * round, 0.4 + 0.6 * round)
                };
                let [bottom, top] = [low, high].map(|share| {
                    ground + ((species.trunk + species.height * share) * scale + ragged) as i32
                });
                let crown = &mut crowns[(row * size[0] + column) as usize];
                if !crown.is_trunk && (top > crown.top || [dx, dz] == [0; 2]) {
                    crown.species = number as u8;
                }
                (crown.bottom, crown.top) =
                    (crown.bottom.min(bottom), crown.top.max(top.max(bottom + 1)));
                crown.is_trunk |= [dx, dz] == [0; 2];
            }
        }
    }
    crowns
}
