//! OpenEXR, in which terrain tools keep heights as floats.

use std::io::Cursor;

use exr::{
    error::Error,
    image::{AnyChannel, FlatSamples},
    meta::MetaData,
    prelude::{ReadChannels, ReadLayers},
};

use super::{Heightmap, check_picture_size};
use crate::HeightmapError;

/// The most samples in all the channels of a picture, which are decoded together.
const MAX_SAMPLES: usize = 1 << 29;

pub(super) fn is_exr(bytes: &[u8]) -> bool {
    bytes.starts_with(b"v/1\x01")
}

fn failure(error: Error) -> HeightmapError {
    match error {
        Error::NotSupported(_) => {
            HeightmapError::NeedsConversion("this kind of OpenEXR file is not read".to_owned())
        }
        _ => HeightmapError::Damaged("its pixels are cut short or corrupt".to_owned()),
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Heightmap, HeightmapError> {
    check_headers(bytes)?;
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let image = reader.first_valid_layer().all_attributes().from_buffered(Cursor::new(bytes));
    let layer = image.map_err(failure)?.layer_data;
    let channels = &layer.channel_data.list;
    let named = |name: &str| channels.iter().find(|channel| channel.name.eq_case_insensitive(name));
    let heights = ["Y", "R"].into_iter().find_map(named).or(channels.last());
    let heights = heights.ok_or(HeightmapError::Empty)?;

    let mut values: Vec<f32> = heights.sample_data.values_as_f32().collect();
    if let Some(alpha) = named("A").filter(|alpha| alpha.name != heights.name) {
        for (value, alpha) in values.iter_mut().zip(alpha.sample_data.values_as_f32()) {
            *value = if alpha == 0.0 { f32::NAN } else { *value };
        }
    }
    let differs = |other: &AnyChannel<FlatSamples>| {
        !other.name.eq_case_insensitive("A") && other.sample_data != heights.sample_data
    };
    let map = Heightmap::from_elevations(layer.size.width(), values, None);
    if channels.iter().any(differs) {
        return Ok(map.noting(format!("its channels differ; {} is taken as heights", heights.name)));
    }
    Ok(map)
}

fn check_headers(bytes: &[u8]) -> Result<(), HeightmapError> {
    for header in MetaData::read_from_buffered(bytes, false).map_err(failure)?.headers {
        let side = |pixels: usize| u32::try_from(pixels).unwrap_or(u32::MAX);
        let size = header.layer_size;
        check_picture_size(side(size.width()), side(size.height()), bytes.len())?;
        if size.area() * header.channels.list.len() > MAX_SAMPLES {
            let problem =
                format!("its channels have over {MAX_SAMPLES} samples, which is the limit");
            return Err(HeightmapError::NeedsConversion(problem));
        }
    }
    Ok(())
}
