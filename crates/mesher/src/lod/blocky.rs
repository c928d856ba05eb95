//! A far tile as blocks: the parts of each column's spans that no neighbouring span hides.

use std::ops::Range;

use cuesta_world::{Face, FarGenerator, Samples, Spans, TilePos};

use super::{
    FarLight, FarMesh, Rim, TileMesher, along, centres,
    columns::{BlockSpan, Columns, FLAT, FLOOR},
    far_mesh::Builder,
    plain::beside,
};

/// Where a tile's column is among the 66×66 that are surveyed for it.
#[inline]
pub(super) fn index([x, z]: [usize; 2]) -> usize {
    66 * (z + 1) + x + 1
}

impl TileMesher {
    pub(crate) fn far_tile(&mut self, tile: TilePos, far: &dyn FarGenerator) -> (FarMesh, Rim) {
        survey(far, centres(tile).grown(), &mut self.spans);
        self.mesh_plain(tile).unwrap_or_else(|| self.mesh_columns(tile))
    }

    /// Meshes the surveyed tile, if it is only ground and sea.
    fn mesh_plain(&mut self, tile: TilePos) -> Option<(FarMesh, Rim)> {
        let plain = self.plain.read(&self.spans, tile.spacing())?;
        self.sorted.start(plain.heights()?);
        plain.mesh(&mut self.sorted);
        let rim = Rim::blocky(tile, |side, i, _| plain.skirt(index(along(side, i, 63)), side));
        Some((self.sorted.finish(self.quads.take()), rim))
    }

    /// Meshes the surveyed tile, whatever is in it.
    fn mesh_columns(&mut self, tile: TilePos) -> (FarMesh, Rim) {
        let Self { spans, columns, builder, quads, .. } = self;
        columns.read(spans, centres(tile).grown());
        columns.find_slopes(tile.spacing(), spans.has_light());
        for z in 0..64 {
            add_tops_and_bottoms(columns, z, builder);
            add_walls(columns, Face::NegX, z, builder);
            add_walls(columns, Face::PosX, z, builder);
            add_walls(columns, Face::NegZ, z, builder);
            add_walls(columns, Face::PosZ, z, builder);
        }
        let rim =
            Rim::blocky(tile, |side, i, add| columns.skirt(index(along(side, i, 63)), side, add));
        (builder.finish(quads.take()), rim)
    }

    pub(crate) fn chunk_rim(&mut self, tile: TilePos, far: &dyn FarGenerator) -> Rim {
        Rim::blocky(tile, |side, i, add| {
            if i == 0 {
                let strip = border_strip(tile, side);
                survey(far, strip, &mut self.spans);
                self.columns.read(&self.spans, strip);
            }
            let [x, z] = along(side.opposite(), i, 1);
            self.columns.skirt(z * self.columns.width + x, side, add)
        })
    }
}

fn survey(far: &dyn FarGenerator, samples: Samples, spans: &mut Spans) {
    spans.clear();
    far.survey(samples, spans);
}

/// The columns along a side of a tile, and those just outside it.
fn border_strip(tile: TilePos, side: Face) -> Samples {
    let mut strip = centres(tile);
    let across = side.axis() / 2;
    let first = if side.is_positive() { 63 } else { -1 };
    strip.origin[across] += first * i64::from(strip.spacing);
    strip.size[across] = 2;
    strip
}

/// Adds the level faces of a row of columns.
fn add_tops_and_bottoms(columns: &Columns, z: usize, builder: &mut Builder) {
    for x in 0..64 {
        let spans = columns.at(index([x, z]));
        for (n, &span) in spans.iter().enumerate() {
            if !spans.get(n + 1).is_some_and(|above| above.bottom <= span.top && above.hides(span))
            {
                builder.horizontal(Face::PosY, [x, z], span.top, span.material(Face::PosY));
            }
            let under = spans[..n].last();
            let rests = under.is_some_and(|under| under.top >= span.bottom && under.hides(span));
            if !rests && span.bottom > FLOOR {
                let light = under.map_or(FarLight::OPEN_SKY, |under| under.light);
                let material = BlockSpan { slope: FLAT, ..span }
                    .material(Face::NegY)
                    .in_light(light.on_side_of(span.light));
                builder.horizontal(Face::NegY, [x, z], span.bottom, material);
            }
        }
    }
}

/// Adds the walls on one side of a row of columns. It is inlined to make the side a constant.
#[inline(always)]
fn add_walls(columns: &Columns, side: Face, z: usize, builder: &mut Builder) {
    let first = index([0, z]);
    let pairs = columns.row(first).zip(columns.row(beside(first, side)));
    for (x, (spans, others)) in pairs.enumerate() {
        for &span in spans {
            let mut wall = |heights: Range<i32>, light: FarLight| {
                if !heights.is_empty() {
                    let material = span.material(side);
                    builder.wall(
                        side,
                        [x, z],
                        heights,
                        material.in_light(light.on_side_of(span.light)),
                    );
                }
            };
            // Walk up the neighbour, and wall off each gap in it, in the light of that gap.
            let mut from = span.bottom;
            let mut light = FarLight::OPEN_SKY;
            for other in others.iter().filter(|other| other.hides(span)) {
                wall(from..other.bottom.min(span.top), light);
                from = from.max(other.top);
                light = other.light;
            }
            wall(from..span.top, light);
        }
    }
}

#[cfg(test)]
mod tests {
    use cuesta_world::Span;
    use fastrand::Rng;

    use super::*;

    /// Random ground in quarters of a block, with level stretches, and perhaps cliffs, a floor or a sea.
    fn plain_survey(rng: &mut Rng) -> Spans {
        let floor = if rng.bool() { f32::NEG_INFINITY } else { -700.5 };
        let sea = if rng.bool() { f32::NEG_INFINITY } else { rng.i32(-100..100) as f32 / 4.0 };
        let roughest = [1, 12, 120, 2400][rng.usize(..4)];
        let mut ground = Span { bottom: floor, top: 0.0, color: [255; 4], side_color: [0; 3] };
        let mut spans = Spans::default();
        for _ in 0..66 * 66 {
            match rng.u8(..8) {
                0 | 1 => ground.top = rng.i32(-roughest..=roughest) as f32 / 4.0,
                2 => ground.color[rng.usize(..3)] = rng.u8(..),
                3 => ground.side_color[rng.usize(..3)] = rng.u8(..),
                _ => {}
            }
            spans.push(ground);
            if ground.top < sea {
                spans.push(Span {
                    bottom: ground.top,
                    top: sea,
                    color: [9, 60, 200, 150],
                    ..ground
                });
            }
            spans.end_column();
        }
        spans
    }

    #[test]
    fn a_plain_tile_has_the_mesh_and_rim_that_it_has_column_by_column() {
        let mut rng = Rng::with_seed(1);
        let mut mesher = TileMesher::new();
        for _ in 0..100 {
            let tile = TilePos::new(rng.u8(1..8), 0, 0);
            mesher.spans = plain_survey(&mut rng);
            let (mesh, rim) = mesher.mesh_plain(tile).expect("the tile is plain");
            let (expected_mesh, expected_rim) = mesher.mesh_columns(tile);
            assert!(mesh.quads() == expected_mesh.quads());
            assert_eq!((mesh.ends, mesh.heights), (expected_mesh.ends, expected_mesh.heights));
            assert_eq!(format!("{rim:?}"), format!("{expected_rim:?}"));
        }
    }

    #[test]
    fn one_odd_column_makes_a_tile_not_plain() {
        let ground = Span { bottom: -9.0, top: -2.0, color: [255; 4], side_color: [0; 3] };
        let water = Span { bottom: -2.0, top: 0.0, color: [150; 4], side_color: [0; 3] };
        let is_plain = |odd: &[Span]| {
            let mut mesher = TileMesher::new();
            let usual = [ground, water];
            for index in 0..66 * 66 {
                for &span in if index == 1000 { odd } else { &usual } {
                    mesher.spans.push(span);
                }
                mesher.spans.end_column();
            }
            mesher.mesh_plain(TilePos::new(1, 0, 0)).is_some()
        };
        assert!(is_plain(&[Span { top: 3.0, ..ground }]));
        for odd in [
            &[][..],
            &[ground],
            &[Span { top: f32::NAN, ..ground }],
            &[Span { top: f32::INFINITY, ..ground }],
            &[Span { bottom: -8.0, ..ground }, water],
            &[Span { color: [150; 4], ..ground }, water],
            &[Span { top: -9.0, ..ground }, Span { bottom: -9.0, ..water }],
            &[ground, Span { bottom: -1.0, ..water }],
            &[ground, Span { top: 1.0, ..water }],
            &[ground, Span { color: [255; 4], ..water }],
            &[ground, water, Span { bottom: 4.0, top: 5.0, ..ground }],
        ] {
            assert!(!is_plain(odd), "{odd:?}");
        }
    }
}
