//! Cuesta in a plain ash and winit app, with dynamic rendering and reversed depth.
//!
//! `cargo run --release --example embed [FRAMES]`. The app draws its own spinning cube, which hides
//! the terrain and is hidden by it. Every line that concerns Cuesta is in this file, and is marked.
#![allow(unsafe_code, reason = "Vulkan calls")]

mod cube;
mod screen;

use anyhow::Result;
use cuesta_mesher::{Pool, Simd}; // cuesta
use cuesta_renderer::{Camera, Look, Pass, Renderer, RendererOptions, Target}; // cuesta
use cuesta_terrain::{HeightSource, Hills, Landscape, Terrain, TerrainOptions}; // cuesta
use cuesta_world::{Registry, World}; // cuesta
use glam::{DVec3, Mat4, dvec3};
use winit::{
    application::ApplicationHandler,
    dpi::PhysicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    window::{Window, WindowId},
};

use self::{cube::Cube, screen::Screen};

const EYE: DVec3 = dvec3(0.0, 150.0, 0.0);
const TARGET: DVec3 = dvec3(100.0, 110.0, -100.0);

struct Game {
    renderer: Renderer, // cuesta
    terrain: Terrain,   // cuesta
    world: World,       // cuesta
    cube: Cube,
    cube_place: DVec3,
    screen: Screen,
    window: Window,
    frame: u64,
}

impl Game {
    fn new(event_loop: &ActiveEventLoop) -> Result<Self> {
        let attributes = Window::default_attributes().with_title("embed");
        let window =
            event_loop.create_window(attributes.with_inner_size(PhysicalSize::new(640, 360)))?;
        let features = Renderer::required_features(); // cuesta
        let screen = Screen::new(&window, &features)?;

        let options = RendererOptions::new(Target::new(screen::COLOR, screen::DEPTH)); // cuesta
        let options = options.frames_in_flight(screen::FRAMES).enabled_features(&features); // cuesta
        let Screen { instance, physical_device, device, .. } = &screen;
        // SAFETY: the device has those features and dynamic rendering, and is destroyed last.
        let mut renderer = unsafe { Renderer::new(instance, *physical_device, device, options)? }; // cuesta
        renderer.set_look(Look::new().fog(32_768.0).clouds(6)); // cuesta

        let (hills, registry) = (Hills::new(6, Simd::detect()), Registry::standard()); // cuesta
        let ground = hills.height(100, -100); // cuesta
        let landscape = Landscape::hills(6, &registry)?; // cuesta
        let mut world = World::generated(registry, landscape); // cuesta
        let pool = Pool::new(Pool::default_workers())?; // cuesta
        let mut terrain = Terrain::new(&world, &pool, TerrainOptions::new().detail(2.0))?; // cuesta
        // A loading screen would go here. Without this, the land fills in as frames go by.
        while !terrain.is_settled() {
            renderer.apply(terrain.update(&mut world, &[EYE])?); // cuesta
            terrain.wait(); // cuesta
        }
        let cube = Cube::new(device)?;
        let cube_place = dvec3(100.0, ground.into(), -100.0);
        Ok(Self { renderer, terrain, world, cube, cube_place, screen, window, frame: 0 })
    }

    fn draw(&mut self) -> Result<()> {
        let Some(frame) = self.screen.begin(self.window.inner_size().into())? else {
            return Ok(());
        };
        let cmd = frame.cmd;
        let renderer = &mut self.renderer;
        let camera = Camera::looking_at(EYE, TARGET, 60.0, frame.size)?; // cuesta
        renderer.set_blocks(self.world.registry()); // cuesta
        renderer.apply(self.terrain.update(&mut self.world, &[EYE])?); // cuesta

        // The app's own things are placed relative to the camera, as Cuesta's are.
        let place = Mat4::from_translation((self.cube_place - EYE).as_vec3());
        let spin = Mat4::from_rotation_y(self.frame as f32 * 0.02) * Mat4::from_rotation_x(0.6);
        let to_clip = camera.to_clip(); // cuesta

        // SAFETY: `cmd` is recording, the frame before last has finished, and the pass is the target.
        unsafe {
            renderer.cmd_upload(cmd, self.frame)?; // cuesta
            let view = renderer.cmd_prepare(cmd, &camera)?; // cuesta
            self.screen.begin_pass(&frame);
            self.cube.draw(&self.screen.device, cmd, frame.size, to_clip * place * spin);
            for pass in Pass::ALL {
                renderer.cmd_draw(cmd, &view, pass)?; // cuesta
            }
            self.screen.present(frame)?;
        }
        self.frame += 1;
        Ok(())
    }

    fn destroy(self) {
        // SAFETY: nothing is destroyed until the device is idle.
        unsafe {
            let _ = self.screen.device.device_wait_idle();
            self.renderer.destroy(); // cuesta
            self.cube.destroy(&self.screen.device);
            self.screen.destroy();
        }
    }
}

struct App {
    game: Option<Game>,
    frames: u64,
    outcome: Result<()>,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.outcome = Game::new(event_loop).map(|game| self.game = Some(game));
        if self.outcome.is_err() {
            event_loop.exit();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(game) = self.game.as_mut().filter(|_| !event_loop.exiting()) else { return };
        if event == WindowEvent::RedrawRequested {
            self.outcome = game.draw();
        }
        game.window.request_redraw();
        if event == WindowEvent::CloseRequested
            || game.frame >= self.frames
            || self.outcome.is_err()
        {
            event_loop.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.game.take().into_iter().for_each(Game::destroy);
    }
}

fn main() -> Result<()> {
    let frames = std::env::args().nth(1).map_or(Ok(u64::MAX), |frames| frames.parse())?;
    let mut app = App { game: None, frames, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}
