//! Quads go into the mesh, each in its layer.

#![allow(unsafe_code, reason = "a SIMD kernel")]

use std::mem::MaybeUninit;

use cuesta_layout::quad::LAYER;

use super::orientation::Orientation;
use crate::{
    Face, Layer, Mesh, Quad,
    mesh::quad,
    simd::{Lanes, Words},
};

/// The two words of `count` quads, in the kernel's axes and with no direction. Both lists go on to
/// the end of a vector.
pub(super) struct QuadWords<'a> {
    pub(super) lows: &'a [u32],
    pub(super) highs: &'a [u32],
    pub(super) count: usize,
}

/// Cut-out and translucent quads wait here until the opaque ones are done.
#[derive(Default)]
pub(super) struct Finisher {
    cutout: Vec<Quad>,
    translucent: Vec<Quad>,
}

impl Finisher {
    pub(super) fn add<L: Lanes>(
        &mut self,
        simd: L,
        words: QuadWords,
        orientation: Orientation,
        all_are_opaque: bool,
        mesh: &mut Mesh,
    ) {
        let QuadWords { lows, highs, count } = words;
        simd.run(
            #[inline(always)]
            move || {
                let orientation = orientation;
                let direction = simd.splat(quad::direction(orientation.face));
                let vectors = lows.chunks_exact(L::WORDS).zip(highs.chunks_exact(L::WORDS));
                let mut opaque = QuadWriter::new(&mut mesh.quads, count);
                let mut left = count;
                if all_are_opaque {
                    for (lows, highs) in vectors {
                        let low = orientation.turn(simd, simd.words(lows, 0));
                        opaque.push::<L>(low, simd.words(highs, 0) | direction, left);
                        left = left.wrapping_sub(L::WORDS);
                    }
                    return;
                }
                let mut cutout = QuadWriter::new(&mut self.cutout, count);
                let mut translucent = QuadWriter::new(&mut self.translucent, count);
                for (lows, highs) in vectors {
                    let low = orientation.turn(simd, simd.words(lows, 0));
                    let high = simd.words(highs, 0) | direction;
                    let lanes = (1 << L::WORDS.min(left)) - 1;
                    let is_cutout = (high & simd.splat(LAYER.put(Layer::Cutout as u32))).nonzero();
                    let is_translucent =
                        (high & simd.splat(LAYER.put(Layer::Translucent as u32))).nonzero();
                    opaque.push_lanes::<L>(low, high, lanes & !(is_cutout | is_translucent));
                    cutout.push_lanes::<L>(low, high, lanes & is_cutout);
                    translucent.push_lanes::<L>(low, high, lanes & is_translucent);
                    left = left.wrapping_sub(L::WORDS);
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

    /// Adds the first `count` lanes, or all of them.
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
