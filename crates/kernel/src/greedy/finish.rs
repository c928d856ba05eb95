//! From cells to quads: each one's block and ambient occlusion, read at its lowest cell, and its
//! place among the mesh's layers.

#![allow(unsafe_code, reason = "a SIMD kernel")]

use std::mem::MaybeUninit;

use cuesta_layout::quad::LAYER;

use super::{
    cells::Cells,
    masks::{Blocks, Masks},
    orientation::Orientation,
    shade,
};
use crate::{
    Face, Layer, Mesh, Quad,
    mesh::quad,
    simd::{Lanes, Words},
};

/// What is the same for all quads of one direction.
pub(super) struct Direction<'a, B> {
    pub(super) blocks: &'a B,
    pub(super) masks: &'a Masks,
    pub(super) orientation: Orientation,
    pub(super) occlusion: bool,
}

/// Cut-out and translucent quads wait here until the opaque ones are done.
#[derive(Default)]
pub(super) struct Finisher {
    cutout: Vec<Quad>,
    translucent: Vec<Quad>,
}

impl Finisher {
    /// Adds a quad for each cell, which has been measured if it needs to be.
    pub(super) fn add<L: Lanes, const FACE: usize>(
        &mut self,
        simd: L,
        cells: &Cells,
        direction: &Direction<impl Blocks>,
        mesh: &mut Mesh,
    ) {
        let count = cells.len();
        let lows = cells.padded();
        simd.run(
            #[inline(always)]
            || {
                let mut opaque = QuadWriter::new(&mut mesh.quads, count);
                if direction.masks.clear_layers == 0 {
                    for first in (0..count).step_by(L::WORDS) {
                        let (low, high) = direction.words::<L, FACE>(simd, simd.words(lows, first));
                        opaque.push::<L>(low, high, L::WORDS.min(count - first));
                    }
                    return;
                }
                let mut cutout = QuadWriter::new(&mut self.cutout, count);
                let mut translucent = QuadWriter::new(&mut self.translucent, count);
                for first in (0..count).step_by(L::WORDS) {
                    let (low, high) = direction.words::<L, FACE>(simd, simd.words(lows, first));
                    let lanes = (1 << L::WORDS.min(count - first)) - 1;
                    let [is_cutout, is_translucent] = [
                        (high & simd.splat(LAYER.put(Layer::Cutout as u32))).nonzero(),
                        (high & simd.splat(LAYER.put(Layer::Translucent as u32))).nonzero(),
                    ];
                    opaque.push_lanes::<L>(low, high, lanes & !(is_cutout | is_translucent));
                    cutout.push_lanes::<L>(low, high, lanes & is_cutout);
                    translucent.push_lanes::<L>(low, high, lanes & is_translucent);
                }
            },
        );
    }

    /// Notes that the quads of a direction have all been added.
    pub(super) fn end_direction(&self, face: Face, mesh: &mut Mesh) {
        mesh.ends[face.index()] = mesh.quads.len() as u32;
        mesh.ends[6 + face.index()] = self.cutout.len() as u32;
        mesh.ends[12 + face.index()] = self.translucent.len() as u32;
    }

    /// Appends the layers that waited.
    pub(super) fn end_chunk(&mut self, mesh: &mut Mesh) {
        let layers = [&mut self.cutout, &mut self.translucent];
        for (waiting, ends) in layers.into_iter().zip(mesh.ends[6..].chunks_exact_mut(6)) {
            ends.iter_mut().for_each(|end| *end += mesh.quads.len() as u32);
            mesh.quads.append(waiting);
        }
    }
}

impl<B: Blocks> Direction<'_, B> {
    /// The low and high words of the quads at these cells.
    #[inline(always)]
    fn words<L: Lanes, const FACE: usize>(&self, simd: L, cells: L::Words) -> (L::Words, L::Words) {
        let Self { blocks, masks, orientation, occlusion } = *self;
        let mut high =
            blocks.materials(simd, cells) | simd.splat(quad::direction(orientation.face));
        if occlusion {
            let corners =
                shade::corners(simd, Face::ALL[FACE], orientation.is_transposed, cells, masks);
            high = high | corners.shl(quad::OCCLUSION_SHIFT);
        }
        (orientation.turn(simd, cells), high)
    }
}

/// Appends to a list of quads a vector at a time, into memory that need not be cleared first.
struct QuadWriter<'a> {
    quads: &'a mut Vec<Quad>,
    /// The list's spare capacity, of which the first `written` are quads.
    spare: *mut [MaybeUninit<u64>],
    written: usize,
}

impl<'a> QuadWriter<'a> {
    /// Makes room for `most` quads, and for the rest of the vector that holds the last.
    #[inline(always)]
    fn new(quads: &'a mut Vec<Quad>, most: usize) -> Self {
        quads.reserve(most + 16);
        let spare = std::ptr::from_mut(quads.spare_capacity_mut()) as *mut [MaybeUninit<u64>];
        Self { quads, spare, written: 0 }
    }

    /// Adds the first `count` lanes.
    #[inline(always)]
    fn push<L: Lanes>(&mut self, low: L::Words, high: L::Words, count: usize) {
        // SAFETY: a `Quad` is a `u64`, and the list is not touched until this writer is dropped.
        let spare = unsafe { &mut *self.spare };
        low.store_pairs(high, &mut spare[self.written..]);
        self.written += count.min(L::WORDS);
    }

    /// Adds the lanes whose bits are set in `keep`.
    #[inline(always)]
    fn push_lanes<L: Lanes>(&mut self, low: L::Words, high: L::Words, keep: u32) {
        self.push::<L>(low.compress(keep), high.compress(keep), keep.count_ones() as usize);
    }
}

impl Drop for QuadWriter<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: `push` counts no more quads than `store_pairs` wrote, one run after another.
        unsafe { self.quads.set_len(self.quads.len() + self.written) };
    }
}
