//! What can go wrong in drawing.

use ash::vk;

/// Why the renderer could not do something. It stays usable, unless the device was lost.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum RenderError {
    #[error("Vulkan failed: {0}")]
    Vulkan(vk::Result),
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
        Self::Vulkan(result)
    }
}

impl From<gpu_allocator::AllocationError> for RenderError {
    fn from(error: gpu_allocator::AllocationError) -> Self {
        Self::Memory(error)
    }
}

pub(crate) type Result<T> = std::result::Result<T, RenderError>;
