//! What can go wrong in drawing.

use ash::vk;

/// Why the renderer could not do something. It stays usable, unless the device was lost.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum RenderError {
    #[error("Vulkan failed: {0}")]
    Vulkan(vk::Result),
    #[error("the device was lost; destroy the renderer, and fill a new one from a new Terrain")]
    DeviceLost,
    #[error("the GPU's memory has run out")]
    OutOfMemory,
    #[error("a table can have at most {} cells", crate::Table::MAX_CELLS)]
    TableTooFine,
    #[error(
        "a view was prepared for a target with other samples, or depth that runs the other way"
    )]
    WrongTarget,
    #[error("GPU memory could not be allocated: {0}")]
    Memory(gpu_allocator::AllocationError),
    #[error("the device cannot run this renderer: it lacks {0}")]
    Unsupported(&'static str),
    #[error("frames in flight must be from 1 to 16, not {0}")]
    FramesInFlight(usize),
    #[error("frame {given} came after frame {last}; frame numbers must rise")]
    FrameOrder { last: u64, given: u64 },
    #[error("a view was prepared before this frame's cmd_upload succeeded")]
    NoFrame,
    #[error("a view can be drawn only in the frame in which it was prepared")]
    StaleView,
    #[error("the camera is not valid: {0}")]
    Camera(&'static str),
}

impl From<vk::Result> for RenderError {
    fn from(result: vk::Result) -> Self {
        match result {
            vk::Result::ERROR_DEVICE_LOST => Self::DeviceLost,
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => Self::OutOfMemory,
            other => Self::Vulkan(other),
        }
    }
}

impl From<gpu_allocator::AllocationError> for RenderError {
    fn from(error: gpu_allocator::AllocationError) -> Self {
        match error {
            gpu_allocator::AllocationError::OutOfMemory => Self::OutOfMemory,
            other => Self::Memory(other),
        }
    }
}

pub(crate) type Result<T> = std::result::Result<T, RenderError>;

impl RenderError {
    /// Fails with the first thing that the device lacks.
    pub(crate) fn unless<const N: usize>(needs: [(bool, &'static str); N]) -> Result<()> {
        needs
            .into_iter()
            .find(|(has, _)| !has)
            .map_or(Ok(()), |(_, what)| Err(Self::Unsupported(what)))
    }
}
