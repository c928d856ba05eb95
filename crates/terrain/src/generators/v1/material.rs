//! Blocks with their mean colours, which far terrain is drawn in.

use cuesta_world::{BlockId, Face, Registry, Span};

use crate::{TerrainError, error::require_block};

#[derive(Clone, Copy, Debug)]
pub(super) struct Material {
    pub(super) block: BlockId,
    pub(super) colors: Colors,
}

impl Material {
    pub(super) fn new(registry: &Registry, name: &'static str) -> Result<Self, TerrainError> {
        let block = require_block(registry, name)?;
        let top = registry.mean_color(block, Face::PosY);
        let side = registry.mean_color(block, Face::PosX);
        Ok(Self { block, colors: Colors::new(top, side) })
    }
}

/// An sRGB colour from above and one from the side, laid out to be mixed as one SIMD vector. Each
/// channel is a byte, with room to multiply.
#[derive(Clone, Copy, Debug)]
pub(super) struct Colors([u16; 8]);

impl Colors {
    #[inline]
    pub(super) fn new(top: [u8; 4], side: [u8; 4]) -> Self {
        Self(bytemuck::cast([top.map(u16::from), side.map(u16::from)]))
    }

    /// `amount` 256ths of the way from these colours to the others.
    #[inline]
    pub(super) fn mix(self, other: Self, amount: u16) -> Self {
        let mut mixed = self.0;
        for (channel, other) in mixed.iter_mut().zip(other.0) {
            *channel = mix_channel(*channel, other, amount);
        }
        Self(mixed)
    }

    /// Red, green, blue and alpha from above are channels 0 to 3, and from the side 4 to 7.
    #[inline]
    pub(super) fn channel(self, channel: usize) -> u16 {
        self.0[channel]
    }

    /// The top colour of these, with the side colour of the others.
    #[inline]
    pub(super) fn with_side_of(mut self, other: Self) -> Self {
        self.0[4..].copy_from_slice(&other.0[4..]);
        self
    }

    #[inline]
    pub(super) fn opaque_span(self, bottom: f32, top: f32) -> Span {
        let [r, g, b, _, side_r, side_g, side_b, _] = self.0;
        Span {
            bottom,
            top,
            color: [r as u8, g as u8, b as u8, 255],
            side_color: [side_r as u8, side_g as u8, side_b as u8],
        }
    }

    /// A span that keeps the alpha of the top colour.
    #[inline]
    pub(super) fn translucent_span(self, bottom: f32, top: f32) -> Span {
        let [r, g, b, alpha, ..] = self.0;
        Span { color: [r as u8, g as u8, b as u8, alpha as u8], ..self.opaque_span(bottom, top) }
    }
}

/// `amount` 256ths of the way from one byte to another, to the nearest.
#[inline]
pub(super) fn mix_channel(from: u16, to: u16, amount: u16) -> u16 {
    // `from * (256 - amount) + to * amount` with one multiplication. That sum fits, so wrapping is exact.
    ((from << 8) + 128).wrapping_add(to.wrapping_sub(from).wrapping_mul(amount)) >> 8
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_mixed_channel_is_the_rounded_weighted_mean() {
        for (from, to) in (0..256 * 256).map(|pair: u32| (pair / 256, pair % 256)) {
            for amount in [0, 1, 60, 128, 255, 256] {
                let expected = (from * (256 - amount) + to * amount + 128) / 256;
                let found = super::mix_channel(from as u16, to as u16, amount as u16);
                assert_eq!(u32::from(found), expected);
            }
        }
    }
}
