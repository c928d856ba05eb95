//! The units in a `.prj` file: well-known text, or the older keys and values of ArcInfo.

use super::spacing::{Coordinates, Units, unit_named};

/// Whatever is not understood is left unsaid.
pub(super) fn units(text: &str) -> Units {
    let text = text.to_uppercase();
    if text.contains('[') { from_well_known_text(&text) } else { from_arc_info(&text) }
}

fn from_well_known_text(text: &str) -> Units {
    let vertical = ["VERTCS[", "VERT_CS[", "VERTCRS["].iter().find_map(|word| text.find(word));
    let (horizontal, vertical) = text.split_at(vertical.unwrap_or(text.len()));
    let has_any = |words: &[&str]| words.iter().any(|word| horizontal.contains(word));
    let coordinates = if has_any(&["PROJECTION[\"MERCATOR", "PSEUDO-MERCATOR", "WEB_MERCATOR"]) {
        Some(Coordinates::Mercator(
            number_after(horizontal, "[\"STANDARD_PARALLEL_1").unwrap_or(0.0),
        ))
    } else if has_any(&["PROJCS[", "PROJCRS[", "LOCAL_CS["]) {
        last_unit(horizontal).map(Coordinates::Lengths)
    } else if has_any(&["GEOGCS[", "GEOGCRS["]) {
        Some(Coordinates::DEGREES)
    } else {
        None
    };
    Units { coordinates, height: last_unit(vertical) }
}

/// The factor in the last `UNIT["name", factor]`. Earlier ones belong to the parts of a system.
fn last_unit(text: &str) -> Option<f64> {
    number_after(text, "UNIT[").filter(|&factor| factor > 0.0)
}

/// The number in the last `KEYWORD["name", number]` that starts with this text.
fn number_after(text: &str, start: &str) -> Option<f64> {
    let (_, rest) = text.rsplit_once(start)?;
    rest.split([',', ']']).nth(1)?.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn from_arc_info(text: &str) -> Units {
    let value = |key: &str| text.lines().find_map(|line| line.strip_prefix(key)).map(str::trim);
    let coordinates = value("UNITS").and_then(|name| match name {
        "DD" => Some(Coordinates::DEGREES),
        "DS" => Some(Coordinates::Angles(1.0 / 3600.0)),
        _ => unit_named(name).map(Coordinates::Lengths),
    });
    Units { coordinates, height: value("ZUNITS").and_then(unit_named) }
}
