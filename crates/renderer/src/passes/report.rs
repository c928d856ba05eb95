//! What the GPU counted and timed in a view, read back once its frame has finished.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};

use crate::{
    error::Result,
    resources::{Buffer, Context, Owned},
    shared::WORK_COUNTERS,
};

/// What became of one view of a finished frame. Quads are counted by the cluster of 64, and props
/// are not counted.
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
    /// The GPU's time in each step: zero for one that did not run, or on a device that cannot tell.
    pub times: Times,
}

/// The GPU's time in each step of a view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Times {
    /// Drawing the sun's shadow maps.
    pub shadows: Duration,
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

/// In the order of [`Times`].
#[derive(Clone, Copy)]
pub(crate) enum Timed {
    Shadows,
    Occluders,
    Culling,
    Opaque,
    Sky,
    Translucent,
}

const STEPS: u32 = 6;

pub(crate) struct Meter {
    counters: Buffer,
    /// Two for each step, if the device has timestamps.
    queries: Option<Owned<vk::QueryPool>>,
    /// The steps that have been timed. A pass that is drawn twice is timed once.
    timed: AtomicU32,
}

impl Meter {
    pub(crate) fn new(context: &Arc<Context>) -> Result<Self> {
        let mut queries = None;
        if context.limits.timestamp_compute_and_graphics == vk::TRUE {
            let info = vk::QueryPoolCreateInfo::default()
                .query_type(vk::QueryType::TIMESTAMP)
                .query_count(2 * STEPS);
            // SAFETY: the device has timestamps on every queue that can draw.
            queries = Some(
                context
                    .own(unsafe { context.device.create_query_pool(&info, None)? }, "cuesta times"),
            );
        }
        Ok(Self {
            counters: Buffer::readable(context, "cuesta counters", 16)?,
            queries,
            timed: AtomicU32::new(0),
        })
    }

    /// # Safety
    /// `cmd` is recording outside a pass, and the meter's last frame has finished.
    pub(crate) unsafe fn reset(&self, cmd: vk::CommandBuffer) {
        self.timed.store(0, Ordering::Relaxed);
        if let Some(pool) = &self.queries {
            // SAFETY: the caller's promise.
            unsafe { pool.context.device.cmd_reset_query_pool(cmd, pool.handle, 0, 2 * STEPS) };
        }
    }

    /// # Safety
    /// `cmd` is recording, after a reset.
    pub(crate) unsafe fn time(&self, cmd: vk::CommandBuffer, step: Timed, record: impl FnOnce()) {
        let is_first =
            self.timed.fetch_or(1 << step as u32, Ordering::Relaxed) >> step as u32 & 1 == 0;
        let stamp = |end: u32| {
            if let Some(pool) = self.queries.as_ref().filter(|_| is_first) {
                let query = 2 * step as u32 + end;
                // SAFETY: the caller's promise, and this query has not been written since.
                unsafe {
                    pool.context.device.cmd_write_timestamp(
                        cmd,
                        Stage::BOTTOM_OF_PIPE,
                        pool.handle,
                        query,
                    )
                };
            }
        };
        stamp(0);
        record();
        stamp(1);
    }

    /// # Safety
    /// `cmd` is recording outside a pass, just after the view's clusters were selected into `work`.
    pub(crate) unsafe fn copy_counters(
        &self,
        context: &Context,
        cmd: vk::CommandBuffer,
        work: &Buffer,
    ) {
        let region =
            vk::BufferCopy { src_offset: 4 * u64::from(WORK_COUNTERS), dst_offset: 0, size: 16 };
        // SAFETY: the caller's promise.
        unsafe {
            context.device.cmd_copy_buffer(cmd, work.handle(), self.counters.handle(), &[region]);
            let readers =
                (Stage::HOST | Stage::TRANSFER, Access::HOST_READ | Access::TRANSFER_WRITE);
            context.barrier(cmd, (Stage::TRANSFER, Access::TRANSFER_WRITE), readers);
        }
    }

    /// A time that cannot be read is zero. `is_lost` is set if the reason is a lost device.
    ///
    /// # Safety
    /// The meter's frame has finished.
    pub(crate) unsafe fn read(&self, frame: u64, is_lost: &mut bool) -> Report {
        let mut time = |step: u32| {
            let pool = self
                .queries
                .as_ref()
                .filter(|_| self.timed.load(Ordering::Relaxed) >> step & 1 == 1)?;
            let (context, mut ticks) = (&pool.context, [0u64; 2]);
            // SAFETY: the caller's promise. It does not wait.
            unsafe {
                context.device.get_query_pool_results(
                    pool.handle,
                    2 * step,
                    &mut ticks,
                    vk::QueryResultFlags::TYPE_64,
                )
            }
            .inspect_err(|&error| *is_lost |= error == vk::Result::ERROR_DEVICE_LOST)
            .ok()?;
            let nanoseconds =
                ticks[1].checked_sub(ticks[0])? as f64 * f64::from(context.limits.timestamp_period);
            Some(Duration::from_nanos(nanoseconds as u64))
        };
        let [shadows, occluders, culling, opaque, sky, translucent] =
            std::array::from_fn(|step| time(step as u32).unwrap_or_default());
        let [in_frustum, facing, drawn] = self.counters.read::<[u32; 3]>().map(u64::from);
        Report {
            frame,
            in_frustum,
            facing,
            drawn,
            times: Times { shadows, occluders, culling, opaque, sky, translucent },
        }
    }
}
