//! An open window, and its frames.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Context;
use cuesta_engine::Document;
use cuesta_formats::BlockPack;
use cuesta_renderer::{Camera, RenderError};
use cuesta_terrain::TerrainError;
use cuesta_world::{BlockKind, BlockPos};
use glam::{DVec3, Vec2};
use serde_json::{Value, json};
use winit::{
    dpi::{LogicalSize, PhysicalSize, Size},
    event_loop::ActiveEventLoop,
    window::Window,
};

use super::{
    block_tool::{self, BlockTool},
    build::BuildMode,
    console::Console,
    controls::{Action, Held, Preferences},
    fly::Fly,
    hud::{self, Hud},
    interface::Interface,
    open_dialog::OpenDialog,
    panel::{Panel, Request},
    pointer::Pointer,
    save_dialog::{SaveDialog, Then},
    ticking::Ticking,
    watcher::Watcher,
};
use crate::{
    cli::{Options, ViewChoice},
    document::{self, LAST_WAIT},
    gpu::{Gpu, Instance, Screen},
    heap::HeapTrimmer,
    output::{free_name, note},
    source::Pose,
    stage::Stage,
};

/// How long a frame waits for a world's file that another program has locked.
const FILE_TIMEOUT: Duration = Duration::from_millis(50);

/// Fields are dropped in order: all that draws to the window goes before it does.
pub(super) struct Viewer<'a> {
    pub(super) screen: Screen,
    gpu: Arc<Gpu>,
    pub(super) interface: Interface,
    pub(super) window: Window,
    options: &'a Options,
    pub(super) preferences: Preferences,
    /// As they are on disk.
    stored: Preferences,
    pub(super) stage: Stage,
    pub(super) fly: Fly,
    pub(super) block_tool: BlockTool,
    pub(super) build: Option<BuildMode>,
    pub(super) hud: Hud,
    pub(super) panel: Panel,
    pub(super) console: Console,
    pub(super) save_dialog: SaveDialog,
    pub(super) open_dialog: OpenDialog,
    pub(super) watcher: Watcher,
    pub(super) ticking: Ticking,
    /// Only with a software driver.
    heap: Option<HeapTrimmer>,
    pub(super) held: Held,
    pub(super) pointer: Pointer,
    pub(super) cursor: Vec2,
    pub(super) has_mouse: bool,
    /// Where the viewer stays for the quadtree while the camera flies on.
    pub(super) frozen: Option<DVec3>,
    pub(super) is_closing: bool,
    /// Whether the user has saved the world or given it up, in order to close.
    has_left: bool,
    is_hidden: bool,
    /// When streaming last found that the file cannot be read.
    unreadable_at: Option<Instant>,
    pub(super) frames: u64,
    opened: Instant,
    /// When the camera last moved.
    clock: Instant,
    /// When the title was last written, and the frames until then.
    pub(super) titled: (Instant, u64),
}

impl<'a> Viewer<'a> {
    pub(super) fn open(
        event_loop: &ActiveEventLoop,
        document: Document,
        options: &'a Options,
    ) -> anyhow::Result<Self> {
        let picture = &options.picture;
        let pose = document::pose(&document, options)?;
        Camera::looking_at(pose.eye, pose.target, picture.fov, [1, 1])?;
        let size: Size = match picture.size {
            Some(size) => PhysicalSize::<u32>::from(size).into(),
            None => LogicalSize::new(1280, 720).into(),
        };
        let attributes = Window::default_attributes().with_title("Cuesta").with_inner_size(size);
        let window =
            event_loop.create_window(attributes).context("the window could not be opened")?;
        let gpu =
            Gpu::new(Instance::for_window(picture.validate, &window)?, picture.device.as_deref())?;
        let quality = gpu.quality(picture);
        let mut interface = Interface::new(&window);
        if gpu.is_software() {
            let text = format!("{} draws in software, so the defaults are lighter", gpu.name);
            note(&text);
            interface.tell(text);
            if picture.size.is_none() {
                let _ = window.request_inner_size(LogicalSize::new(854, 480));
            }
        }
        window.request_redraw();
        let stored = Preferences::load();
        let mut viewer = Self {
            heap: gpu.is_software().then(HeapTrimmer::new),
            watcher: Watcher::new(document::pack(&document)),
            stage: Stage::new(document, pose.eye, options, quality)?,
            screen: Screen::new(&gpu, gpu.samples(picture, quality)?, quality)?,
            gpu,
            interface,
            window,
            options,
            preferences: Preferences { has_seen_help: true, ..stored.clone() },
            stored,
            fly: Fly::new(pose),
            block_tool: BlockTool::default(),
            build: None,
            hud: Hud::default(),
            panel: Panel::default(),
            console: Console::default(),
            save_dialog: SaveDialog::default(),
            ticking: Ticking::default(),
            held: Held::default(),
            open_dialog: OpenDialog::default(),
            pointer: Pointer::default(),
            cursor: Vec2::ZERO,
            has_mouse: false,
            frozen: None,
            is_closing: false,
            has_left: false,
            is_hidden: false,
            unreadable_at: None,
            frames: 0,
            opened: Instant::now(),
            clock: Instant::now(),
            titled: (Instant::now(), 0),
        };
        viewer.hud.shows_help = !viewer.stored.has_seen_help;
        viewer.arrive(pose).map(|()| viewer)
    }

    /// A board opens in build mode, near enough to build on.
    fn arrive(&mut self, mut pose: Pose) -> anyhow::Result<()> {
        self.set_building(false)?;
        self.fly = Fly::new(pose);
        self.frozen = None;
        self.ticking = Ticking::new(&mut self.stage.engine.document).unwrap_or_else(|error| {
            self.interface.complain(error);
            Ticking::default()
        });
        if document::is_board(&self.stage.engine.document) {
            if self.options.picture.eye.is_none() {
                pose.eye = pose.target + (pose.eye - pose.target).clamp_length_max(110.0);
            }
            let build = self.build.insert(BuildMode::new(&mut self.stage.engine.document, pose)?);
            if self.options.picture.eye.is_some() {
                build.orbit.jump_to(pose);
            }
        }
        Ok(())
    }

    pub(super) fn is_done(&self) -> bool {
        self.is_closing
            || super::is_interrupted()
            || self.options.picture.frames.is_some_and(|limit| self.frames >= limit)
    }

    pub(super) fn pose(&self) -> Pose {
        self.build.as_ref().map_or_else(|| self.fly.pose(), |build| build.orbit.pose())
    }

    pub(super) fn camera(&self, size: [u32; 2]) -> Result<Camera, RenderError> {
        let Pose { eye, target } = self.pose();
        Camera::looking_at(eye, target, self.options.picture.fov, size)
    }

    /// Closes, or opens another world, once this one is safe.
    pub(super) fn leave(&mut self, then: Then) -> anyhow::Result<()> {
        let pose = self.pose();
        self.take_mouse(false);
        self.save_dialog
            .leave(&mut self.stage.engine, pose, then)
            .map_or(Ok(()), |then| self.go_on(then))
    }

    fn go_on(&mut self, then: Then) -> anyhow::Result<()> {
        self.is_closing |= then == Then::Close;
        self.has_left = then == Then::Close;
        let (document, news) = match then {
            Then::Open(path) => {
                (document::open_next(&path, self.options)?, format!("opened {}", path.display()))
            }
            Then::Regenerate(seed, relief) => {
                let mut recipe =
                    self.stage.engine.document.recipe().context("it has no recipe")?.clone();
                recipe.source = cuesta_formats::Source::Hills(seed, relief);
                (
                    Document::from_recipe(recipe, self.options.world.simd()?).context("hills")?,
                    format!("seed {seed}"),
                )
            }
            _ => return Ok(()),
        };
        let pose = document::pose(&document, self.options)?;
        let watcher = Watcher::new(document::pack(&document));
        let new = Stage::new(document, pose.eye, self.options, self.stage.quality)?;
        let old = std::mem::replace(&mut self.stage, new);
        self.stage.hours = old.hours;
        self.stage.view = old.view;
        self.stage.shadow_distance = old.shadow_distance;
        self.watcher = watcher;
        self.screen.renderer().clear();
        self.interface.tell(news);
        self.arrive(pose)
    }

    pub(super) fn set_pack(&mut self, pack: BlockPack) -> anyhow::Result<()> {
        self.stage.engine.document.set_pack(pack, self.options.world.simd()?)?;
        self.interface.tell("the block pack was loaded again");
        self.restream()
    }

    /// Meshes everything again.
    pub(super) fn restream(&mut self) -> anyhow::Result<()> {
        self.stage.restream()?;
        self.screen.renderer().clear();
        self.build.as_mut().map(BuildMode::leave);
        Ok(())
    }

    /// The heap, saving, the pack's files, screenshots, preferences and damage.
    pub(super) fn tend(&mut self) {
        if let Some(heap) = &mut self.heap {
            heap.tend();
        }
        if let Some(file) = self.stage.engine.document.file() {
            file.set_timeout(FILE_TIMEOUT);
        }
        match self.stage.engine.take_save_result() {
            Some(Ok(())) => self.interface.tell("saved"),
            Some(Err(error)) => self.interface.complain(error),
            None => {}
        }
        if let Some(Err(error)) = self.watcher.poll().map(|pack| self.set_pack(pack?)) {
            self.interface.complain(error);
        }
        if let Some(shot) = self.screen.shot.take() {
            let name = free_name("".as_ref(), "cuesta", "png");
            match shot.and_then(|image| crate::output::write_png(&name, &image)) {
                Ok(()) => self.interface.tell(format!("saved {}", name.display())),
                Err(error) => self.interface.complain(error),
            }
        }
        if self.stored != self.preferences {
            self.stored = self.preferences.clone();
            self.stored.store().unwrap_or_else(|error| self.interface.complain(error));
        }
        for text in self.stage.engine.document.take_damage_reports() {
            note(&text);
            self.interface.complain(anyhow::Error::msg(text));
        }
    }

    /// A window that is covered or minimised draws nothing, unless its frames are being counted.
    pub(super) fn set_hidden(&mut self, is_hidden: bool) {
        self.is_hidden = is_hidden && self.options.picture.frames.is_none();
        self.window.request_redraw();
    }

    /// One update of the engine. While the file cannot be read, what is shown stays.
    fn stream(&mut self, viewers: &[DVec3]) -> anyhow::Result<()> {
        if self.stage.engine.is_save_due() {
            let pose = self.pose();
            document::keep_pose(&mut self.stage.engine.document, pose);
        }
        match self.stage.update(viewers) {
            Ok(batches) => self.screen.renderer().apply(batches),
            Err(TerrainError::Store(error)) => {
                self.unreadable_at = Some(Instant::now());
                self.interface.complain(error);
            }
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    /// The opaque block that the eye is in. From there, nothing can be seen but the sky.
    fn buried_in(&self) -> Option<&str> {
        let world = &self.stage.engine.document.world;
        let block = world.registry().get(world.get(BlockPos::containing(self.fly.eye))?)?;
        (self.build.is_none() && block.kind() == BlockKind::Opaque).then(|| block.name())
    }

    pub(super) fn frame(&mut self) -> anyhow::Result<()> {
        if self.is_hidden {
            self.window.set_title("Cuesta | hidden");
            return Ok(());
        }
        let seconds = std::mem::replace(&mut self.clock, Instant::now()).elapsed().as_secs_f64();
        self.panel.note_frame(seconds);
        let seconds = seconds.min(0.25);
        self.tend();
        let ticked = self.ticking.advance(&mut self.stage.engine.document, seconds);
        ticked.unwrap_or_else(|error| self.interface.complain(error));
        match &mut self.build {
            Some(build) => build.advance(&self.stage.engine.document, self.held.wish(), seconds),
            None => {
                let moved =
                    self.fly.advance(&self.stage.engine.document.world, &self.held, seconds);
                moved.unwrap_or_else(|error| self.interface.complain(error));
            }
        }
        let key = self.preferences.key_name(Action::Walk);
        let hint = self.buried_in().map(|block| format!("inside {block}; {key} climbs out"));
        self.interface.set_hint(hint);
        let size: [u32; 2] = self.window.inner_size().into();
        let camera = self.camera(size.map(|side| side.max(1)))?;
        let (ctx, input) = self.interface.begin(&self.window);
        let output = ctx.run_ui(input, |_| self.show(&ctx, &camera));
        let drawing = self.interface.end(&self.window, output, self.has_mouse);

        let aimed = block_tool::aim(&self.stage.engine.document.world, &self.fly).ok().flatten();
        let aimed = aimed.filter(|_| self.has_mouse);
        let look = self.stage.look.outline(aimed.map(|hit| hit.pos)).marker(self.frozen);
        self.stage.look = look.seconds(self.opened.elapsed().as_secs_f64());
        let is_aiming = !self.interface.covers(self.cursor);
        let meshing = self.options.world.meshing()?;
        let ghost = self
            .build
            .as_mut()
            .and_then(|build| build.dress(&mut self.stage, &camera, is_aiming, meshing));
        let Pose { eye, target } = self.pose();
        let viewers = [self.frozen.unwrap_or(eye), target];
        let viewers = &viewers[..if self.build.is_some() && self.frozen.is_none() { 2 } else { 1 }];
        if self.frozen.is_none() {
            self.stage.look_through(Pose { eye, target }, self.options.picture.fov, size);
        }
        self.stream(viewers)?;
        self.screen.renderer().apply(ghost);
        // An update does a little, for quick frames. Between slow ones there is time for many.
        let start = Instant::now();
        let spare = Duration::from_secs_f64((seconds - 0.05).max(0.0) / 2.0);
        let is_readable =
            |viewer: &Self| viewer.unreadable_at.is_none_or(|at| at.elapsed().as_secs() > 0);
        while start.elapsed() < spare
            && !self.stage.engine.terrain().is_settled()
            && is_readable(self)
        {
            self.stage.engine.terrain().wait();
            self.stream(viewers)?;
        }

        let camera = |size| Camera::looking_at(eye, target, self.options.picture.fov, size);
        if self.screen.draw(
            (size, self.preferences.vsync),
            &self.stage,
            camera,
            &drawing,
            &self.window,
        )? {
            self.frames += 1;
        } else {
            // Minimised: nothing paces the loop.
            std::thread::sleep(Duration::from_millis(20));
        }
        self.write_title();
        self.window.request_redraw();
        Ok(())
    }

    fn show(&mut self, ctx: &egui::Context, camera: &Camera) {
        if self.stage.view != ViewChoice::Albedo {
            match &mut self.build {
                Some(build) => {
                    let shown =
                        build.show(ctx, &mut self.stage.engine.document, camera, &self.preferences);
                    shown.unwrap_or_else(|error| self.interface.complain(error));
                }
                None => self.hud.hotbar(
                    ctx,
                    self.stage.engine.document.world.registry(),
                    &self.block_tool,
                ),
            }
            if self.has_mouse {
                hud::crosshair(ctx);
            }
            self.hud.progress(ctx, self.stage.engine.terrain().stats().pending);
            self.hud.help(ctx, &self.preferences);
            if self.may_have_no_title() {
                hud::status(ctx, &self.status());
            }
            self.interface.show_message(ctx);
        }
        let done = match self.panel.show(
            ctx,
            &mut self.stage,
            self.screen.renderer(),
            &mut self.preferences,
            &mut self.ticking,
        ) {
            Some(Request::Restream) => self.restream(),
            Some(Request::Regenerate(seed, relief)) => self.leave(Then::Regenerate(seed, relief)),
            None => Ok(()),
        };
        done.unwrap_or_else(|error| self.interface.complain(error));
        if let Some(Err(error)) = self.open_dialog.show(ctx).map(|path| self.take_dropped(path)) {
            self.interface.complain(error);
        }
        let pose = self.pose();
        let is_asking = self.save_dialog.is_asking();
        if let Some(Err(error)) =
            self.save_dialog.show(ctx, &mut self.stage.engine, pose).map(|then| self.go_on(then))
        {
            self.interface.complain(error);
        }
        if let Some(line) =
            (self.console.is_open && !is_asking).then(|| self.console.show(ctx)).flatten()
        {
            self.run_line(&line);
        }
    }

    /// Saves, releases everything, and says where the flight ended.
    pub(super) fn close(mut self) -> anyhow::Result<Value> {
        let pose = self.pose();
        let document = &mut self.stage.engine.document;
        if let Some(file) = document.file() {
            file.set_timeout(LAST_WAIT);
        }
        // Unless the user was asked, edits that have no file get one rather than being lost.
        let needs_file = document.file().is_none() && self.options.picture.frames.is_none();
        if !self.has_left && needs_file && document.world.has_unsaved() {
            let name = free_name("".as_ref(), "world", "cuesta");
            document.create_file(&name).map_err(|error| document.rescue(error))?;
            note(&format!("the world is saved as {}", name.display()));
        }
        let buildings = document.ground.buildings().len();
        if !self.has_left {
            document::keep_pose(document, pose);
            self.stage.engine.close()?;
        }
        let report = json!({
            "device": self.gpu.name,
            "frames": self.frames,
            "eye": pose.eye.to_array(),
            "target": (pose.eye + (pose.target - pose.eye).normalize()).to_array(),
            "changed": self.block_tool.changed,
            "buildings": buildings,
        });
        drop(self.screen);
        self.gpu.close()?;
        Ok(report)
    }
}
