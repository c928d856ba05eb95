//! The window: its event loop, and what it needs from the system.

mod block_tool;
mod build;
mod console;
mod controls;
mod fly;
mod hud;
mod icon;
mod input;
mod interface;
mod open_dialog;
mod panel;
mod pointer;
mod save_dialog;
mod ticking;
mod title;
mod viewer;
mod watcher;

use std::{
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use anyhow::anyhow;
use cuesta_engine::Document;
use serde_json::Value;
use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::WindowId,
};

use self::viewer::Viewer;
use crate::{
    cli::Options,
    document::{self, Access},
    interrupt, output,
    source::Purpose,
};

const WITHOUT_A_WINDOW: &str = "`cuesta render -o shot.png` draws a picture without one";

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Whether Ctrl-C was pressed in the terminal.
fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

pub(crate) fn run(source: &Path, options: &Options) -> anyhow::Result<()> {
    let source = document::open(source, options, Access::Write, Purpose::View)?;
    interrupt::catch(|| INTERRUPTED.store(true, Ordering::Relaxed))?;
    let mut app = App { options, source: Some(source), viewer: None, outcome: None };
    connect()?.run_app(&mut app)?;
    match app.outcome.transpose()? {
        Some(report) if options.json => Ok(output::report(true, &report)?),
        _ => Ok(()),
    }
}

/// Whether a window could be opened. winit allows this, or a window, once in a run.
pub(crate) fn check_display() -> anyhow::Result<()> {
    connect().map(drop)
}

fn connect() -> anyhow::Result<EventLoop<()>> {
    #[cfg(target_os = "linux")]
    {
        const INSTALL: &str = "install libx11-xcb1, libxcursor1, libxi6 and libxkbcommon-x11-0";
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
        anyhow::ensure!(
            wayland || is_set("DISPLAY"),
            "there is no display for a window; {WITHOUT_A_WINDOW}"
        );
        // winit would panic without these.
        let has_keyboard = xkbcommon_dl::xkbcommon_option().is_some()
            && (wayland || xkbcommon_dl::x11::xkbcommon_x11_option().is_some());
        anyhow::ensure!(has_keyboard, "a library that windows need is missing; {INSTALL}");
        EventLoop::new().map_err(|_| {
            anyhow!("the display cannot be opened; check that it is running, or {INSTALL}; {WITHOUT_A_WINDOW}")
        })
    }
    #[cfg(not(target_os = "linux"))]
    EventLoop::new()
        .map_err(|error| anyhow!("there is no display for a window ({error}); {WITHOUT_A_WINDOW}"))
}

struct App<'a> {
    options: &'a Options,
    /// Taken when the window opens.
    source: Option<Document>,
    viewer: Option<Viewer<'a>>,
    outcome: Option<anyhow::Result<Value>>,
}

impl App<'_> {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: anyhow::Error) {
        self.outcome.get_or_insert(Err(error));
        event_loop.exit();
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.source.take().map(|source| Viewer::open(event_loop, source, self.options)) {
            Some(Ok(viewer)) => self.viewer = Some(viewer),
            Some(Err(error)) => self.fail(event_loop, error),
            None => {}
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(viewer) = self.viewer.as_mut().filter(|_| !event_loop.exiting()) {
            match viewer.handle(event) {
                Ok(()) if viewer.is_done() => event_loop.exit(),
                Ok(()) => {}
                Err(error) => self.fail(event_loop, error),
            }
        }
    }

    /// A hidden window gets no frames, and must still save and answer Ctrl-C.
    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(viewer) = &mut self.viewer else { return };
        viewer.tend();
        if viewer.is_done() {
            event_loop.exit();
        }
        event_loop.set_control_flow(ControlFlow::wait_duration(Duration::from_millis(200)));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(viewer), DeviceEvent::MouseMotion { delta }) = (&mut self.viewer, event) {
            viewer.mouse_moved(delta);
        }
    }

    /// The surface must go while the event loop's connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(viewer) = self.viewer.take() {
            self.outcome = Some(match (self.outcome.take(), viewer.close()) {
                (Some(Err(first)), Err(second)) => Err(anyhow!("{first:#}; and then {second:#}")),
                (earlier, closed) => earlier.unwrap_or(closed),
            });
        }
    }
}
