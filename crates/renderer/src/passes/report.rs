//! What the GPU counted and timed in a view, read back once its frame has finished.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::{ops::Range, sync::Arc, time::Duration};

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};
use cuesta_layout::work;

use crate::{
    error::{RenderError, Result},
    gpu::{Buffer, Context, GpuTimer},
};

/// What became of one view of a finished frame. Quads are counted by the meshlet of 64, and those of
/// props are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The frame's number.
    pub frame: u64,
    /// The quads that frustum culling left.
    pub in_frustum: u64,
    /// Those of them that facing left.
    pub facing: u64,
    /// Those of them that occlusion left.
    pub drawn: u64,
    /// The quads that were drawn into shadow maps.
    pub in_shadows: u64,
    /// Those that were drawn for the water to mirror.
    pub reflected: u64,
    /// Those that were drawn to find what is hidden.
    pub occluding: u64,
    /// The props that every test left.
    pub props: u64,
    /// The GPU's time in each step: zero for one that did not run, or on a device that cannot tell.
    pub times: Times,
}

/// The GPU's time in each step of a view.
///
/// Apple's GPUs read their clock only between render passes. On such a device `opaque` is all the time from the end of
/// culling to the end of the pass that it was drawn in, the host's own drawing too, and the other two are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Times {
    /// Drawing the sun's shadow maps.
    pub shadows: Duration,
    /// Drawing the land for the water to mirror.
    pub reflection: Duration,
    /// Selecting and drawing the occluders, and reducing their depth.
    pub occluders: Duration,
    /// Selecting what is drawn.
    pub culling: Duration,
    /// [`Pass::Opaque`](crate::Pass::Opaque).
    pub opaque: Duration,
    /// [`Pass::Sky`](crate::Pass::Sky).
    pub sky: Duration,
    /// [`Pass::Translucent`](crate::Pass::Translucent).
    pub translucent: Duration,
}

/// What is timed: the fields of [`Times`].
#[derive(Clone, Copy)]
pub(crate) enum Step {
    Shadows,
    Reflection,
    Occluders,
    Culling,
    Opaque,
    Sky,
    Translucent,
}

const STEPS: u32 = Step::Translucent as u32 + 1;

impl Times {
    /// From when each [`Step`] began and ended.
    fn from_spans(spans: &[Option<Range<Duration>>; STEPS as usize]) -> Self {
        let span = |step: Step| spans[step as usize].clone();
        let time = |step| span(step).map_or(Duration::ZERO, |it| it.end.saturating_sub(it.start));
        let opaque = match span(Step::Culling).zip(span(Step::Opaque)) {
            Some((culling, pass)) if pass.is_empty() => pass.end.saturating_sub(culling.end),
            _ => time(Step::Opaque),
        };
        Self {
            shadows: time(Step::Shadows),
            reflection: time(Step::Reflection),
            occluders: time(Step::Occluders),
            culling: time(Step::Culling),
            opaque,
            sky: time(Step::Sky),
            translucent: time(Step::Translucent),
        }
    }
}

/// A copy of the counters in culling's work buffer.
type Counters = [u32; work::COMMANDS as usize];

/// Where the GPU writes one view's [`Report`].
pub(crate) struct ReportQueries {
    timer: GpuTimer,
    counters: Buffer,
}

impl ReportQueries {
    pub(super) fn new(context: &Arc<Context>) -> Result<Self> {
        Ok(Self {
            timer: GpuTimer::new(context, STEPS)?,
            counters: Buffer::readable(context, "cuesta counters", size_of::<Counters>() as u64)?,
        })
    }

    /// # Safety
    /// As [`GpuTimer::reset`].
    pub(crate) unsafe fn reset(&self, cmd: vk::CommandBuffer) {
        // SAFETY: the caller's promise.
        unsafe { self.timer.reset(cmd) };
    }

    /// # Safety
    /// As [`GpuTimer::time`].
    pub(crate) unsafe fn time(&self, cmd: vk::CommandBuffer, step: Step, record: impl FnOnce()) {
        // SAFETY: the caller's promise.
        unsafe { self.timer.time(cmd, step as u32, record) };
    }

    /// # Safety
    /// `cmd` is recording outside a pass, just after the view's meshlets were selected into `work`.
    pub(crate) unsafe fn copy_counters(
        &self,
        context: &Context,
        cmd: vk::CommandBuffer,
        work: &Buffer,
    ) {
        let region = vk::BufferCopy::default().size(self.counters.size);
        let readers = (Stage::HOST | Stage::TRANSFER, Access::HOST_READ | Access::TRANSFER_WRITE);
        // SAFETY: the caller's promise.
        unsafe {
            context.device.cmd_copy_buffer(cmd, work.handle(), self.counters.handle(), &[region]);
            context.barrier(cmd, (Stage::TRANSFER, Access::TRANSFER_WRITE), readers);
        }
    }

    /// A time that cannot be read is zero. `is_lost` is set if the reason is a lost device.
    ///
    /// # Safety
    /// The view's frame has finished.
    pub(crate) unsafe fn read(&self, frame: u64, is_lost: &mut bool) -> Report {
        let spans = std::array::from_fn(|step| {
            // SAFETY: the caller's promise.
            let span = unsafe { self.timer.read(step as u32) };
            *is_lost |= matches!(span, Err(RenderError::DeviceLost));
            span.unwrap_or_default()
        });
        let times = Times::from_spans(&spans);
        let counters: Counters = self.counters.read();
        let count = |at: u32| u64::from(counters[at as usize]);
        Report {
            frame,
            in_frustum: count(work::QUADS_IN_FRUSTUM),
            facing: count(work::QUADS_FACING),
            drawn: count(work::QUADS_DRAWN),
            in_shadows: count(work::QUADS_IN_SHADOWS),
            reflected: count(work::QUADS_REFLECTED),
            occluding: count(work::QUADS_OCCLUDING),
            props: count(work::PROPS_DRAWN),
            times,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_that_stands_still_within_a_pass_gives_the_whole_pass_to_the_opaque_step() {
        let times = |[culling, opaque, sky]: [Range<u64>; 3]| {
            let [culling, opaque, sky] = [culling, opaque, sky]
                .map(|ms| Some(Duration::from_millis(ms.start)..Duration::from_millis(ms.end)));
            let times = Times::from_spans(&[None, None, None, culling, opaque, sky, None]);
            [times.culling, times.opaque, times.sky, times.translucent].map(|time| time.as_millis())
        };
        assert_eq!(times([10..12, 13..18, 18..19]), [2, 5, 1, 0]);
        assert_eq!(times([10..12, 19..19, 19..19]), [2, 7, 0, 0]);
    }
}
