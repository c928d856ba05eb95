//! Between the sRGB bytes that colours are written in and the linear light that they mix in.

use glam::Vec4;

/// sRGB bytes and alpha, as linear light and alpha from 0 to 1.
pub fn decode(color: [u8; 4]) -> Vec4 {
    let [r, g, b, alpha] = color.map(|byte| f32::from(byte) / 255.0);
    let light = |value: f32| {
        if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
    };
    Vec4::new(light(r), light(g), light(b), alpha)
}

/// The reverse of [`decode`]. Values outside 0 to 1 are clamped.
pub fn encode(color: Vec4) -> [u8; 4] {
    let value = |light: f32| {
        if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
    };
    [value(color.x), value(color.y), value(color.z), color.w]
        .map(|value| (value * 255.0).round() as u8)
}
