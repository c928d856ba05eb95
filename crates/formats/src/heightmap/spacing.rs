//! From a file's coordinates to metres on the ground.

use super::Heightmap;

pub(super) const FOOT: f64 = 0.3048;
pub(super) const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;

// The ellipsoid of WGS 84.
const EQUATOR_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;

/// What a map's x and y count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Coordinates {
    /// Longitude and latitude, in a unit of so many degrees.
    Angles(f64),
    /// Distances on the ground, in a unit of so many metres.
    Lengths(f64),
    /// Metres at this latitude, which shrink towards the poles.
    Mercator(f64),
}

impl Coordinates {
    pub(super) const DEGREES: Self = Self::Angles(1.0);
    pub(super) const METRES: Self = Self::Lengths(1.0);
}

/// What a file says of its units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Units {
    pub(super) coordinates: Option<Coordinates>,
    /// The metres in a unit of height.
    pub(super) height: Option<f64>,
}

/// Where the samples lie, in the file's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Placement {
    /// From one column to the next, and from one row to the next.
    pub(super) step: [f64; 2],
    /// The x and y of the middle of the map.
    pub(super) middle: [f64; 2],
}

/// The metres in a unit of length, by any of its usual names.
pub(super) fn unit_named(name: &str) -> Option<f64> {
    let letters: String = name.to_lowercase().chars().filter(char::is_ascii_alphabetic).collect();
    match letters.as_str() {
        "m" | "metre" | "metres" | "meter" | "meters" => Some(1.0),
        "ft" | "foot" | "feet" | "internationalfoot" => Some(FOOT),
        "usft" | "ftus" | "footus" | "usfeet" | "ussurveyfoot" | "ussurveyfeet" => {
            Some(US_SURVEY_FOOT)
        }
        "km" | "kilometre" | "kilometer" => Some(1000.0),
        "dm" | "decimetre" | "decimeter" => Some(0.1),
        "cm" | "centimetre" | "centimeter" => Some(0.01),
        "mm" | "millimetre" | "millimeter" => Some(0.001),
        _ => None,
    }
}

/// The metres in a degree of longitude and in one of latitude. The first is a sphere's, which is
/// within 0.4% of the ellipsoid's.
fn metres_per_degree(latitude: f64) -> [f64; 2] {
    let (sin, cos) = latitude.to_radians().sin_cos();
    let meridian =
        (1.0 - ECCENTRICITY_SQUARED) / (1.0 - ECCENTRICITY_SQUARED * sin * sin).powf(1.5);
    [cos, meridian].map(|share| share * EQUATOR_RADIUS.to_radians())
}

impl Heightmap {
    /// Sets the spacing and the unit of the heights. Where the file does not say, coordinates are
    /// degrees if they look it and otherwise metres, and heights are in the unit of the coordinates.
    pub(super) fn placed(mut self, placement: Placement, units: Units) -> Self {
        let coordinates = units.coordinates.unwrap_or_else(|| self.guess_coordinates(placement));
        let [_, y] = placement.middle;
        let [along_x, along_z] = match coordinates {
            Coordinates::Angles(unit) => metres_per_degree(y * unit).map(|metres| metres * unit),
            Coordinates::Lengths(unit) => [unit; 2],
            Coordinates::Mercator(latitude) => {
                let scale = latitude.to_radians().cos();
                [1.0 / (scale * (y / (scale * EQUATOR_RADIUS)).cosh()); 2]
            }
        };
        let spacing = [placement.step[0] * along_x, placement.step[1] * along_z];
        self.spacing = spacing.iter().all(|step| (1e-6..1e8).contains(step)).then_some(spacing);
        self.metres_per_unit = match (units.height, coordinates) {
            (Some(unit), _) => unit,
            // A map in kilometres still has its heights in metres.
            (None, Coordinates::Lengths(unit)) if unit < 1.0 => unit,
            (None, _) => 1.0,
        };
        self
    }

    /// Degrees must fit on the globe. Many small maps in metres do too, so they must also go right
    /// round it, or have a step that in metres would be absurdly fine or leave nothing but cliffs.
    fn guess_coordinates(&self, Placement { step, middle }: Placement) -> Coordinates {
        let [across, down] = [0, 1].map(|axis| (self.size()[axis] - 1) as f64 * step[axis]);
        let fits = middle[0].abs() + across / 2.0 <= 360.5 && middle[1].abs() + down / 2.0 <= 90.5;
        let circles_the_globe = (across + step[0] - 360.0).abs() < 1e-3 && middle[1].abs() < 30.0;
        let is_too_fine = step[0] < 0.005 || (step[0] < 1.0 && self.mean_rise() > 10.0 * step[0]);
        if fits && (circles_the_globe || is_too_fine) {
            Coordinates::DEGREES
        } else {
            Coordinates::METRES
        }
    }

    /// The mean difference between samples that are next to each other in a row.
    fn mean_rise(&self) -> f64 {
        let pairs = self.values.chunks(self.width).flat_map(|row| row.windows(2));
        let rises = pairs.map(|pair| f64::from(pair[1] - pair[0]).abs());
        let (sum, count) = rises
            .filter(|rise| !rise.is_nan())
            .fold((0.0, 0.0), |(sum, count), rise| (sum + rise, count + 1.0));
        sum / count
    }
}
