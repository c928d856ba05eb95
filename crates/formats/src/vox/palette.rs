//! The colours of a file that has none of its own, and how materials make colours translucent or glow.

use super::bytes::Dict;
use crate::VoxError;

/// MagicaVoxel's default palette, by colour index: the web-safe cube from white down, without
/// black, then ten shades each of red, green, blue and grey.
pub(super) fn default_colors() -> [[u8; 4]; 256] {
    const SHADES: [u8; 10] = [0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11];
    let step = |n: usize| 255 - 0x33 * (n % 6) as u8;
    std::array::from_fn(|index| match index {
        0 => [0; 4],
        1..=215 => [step((index - 1) / 36), step((index - 1) / 6), step(index - 1), 255],
        _ => {
            let ramp = (index - 216) / 10;
            let shade = SHADES[(index - 216) % 10];
            let channel = |c| if ramp == c || ramp == 3 { shade } else { 0 };
            [channel(0), channel(1), channel(2), 255]
        }
    })
}

/// The alpha that a material gives its colour.
pub(super) fn alpha(material: &Dict) -> Result<u8, VoxError> {
    // Despite its name, `_alpha` is how clear the material is. `_weight` is its oldest spelling.
    let (keys, default): (&[&str], f32) = match material.get("_type") {
        Some(b"_glass") => (&["_trans", "_alpha", "_weight"], 0.5),
        Some(b"_media") => (&["_trans", "_alpha"], 0.5),
        Some(b"_blend") => (&["_trans", "_alpha"], 0.0),
        _ => return Ok(255),
    };
    for key in keys {
        if let Some(transparency) = material.number(key)? {
            return Ok(alpha_of(transparency));
        }
    }
    Ok(alpha_of(default))
}

/// Perfectly clear glass shows only by refraction, which is not drawn, so a little always stays.
pub(super) fn alpha_of(transparency: f32) -> u8 {
    255 - (transparency.clamp(0.0, 0.85) * 255.0).round() as u8
}

/// The level of the light that a material gives. Each step of its power adds two.
pub(super) fn light_level(material: &Dict) -> Result<u8, VoxError> {
    if material.get("_type") != Some(b"_emit") {
        return Ok(0);
    }
    let emit = material.number::<f32>("_emit")?;
    let weight = material.number::<f32>("_weight")?;
    let strength = emit.or(weight).unwrap_or(0.0);
    let power = material.number::<f32>("_flux")?.unwrap_or(0.0);
    if strength > 0.0 {
        Ok((15.0 * strength + 2.0 * power).round().clamp(1.0, 15.0) as u8)
    } else {
        Ok(0)
    }
}
