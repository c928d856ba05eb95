//! SRTM's `.hgt`: big-endian metres over one degree each way, whose corner is in the file's name.

use super::{
    ByteOrder, Heightmap, HeightmapOptions,
    raw::{Reading, Sample},
    spacing::{Coordinates, Placement, Units},
};
use crate::HeightmapError;

/// `name` is in lower case.
pub(super) fn read(
    bytes: &[u8],
    name: &str,
    options: HeightmapOptions,
) -> Result<Heightmap, HeightmapError> {
    let order = options.byte_order.unwrap_or(ByteOrder::Big);
    let readings = Reading::all(bytes, &[Sample::Signed16], &[order], options.raw_size)?;
    let map = readings[0].map(bytes);
    let Some(south) = southern_edge(name) else {
        return Ok(map.noting("its name is not like N44W072.hgt, so its spacing is not known"));
    };
    let step = map.size().map(|samples| 1.0 / (samples - 1) as f64);
    let units = Units { coordinates: Some(Coordinates::DEGREES), height: None };
    Ok(map.placed(Placement { step, middle: [0.0, south + 0.5] }, units))
}

/// The latitude in a name that has something like `n44w072` anywhere in it.
fn southern_edge(name: &str) -> Option<f64> {
    name.as_bytes().windows(7).find_map(|text| {
        let &[pole @ (b'n' | b's'), tens, ones, b'e' | b'w', a, b, c] = text else { return None };
        if ![tens, ones, a, b, c].iter().all(u8::is_ascii_digit) {
            return None;
        }
        let degrees = f64::from(10 * (tens - b'0') + (ones - b'0'));
        Some(if pole == b'n' { degrees } else { -degrees })
    })
}
