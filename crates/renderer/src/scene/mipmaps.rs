//! A tile's mipmaps, made so that its clear texels neither darken it nor eat it away.

use cuesta_world::{image::RgbaImage, srgb};
use glam::Vec4;

/// The texels of each level of a square tile, from its full size down to one.
pub(crate) fn chain(tile: &RgbaImage, is_cutout: bool) -> Vec<Vec<[u8; 4]>> {
    let size = tile.width() as usize;
    // Light adds up in linear space, and weighted by alpha, so what is stored in holes is ignored.
    let weighted = |texel| srgb::decode(texel).truncate().extend(1.0) * srgb::decode(texel).w;
    let base: Vec<Vec4> = tile.pixels().map(|pixel| weighted(pixel.0)).collect();
    let total: Vec4 = base.iter().sum();
    let coverage = base.iter().filter(|texel| texel.w >= 0.5).count() as f32 / base.len() as f32;

    let level = |level: u32| {
        let side = size >> level;
        let covered = |i: usize| i * size / side..(i + 1) * size / side;
        let average = |i: usize| {
            let texels = covered(i / side).flat_map(|y| &base[y * size..][covered(i % side)]);
            texels.sum::<Vec4>() / (covered(i / side).len() * covered(i % side).len()) as f32
        };
        let mut texels: Vec<[u8; 4]> =
            (0..side * side).map(|i| encode(average(i), total)).collect();
        if is_cutout && level > 0 {
            keep_coverage(&mut texels, coverage);
        }
        texels
    };
    (0..=size.ilog2()).map(level).collect()
}

/// A clear texel takes the tile's mean colour, since filtering blends it into its neighbours.
fn encode(weighted: Vec4, total: Vec4) -> [u8; 4] {
    let source = if weighted.w > 0.0 { weighted } else { total };
    srgb::encode((source.truncate() / source.w).extend(weighted.w))
}

/// Makes the most solid texels wholly solid, as many as covered the full tile, and the rest holes.
fn keep_coverage(texels: &mut [[u8; 4]], coverage: f32) {
    let mut order: Vec<usize> = (0..texels.len()).collect();
    // Ties are broken by a scramble, or an even texture would keep only its top rows.
    order.sort_by_key(|&i| (255 - texels[i][3], (i as u32).wrapping_mul(0x9e37_79b1)));
    let solid = (coverage * texels.len() as f32).ceil() as usize;
    for (rank, i) in order.into_iter().enumerate() {
        texels[i][3] = if rank < solid { 255 } else { 0 };
    }
}

#[cfg(test)]
mod tests {
    use cuesta_world::image::Rgba;

    use super::*;

    #[test]
    fn the_first_level_is_the_tile_and_black_and_white_average_in_linear_light() {
        let ramp = RgbaImage::from_fn(16, 16, |x, y| Rgba([(16 * y + x) as u8, 0, 255, 255]));
        assert_eq!(chain(&ramp, false)[0].as_flattened(), ramp.as_raw().as_slice());

        let checks =
            RgbaImage::from_fn(12, 12, |x, y| Rgba([255 * ((x + y) % 2) as u8, 0, 0, 255]));
        let levels = chain(&checks, false);
        assert_eq!(levels.iter().map(Vec::len).collect::<Vec<_>>(), [144, 36, 9, 1]);
        assert_eq!(levels[3], [[188, 0, 0, 255]]);
    }
}
