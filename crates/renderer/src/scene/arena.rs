//! Storage buffers that hold many runs of equal items: quads, vertices, meshlets or submeshes.
//!
//! A page grows by being copied, up to the largest binding that every device has, and only then does
//! another begin. So a draw call for each page stays a handful.

use std::ops::Range;

use ash::vk;
use cuesta_layout::draw::PAGES;

use super::ranges::Ranges;
use crate::{
    error::{RenderError, Result},
    gpu::{Binding, Buffer, DeletionQueue, DescriptorSet, Growth, OldContents, UploadContext},
};

const LARGEST_BINDING: u64 = 128 << 20;
const SMALLEST_PAGE: u64 = 64 << 10;

pub(crate) struct Page {
    pub(crate) buffer: Buffer,
    pub(crate) set: DescriptorSet,
    ranges: Ranges,
    /// If it has grown in this frame, the copy that fills its new buffer.
    growth: Option<Growth>,
}

/// A run of items in one page.
#[derive(Clone, Debug)]
pub(crate) struct PageRange {
    pub(crate) page: usize,
    pub(crate) items: Range<u32>,
}

pub(crate) struct Arena {
    name: &'static str,
    /// A page that empties is given back, and leaves a gap so that the others keep their numbers.
    pages: Vec<Option<Page>>,
    /// The most items in a page.
    limit: u32,
    pub(crate) item_bytes: u64,
}

impl Arena {
    /// An arena of `T`s with as many pages as can be drawn from.
    pub(crate) fn paged<T>(name: &'static str) -> Self {
        let item_bytes = size_of::<T>() as u64;
        let pages = (0..PAGES).map(|_| None).collect();
        Self { name, pages, limit: (LARGEST_BINDING / item_bytes) as u32, item_bytes }
    }

    /// An arena of at most `limit` `T`s, which a shader reads through one binding.
    pub(crate) fn single_page<T>(name: &'static str, limit: u32) -> Self {
        Self { name, pages: vec![None], limit, item_bytes: size_of::<T>() as u64 }
    }

    /// Earlier pages are tried first, which lets later ones drain. A page grows only when none has a
    /// gap that is long enough.
    pub(crate) fn allocate(&mut self, upload: &mut UploadContext, items: u32) -> Result<PageRange> {
        let pages = 0..self.pages.len();
        if let Some(range) = pages.clone().find_map(|page| self.take(page, items)) {
            return Ok(range);
        }
        let has_room = |&page: &usize| items <= self.limit - self.capacity(page);
        let page = pages.into_iter().find(has_room).ok_or(RenderError::OutOfMemory)?;
        let old = self.capacity(page);
        let least = (SMALLEST_PAGE / self.item_bytes) as u32;
        let roomy = (old + items.max(old / 2).max(least)).min(self.limit);
        self.grow(upload, page, roomy).or_else(|_| self.grow(upload, page, old + items))?;
        Ok(self.take(page, items).expect("the page has grown by that much"))
    }

    fn take(&mut self, page: usize, items: u32) -> Option<PageRange> {
        Some(PageRange { page, items: self.pages[page].as_mut()?.ranges.allocate(items)? })
    }

    fn grow(&mut self, upload: &mut UploadContext, page: usize, capacity: u32) -> Result<()> {
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::TRANSFER_SRC;
        let buffer = Buffer::on_device(
            upload.context,
            self.name,
            u64::from(capacity) * self.item_bytes,
            usage,
        )?;
        let mut set = upload.page_layout.new_set(self.name)?;
        set.write(0, Binding::whole(&buffer));
        let mut ranges = Ranges::new(0);
        let mut from = None;
        if let Some(old) = self.pages[page].take() {
            ranges = old.ranges;
            from = match old.growth {
                // It has grown already in this frame, so its last buffer has not been filled.
                Some(growth) => growth.from,
                None => Some(OldContents { buffer: old.buffer.handle(), size: old.buffer.size }),
            };
            upload.deletion_queue.push((old.buffer, old.set));
        }
        ranges.grow(capacity);
        let growth = Some(Growth { from, to: buffer.handle() });
        self.pages[page] = Some(Page { buffer, set, ranges, growth });
        Ok(())
    }

    /// Takes the copies that this frame's growing needs.
    pub(crate) fn growths(&mut self) -> impl Iterator<Item = Growth> {
        self.pages.iter_mut().flatten().filter_map(|page| page.growth.take())
    }

    /// The GPU must have finished with the range, or been kept from it by a barrier.
    pub(crate) fn free(&mut self, range: PageRange) {
        let page = self.pages[range.page].as_mut().expect("a range keeps its page alive");
        page.ranges.free(range.items);
    }

    /// Gives back the pages that hold nothing.
    pub(crate) fn trim(&mut self, deletion_queue: &mut DeletionQueue) {
        for page in &mut self.pages {
            if let Some(unused) = page.take_if(|page| page.ranges.is_unused()) {
                deletion_queue.push(unused);
            }
        }
    }

    pub(crate) fn page(&self, index: usize) -> Option<&Page> {
        self.pages[index].as_ref()
    }

    pub(crate) fn capacity(&self, page: usize) -> u32 {
        self.page(page).map_or(0, |page| page.ranges.capacity())
    }
}
