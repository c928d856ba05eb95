//! What must be true of the fBm, whichever kernel computes it.

use cuesta_mesher::Simd;
use cuesta_terrain::{Density, Fbm, Fbm3, FbmBuilder, HeightSource, Samples3};
use cuesta_world::Samples;
use fastrand::Rng;

fn grid(fbm: &Fbm, origin: [i64; 2], spacing: u32, width: usize, rows: usize) -> Vec<f32> {
    let mut heights = vec![f32::NAN; width * rows];
    fbm.fill(Samples { origin, spacing, size: [width, rows] }, &mut heights);
    heights
}

/// The root mean square change of height over one step.
fn roughness(settings: FbmBuilder, origin: [i64; 2], step: [i64; 2]) -> f64 {
    let fbm = settings.build().unwrap();
    let here = grid(&fbm, origin, 37, 300, 300);
    let there = grid(&fbm, [origin[0] + step[0], origin[1] + step[1]], 37, 300, 300);
    let squares = here.iter().zip(there).map(|(a, b)| f64::from(a - b).powi(2));
    (squares.sum::<f64>() / here.len() as f64).sqrt()
}

#[test]
fn any_grid_on_every_kernel_has_the_bits_of_single_portable_samples() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let settings = Fbm::builder(rng.u64(..))
            .octaves(rng.u32(1..=24))
            .frequency(0.5f64.powf(rng.f64() * 20.0))
            .lacunarity(1.0 + rng.f64() * 7.0)
            .gain(rng.f64());
        let origin = [(); 2].map(|()| rng.i64(-1 << 31..1 << 31));
        // From many samples in a cell of the lattice to many cells between samples.
        let spacing = 5000f64.powf(rng.f64()) as u32;
        let [width, rows] = [rng.usize(1..40), rng.usize(1..11)];
        let samples = Samples { origin, spacing, size: [width, rows] };
        let portable = settings.simd(Simd::PORTABLE).build().unwrap();
        let expected: Vec<u32> = (0..width * rows)
            .map(|i| samples.place(i % width, i / width))
            .map(|[x, z]| portable.height(x, z).to_bits())
            .collect();
        for simd in Simd::available() {
            let found = grid(&settings.simd(simd).build().unwrap(), origin, spacing, width, rows);
            assert!(found.iter().map(|h| h.to_bits()).eq(expected.iter().copied()), "{simd}");
        }
    }
}

#[test]
fn every_kernel_fills_a_slice_of_the_wrong_length_alike() {
    for (size, length) in [([7, 5], 0), ([7, 5], 30), ([7, 5], 50), ([0, 5], 9), ([7, 0], 9)] {
        let fill = |simd| {
            let mut heights = vec![f32::NAN; length];
            let fbm = Fbm::builder(2).simd(simd).build().unwrap();
            fbm.fill(Samples { origin: [5, 9], spacing: 3, size }, &mut heights);
            heights
        };
        for simd in Simd::available() {
            assert_eq!(fill(simd), fill(Simd::PORTABLE), "{simd}");
        }
    }
}

#[test]
fn a_billion_blocks_out_the_land_is_as_smooth_and_as_varied() {
    let settings = Fbm::builder(3).frequency(1.0 / 100.0);
    for step in [[1, 0], [0, 1], [50, 0]] {
        let ratio = roughness(settings, [1_000_000_000, -1_000_000_000], step)
            / roughness(settings, [0, 0], step);
        assert!((0.95..1.05).contains(&ratio), "{ratio} for {step:?}");
    }
}

#[test]
fn no_direction_is_rougher_than_another() {
    // Steps of exactly 25 blocks, at twelve angles.
    let steps = [[25, 0], [24, 7], [20, 15], [15, 20], [7, 24], [0, 25]];
    let steps = steps.into_iter().flat_map(|[x, z]| [[x, z], [-z, x]]);
    let all: Vec<f64> =
        steps.map(|s| roughness(Fbm::builder(9).frequency(1.0 / 64.0), [0, 0], s)).collect();
    let mean = all.iter().sum::<f64>() / all.len() as f64;
    assert!(all.iter().all(|r| (r / mean - 1.0).abs() < 0.03), "{all:?}");
}

#[test]
fn each_setting_does_what_it_says() {
    let one = Fbm::builder(5).octaves(1).amplitude(10.0).frequency(1.0 / 200.0);
    let heights = grid(&one.build().unwrap(), [0, 0], 31, 300, 300);
    let furthest = heights.iter().fold(0.0f32, |most, h| most.max(h.abs()));
    assert!((5.0..=10.0).contains(&furthest), "{furthest}");
    assert_ne!(
        heights,
        grid(
            &Fbm::builder(6).octaves(1).amplitude(10.0).frequency(0.005).build().unwrap(),
            [0, 0],
            31,
            300,
            300
        )
    );

    // An octave's slope is its amplitude times its frequency, and octaves add like noise.
    let slope = |settings| roughness(settings, [0, 0], [1, 0]) / roughness(one, [0, 0], [1, 0]);
    for (settings, expected) in [
        (one.amplitude(30.0), 3.0),
        (one.frequency(1.0 / 100.0), 2.0),
        (one.octaves(4), 2.0),
        (one.octaves(4).gain(0.0), 1.0),
        (one.octaves(2).lacunarity(4.0).gain(0.75), 10f64.sqrt()),
    ] {
        assert!(
            (slope(settings) / expected - 1.0).abs() < 0.05,
            "{settings:?}: {}",
            slope(settings)
        );
    }
}

#[test]
fn settings_out_of_range_are_refused_by_name() {
    let good = Fbm::builder(0);
    for (bad, name) in [
        (good.octaves(0), "octaves"),
        (good.frequency(0.0), "frequency"),
        (good.lacunarity(f64::INFINITY), "lacunarity"),
        (good.gain(-1.0), "gain"),
        (good.amplitude(f64::NAN), "amplitude"),
    ] {
        assert!(bad.build().unwrap_err().to_string().starts_with(name));
    }
}

fn grid_3d(noise: &Fbm3, samples: Samples3) -> Vec<f32> {
    let mut values = vec![f32::NAN; samples.count()];
    noise.fill(samples, &mut values);
    values
}

#[test]
fn any_3d_grid_on_every_kernel_has_the_bits_of_single_portable_samples() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..100 {
        let settings = Fbm::builder(rng.u64(..))
            .octaves(rng.u32(1..=24))
            .frequency(0.5f64.powf(rng.f64() * 12.0))
            .lacunarity(1.0 + rng.f64() * 2.0)
            .gain(rng.f64());
        let origin = [(); 2].map(|()| rng.i64(-1 << 31..1 << 31));
        let [spacing, step] = [(); 2].map(|()| 500f64.powf(rng.f64()) as u32);
        let ground = Samples { origin, spacing, size: [rng.usize(1..36), rng.usize(1..6)] };
        let samples =
            Samples3 { ground, bottom: rng.i32(-999..999), step, layers: rng.usize(1..9) };

        let portable = settings.simd(Simd::PORTABLE).build_3d().unwrap();
        let alone = |index: usize| {
            let (layer, index) = (index / ground.count(), index % ground.count());
            let origin = ground.place(index % ground.size[0], index / ground.size[0]);
            let ground = Samples { origin, spacing: 1, size: [1; 2] };
            let bottom = samples.height(layer) as i32;
            grid_3d(&portable, Samples3 { ground, bottom, step: 1, layers: 1 })[0].to_bits()
        };
        let expected: Vec<u32> = (0..samples.count()).map(alone).collect();
        for simd in Simd::available() {
            let found = grid_3d(&settings.simd(simd).build_3d().unwrap(), samples);
            assert!(found.iter().map(|it| it.to_bits()).eq(expected.iter().copied()), "{simd}");
        }
    }
}

#[test]
fn noise_in_3d_is_centred_bounded_and_as_rough_along_each_axis_near_and_far() {
    let noise = Fbm::builder(5).octaves(1).frequency(1.0 / 16.0).amplitude(1.0).build_3d().unwrap();
    let rms = |values: &[f32]| (values.iter().map(|it| it * it).sum::<f32>() / 64e3).sqrt();
    let mut roughness = Vec::new();
    for far in [0, 1 << 30] {
        let moved = |[x, y, z]: [i32; 3]| {
            let origin = [x, z].map(|it| far + i64::from(it));
            let ground = Samples { origin, spacing: 19, size: [40; 2] };
            grid_3d(&noise, Samples3 { ground, bottom: y, step: 19, layers: 40 })
        };
        let here = moved([0; 3]);
        assert!((here.iter().sum::<f32>() / 64e3).abs() < 0.005);
        assert!(here.iter().all(|it| it.abs() <= 1.0));
        assert!(here.iter().filter(|it| it.abs() < 1.0 / 3.0).count() > 57_600);
        assert!(rms(&here) > 0.1);
        for step in [[1, 0, 0], [0, 1, 0], [0, 0, 1]] {
            let changes: Vec<f32> = moved(step).iter().zip(&here).map(|(a, b)| a - b).collect();
            roughness.push(rms(&changes));
        }
    }
    assert!(roughness.iter().all(|it| (it / roughness[0] - 1.0).abs() < 0.04), "{roughness:?}");
}

#[test]
fn a_3d_grid_that_is_empty_or_too_large_writes_only_the_layers_that_fit() {
    let noise = Fbm::builder(1).build_3d().unwrap();
    for (size, layers, written) in
        [([0, 3], 2, 0), ([2, 2], 0, 0), ([2, 2], usize::MAX, 8), ([usize::MAX; 2], 1, 0)]
    {
        let ground = Samples { origin: [i64::MAX, i64::MIN], spacing: u32::MAX, size };
        let mut values = [f32::NAN; 10];
        noise.fill(Samples3 { ground, bottom: i32::MAX, step: u32::MAX, layers }, &mut values);
        assert_eq!(values.iter().filter(|it| it.is_finite()).count(), written);
    }
}
