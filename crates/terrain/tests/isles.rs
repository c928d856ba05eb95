//! The isles: the same everywhere, near and far, and with all that they promise.

use std::collections::BTreeSet;

use cuesta_mesher::Simd;
use cuesta_terrain::Isles;
use cuesta_world::*;

fn isles(simd: Simd) -> Isles {
    Isles::new(1, &Registry::standard(), simd).unwrap()
}

/// Where the default view's arch is.
fn arch() -> [i64; 2] {
    let (eye, target) = Isles::good_view(1, Simd::detect());
    let arch = eye.lerp(target, 0.34);
    [arch.x as i64, arch.z as i64]
}

fn survey(isles: &Isles, origin: [i64; 2], spacing: u32, size: [usize; 2]) -> Spans {
    let mut spans = Spans::default();
    isles.survey(Samples { origin, spacing, size }, &mut spans);
    spans
}

/// Columns of chunks along a line inland from the arch, and across.
fn some_columns() -> impl Iterator<Item = ColumnPos> {
    let [x, z] = arch().map(|blocks| (blocks >> 6) as i32);
    (0..36).map(move |i| ColumnPos::new(x + 5 * (i % 6 - 3), z + 5 * (i / 6 - 3)))
}

#[test]
fn every_kernel_makes_the_same_blocks() {
    let (registry, portable) = (Registry::standard(), isles(Simd::PORTABLE));
    let bytes = |column: Column| -> Vec<_> {
        column.stored().map(|y| column.chunk(y).to_bytes(&registry)).collect()
    };
    for other in [Simd::avx2(), Simd::avx512(), Ok(Simd::detect())].into_iter().flatten().map(isles)
    {
        for pos in some_columns().step_by(3).chain([ColumnPos::new((1 << 24) - 1, -(1 << 24))]) {
            assert!(bytes(portable.generate(pos)) == bytes(other.generate(pos)), "{pos:?}");
        }
    }
}

#[test]
fn a_place_has_the_same_far_column_in_every_grid() {
    let isles = isles(Simd::detect());
    for spacing in [1, 2, 4, 8, 16, 64, 512] {
        let step = i64::from(spacing);
        for shift in [0, 700, -1100] {
            let origin = arch().map(|blocks| (blocks + shift) / step * step - 40 * step);
            let whole = survey(&isles, origin, spacing, [80, 80]);
            for [x, z] in (0..16).map(|i| [i % 4 * 19, i / 4 * 23]) {
                let part = survey(
                    &isles,
                    [origin[0] + x as i64 * step, origin[1] + z as i64 * step],
                    spacing,
                    [19, 3],
                );
                for i in 0..19 * 3 {
                    assert_eq!(
                        part.column(i),
                        whole.column(80 * (z + i / 19) + x + i % 19),
                        "{spacing}"
                    );
                }
            }
        }
    }
}

#[test]
fn chunks_have_the_ground_of_the_survey_and_trees_of_many_heights_that_stand_on_it() {
    let (registry, isles) = (Registry::standard(), isles(Simd::detect()));
    let is_ground = |block| {
        registry.kind(block) == BlockKind::Opaque && !registry.get(block).unwrap().is_plant()
    };
    let is_log = |block| registry.get(block).unwrap().name().ends_with("log");
    let mut trunks = BTreeSet::new();
    for pos in some_columns() {
        let column = isles.generate(pos);
        let spans = survey(&isles, [pos.x, pos.z].map(|it| 64 * i64::from(it)), 1, [64; 2]);
        for (index, spans) in (0..).zip(spans.columns()) {
            let block =
                |y: i32| column.chunk(y >> 6).get(BlockPos::new(index % 64, y, index / 64).local());
            for span in spans.iter().filter(|span| span.color[3] == 255) {
                let top = span.top as i32;
                assert!(
                    is_ground(block(top - 1)) && !is_ground(block(top)),
                    "{pos:?} {index} {span:?}"
                );
            }
            for foot in (0..480).filter(|&y| is_log(block(y)) && !is_log(block(y - 1))) {
                assert!(is_ground(block(foot - 1)), "a trunk floats in {pos:?} at {index}, {foot}");
                trunks.insert((foot..).take_while(|&y| is_log(block(y))).count());
            }
        }
    }
    assert!(trunks.len() > 10, "{trunks:?}");
}

#[test]
fn the_default_view_has_an_arch_over_the_sea_and_islands_float() {
    for seed in 0..6 {
        let isles = Isles::new(seed, &Registry::standard(), Simd::detect()).unwrap();
        let (eye, target) = Isles::good_view(seed, Simd::detect());
        let at = |point: glam::DVec3| {
            survey(&isles, [point.x as i64, point.z as i64], 1, [1, 1]).column(0).to_vec()
        };
        assert!(
            at(eye).iter().all(|span| !(span.bottom..span.top).contains(&(eye.y as f32))),
            "{seed}"
        );
        let arch = at(eye.lerp(target, 0.34));
        assert!(
            matches!(arch[..], [_, sea, roof, ..] if sea.top == 0.0 && roof.bottom > 30.0),
            "{seed}: {arch:?}"
        );
        let around = survey(&isles, [eye.x as i64 - 1024, eye.z as i64 - 1024], 16, [128; 2]);
        assert!(
            around.columns().flatten().filter(|span| span.bottom > 150.0).count() > 30,
            "{seed}"
        );
    }
}
