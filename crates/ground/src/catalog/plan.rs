//! The few shapes that buildings are drawn with.

use std::collections::BTreeMap;

type Point = [i32; 3];
type Name = &'static str;

/// Blocks by name. Later ones replace earlier ones, and `air` takes them away.
#[derive(Default)]
pub(crate) struct Plan(BTreeMap<Point, Name>);

impl Plan {
    pub(super) fn blocks(self) -> impl Iterator<Item = (Point, Name)> {
        self.0.into_iter().filter(|(_, name)| *name != "air")
    }

    pub(super) fn set(&mut self, point: Point, name: Name) {
        self.0.insert(point, name);
    }

    /// Gives each block of a box what a function says, if it says anything.
    pub(super) fn shape(&mut self, low: Point, high: Point, at: impl Fn(Point) -> Option<Name>) {
        for y in low[1]..=high[1] {
            for z in low[2]..=high[2] {
                self.0.extend((low[0]..=high[0]).filter_map(|x| Some(([x, y, z], at([x, y, z])?))));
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

    /// A roof over a rectangle that includes its eaves, with its ridge along x or along z. The
    /// gables stand one block in from its ends.
    pub(super) fn gable(
        &mut self,
        low: Point,
        [x1, z1]: [i32; 2],
        ridge: usize,
        [roof, wall]: [Name; 2],
    ) {
        let high = [x1, low[1] + 16, z1];
        self.shape(low, high, |point| {
            let inset = |axis: usize| (point[axis] - low[axis]).min(high[axis] - point[axis]);
            match (inset(2 - ridge) - (point[1] - low[1]), inset(ridge)) {
                (0, _) => Some(stairs(
                    roof,
                    2 - ridge,
                    2 * point[2 - ridge] < low[2 - ridge] + high[2 - ridge],
                )),
                (1.., 1) if point[1] > low[1] => Some(wall),
                _ => None,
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
            let (dx, dz) = (x as f32 + 0.5 - cx, z as f32 + 0.5 - cz);
            (dx * dx + dz * dz <= radius * radius).then_some(name)
        });
    }
}

/// A roof's stairs, going up towards the positive or the negative end of an axis.
fn stairs(roof: Name, axis: usize, is_positive: bool) -> Name {
    macro_rules! facings {
        ($stem:literal) => {
            [
                concat!($stem, "[facing=west]"),
                concat!($stem, "[facing=east]"),
                concat!($stem, "[facing=north]"),
                concat!($stem, "[facing=south]"),
            ]
        };
    }
    let facings = match roof {
        "tiles" => facings!("tile_stairs"),
        "slate" => facings!("slate_stairs"),
        _ => facings!("thatch_stairs"),
    };
    facings[axis + usize::from(is_positive)]
}

/// From 0 to 1, the same for a point every time.
pub(super) fn scatter([x, y, z]: Point) -> f32 {
    let mixed = ((x * 73 + y * 179 + z * 283) as u32).wrapping_mul(0x9e37_79b1);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca77) >> 24) as f32 / 256.0
}
