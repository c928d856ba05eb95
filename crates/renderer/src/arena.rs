//! A few large storage buffers that hold every quad, or every vertex.

use std::{ops::Range, sync::Arc};

use ash::vk;

use crate::{
    error::Result,
    ranges::Ranges,
    resources::{Binding, Buffer, Context, DescriptorSet, SetLayout},
};

pub(crate) struct Page {
    pub(crate) buffer: Buffer,
    pub(crate) set: DescriptorSet,
    ranges: Ranges,
}

/// A run of items in one page.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub(crate) page: usize,
    pub(crate) range: Range<u32>,
}

pub(crate) struct Arena {
    /// A page that empties is given back, and leaves a gap so that the others keep their numbers.
    pages: Vec<Option<Page>>,
    page_items: u32,
    /// The size of an item.
    pub(crate) unit: u64,
}

impl Arena {
    pub(crate) fn new(page_bytes: u64, unit: usize) -> Self {
        Self { pages: Vec::new(), page_items: (page_bytes / unit as u64) as u32, unit: unit as u64 }
    }

    /// Earlier pages are tried first, which lets later ones drain.
    pub(crate) fn allocate(
        &mut self,
        context: &Arc<Context>,
        layout: &SetLayout,
        items: u32,
    ) -> Result<Span> {
        for (index, page) in self.pages.iter_mut().enumerate() {
            if let Some(range) = page.as_mut().and_then(|page| page.ranges.allocate(items)) {
                return Ok(Span { page: index, range });
            }
        }
        let capacity = self.page_items.max(items);
        let bytes = u64::from(capacity) * self.unit;
        let buffer = Buffer::on_device(
            context,
            "cuesta meshes",
            bytes,
            vk::BufferUsageFlags::STORAGE_BUFFER,
        )?;
        let (mut set, mut ranges) = (layout.new_set()?, Ranges::new(capacity));
        set.write(&[Binding::Buffer(&buffer, bytes)]);
        let range = ranges.allocate(items).expect("the page was made large enough");

        let page = self.pages.iter().position(Option::is_none).unwrap_or(self.pages.len());
        self.pages.resize_with(self.pages.len().max(page + 1), || None);
        self.pages[page] = Some(Page { buffer, set, ranges });
        Ok(Span { page, range })
    }

    /// The GPU must have finished with the span.
    pub(crate) fn free(&mut self, span: Span) {
        let slot = &mut self.pages[span.page];
        let page = slot.as_mut().expect("a span keeps its page alive");
        page.ranges.free(span.range);
        if span.page > 0 && page.ranges.is_unused() {
            *slot = None;
        }
    }

    pub(crate) fn page(&self, index: usize) -> &Page {
        self.pages[index].as_ref().expect("a span keeps its page alive")
    }
}
