//! The options that all commands share. Their names are a contract: add to them, and change none.

mod heightmap;

use std::{path::PathBuf, str::FromStr};

use anyhow::Context;
use clap::{Args, ValueEnum, value_parser};
use cuesta_ground::Layout;
use cuesta_mesher::{MeshOptions, Mode, Pool, Simd};
use cuesta_renderer::Quality;
use cuesta_terrain::TerrainOptions;
use glam::DVec3;

use self::heightmap::MapOptions;
pub(crate) use self::heightmap::conversion;

/// The view distance, unless a map reaches further.
pub(crate) const DISTANCE: f64 = 32_768.0;

#[derive(Args)]
pub(crate) struct Options {
    /// Print JSON, and nothing else, on standard output
    #[arg(long, global = true)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) world: WorldOptions,
    #[command(flatten)]
    pub(crate) map: MapOptions,
    #[command(flatten)]
    pub(crate) picture: PictureOptions,
}

#[derive(Args)]
#[command(next_help_heading = "World and meshing")]
pub(crate) struct WorldOptions {
    /// Which hills, isles or blockland, or which forests on a map
    #[arg(long, global = true, value_name = "N", default_value = "1", allow_hyphen_values = true, value_parser = seed)]
    pub(crate) seed: u64,
    /// The cells along a side of the ground board
    #[arg(long, global = true, value_name = "N", default_value = "64", value_parser = value_parser!(u32).range(1..=Layout::MAX_BOARD.into()))]
    pub(crate) cells: u32,
    /// The width of a cell that buildings stand on
    #[arg(long, global = true, value_name = "BLOCKS", default_value = "4", value_parser = value_parser!(u32).range(1..=Layout::MAX_CELL_SIZE.into()))]
    pub(crate) cell_size: u32,
    /// A block pack, over the default one; a saved world keeps it
    #[arg(long, global = true, value_name = "PACK.toml")]
    pub(crate) blocks: Option<PathBuf>,
    /// Of a Minecraft world: overworld, nether, end or namespace:name
    #[arg(long, global = true, value_name = "NAME", default_value = "overworld")]
    pub(crate) dimension: cuesta_minecraft::Dimension,
    /// A Minecraft resource pack or game jar, as a folder or a zip; repeat it to lay more on top
    #[arg(long, global = true, value_name = "PACK")]
    pub(crate) resources: Vec<PathBuf>,
    /// Worker threads; 0 runs jobs inline [default: the cores, less one]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(..=Pool::MAX_WORKERS as i64))]
    pub(crate) workers: Option<u16>,
    /// Which kernels run; auto picks the fastest that the processor has
    #[arg(long, global = true, value_enum, default_value = "auto")]
    simd: SimdChoice,
    /// Merged quads, or one for each exposed face
    #[arg(long, global = true, value_enum, default_value = "greedy")]
    mode: ModeChoice,
    /// No ambient occlusion
    #[arg(long, global = true)]
    no_ao: bool,
    /// No sky light or block light: all is as bright as in the open
    #[arg(long, global = true)]
    no_light: bool,
    /// Whether beyond a finite world is air, or solid so that its outer faces are not made
    #[arg(long, global = true, value_enum, default_value = "open")]
    pub(crate) edges: EdgesChoice,
    /// View distance [default: 32768, or all of a heightmap]
    #[arg(long, global = true, value_name = "BLOCKS", allow_hyphen_values = true, value_parser = finite)]
    pub(crate) distance: Option<f64>,
    /// The quadtree's split factor, 0.5 to 32 [default: by size on screen]
    #[arg(long, global = true, value_name = "K", allow_hyphen_values = true, value_parser = finite)]
    pub(crate) detail: Option<f64>,
    /// The smallest tile, rounded up to 64 times a power of two
    #[arg(long, global = true, value_name = "BLOCKS", default_value = "64")]
    leaf: u32,
    /// Terrain as smooth, vertex-coloured height grids instead of blocks
    #[arg(long, global = true)]
    pub(crate) smooth: bool,
    /// Budget for chunks and meshes together; detail drops to keep within it
    #[arg(long, global = true, value_name = "MIB", default_value = "1024")]
    memory: u32,
}

#[derive(Args)]
#[command(next_help_heading = "Picture")]
pub(crate) struct PictureOptions {
    /// Where the camera is; y is up [default: a good view of the source]
    #[arg(long, global = true, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    pub(crate) eye: Option<DVec3>,
    /// What the camera looks at
    #[arg(long, global = true, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    pub(crate) target: Option<DVec3>,
    /// Vertical field of view
    #[arg(long, global = true, value_name = "DEGREES", default_value = "60", allow_hyphen_values = true, value_parser = angle)]
    pub(crate) fov: f32,
    /// Picture size, up to 16384 a side
    #[arg(long, global = true, value_name = "WxH", value_parser = size)]
    pub(crate) size: Option<[u32; 2]>,
    /// A preset of detail, samples, shadows and reflections [default: by the kind of device; high for render]
    #[arg(long, global = true, value_enum)]
    quality: Option<QualityChoice>,
    /// Samples per pixel [default: 4, or 1 for albedo and at low quality]
    #[arg(long, global = true, value_name = "N", value_parser = samples)]
    pub(crate) msaa: Option<u32>,
    /// What the pixels show
    #[arg(long, global = true, value_enum, default_value = "shaded")]
    pub(crate) view: ViewChoice,
    /// The colour wherever nothing is drawn, in place of the sky
    #[arg(long, global = true, value_name = "RRGGBB", value_parser = color)]
    pub(crate) background: Option<[u8; 3]>,
    /// Switch occlusion culling off; the picture is the same
    #[arg(long, global = true)]
    pub(crate) no_occlusion_culling: bool,
    /// No shadows from the sun
    #[arg(long, global = true)]
    pub(crate) no_shadows: bool,
    /// Time of day
    #[arg(long, global = true, value_name = "HOURS", default_value = "12", allow_hyphen_values = true, value_parser = finite)]
    pub(crate) time: f64,
    /// The Vulkan device whose name contains this [default: the fastest kind]
    #[arg(long, global = true, value_name = "NAME")]
    pub(crate) device: Option<String>,
    /// Vulkan validation, synchronization included; any message fails the run
    #[arg(long, global = true)]
    pub(crate) validate: bool,
    /// Close the window after this many frames
    #[arg(long, global = true, value_name = "N")]
    pub(crate) frames: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum SimdChoice {
    Auto,
    Avx512,
    Avx2,
    Portable,
}

#[derive(Clone, Copy, ValueEnum)]
enum ModeChoice {
    Greedy,
    Culled,
}

#[derive(Clone, Copy, ValueEnum)]
enum QualityChoice {
    /// For software drivers and old laptops
    Low,
    /// For integrated GPUs
    Medium,
    /// For discrete GPUs
    High,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum EdgesChoice {
    Open,
    Closed,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum ViewChoice {
    /// Sun, sky and haze
    Shaded,
    /// The blocks' own colours
    Albedo,
    /// The edges of quads and triangles
    Wireframe,
    /// Tiles tinted by their level
    Levels,
}

impl PictureOptions {
    /// The preset that was asked for, if any was.
    pub(crate) fn quality(&self) -> Option<Quality> {
        self.quality.map(|choice| match choice {
            QualityChoice::Low => Quality::Low,
            QualityChoice::Medium => Quality::Medium,
            QualityChoice::High => Quality::High,
        })
    }
}

impl WorldOptions {
    pub(crate) fn simd(&self) -> anyhow::Result<Simd> {
        Ok(match self.simd {
            SimdChoice::Auto => Simd::detect(),
            SimdChoice::Avx512 => {
                Simd::avx512().context("--simd avx512 cannot be used; try --simd auto")?
            }
            SimdChoice::Avx2 => {
                Simd::avx2().context("--simd avx2 cannot be used; try --simd auto")?
            }
            SimdChoice::Portable => Simd::PORTABLE,
        })
    }

    pub(crate) fn meshing(&self) -> anyhow::Result<MeshOptions> {
        let mode = match self.mode {
            ModeChoice::Greedy => Mode::Greedy,
            ModeChoice::Culled => Mode::Culled,
        };
        Ok(MeshOptions::new().simd(self.simd()?).mode(mode).ambient_occlusion(!self.no_ao))
    }

    pub(crate) fn terrain(&self) -> anyhow::Result<TerrainOptions> {
        let memory = usize::try_from(u64::from(self.memory) << 20).unwrap_or(usize::MAX);
        let settings = TerrainOptions::new()
            .meshing(self.meshing()?)
            .light(!self.no_light)
            .leaf(self.leaf)
            .smooth(self.smooth)
            .memory(memory);
        let settings = self.detail.map_or(settings, |detail| settings.detail(detail));
        Ok(settings.distance(self.distance.unwrap_or(DISTANCE)))
    }

    pub(crate) fn pool(&self) -> anyhow::Result<Pool> {
        Ok(Pool::new(self.workers.map_or_else(Pool::default_workers, usize::from))?)
    }
}

/// Exactly `N` values, with one of `separators` between them.
pub(crate) fn list<T: FromStr, const N: usize>(text: &str, separators: &[char]) -> Option<[T; N]> {
    let values: Option<Vec<T>> =
        text.split(separators).map(|value| value.trim().parse().ok()).collect();
    values?.try_into().ok()
}

fn seed(text: &str) -> Result<u64, &'static str> {
    text.parse()
        .or_else(|_| text.parse().map(i64::cast_unsigned))
        .map_err(|_| "expected a 64-bit whole number")
}

pub(crate) fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|value: &f64| value.is_finite()).ok_or("expected a finite number")
}

fn angle(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (0.01..=179.0).contains(value))
        .ok_or("expected 0.01 to 179 degrees")
}

fn point(text: &str) -> Result<DVec3, &'static str> {
    let point = list::<f64, 3>(text, &[',']).map(DVec3::from);
    point.filter(|point| point.is_finite()).ok_or("expected three finite numbers, such as -5,40,-5")
}

pub(crate) fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let size = list(text, &['x', 'X', '×'])
        .filter(|size| size.iter().all(|side| (1..=16_384).contains(side)));
    size.ok_or("expected a width and a height from 1 to 16384, such as 1280x720")
}

fn samples(text: &str) -> Result<u32, &'static str> {
    text.parse()
        .ok()
        .filter(|&n: &u32| n.is_power_of_two() && n <= 64)
        .ok_or("expected 1, 2, 4, 8, 16, 32 or 64")
}

fn color(text: &str) -> Result<[u8; 3], &'static str> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let well_formed = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let value = u32::from_str_radix(digits, 16).ok().filter(|_| well_formed);
    let [_, r, g, b] =
        value.ok_or("expected six hexadecimal digits, such as ff00ff")?.to_be_bytes();
    Ok([r, g, b])
}
