//! `cuesta doctor`

use std::io::{self, Write};

use anyhow::bail;
use cuesta_mesher::{Pool, Simd};
use serde_json::json;

use crate::{
    cli::Options,
    gpu::{self, Instance},
    output, window,
};

/// Fails only if nothing can be drawn at all. What is needed for less than that is listed.
pub(crate) fn run(options: &Options) -> anyhow::Result<()> {
    let found = Instance::new(false, &[]).and_then(|instance| gpu::survey(&instance, None));
    let devices = found.as_deref().unwrap_or_default();
    let fatal = match &found {
        Ok(devices) => gpu::choose(devices, None).err().map(|error| format!("{error:#}")),
        Err(error) => Some(format!("{error:#}")),
    };
    let mut missing: Vec<String> = fatal.iter().cloned().collect();
    missing.extend(window::check_display().err().map(|error| format!("{error:#}")));
    if found.is_ok() && !Instance::has_validation_layer() {
        missing.push(gpu::NO_VALIDATION_LAYER.to_owned());
    }

    if options.json {
        let describe = |device: &gpu::Candidate| {
            json!({ "name": device.name, "kind": device.kind(), "vulkan": device.version(),
                    "usable": device.lack.is_none(), "problem": device.lack })
        };
        let report = json!({
            "simd": Simd::detect().to_string(),
            "workers": Pool::default_workers(),
            "devices": devices.iter().map(describe).collect::<Vec<_>>(),
            "missing": missing,
        });
        output::report(true, &report)?;
    } else {
        let mut out = io::stdout().lock();
        writeln!(out, "simd     {}\nworkers  {}", Simd::detect(), Pool::default_workers())?;
        for device in devices {
            let verdict = device.lack.as_deref().unwrap_or("usable");
            writeln!(
                out,
                "device   {} ({}, Vulkan {}): {verdict}",
                device.name,
                device.kind(),
                device.version()
            )?;
        }
        for problem in &missing {
            writeln!(out, "missing  {problem}")?;
        }
    }
    match fatal {
        Some(problem) => bail!(problem),
        None => Ok(()),
    }
}
