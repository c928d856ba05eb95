//! The light on a far quad, in two bytes.

use cuesta_layout::far_light as layout;
use cuesta_world::Light;

/// The light on one [`FarQuad`](crate::FarQuad). The default is that of the open sky.
///
/// The bits are private and may change between releases; `cuesta-renderer` reads them directly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct FarLight(u16);

impl FarLight {
    pub(super) const OPEN_SKY: Self = Self(0);
    pub(super) const DARK: Self = Self(layout::SHADE.mask() as u16);

    /// No level may be over 15.
    #[inline]
    pub(super) fn new(light: Light) -> Self {
        let [red, green, blue] = light.block.map(u32::from);
        let lamps = layout::RED.put(red) | layout::GREEN.put(green) | layout::BLUE.put(blue);
        Self((layout::SHADE.put(15 - u32::from(light.sky)) | lamps) as u16)
    }

    /// Its levels.
    pub fn levels(self) -> Light {
        let level = |field: cuesta_layout::Field| field.get([self.0.into()]) as u8;
        Light::new(15 - level(layout::SHADE), [layout::RED, layout::GREEN, layout::BLUE].map(level))
    }

    /// This light on a side of a span that has `own` over it. One that glows does so on every side.
    #[inline]
    pub(super) fn on_side_of(self, own: Self) -> Self {
        let is_a_lamp = own.0 > Self::DARK.0 && own.levels().block.contains(&15);
        if is_a_lamp { Self(self.0 & Self::DARK.0 | own.0 & !Self::DARK.0) } else { self }
    }
}
