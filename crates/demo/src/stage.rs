//! A world with its streaming and its look: what the window and `render` both draw.

use cuesta_engine::{Document, Engine};
use cuesta_formats::Source;
use cuesta_ground::{Board, Cell, Ground};
use cuesta_mesher::{Batch, GridBox, Pool};
use cuesta_renderer::{
    Culling, GridStyle, Look, Overlay, Pass, Prop, Quality, Renderer, Shading, Table,
};
use cuesta_terrain::{Lens, Quadtree, TerrainError, TerrainOptions};
use glam::{DVec3, IVec3, Vec3Swizzles, dvec3};

use crate::{
    cli::{DISTANCE, Options, ViewChoice},
    document,
    source::Pose,
};

pub(crate) struct Stage {
    pub(crate) engine: Engine,
    pub(crate) pool: Pool,
    settings: TerrainOptions,
    /// These take effect when it streams again.
    pub(crate) distance: f64,
    pub(crate) detail: f64,
    /// Whether that is scaled by size on screen.
    has_lens: bool,
    pub(crate) quality: Quality,
    pub(crate) look: Look,
    pub(crate) hours: f32,
    pub(crate) shadow_distance: f32,
    /// The first viewer.
    eye: DVec3,
    pub(crate) view: ViewChoice,
    pub(crate) culling: Culling,
    /// What the picture is cleared to, in sRGB, in place of the sky.
    pub(crate) background: Option<[u8; 3]>,
    pub(crate) overlay: Option<Overlay>,
    pub(crate) props: Vec<Prop>,
    table: Option<Table>,
    /// What a model stands on, in a view that has a sky.
    floor: Option<Floor>,
}

#[derive(Clone, Copy)]
struct Floor {
    table: Table,
    height: f64,
}

/// The lines of a ground's cells.
pub(crate) fn overlay(ground: &Ground) -> Overlay {
    let grid = ground.layout().grid();
    let style = GridStyle::new().line_color([255, 255, 240, 60]);
    Overlay::new(grid.corner(Cell::default()), grid.cell_size().x, style).cells(grid.cells())
}

/// A mark for every occupied cell that an overlay round `centre` can show.
pub(crate) fn buildings_near(
    ground: &Ground,
    centre: Cell,
    color: [u8; 4],
) -> Vec<([i32; 2], [u8; 4])> {
    let side = Overlay::MARKED_SIDE;
    let square = cuesta_ground::Footprint::rect([side; 2]).expect("that is not too large");
    let square = square.at(centre.offset([-(side as i32) / 2; 2]));
    ground
        .occupancy()
        .obstacles(&square, None)
        .cells
        .into_iter()
        .map(|cell| ([cell.x, cell.z], color))
        .collect()
}

/// The box that a board stands on. Its lines go on from the board's.
fn table(ground: &Ground) -> Option<Table> {
    let grid = ground.layout().grid();
    let size = f64::from(ground.layout().cell_size());
    let cells = grid.cells()?;
    let per_cell = cells[0].max(cells[1]).div_ceil(200);
    let [across, down] = cells.map(|count| count.div_ceil(per_cell) + 4);
    let width = size * f64::from(per_cell);
    let whole = dvec3(across.into(), 2.0, down.into()) * width;
    let corner = grid.corner(Cell::default()) - 2.0 * width;
    let centre = dvec3(corner.x, -f64::from(Board::DEPTH) - whole.y, corner.y) + whole / 2.0;
    let shape = GridBox::new(whole.as_vec3(), [across - 1, 1, down - 1]).ok()?;
    let style =
        GridStyle::new().lines_per_cell(per_cell as u16).line_widths(0.04, 0.03 / per_cell as f32);
    Table::new(shape, centre, style).ok()
}

/// A wide, squared floor that gives a small model its scale, and takes its shadow.
fn floor(document: &Document) -> Option<Floor> {
    const LARGEST_MODEL: u64 = 512;
    const CELLS: u32 = 48;
    let world = &document.world;
    let bounds = world.bounds().filter(|_| world.generator().is_none())?;
    let size = bounds.size().into_iter().max().filter(|&size| size <= LARGEST_MODEL)?;
    let cell = size.div_ceil(2).next_power_of_two() as f64;
    let [low, high] = [bounds.min(), bounds.max()].map(|corner| IVec3::from(corner).as_dvec3());
    let shape = GridBox::new(
        [CELLS, 1, CELLS].map(|cells| cells as f32 * cell as f32),
        [CELLS - 1, 0, CELLS - 1],
    )
    .ok()?;
    let style = GridStyle::new()
        .base_color([112, 122, 134])
        .line_color([235, 242, 250, 50])
        .line_widths(0.007, 0.003)
        .lines_per_cell(8);
    let table =
        Table::new(shape, low.midpoint(high).round().with_y(low.y - cell / 2.0), style).ok()?;
    Some(Floor { table, height: low.y })
}

/// Each seed has its own clouds. Over endless land they cast shadows; on a model they would only darken it.
fn look_of(document: &Document, options: &Options) -> Look {
    match document::source(document) {
        Some(&(Source::Hills(seed, _) | Source::Isles(seed))) => {
            Look::new().clouds(seed).cloud_shadows(true)
        }
        _ => Look::new().clouds(options.world.seed),
    }
}

impl Stage {
    pub(crate) fn new(
        document: Document,
        eye: DVec3,
        options: &Options,
        quality: Quality,
    ) -> anyhow::Result<Self> {
        // By default, the far corner of a map is in view and clear of the fog.
        let far_corner = document.world.bounds().map_or(0.0, |bounds| {
            let [low, high] = [bounds.min(), bounds.max()]
                .map(|corner| (IVec3::from(corner).as_dvec3() - eye).xz().abs());
            low.max(high).length()
        });
        let distance = options
            .world
            .distance
            .unwrap_or((2.0 * far_corner).clamp(DISTANCE, Quadtree::MAX_DISTANCE));
        // A board has few quads, and its buildings need their chunks.
        let usual_detail =
            if document::is_board(&document) { Quality::High } else { quality }.detail();
        let detail = options.world.detail.unwrap_or(usual_detail);
        let mut settings =
            options.world.terrain()?.meshing(options.world.meshing()?.meshlets(true));
        // Players leave regions millions of blocks apart. Those in view are read, and not the void between.
        let width =
            document.world.bounds().map_or(0, |bounds| bounds.size()[0].max(bounds.size()[2]));
        if matches!(document::source(&document), Some(Source::Import(_)))
            && width as f64 > 2.0 * DISTANCE
        {
            settings = settings.far_from_chunks(options.world.distance.unwrap_or(DISTANCE));
        }
        let pool = options.world.pool()?;
        let picture = &options.picture;
        let mut culling = Culling::ALL;
        culling.occlusion = !picture.no_occlusion_culling;
        let look = look_of(&document, options);
        Ok(Self {
            table: table(&document.ground),
            // A camera that the user has placed shows the model alone.
            floor: floor(&document).filter(|_| picture.eye.is_none() && picture.target.is_none()),
            engine: Engine::new(document, &pool, settings.distance(distance).detail(detail))?,
            pool,
            settings,
            distance,
            detail,
            has_lens: options.world.detail.is_none(),
            look,
            hours: picture.time.rem_euclid(24.0) as f32,
            shadow_distance: if picture.no_shadows { 0.0 } else { 20_000.0 },
            quality,
            eye,
            view: picture.view,
            culling,
            background: picture.background,
            overlay: None,
            props: Vec::new(),
        })
    }

    /// Starts from nothing. The renderer must be cleared too.
    pub(crate) fn restream(&mut self) -> anyhow::Result<()> {
        let settings = self.settings.distance(self.distance).detail(self.detail);
        Ok(self.engine.restream(&self.pool, settings)?)
    }

    /// Says what the next updates are for. Unless the command line has given a detail, that then goes by size
    /// on screen.
    pub(crate) fn look_through(&mut self, pose: Pose, fov: f32, size: [u32; 2]) {
        if let Ok(lens) =
            Lens::new(pose.target - pose.eye, fov.into(), self.quality.lens_size(size))
        {
            self.engine.terrain_mut().set_lens(self.has_lens.then_some(lens));
        }
    }

    pub(crate) fn update(&mut self, viewers: &[DVec3]) -> Result<Vec<Batch>, TerrainError> {
        self.eye = viewers.first().copied().unwrap_or(self.eye);
        self.engine.update(viewers)
    }

    fn has_sky(&self) -> bool {
        matches!(self.view, ViewChoice::Shaded | ViewChoice::Levels) && self.background.is_none()
    }

    pub(crate) fn passes(&self) -> &'static [Pass] {
        if self.has_sky() { &Pass::ALL } else { &[Pass::Opaque, Pass::Translucent] }
    }

    /// Tells a renderer all that it needs to know but the meshes.
    pub(crate) fn describe(&self, renderer: &mut Renderer) {
        let shading = match self.view {
            ViewChoice::Shaded => Shading::Shaded,
            ViewChoice::Albedo => Shading::Albedo,
            ViewChoice::Wireframe => Shading::Wireframe,
            ViewChoice::Levels => Shading::Levels,
        };
        let world = &self.engine.document.world;
        let has_horizon = world.generator().is_some_and(|generator| generator.far().is_some());
        let fog = if has_horizon { self.distance as f32 } else { f32::INFINITY };
        renderer.set_blocks(world.registry());
        let look = self
            .look
            .shading(shading)
            .time(self.hours)
            .fog(fog)
            .shadow_distance(self.shadow_distance);
        renderer.set_look(look.submerged(world.depth_in_liquid(self.eye) as f32));
        renderer.set_culling(self.culling);
        renderer.set_overlay(self.overlay.clone());
        let floor = self.floor.filter(|floor| self.has_sky() && self.eye.y > floor.height);
        renderer.set_table(self.table.or(floor.map(|floor| floor.table)));
        renderer.set_props(self.props.iter().copied());
    }
}
