//! What can go wrong in drawing.

use ash::vk;
use cuesta_mesher::MeshId;

/// Why the renderer could not do something. It stays usable, unless the device was lost.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// A Vulkan call failed in a way that has no variant of its own.
    #[error("Vulkan failed: {0}")]
    Vulkan(vk::Result),
    /// Vulkan has lost the device.
    #[error("the device was lost; destroy the renderer, and fill a new one from a new Terrain")]
    DeviceLost,
    /// The device's memory, or the renderer's limit, is used up.
    #[error("the GPU's memory has run out")]
    OutOfMemory,
    /// A batch had data of another kind under this id. The whole batch is dropped.
    #[error("a batch was dropped: its data for {0:?} is of the wrong kind")]
    WrongMeshData(MeshId),
    /// This is wrong with a [`Table`](crate::Table).
    #[error("the table is not valid: {0}")]
    Table(&'static str),
    /// The target does not match the one that the view was prepared for.
    #[error(
        "a view was prepared for a target with other samples, or depth that runs the other way"
    )]
    WrongTarget,
    /// The allocator failed for a reason other than lack of room.
    #[error("GPU memory could not be allocated: {0}")]
    Memory(gpu_allocator::AllocationError),
    /// The device lacks this.
    #[error("the device cannot run this renderer: it lacks {0}")]
    Unsupported(&'static str),
    /// There cannot be this many frames in flight.
    #[error("frames in flight must be from 1 to 16, not {0}")]
    FramesInFlight(usize),
    /// A frame's number is not higher than the one before.
    #[error("frame {given} came after frame {last}; frame numbers must rise")]
    FrameOrder {
        /// The frame before.
        last: u64,
        /// The frame that was refused.
        given: u64,
    },
    /// No frame has begun.
    #[error("a view was prepared before this frame's cmd_upload succeeded")]
    NoFrame,
    /// More props are in sight than can be culled: 4 million, or 760,000 on a device whose storage buffers end at
    /// 128 MiB. Each blended part of a prop counts as one more.
    #[error("more props are in sight at once than this device can cull")]
    TooManyProps,
    /// The view is from another frame.
    #[error("a view can be drawn only in the frame in which it was prepared")]
    StaleView,
    /// This is wrong with the camera.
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
