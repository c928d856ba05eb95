//! Where trees stand, and their crowns as a range of heights at each x and z.

use std::ops::{Range, RangeInclusive};

use cuesta_world::{Samples, Span};

use super::climate::Vegetation;
use crate::{
    generators::v1::{math::happens, surface::SurfaceMap},
    gradient_noise::{hash, position_key},
};

/// The ground is divided into square plots of this many blocks a side, each with at most one tree.
const PLOT: i64 = 6;
/// The furthest that a leaf is from its trunk.
pub(super) const REACH: usize = 4;
/// In 256ths, the chance that a temperate tree is a maple.
pub(super) const MAPLE_CHANCE: u16 = 7;

#[derive(Clone, Copy)]
pub(super) enum Species {
    Oak,
    Birch,
    Maple,
    Pine,
    Acacia,
}

/// A species' blocks and shape. Each size is that of its smallest tree, and the largest is half as
/// big again.
pub(super) struct Traits {
    pub(super) log: &'static str,
    pub(super) leaves: &'static str,
    bare_trunk: f32,
    crown_height: f32,
    crown_radius: f32,
    is_cone: bool,
}

impl Species {
    pub(super) const ALL: [Self; 5] =
        [Self::Oak, Self::Birch, Self::Maple, Self::Pine, Self::Acacia];

    pub(super) fn traits(self) -> &'static Traits {
        match self {
            Self::Oak => &Traits {
                log: "log",
                leaves: "leaves",
                bare_trunk: 2.8,
                crown_height: 5.0,
                crown_radius: 2.8,
                is_cone: false,
            },
            Self::Birch => &Traits {
                log: "birch_log",
                leaves: "birch_leaves",
                bare_trunk: 3.2,
                crown_height: 6.0,
                crown_radius: 1.9,
                is_cone: false,
            },
            Self::Maple => &Traits {
                log: "log",
                leaves: "maple_leaves",
                bare_trunk: 2.8,
                crown_height: 5.2,
                crown_radius: 2.5,
                is_cone: false,
            },
            Self::Pine => &Traits {
                log: "log",
                leaves: "needles",
                bare_trunk: 1.9,
                crown_height: 8.6,
                crown_radius: 2.95,
                is_cone: true,
            },
            Self::Acacia => &Traits {
                log: "log",
                leaves: "acacia_leaves",
                bare_trunk: 4.4,
                crown_height: 2.0,
                crown_radius: 3.2,
                is_cone: false,
            },
        }
    }
}

/// The leaves at one x and z. Where crowns meet they are one, of the species of the highest.
#[derive(Clone, Copy)]
pub(super) struct Crown {
    pub(super) bottom: i32,
    pub(super) top: i32,
    pub(super) species: Species,
    pub(super) has_trunk: bool,
}

impl Crown {
    const NONE: Self =
        Self { bottom: i32::MAX, top: i32::MIN, species: Species::Oak, has_trunk: false };

    /// Whether any of it is above ground of this height.
    #[inline]
    pub(super) fn shows_over(&self, ground: f32) -> bool {
        self.top as f32 > ground.max(self.bottom as f32) + 0.5
    }

    /// Adds another tree's leaves. A trunk keeps its own species.
    fn merge(&mut self, other: Self) {
        if !self.has_trunk && (other.top > self.top || other.has_trunk) {
            self.species = other.species;
        }
        self.bottom = self.bottom.min(other.bottom);
        self.top = self.top.max(other.top.max(other.bottom + 1));
        self.has_trunk |= other.has_trunk;
    }
}

/// The crowns at each sample. A tree takes its ground and its climate from the nearest sample, so
/// those within [`REACH`] of the grid's edge lack the trees beyond it.
pub(super) fn crowns(
    seed: u64,
    samples: Samples,
    surface: &SurfaceMap,
    vegetation: &Vegetation,
) -> Vec<Crown> {
    let mut crowns = vec![Crown::NONE; samples.count()];
    // Far outside any world there are no trees, and so nothing here overflows.
    let is_far_out = samples.origin.iter().any(|coordinate| coordinate.unsigned_abs() > 1 << 40);
    if is_far_out || samples.count() == 0 {
        return crowns;
    }
    let grid = TreeGrid {
        seed,
        x: GridAxis::new(samples, 0),
        z: GridAxis::new(samples, 1),
        surface,
        vegetation,
    };
    for plot_z in grid.z.plots() {
        for plot_x in grid.x.plots() {
            if let Some(tree) = grid.tree_in(plot_x, plot_z) {
                grid.add_crown(&tree, &mut crowns);
            }
        }
    }
    crowns
}

/// The samples along x or along z. An *offset* is in blocks from the first of them.
struct GridAxis {
    origin: i64,
    spacing: i64,
    count: i64,
}

impl GridAxis {
    fn new(samples: Samples, axis: usize) -> Self {
        Self {
            origin: samples.origin[axis],
            spacing: samples.spacing.into(),
            count: samples.size[axis] as i64,
        }
    }

    fn plots(&self) -> RangeInclusive<i64> {
        let end = self.origin + self.count * self.spacing;
        self.origin.div_euclid(PLOT)..=end.div_euclid(PLOT)
    }

    /// A random offset in a plot. Its last block is left out, so that no two trunks touch.
    fn trunk_offset(&self, plot: i64, random: u8) -> i64 {
        plot * PLOT + i64::from(random) % (PLOT - 1) - self.origin
    }

    /// The last sample that is not past an offset.
    fn sample_before(&self, offset: i64) -> i64 {
        // Every tile's spacing is a power of two, and a shift is far quicker than a division.
        if (self.spacing as u64).is_power_of_two() {
            offset >> self.spacing.trailing_zeros()
        } else {
            offset.div_euclid(self.spacing)
        }
    }

    fn nearest_sample(&self, offset: i64) -> Option<i64> {
        let sample = self.sample_before(offset + self.spacing / 2);
        (0..self.count).contains(&sample).then_some(sample)
    }

    fn samples_in_reach(&self, offset: i64) -> Range<i64> {
        let first = self.sample_before(offset - REACH as i64 + self.spacing - 1);
        let last = self.sample_before(offset + REACH as i64);
        first.max(0)..(last + 1).min(self.count)
    }
}

/// A grid of samples, with all that decides its trees.
struct TreeGrid<'a> {
    seed: u64,
    x: GridAxis,
    z: GridAxis,
    surface: &'a SurfaceMap,
    vegetation: &'a Vegetation,
}

impl TreeGrid<'_> {
    fn index(&self, x: i64, z: i64) -> usize {
        (z * self.x.count + x) as usize
    }

    /// A plot's tree, if it has one and that stands on the grid.
    fn tree_in(&self, plot_x: i64, plot_z: i64) -> Option<Tree> {
        let random = hash(self.seed.rotate_left(41) ^ position_key([plot_x, plot_z]));
        let [for_x, for_z, for_tree, for_cold, for_dry, for_species, for_size, shape_seed] =
            random.to_le_bytes();
        let x = self.x.trunk_offset(plot_x, for_x);
        let z = self.z.trunk_offset(plot_z, for_z);
        let index = self.index(self.x.nearest_sample(x)?, self.z.nearest_sample(z)?);
        if f32::from(for_tree) + 0.5 >= 256.0 * self.vegetation.forest[index] {
            return None;
        }
        let species = if happens(self.vegetation.cold[index], for_cold) {
            Species::Pine
        } else if happens(self.vegetation.dry[index], for_dry) {
            Species::Acacia
        } else if happens(MAPLE_CHANCE, for_species) {
            Species::Maple
        } else if for_species % 4 == 3 {
            Species::Birch
        } else {
            Species::Oak
        };
        let ground = Span::round(self.surface.heights[index]);
        let scale = 1.0 + f32::from(for_size) / 512.0;
        Some(Tree { x, z, ground, species, scale, shape_seed })
    }

    fn add_crown(&self, tree: &Tree, crowns: &mut [Crown]) {
        // Jitter only shrinks a crown, so no leaf is outside this circle.
        let radius = tree.species.traits().crown_radius * tree.scale;
        let radius_squared = (radius * radius) as i64;
        let columns = self.x.samples_in_reach(tree.x);
        for z in self.z.samples_in_reach(tree.z) {
            for x in columns.clone() {
                let dx = x * self.x.spacing - tree.x;
                let dz = z * self.z.spacing - tree.z;
                if dx * dx + dz * dz > radius_squared {
                    continue;
                }
                if let Some(crown) = tree.crown_at(dx, dz) {
                    crowns[self.index(x, z)].merge(crown);
                }
            }
        }
    }
}

struct Tree {
    /// The trunk's offsets from the grid's first sample.
    x: i64,
    z: i64,
    ground: i32,
    species: Species,
    /// From 1 to 1.5.
    scale: f32,
    shape_seed: u8,
}

impl Tree {
    /// Its leaves at so many blocks from the trunk.
    fn crown_at(&self, dx: i64, dz: i64) -> Option<Crown> {
        let traits = self.species.traits();
        // From 0 to 1, to make the outline ragged.
        let key = (9 * dx + dz) as u64 ^ (u64::from(self.shape_seed) << 20);
        let jitter = (hash(key) >> 56) as f32 / 256.0;
        let radius = traits.crown_radius * self.scale - 0.5 * jitter;
        // 0 at the trunk, and 1 at the rim.
        let distance = ((dx * dx + dz * dz) as f32).sqrt() / radius;
        if distance >= 1.0 {
            return None;
        }
        // As fractions of the crown's height.
        let (bottom, top) = if traits.is_cone {
            (0.0, (1.0 - distance).min(0.86))
        } else {
            let dome = (1.0 - distance * distance).sqrt();
            (0.4 - 0.4 * dome, 0.4 + 0.6 * dome)
        };
        let height_of = |fraction: f32| {
            let unscaled = traits.bare_trunk + traits.crown_height * fraction;
            self.ground + (unscaled * self.scale + jitter) as i32
        };
        Some(Crown {
            bottom: height_of(bottom),
            top: height_of(top),
            species: self.species,
            has_trunk: dx == 0 && dz == 0,
        })
    }
}
