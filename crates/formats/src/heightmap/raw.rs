//! Files that are only samples: RAW, R8, R16 and R32.
//!
//! The same bytes can often be read in several ways. The usual one is taken, unless another is
//! plainly land and the usual one is not.

use super::{ByteOrder, Heightmap, HeightmapOptions, check_size, is_usual_no_data};
use crate::HeightmapError;

/// Land is smoother than this, by [`Reading::roughness`].
const MAX_LAND_ROUGHNESS: f64 = 0.35;
/// How many times rougher the usual reading must be, to lose to another.
const PLAINLY: f64 = 3.0;
/// Fewer samples than this may look like land by chance.
const MIN_SAMPLES: f64 = 16.0;
/// Roughness is judged from about this many rows.
const ROWS_JUDGED: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sample {
    Byte,
    Unsigned16,
    Signed16,
    Float,
}

impl Sample {
    fn bytes(self) -> usize {
        match self {
            Self::Byte => 1,
            Self::Unsigned16 | Self::Signed16 => 2,
            Self::Float => 4,
        }
    }
}

/// One way to read a file.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    sample: Sample,
    order: ByteOrder,
    width: usize,
}

pub(super) fn read(
    bytes: &[u8],
    extension: &str,
    options: HeightmapOptions,
) -> Result<Heightmap, HeightmapError> {
    let samples: &[Sample] = match extension {
        "r8" => &[Sample::Byte],
        "r16" => &[Sample::Unsigned16, Sample::Signed16],
        "r32" => &[Sample::Float],
        _ => &[Sample::Unsigned16, Sample::Signed16, Sample::Byte, Sample::Float],
    };
    let orders = match &options.byte_order {
        Some(given) => std::slice::from_ref(given),
        None => &[ByteOrder::Little, ByteOrder::Big],
    };
    let readings = Reading::all(bytes, samples, orders, options.raw_size)?;
    let usual = readings[0];
    let smoothest = readings
        .iter()
        .map(|reading| (reading, reading.roughness(bytes)))
        .min_by(|(_, roughness), (_, other)| roughness.total_cmp(other));
    Ok(match smoothest {
        Some((land, roughness))
            if roughness < MAX_LAND_ROUGHNESS && PLAINLY * roughness < usual.roughness(bytes) =>
        {
            let [land_is, usual_is] = [land, &usual].map(Reading::description);
            land.map(bytes).noting(format!("read as {land_is}, since as {usual_is} it is noise"))
        }
        _ => usual.map(bytes),
    })
}

impl Reading {
    /// Each reading that fills a file exactly, of which there is at least one. With no size given,
    /// the map is square.
    pub(super) fn all(
        bytes: &[u8],
        samples: &[Sample],
        orders: &[ByteOrder],
        size: Option<[u32; 2]>,
    ) -> Result<Vec<Self>, HeightmapError> {
        let length = bytes.len() as u64;
        let mut readings = Vec::new();
        let mut failure = match size {
            Some([width, height]) => {
                HeightmapError::Damaged(format!("{length} bytes are not {width}×{height} samples"))
            }
            None => HeightmapError::NeedsSize { bytes: length },
        };
        for &sample in samples {
            let sample_bytes = sample.bytes() as u64;
            let square = [(length / sample_bytes).isqrt(); 2];
            let [width, height] = size.map_or(square, |size| size.map(u64::from));
            if (width * height).checked_mul(sample_bytes) != Some(length) {
                continue;
            }
            match check_size(width, height) {
                Ok(width) => {
                    readings.extend(orders.iter().map(|&order| Self { sample, order, width }))
                }
                Err(error) => failure = error,
            }
        }
        if readings.is_empty() { Err(failure) } else { Ok(readings) }
    }

    pub(super) fn map(&self, bytes: &[u8]) -> Heightmap {
        Heightmap::from_elevations(self.width, self.decode(bytes), None)
    }

    fn description(&self) -> String {
        let order = if self.order == ByteOrder::Big { "big-endian" } else { "little-endian" };
        match self.sample {
            Sample::Byte => "bytes".to_owned(),
            Sample::Unsigned16 => format!("{order} 16-bit samples"),
            Sample::Signed16 => format!("{order} signed 16-bit samples"),
            Sample::Float => format!("{order} floats"),
        }
    }

    fn decode(&self, bytes: &[u8]) -> Vec<f32> {
        fn each<const N: usize>(
            bytes: &[u8],
            order: ByteOrder,
            from_little_endian: impl Fn([u8; N]) -> f32,
        ) -> Vec<f32> {
            let value = |mut sample: [u8; N]| {
                if order == ByteOrder::Big {
                    sample.reverse();
                }
                from_little_endian(sample)
            };
            bytes.as_chunks().0.iter().copied().map(value).collect()
        }
        match self.sample {
            Sample::Byte => each(bytes, self.order, |[byte]| byte.into()),
            Sample::Unsigned16 => each(bytes, self.order, |pair| u16::from_le_bytes(pair).into()),
            Sample::Signed16 => each(bytes, self.order, |pair| i16::from_le_bytes(pair).into()),
            Sample::Float => each(bytes, self.order, f32::from_le_bytes),
        }
    }

    /// Geary's C: how much neighbours differ, against how much any two samples do. It is about 1 for
    /// noise and near 0 for land, whatever the scale. It is infinite for what cannot be heights.
    fn roughness(&self, bytes: &[u8]) -> f64 {
        let row_bytes = self.width * self.sample.bytes();
        let stride = (bytes.len() / row_bytes).div_ceil(ROWS_JUDGED);
        let mut heights = Moments::default();
        let mut steps = Moments::default();
        let mut absurd = 0.0;
        for start in (0..bytes.len()).step_by(stride * row_bytes) {
            let two_rows = self.decode(&bytes[start..bytes.len().min(start + 2 * row_bytes)]);
            let known = |index: usize| {
                let value = *two_rows.get(index)?;
                (!value.is_nan() && !is_usual_no_data(value)).then_some(f64::from(value))
            };
            for (column, height) in (0..self.width).filter_map(|x| Some((x, known(x)?))) {
                heights.add(height);
                absurd += f64::from(height != 0.0 && !(1e-20..1e9).contains(&height.abs()));
                let east = known(column + 1).filter(|_| column + 1 < self.width);
                for neighbour in east.into_iter().chain(known(column + self.width)) {
                    steps.add(neighbour - height);
                }
            }
        }
        if steps.count < MIN_SAMPLES || absurd > 0.01 * heights.count {
            return f64::INFINITY;
        }
        let variance = heights.mean_square() - (heights.sum / heights.count).powi(2);
        // What is quite flat is neither land nor noise.
        if variance > 0.0 { steps.mean_square() / (2.0 * variance) } else { MAX_LAND_ROUGHNESS }
    }
}

#[derive(Default)]
struct Moments {
    count: f64,
    sum: f64,
    sum_of_squares: f64,
}

impl Moments {
    fn add(&mut self, value: f64) {
        self.count += 1.0;
        self.sum += value;
        self.sum_of_squares += value * value;
    }

    fn mean_square(&self) -> f64 {
        self.sum_of_squares / self.count
    }
}
