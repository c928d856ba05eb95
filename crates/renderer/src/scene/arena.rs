//! Storage buffers that hold many runs of equal items: quads, vertices, clusters or parts.
//!
//! A page grows by being copied, up to the largest binding that every device has, and only then does
//! another begin. So a draw call for each page stays a handful.

use std::{ops::Range, sync::Arc};

use ash::vk;

use crate::{
    RenderError,
    descriptors::{Binding, DescriptorSet, SetLayout},
    error::Result,
    ranges::Ranges,
    resources::{Buffer, Context, Trash},
    shared::PAGES,
    upload::Growth,
};

const LARGEST_BINDING: u64 = 128 << 20;
const SMALLEST_PAGE: u64 = 64 << 10;

pub(crate) struct Page {
    pub(crate) buffer: Buffer,
    pub(crate) set: DescriptorSet,
    ranges: Ranges,
    /// If it has grown in this frame: the buffer that it had before, if any.
    grown_from: Option<Option<(vk::Buffer, u64)>>,
}

/// A run of items in one page.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub(crate) page: usize,
    pub(crate) range: Range<u32>,
}

/// What allocating needs.
pub(crate) struct Supplies<'a> {
    pub(crate) context: &'a Arc<Context>,
    pub(crate) layout: &'a SetLayout,
    pub(crate) trash: &'a mut Trash,
}

pub(crate) struct Arena {
    name: &'static str,
    /// A page that empties is given back, and leaves a gap so that the others keep their numbers.
    pages: Vec<Option<Page>>,
    /// The most items in a page.
    limit: u32,
    /// The size of an item.
    pub(crate) unit: u64,
}

impl Arena {
    pub(crate) fn new(name: &'static str, unit: usize) -> Self {
        let (pages, unit) = ((0..PAGES).map(|_| None).collect(), unit as u64);
        Self { name, pages, limit: (LARGEST_BINDING / unit) as u32, unit }
    }

    /// An arena of one page, of at most `limit` items.
    pub(crate) fn table(name: &'static str, unit: usize, limit: u32) -> Self {
        Self { name, pages: vec![None], limit, unit: unit as u64 }
    }

    /// Earlier pages are tried first, which lets later ones drain. A page grows only when none has a
    /// gap that is long enough.
    pub(crate) fn allocate(&mut self, supplies: &mut Supplies, items: u32) -> Result<Span> {
        let pages = 0..self.pages.len();
        if let Some(span) = pages.clone().find_map(|page| self.take(page, items)) {
            return Ok(span);
        }
        let has_room = |&page: &usize| items <= self.limit - self.capacity(page);
        let page = pages.into_iter().find(has_room).ok_or(RenderError::OutOfMemory)?;
        let (old, least) = (self.capacity(page), (SMALLEST_PAGE / self.unit) as u32);
        let roomy = (old + items.max(old / 2).max(least)).min(self.limit);
        self.grow(supplies, page, roomy).or_else(|_| self.grow(supplies, page, old + items))?;
        Ok(self.take(page, items).expect("the page has grown by that much"))
    }

    fn take(&mut self, page: usize, items: u32) -> Option<Span> {
        Some(Span { page, range: self.pages[page].as_mut()?.ranges.allocate(items)? })
    }

    fn grow(&mut self, supplies: &mut Supplies, page: usize, capacity: u32) -> Result<()> {
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::TRANSFER_SRC;
        let buffer =
            Buffer::on_device(supplies.context, self.name, u64::from(capacity) * self.unit, usage)?;
        let mut set = supplies.layout.new_set(self.name)?;
        set.write(0, Binding::whole(&buffer));
        let (mut ranges, mut source) = (Ranges::new(0), None);
        if let Some(old) = self.pages[page].take() {
            (ranges, source) = (
                old.ranges,
                old.grown_from.unwrap_or(Some((old.buffer.handle(), old.buffer.size))),
            );
            supplies.trash.push(Box::new((old.buffer, old.set)));
        }
        ranges.grow(capacity);
        self.pages[page] = Some(Page { buffer, set, ranges, grown_from: Some(source) });
        Ok(())
    }

    /// The copies that this frame's growing needs.
    pub(crate) fn growths(&mut self) -> impl Iterator<Item = Growth> {
        self.pages.iter_mut().flatten().filter_map(|page| {
            Some(Growth { from: page.grown_from.take()?, to: page.buffer.handle() })
        })
    }

    /// The GPU must have finished with the span, or been kept from it by a barrier.
    pub(crate) fn free(&mut self, span: Span) {
        self.pages[span.page]
            .as_mut()
            .expect("a span keeps its page alive")
            .ranges
            .free(span.range);
    }

    /// Gives back the pages that hold nothing.
    pub(crate) fn trim(&mut self, trash: &mut Trash) {
        for page in &mut self.pages {
            if let Some(unused) = page.take_if(|page| page.ranges.is_unused()) {
                trash.push(Box::new(unused));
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
