//! Device memory that frees itself, and is counted against the host's limit.

use std::sync::{Arc, atomic::Ordering};

use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc};

use super::Context;
use crate::error::{RenderError, Result};

pub(super) struct Memory {
    context: Arc<Context>,
    pub(super) allocation: Allocation,
}

impl Memory {
    pub(super) fn new(context: &Arc<Context>, description: &AllocationCreateDesc) -> Result<Self> {
        if context.bytes.load(Ordering::Relaxed) + description.requirements.size
            > context.memory_limit
        {
            return Err(RenderError::OutOfMemory);
        }
        let allocation = context.allocator().allocate(description)?;
        context.bytes.fetch_add(allocation.size(), Ordering::Relaxed);
        Ok(Self { context: context.clone(), allocation })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.context.bytes.fetch_sub(self.allocation.size(), Ordering::Relaxed);
        if let Err(error) = self.context.allocator().free(std::mem::take(&mut self.allocation)) {
            tracing::error!(%error, "GPU memory could not be freed");
        }
    }
}
