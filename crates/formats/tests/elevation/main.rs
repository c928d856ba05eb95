//! Elevation files in the forms that GIS and terrain tools write, all written here.

mod archives;
mod geotiff;
mod headerless;
mod text;

use cuesta_formats::{Heightmap, HeightmapError, HeightmapOptions};

const WIDTH: usize = 24;
const HEIGHT: usize = 16;

fn read(bytes: impl AsRef<[u8]>, name: &str) -> Result<Heightmap, HeightmapError> {
    Heightmap::from_bytes(bytes.as_ref(), name, HeightmapOptions::default())
}

/// A hill from 0 to 1, off the middle so that no mirror image of it is the same.
fn hill([width, height]: [usize; 2]) -> Vec<f32> {
    let value = |at: usize| {
        let x = (at % width) as f32 / width as f32 - 0.4;
        let z = (at / width) as f32 / height as f32 - 0.3;
        (-9.0 * (x * x + z * z)).exp()
    };
    (0..width * height).map(value).collect()
}

/// The same in whole metres, north up.
fn land() -> Vec<f32> {
    hill([WIDTH, HEIGHT]).iter().map(|height| (400.0 + 120.0 * height).round()).collect()
}

#[track_caller]
fn assert_spacing(map: &Heightmap, metres: [f64; 2]) {
    let found = map.spacing().unwrap();
    let is_near = |axis: usize| (found[axis] / metres[axis] - 1.0).abs() < 0.004;
    assert!(is_near(0) && is_near(1), "{found:?} is not {metres:?}");
}

#[track_caller]
fn assert_refused(result: Result<Heightmap, HeightmapError>, words: &str) {
    let error = result.map(|map| map.size()).unwrap_err().to_string();
    assert!(error.contains(words), "{error:?} lacks {words:?}");
}

/// Values that can be compared, with `None` for no data.
fn known(values: &[f32]) -> Vec<Option<f32>> {
    values.iter().map(|&value| Some(value).filter(|value| !value.is_nan())).collect()
}
