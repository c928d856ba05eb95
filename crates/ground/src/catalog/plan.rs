//! The few shapes that buildings are drawn with.

use std::collections::BTreeMap;

type Point = [i32; 3];
/// A block's name.
type Name = &'static str;

/// The direction of a roof's ridge.
#[derive(Clone, Copy)]
pub(super) enum Ridge {
    AlongX,
    AlongZ,
}

/// What a gabled roof is covered with.
#[derive(Clone, Copy)]
pub(super) enum Roofing {
    Tiles,
    Slate,
    Thatch,
}

/// Blocks by name. Later ones replace earlier ones, and `air` takes them away.
#[derive(Default)]
pub(crate) struct Plan {
    blocks: BTreeMap<Point, Name>,
}

impl Plan {
    pub(crate) fn blocks(self) -> impl Iterator<Item = (Point, Name)> {
        self.blocks.into_iter().filter(|(_, name)| *name != "air")
    }

    pub(super) fn set(&mut self, point: Point, name: Name) {
        self.blocks.insert(point, name);
    }

    /// Gives each block of a box what a function says, if it says anything.
    pub(super) fn shape(
        &mut self,
        low: Point,
        high: Point,
        block_at: impl Fn(Point) -> Option<Name>,
    ) {
        for y in low[1]..=high[1] {
            for z in low[2]..=high[2] {
                for x in low[0]..=high[0] {
                    if let Some(name) = block_at([x, y, z]) {
                        self.set([x, y, z], name);
                    }
                }
            }
        }
    }

    pub(super) fn fill(&mut self, low: Point, high: Point, name: Name) {
        self.shape(low, high, |_| Some(name));
    }

    /// The four walls of a box.
    pub(super) fn walls(&mut self, low: Point, high: Point, name: Name) {
        self.shape(low, high, |[x, _, z]| {
            ([low[0], high[0]].contains(&x) || [low[2], high[2]].contains(&z)).then_some(name)
        });
    }

    /// A post at each corner of a box.
    pub(super) fn posts(&mut self, low: Point, high: Point, name: Name) {
        self.shape(low, high, |[x, _, z]| {
            ([low[0], high[0]].contains(&x) && [low[2], high[2]].contains(&z)).then_some(name)
        });
    }

    /// Plaster walls in a timber frame, with a beam along their top.
    pub(super) fn storey(&mut self, low: Point, high: Point) {
        self.walls(low, high, "plaster");
        self.posts(low, high, "timber");
        self.walls([low[0], high[1], low[2]], high, "timber");
    }

    /// A roof over a rectangle that includes its eaves. The gable walls stand one block in from its
    /// ends.
    pub(super) fn gable(
        &mut self,
        low: Point,
        [x1, z1]: [i32; 2],
        ridge: Ridge,
        roofing: Roofing,
        wall: Name,
    ) {
        let high = [x1, low[1] + 16, z1];
        let (along, across) = match ridge {
            Ridge::AlongX => (0, 2),
            Ridge::AlongZ => (2, 0),
        };
        self.shape(low, high, |point| {
            let inset = |axis: usize| (point[axis] - low[axis]).min(high[axis] - point[axis]);
            let rise = point[1] - low[1];
            if rise == inset(across) {
                let is_before_ridge = 2 * point[across] < low[across] + high[across];
                Some(stairs(roofing, ridge, is_before_ridge))
            } else if rise > 0 && rise < inset(across) && inset(along) == 1 {
                Some(wall)
            } else {
                None
            }
        });
    }

    /// A roof that slopes to all four sides, `pitch` blocks up for each block in.
    pub(super) fn hip(&mut self, low: Point, [x1, z1]: [i32; 2], pitch: i32, roof: Name) {
        self.shape(low, [x1, low[1] + 16, z1], |[x, y, z]| {
            let inset = (x - low[0]).min(x1 - x).min(z - low[2]).min(z1 - z);
            (y - low[1] <= inset * pitch).then_some(roof)
        });
    }

    /// One level of a round body, about a centre that may lie between blocks.
    pub(super) fn disc(&mut self, [cx, cz]: [f32; 2], y: i32, radius: f32, name: Name) {
        let [low, high] =
            [-radius, radius].map(|reach| [(cx + reach) as i32, y, (cz + reach) as i32]);
        self.shape(low, high, |[x, _, z]| {
            let dx = x as f32 + 0.5 - cx;
            let dz = z as f32 + 0.5 - cz;
            (dx * dx + dz * dz <= radius * radius).then_some(name)
        });
    }
}

/// The stairs that climb towards a ridge, from its side with the lower coordinates or from the other.
fn stairs(roofing: Roofing, ridge: Ridge, is_before_ridge: bool) -> Name {
    macro_rules! facing_the_ridge {
        ($stairs:literal) => {
            match (ridge, is_before_ridge) {
                (Ridge::AlongZ, false) => concat!($stairs, "[facing=west]"),
                (Ridge::AlongZ, true) => concat!($stairs, "[facing=east]"),
                (Ridge::AlongX, false) => concat!($stairs, "[facing=north]"),
                (Ridge::AlongX, true) => concat!($stairs, "[facing=south]"),
            }
        };
    }
    match roofing {
        Roofing::Tiles => facing_the_ridge!("tile_stairs"),
        Roofing::Slate => facing_the_ridge!("slate_stairs"),
        Roofing::Thatch => facing_the_ridge!("thatch_stairs"),
    }
}

/// A random number from 0 to 1, the same for a point every time.
pub(super) fn random_at([x, y, z]: Point) -> f32 {
    let mixed = ((x * 73 + y * 179 + z * 283) as u32).wrapping_mul(0x9e37_79b1);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca77) >> 24) as f32 / 256.0
}
