//! From the window's events to what they do.

use std::path::PathBuf;

use anyhow::Context;
use clap::ValueEnum;
use cuesta_engine::{COMMANDS, is_blank_line};
use cuesta_world::{BlockBox, BlockPos, World};
use glam::{DVec3, vec2};
use winit::{
    event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent},
    keyboard::{KeyCode, PhysicalKey},
    window::CursorGrabMode,
};

use super::{build::BuildMode, controls::Action, fly::Fly, save_dialog::Then, viewer::Viewer};
use crate::{cli::ViewChoice, document, source::has_extension};

impl Viewer<'_> {
    pub(super) fn handle(&mut self, event: WindowEvent) -> anyhow::Result<()> {
        let is_typing = self.console.is_open || self.is_in_dialog() || self.interface.is_typing();
        let is_for_panels = match event {
            WindowEvent::KeyboardInput { .. } => is_typing,
            WindowEvent::MouseInput { .. } | WindowEvent::MouseWheel { .. } => !self.has_mouse,
            _ => true,
        };
        if is_for_panels {
            self.interface.handle(&self.window, &event);
        }
        let result = match event {
            WindowEvent::RedrawRequested if !self.is_done() => return self.frame(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                self.key(&event, is_typing)
            }
            WindowEvent::Occluded(is_hidden) => {
                self.set_hidden(is_hidden);
                Ok(())
            }
            WindowEvent::DroppedFile(path) => self.take_dropped(path),
            WindowEvent::CloseRequested => self.leave(Then::Close),
            other => self.pointer(other),
        };
        // What is refused is told, and the window goes on.
        result.unwrap_or_else(|error| self.interface.complain(error));
        Ok(())
    }

    fn pointer(&mut self, event: WindowEvent) -> anyhow::Result<()> {
        let camera = self.camera(self.window.inner_size().into());
        let is_on_panel =
            !self.has_mouse && (self.interface.covers(self.cursor) || self.is_in_dialog());
        let document = &mut self.stage.engine.document;
        match (event, self.build.as_mut().zip(camera.ok())) {
            (WindowEvent::Destroyed, _) => self.is_closing = true,
            (WindowEvent::Focused(false), _) => {
                self.held = Default::default();
                self.take_mouse(false);
            }
            (WindowEvent::CursorMoved { position, .. }, build) => {
                self.cursor = vec2(position.x as f32, position.y as f32);
                if let Some((build, camera)) = build {
                    build.point_at(document, &camera, self.cursor);
                }
            }
            (
                WindowEvent::MouseInput { state: ElementState::Released, .. },
                Some((build, camera)),
            ) => build.release(document, &camera)?,
            _ if is_on_panel => {}
            (WindowEvent::MouseInput { button, .. }, Some((build, camera))) => {
                build.press(document, &camera, button)?
            }
            (WindowEvent::MouseInput { state: ElementState::Pressed, button, .. }, None) => {
                match button {
                    _ if !self.has_mouse => self.take_mouse(true),
                    MouseButton::Left => self.block_tool.dig(document, &self.fly)?,
                    MouseButton::Right => self.block_tool.build(document, &self.fly)?,
                    _ => {}
                }
            }
            (WindowEvent::MouseWheel { delta, .. }, build) => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / 40.0,
                };
                match build {
                    Some((build, camera)) => build.zoom(document, &camera, notches),
                    None => self.fly.change_speed(notches),
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn is_in_dialog(&self) -> bool {
        self.save_dialog.is_asking() || self.open_dialog.is_open()
    }

    pub(super) fn mouse_moved(&mut self, reported: (f64, f64)) {
        let (right, down) = self.pointer.motion(reported.into()).into();
        let speed = if self.has_mouse { self.preferences.mouse_speed } else { 0.0 };
        self.fly.turn((
            right * speed,
            down * if self.preferences.invert_look { -speed } else { speed },
        ));
    }

    fn key(&mut self, event: &KeyEvent, is_typing: bool) -> anyhow::Result<()> {
        use KeyCode as K;
        const DIGITS: [K; 9] = [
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
        let PhysicalKey::Code(key) = event.physical_key else { return Ok(()) };
        let is_pressed = event.state == ElementState::Pressed;
        if let Some(action) = self.panel.rebinding.take_if(|_| is_pressed) {
            if key != K::Escape {
                self.preferences.bind(action, key);
            }
            return Ok(());
        }
        let action = self.preferences.action(key).filter(|_| is_pressed && !is_typing);
        self.held.set(key, action);
        let digit = DIGITS.iter().position(|&digit| digit == key);
        // Actions go by where keys are, and undo by what is printed on them.
        match (action, event.logical_key.to_text(), digit) {
            _ if !is_pressed => {}
            _ if key == K::Escape => return if event.repeat { Ok(()) } else { self.escape() },
            _ if is_typing => {}
            (Some(action), ..) if !event.repeat => return self.act(action),
            (None, Some("z" | "Z"), _) => drop(self.stage.engine.document.undo()?),
            (None, Some("y" | "Y"), _) => drop(self.stage.engine.document.redo()?),
            (None, ..) if key == K::Digit0 && !event.repeat => self.block_tool.next_row(),
            (None, _, Some(digit)) => match &mut self.build {
                Some(build) => build.choose(digit),
                None => self.block_tool.choose(digit),
            },
            _ => {}
        }
        Ok(())
    }

    /// Backs out of the innermost thing, and last of all out of the window.
    fn escape(&mut self) -> anyhow::Result<()> {
        let was_typing = self.interface.stop_typing();
        match () {
            () if self.save_dialog.is_asking() => self.save_dialog.dismiss(),
            () if self.open_dialog.is_open() => self.open_dialog.dismiss(),
            () if self.console.is_open => self.console.is_open = false,
            () if was_typing => {}
            () if self.has_mouse => self.take_mouse(false),
            () if self.build.as_mut().is_some_and(BuildMode::put_down) => {}
            () => self.leave(Then::Close)?,
        }
        Ok(())
    }

    fn act(&mut self, action: Action) -> anyhow::Result<()> {
        let document = &mut self.stage.engine.document;
        match (action, &mut self.build) {
            (Action::Build, _) => self.set_building(self.build.is_none())?,
            (Action::Turn, Some(build)) => build.turn(document)?,
            (Action::Demolish, Some(build)) => build.remove(document)?,
            (Action::Occupancy, Some(build)) => build.toggle_occupancy(),
            (Action::Walk, None) => self.fly.toggle_walking(&document.world),
            (Action::Screenshot, _) => self.screen.wants_shot = true,
            (Action::Help, _) => {
                (self.hud.shows_help, self.panel.is_open) = (!self.hud.shows_help, false)
            }
            (Action::Panel, _) => {
                (self.hud.shows_help, self.panel.is_open) = (false, !self.panel.is_open)
            }
            (Action::Console, _) => self.console.is_open = true,
            (Action::Open, _) => self.open_dialog.open(),
            (Action::Save, _) => self.save_dialog.save_or_ask(&mut self.stage.engine),
            (Action::Freeze, _) => self.frozen = self.frozen.xor(Some(self.pose().eye)),
            (Action::View, _) => {
                let mut views = ViewChoice::value_variants()
                    .iter()
                    .cycle()
                    .skip_while(|&&view| view != self.stage.view);
                self.stage.view = views.nth(1).copied().unwrap_or(self.stage.view);
            }
            _ => {}
        }
        if self.console.is_open || self.is_in_dialog() || action == Action::Panel {
            self.take_mouse(false);
        }
        Ok(())
    }

    pub(super) fn set_building(&mut self, builds: bool) -> anyhow::Result<()> {
        let pose = self.pose();
        if let Some(mut old) = self.build.take() {
            self.screen.renderer().apply([old.leave()]);
            self.fly = Fly::new(pose);
            self.stage.overlay = None;
            self.stage.props.clear();
        }
        if builds {
            self.take_mouse(false);
            self.build = Some(BuildMode::new(&mut self.stage.engine.document, pose)?);
        }
        Ok(())
    }

    /// A pack restyles the world, a model joins the palette in build mode, and the rest open.
    pub(super) fn take_dropped(&mut self, path: PathBuf) -> anyhow::Result<()> {
        match &mut self.build {
            _ if has_extension(&path, "toml") => {
                let pack = cuesta_formats::BlockPack::open(path)?;
                self.watcher = super::watcher::Watcher::new(Some(&pack));
                self.set_pack(pack)
            }
            Some(build)
                if has_extension(&path, "vox")
                    || cuesta_minecraft::Schematic::is_schematic(&path) =>
            {
                build.add(self.stage.engine.document.load_blueprint(&path)?);
                Ok(())
            }
            _ => self.leave(Then::Open(path)),
        }
    }

    /// Runs a line of the console.
    pub(super) fn run_line(&mut self, line: &str) {
        let (command, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        let answer = match command.to_lowercase().as_str() {
            _ if is_blank_line(line) => return,
            "help" => {
                Ok(format!("{}, open FILE, go X Y Z, ticks on, ticks off", COMMANDS.join(", ")))
            }
            "open" => {
                self.take_dropped(rest.trim().trim_matches('"').into()).map(|()| "ok".to_owned())
            }
            "go" => self.go_to(rest).map(|()| "ok".to_owned()),
            "ticks" => self.switch_ticks(rest).map(|()| "ok".to_owned()),
            "save" => return self.save_dialog.save_or_ask(&mut self.stage.engine),
            _ => document::run(&mut self.stage.engine.document, line, "".as_ref())
                .map(|answer| answer.to_string()),
        };
        let is_error = answer.is_err();
        self.console.print(answer.unwrap_or_else(|error| format!("{error:#}")), is_error);
    }

    fn switch_ticks(&mut self, word: &str) -> anyhow::Result<()> {
        let is_on = match word.trim().to_lowercase().as_str() {
            "on" => true,
            "off" => false,
            _ => anyhow::bail!("expected: ticks on, or ticks off"),
        };
        self.ticking.switch(&mut self.stage.engine.document, is_on);
        Ok(())
    }

    /// Moves the camera, which keeps looking the same way.
    fn go_to(&mut self, place: &str) -> anyhow::Result<()> {
        let numbers: Option<Vec<f64>> =
            place.split_whitespace().map(|word| word.parse().ok()).collect();
        let eye = numbers.and_then(|numbers| <[f64; 3]>::try_from(numbers).ok()).map(DVec3::from);
        let eye = eye.filter(|eye| eye.is_finite()).context("expected: go X Y Z")?;
        World::check_region(BlockBox::new(BlockPos::containing(eye), BlockPos::containing(eye)))?;
        self.set_building(false)?;
        self.fly.eye = eye;
        self.fly.walker = None;
        Ok(())
    }

    pub(super) fn take_mouse(&mut self, take: bool) {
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
}
