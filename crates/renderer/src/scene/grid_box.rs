//! The mesh of a [`Table`](crate::Table) on the GPU.

use ash::vk::BufferUsageFlags as Usage;
use cuesta_mesher::{BoxVertex, GridBox};

use crate::{
    error::Result,
    gpu::{Binding, Buffer, DescriptorSet, UploadContext},
};

pub(crate) struct GridBoxMesh {
    pub(crate) shape: GridBox,
    pub(crate) index_count: u32,
    pub(crate) set: DescriptorSet,
    /// Its indices, and then its vertices.
    pub(crate) buffer: Buffer,
}

impl GridBoxMesh {
    pub(crate) fn new(upload: &mut UploadContext, shape: GridBox) -> Result<Self> {
        const NAME: &str = "cuesta grid box";
        let mut set = upload.page_layout.new_set(NAME)?;
        let mut words: Vec<u32> = shape.indices().collect();
        let index_count = words.len() as u32;
        words.extend(shape.vertices().flat_map(bytemuck::cast::<BoxVertex, [u32; 8]>));
        let buffer =
            upload.new_buffer(NAME, &words, Usage::STORAGE_BUFFER | Usage::INDEX_BUFFER)?;
        set.write(0, Binding::whole(&buffer));
        Ok(Self { shape, index_count, set, buffer })
    }
}
