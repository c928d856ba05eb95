//! Thin helpers over Vulkan, which know nothing of voxels.
//!
//! | Files | Job |
//! |---|---|
//! | `context`, `owned`, `deletion_queue` | The host's device, and when objects on it are destroyed |
//! | `memory`, `buffer`, `image`, `upload` | Device memory, and the copies that fill it |
//! | `descriptors`, `layouts`, `pipelines`, `shader_data` | The interface to the shaders |
//! | `timer` | Timestamps |

mod buffer;
mod context;
mod deletion_queue;
mod descriptors;
mod image;
mod layouts;
mod loader;
mod memory;
mod owned;
mod pipelines;
pub(crate) mod shader_data;
mod timer;
mod upload;

pub(crate) use buffer::Buffer;
pub(crate) use context::Context;
pub(crate) use deletion_queue::DeletionQueue;
pub(crate) use descriptors::{Binding, DescriptorSet, SetLayout};
pub(crate) use image::Image;
pub(crate) use layouts::{Layouts, VERTEX_STORAGE_BUFFERS};
pub use loader::load_vulkan;
pub(crate) use owned::Owned;
pub(crate) use pipelines::{Fill, GraphicsPipeline, InstanceFormat, compute_pipeline};
pub(crate) use timer::GpuTimer;
pub(crate) use upload::{
    BufferCopy, Growth, MipLevel, OldContents, Staged, SubmeshUpdate, UploadContext, Uploads,
};
