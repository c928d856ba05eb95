//! Times the steps of a frame on the GPU.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::{
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use ash::vk;

use super::{Context, Owned};
use crate::error::Result;

/// A pair of timestamps for each of up to 32 numbered steps.
pub(crate) struct GpuTimer {
    /// `None` if the device has no timestamps.
    pool: Option<Owned<vk::QueryPool>>,
    steps: u32,
    /// A bit for each step that has been timed. One that is recorded twice is timed once.
    timed: AtomicU32,
}

impl GpuTimer {
    pub(crate) fn new(context: &Arc<Context>, steps: u32) -> Result<Self> {
        let mut pool = None;
        if context.limits.timestamp_compute_and_graphics == vk::TRUE {
            let info = vk::QueryPoolCreateInfo::default()
                .query_type(vk::QueryType::TIMESTAMP)
                .query_count(2 * steps);
            // SAFETY: the device has timestamps on every queue that can draw.
            let handle = unsafe { context.device.create_query_pool(&info, None)? };
            pool = Some(context.own(handle, "cuesta times"));
        }
        Ok(Self { pool, steps, timed: AtomicU32::new(0) })
    }

    /// # Safety
    /// `cmd` is recording outside a pass, and the timer's last frame has finished.
    pub(crate) unsafe fn reset(&self, cmd: vk::CommandBuffer) {
        self.timed.store(0, Ordering::Relaxed);
        if let Some(pool) = &self.pool {
            // SAFETY: the caller's promise.
            unsafe {
                pool.context.device.cmd_reset_query_pool(cmd, pool.handle, 0, 2 * self.steps)
            };
        }
    }

    /// Times the commands that `record` records.
    ///
    /// # Safety
    /// `cmd` is recording, after a reset.
    pub(crate) unsafe fn time(&self, cmd: vk::CommandBuffer, step: u32, record: impl FnOnce()) {
        let is_first = self.timed.fetch_or(1 << step, Ordering::Relaxed) & 1 << step == 0;
        let Some(pool) = self.pool.as_ref().filter(|_| is_first) else { return record() };
        let device = &pool.context.device;
        let stage = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
        // SAFETY: the caller's promise, and neither query has been written since the reset.
        unsafe {
            device.cmd_write_timestamp(cmd, stage, pool.handle, 2 * step);
            record();
            device.cmd_write_timestamp(cmd, stage, pool.handle, 2 * step + 1);
        }
    }

    /// When a step began and ended on the GPU's clock, or `None` if it was not timed.
    ///
    /// # Safety
    /// The timer's frame has finished.
    pub(crate) unsafe fn read(&self, step: u32) -> Result<Option<Range<Duration>>> {
        let was_timed = self.timed.load(Ordering::Relaxed) & 1 << step != 0;
        let Some(pool) = self.pool.as_ref().filter(|_| was_timed) else { return Ok(None) };
        let context = &pool.context;
        let mut ticks = [0u64; 2];
        let flags = vk::QueryResultFlags::TYPE_64;
        // SAFETY: the caller's promise. It does not wait.
        unsafe { context.device.get_query_pool_results(pool.handle, 2 * step, &mut ticks, flags)? };
        // In whole numbers, since a clock that has run for long has more digits than a float.
        let period = (f64::from(context.limits.timestamp_period) * 1e6) as u128;
        let [start, end] = ticks.map(|ticks| (u128::from(ticks) * period / 1_000_000) as u64);
        Ok(Some(Duration::from_nanos(start)..Duration::from_nanos(end)))
    }
}
