//! Presets that trade the picture against the time of a frame.

use ash::vk;

/// How much a frame may cost. Give it to [`RendererOptions::quality`](crate::RendererOptions::quality), and
/// its other parts to your target and your terrain.
///
/// | | `Low` | `Medium` | `High` |
/// |---|---|---|---|
/// | Samples | 1 | 4 | 4 |
/// | The terrain's detail | 2 | 4 | 4, and more over 720 lines |
/// | Shadow maps, in texels | 1,024 | 1,536 | 2,048 |
/// | Shadows end at, in blocks | 3,750 | 18,750 | 18,750 |
/// | Their edges | Hard | Soft | Soft |
/// | Land in the water | No | At a quarter of the size | At half |
/// | Small quads are lit at their corners, where a block is under | 16 pixels | 8 | 4 |
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quality {
    /// For software drivers and old laptops.
    Low,
    /// For integrated GPUs.
    Medium,
    /// For discrete GPUs.
    High,
}

/// The parts of a preset that the renderer keeps to itself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// How many shadow maps there are.
    pub(crate) cascades: usize,
    /// The reads of a map that soften a near shadow's edge: 1 or 4.
    pub(crate) shadow_reads: u32,
    /// Small quads are shaded per vertex where a column is narrower than this on screen.
    pub(crate) per_vertex_pixels: f32,
    pub(crate) reflection: Option<ReflectionEffort>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ReflectionEffort {
    /// How many times smaller its picture is than the view's.
    pub(crate) divisor: u32,
    /// Coarse copies are drawn where a column is narrower than this in that picture.
    pub(crate) coarse_pixels: f32,
}

impl Effort {
    /// For a host that names no preset.
    pub(crate) const DEFAULT: Self =
        Self { cascades: 5, shadow_reads: 4, per_vertex_pixels: 4.0, reflection: None };
}

impl Quality {
    /// What suits a kind of device.
    pub fn for_device(kind: vk::PhysicalDeviceType) -> Self {
        match kind {
            vk::PhysicalDeviceType::DISCRETE_GPU => Self::High,
            vk::PhysicalDeviceType::CPU => Self::Low,
            _ => Self::Medium,
        }
    }

    /// For [`Target::samples`](crate::Target::samples). Every device has these.
    pub fn samples(self) -> vk::SampleCountFlags {
        if self == Self::Low { vk::SampleCountFlags::TYPE_1 } else { vk::SampleCountFlags::TYPE_4 }
    }

    /// For `TerrainOptions::detail`.
    pub fn detail(self) -> f64 {
        if self == Self::Low { 2.0 } else { 4.0 }
    }

    /// The size to give the terrain's `Lens` for a picture of this size. Only at `High` does one of more than
    /// 720 lines get more detail.
    pub fn lens_size(self, [width, height]: [u32; 2]) -> [u32; 2] {
        const LINES: u32 = 720;
        if self == Self::High || height <= LINES {
            return [width, height];
        }
        [(u64::from(width) * u64::from(LINES)).div_ceil(height.into()) as u32, LINES]
    }

    pub(crate) fn shadow_size(self) -> u32 {
        match self {
            Self::Low => 1024,
            Self::Medium => 1536,
            Self::High => 2048,
        }
    }

    pub(crate) fn effort(self) -> Effort {
        match self {
            Self::Low => {
                Effort { cascades: 4, shadow_reads: 1, per_vertex_pixels: 16.0, reflection: None }
            }
            Self::Medium => Effort {
                per_vertex_pixels: 8.0,
                reflection: Some(ReflectionEffort { divisor: 4, coarse_pixels: 1.6 }),
                ..Effort::DEFAULT
            },
            Self::High => Effort {
                reflection: Some(ReflectionEffort { divisor: 2, coarse_pixels: 1.6 }),
                ..Effort::DEFAULT
            },
        }
    }
}
