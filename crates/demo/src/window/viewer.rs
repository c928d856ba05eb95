//! An open window: input goes in, frames come out.

use std::{
    collections::HashSet,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Context;
use clap::ValueEnum;
use cuesta_renderer::Camera;
use glam::DVec3;
use serde_json::{Value, json};
use winit::{
    dpi::{LogicalSize, PhysicalSize, Size},
    event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent},
    event_loop::ActiveEventLoop,
    keyboard::{KeyCode, PhysicalKey},
    window::{CursorGrabMode, Window},
};

use super::{
    fly::Fly,
    hands::{self, Hands},
};
use crate::{
    cli::{Options, ViewChoice},
    gpu::{Gpu, Instance, Screen},
    output::note,
    source::Source,
    stage::Stage,
};

/// Fields are dropped in order: all that draws to the window goes before it does.
pub(super) struct Viewer<'a> {
    screen: Screen,
    gpu: Arc<Gpu>,
    window: Window,
    options: &'a Options,
    stage: Stage,
    fly: Fly,
    hands: Hands,
    held: HashSet<KeyCode>,
    has_mouse: bool,
    /// Where the viewer stays for the quadtree while the camera flies on.
    frozen: Option<DVec3>,
    view: ViewChoice,
    closing: bool,
    frames: u64,
    /// When the camera last moved.
    clock: Instant,
    /// When the title was last written, and the frames until then.
    titled: (Instant, u64),
}

impl<'a> Viewer<'a> {
    pub(super) fn open(
        event_loop: &ActiveEventLoop,
        source: Source,
        options: &'a Options,
    ) -> anyhow::Result<Self> {
        let picture = &options.picture;
        Camera::looking_at(source.eye, source.target, picture.fov, [1, 1])?;
        let size: Size = match picture.size {
            Some(size) => PhysicalSize::<u32>::from(size).into(),
            None => LogicalSize::new(1280, 720).into(),
        };
        let attributes = Window::default_attributes().with_title("Cuesta").with_inner_size(size);
        let window =
            event_loop.create_window(attributes).context("the window could not be opened")?;

        let gpu =
            Gpu::new(Instance::for_window(picture.validate, &window)?, picture.device.as_deref())?;
        let light = gpu.is_software();
        if light {
            note(&format!("{} draws in software, so the defaults are lighter", gpu.name));
        }
        window.request_redraw();
        Ok(Self {
            stage: Stage::new(source.world, source.eye, options, light)?,
            screen: Screen::new(&gpu, gpu.samples(picture, light)?)?,
            gpu,
            window,
            options,
            fly: Fly::new(source.eye, source.target),
            hands: Hands::default(),
            held: HashSet::new(),
            has_mouse: false,
            frozen: None,
            view: picture.view,
            closing: false,
            frames: 0,
            clock: Instant::now(),
            titled: (Instant::now(), 0),
        })
    }

    pub(super) fn is_done(&self) -> bool {
        self.closing || self.options.picture.frames.is_some_and(|limit| self.frames >= limit)
    }

    pub(super) fn handle(&mut self, event: WindowEvent) -> anyhow::Result<()> {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.closing = true,
            WindowEvent::RedrawRequested if !self.is_done() => self.frame()?,
            WindowEvent::Focused(false) => {
                self.held.clear();
                self.take_mouse(false);
            }
            WindowEvent::KeyboardInput { event, .. } => self.key(&event),
            WindowEvent::MouseInput { state: ElementState::Pressed, button, .. } => match button {
                _ if !self.has_mouse => self.take_mouse(true),
                MouseButton::Left => self.hands.dig(&mut self.stage.world, &self.fly),
                MouseButton::Right => self.hands.build(&mut self.stage.world, &self.fly),
                _ => {}
            },
            WindowEvent::MouseWheel { delta, .. } => self.fly.change_speed(match delta {
                MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                MouseScrollDelta::PixelDelta(pixels) => pixels.y / 40.0,
            }),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn mouse_moved(&mut self, delta: (f64, f64)) {
        if self.has_mouse {
            self.fly.turn(delta);
        }
    }

    fn key(&mut self, event: &KeyEvent) {
        use KeyCode as K;
        const DIGITS: [KeyCode; 9] = [
            K::Digit1,
            K::Digit2,
            K::Digit3,
            K::Digit4,
            K::Digit5,
            K::Digit6,
            K::Digit7,
            K::Digit8,
            K::Digit9,
        ];

        let PhysicalKey::Code(key) = event.physical_key else { return };
        if event.state == ElementState::Released {
            self.held.remove(&key);
            return;
        }
        self.held.insert(key);
        // Flying goes by where keys are, and undo by what is printed on them.
        match (key, event.logical_key.to_text()) {
            (K::Escape, _) if event.repeat => {}
            (K::Escape, _) if self.has_mouse => self.take_mouse(false),
            (K::Escape, _) => self.closing = true,
            (K::KeyW | K::KeyA | K::KeyS | K::KeyD, _) => {}
            (K::KeyF, _) if !event.repeat => self.frozen = self.frozen.xor(Some(self.fly.eye)),
            (K::KeyV, _) if !event.repeat => {
                let views = ViewChoice::value_variants().iter().cycle();
                self.view = views
                    .skip_while(|&&view| view != self.view)
                    .nth(1)
                    .copied()
                    .unwrap_or(self.view);
                self.stage.set_view(self.view, &self.options.picture);
            }
            (_, Some("z" | "Z")) => drop(self.stage.world.undo()),
            (_, Some("y" | "Y")) => drop(self.stage.world.redo()),
            _ => DIGITS
                .iter()
                .position(|&digit| digit == key)
                .into_iter()
                .for_each(|i| self.hands.choose(i)),
        }
    }

    fn take_mouse(&mut self, take: bool) {
        // macOS can only lock the pointer, and X11 can only confine it.
        let modes = if take {
            &[CursorGrabMode::Locked, CursorGrabMode::Confined][..]
        } else {
            &[CursorGrabMode::None]
        };
        let done = modes.iter().any(|&mode| self.window.set_cursor_grab(mode).is_ok());
        self.has_mouse = take && done;
        self.window.set_cursor_visible(!self.has_mouse);
    }

    fn frame(&mut self) -> anyhow::Result<()> {
        let elapsed = std::mem::replace(&mut self.clock, Instant::now()).elapsed();
        self.fly.advance(&self.held, elapsed.as_secs_f64().min(0.25));
        let aimed = hands::aim(&self.stage.world, &self.fly).filter(|_| self.has_mouse);
        self.stage.look = self.stage.look.outline(aimed.map(|hit| hit.pos)).marker(self.frozen);
        self.screen.renderer().apply(self.stage.update(self.frozen.unwrap_or(self.fly.eye))?);

        let (picture, eye, size) =
            (&self.options.picture, self.fly.eye, self.window.inner_size().into());
        let camera =
            |size| Camera::looking_at(eye, eye + 1000.0 * self.fly.direction(), picture.fov, size);
        let crosshair = self.has_mouse && self.view != ViewChoice::Albedo;
        if self.screen.draw(size, &self.stage, camera, crosshair)? {
            self.frames += 1;
        } else {
            // Minimised: nothing paces the loop.
            std::thread::sleep(Duration::from_millis(20));
        }
        self.write_title();
        self.window.request_redraw();
        Ok(())
    }

    fn write_title(&mut self) {
        let seconds = self.titled.0.elapsed().as_secs_f64();
        if seconds >= 0.25 {
            let rate = (self.frames - self.titled.1) as f64 / seconds;
            let [x, y, z] = self.fly.eye.floor().to_array();
            let doing = match self.has_mouse {
                _ if !self.stage.terrain.is_settled() => "loading".to_owned(),
                _ if self.frozen.is_some() => "frozen; F lets the terrain follow again".to_owned(),
                true => format!("building with {}", self.hands.block_name()),
                false => "click to look around, W A S D to fly".to_owned(),
            };
            self.window.set_title(&format!("Cuesta | {x} {y} {z} | {rate:.0} fps | {doing}"));
            self.titled = (Instant::now(), self.frames);
        }
    }

    /// Releases everything, and says where the flight ended.
    pub(super) fn close(self) -> anyhow::Result<Value> {
        let report = json!({
            "device": self.gpu.name,
            "frames": self.frames,
            "eye": self.fly.eye.to_array(),
            "target": (self.fly.eye + self.fly.direction()).to_array(),
            "changed": self.hands.changed,
        });
        drop(self.screen);
        self.gpu.close()?;
        Ok(report)
    }
}
