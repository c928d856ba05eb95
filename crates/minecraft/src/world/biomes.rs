//! The colours that biomes give to grass, leaves and water.

use std::{io, sync::LazyLock};

use cuesta_world::{PlaceTint, glam::Vec3};
use image::RgbaImage;
use rustc_hash::FxHashMap;

use crate::{Resources, tables::rows};

/// The built-in colours where it is hot and wet, hot and dry, and cold.
const GRASS: [[u8; 3]; 3] = [[0x48, 0xb4, 0x34], [0xb0, 0xa6, 0x50], [0x74, 0xa4, 0x86]];
const FOLIAGE: [[u8; 3]; 3] = [[0x2c, 0xa4, 0x18], [0x9c, 0x94, 0x30], [0x5c, 0x94, 0x70]];
/// That of most biomes.
const WATER: [u8; 3] = [0x3f, 0x76, 0xe4];

/// A row of the table.
#[derive(Clone, Copy)]
pub(super) struct Biome(u8);

/// The biome at the surface of a chunk, at every fourth z and x.
pub(super) type ChunkBiomes = [Biome; 16];

struct Facts {
    name: &'static str,
    id: Option<i32>,
    temperature: f32,
    rainfall: f32,
    /// Of grass, foliage and water, where that does not come from the climate.
    fixed: [Option<[u8; 3]>; 3],
}

static TABLE: LazyLock<Vec<Facts>> = LazyLock::new(|| {
    let row = |row: &'static str| {
        let fields: Vec<&str> = row.split('\t').collect();
        let [name, id, temperature, rainfall, grass, foliage, water] = fields.try_into().ok()?;
        let color =
            |decimal: &str| decimal.parse().ok().map(u32::to_be_bytes).map(|[_, color @ ..]| color);
        let (temperature, rainfall) = (temperature.parse().ok()?, rainfall.parse().ok()?);
        Some(Facts {
            name,
            id: id.parse().ok(),
            temperature,
            rainfall,
            fixed: [grass, foliage, water].map(color),
        })
    };
    rows(include_str!("../../data/biomes.tsv"))
        .map(|line| row(line).expect("the table is sound"))
        .collect()
});

static BY_NAME: LazyLock<FxHashMap<&str, Biome>> =
    LazyLock::new(|| (0..).zip(&*TABLE).map(|(row, facts)| (facts.name, Biome(row))).collect());
static BY_ID: LazyLock<FxHashMap<i32, Biome>> = LazyLock::new(|| {
    (0..).zip(&*TABLE).filter_map(|(row, facts)| Some((facts.id?, Biome(row)))).collect()
});

impl Biome {
    /// It also stands for any that is not known, such as a mod's.
    pub(super) fn plains() -> Self {
        BY_NAME["plains"]
    }

    pub(super) fn named(name: &str) -> Self {
        BY_NAME.get(name.trim_start_matches("minecraft:")).copied().unwrap_or_else(Self::plains)
    }

    pub(super) fn numbered(id: i32) -> Self {
        BY_ID.get(&id).copied().unwrap_or_else(Self::plains)
    }
}

/// Those of grass, foliage and water, for each biome.
pub(super) struct BiomeColors(Vec<[[u8; 3]; 3]>);

impl BiomeColors {
    pub(super) fn new(resources: &Resources) -> io::Result<Self> {
        let (grass_map, foliage_map) =
            (resources.color_map("grass")?, resources.color_map("foliage")?);
        let colors = |facts: &Facts| {
            let [grass, foliage, water] = facts.fixed;
            [
                grass.unwrap_or_else(|| facts.by_climate(grass_map.as_ref(), GRASS)),
                foliage.unwrap_or_else(|| facts.by_climate(foliage_map.as_ref(), FOLIAGE)),
                water.unwrap_or(WATER),
            ]
        };
        Ok(Self(TABLE.iter().map(colors).collect()))
    }

    pub(super) fn get(&self, biome: Biome, tint: PlaceTint) -> [u8; 3] {
        let [grass, foliage, water] = self.0[usize::from(biome.0)];
        match tint {
            PlaceTint::Grass => grass,
            PlaceTint::Foliage => foliage,
            PlaceTint::Water => water,
            _ => tint.usual(),
        }
    }
}

impl Facts {
    /// A colour map is a triangle: hot at the left, and wet at the top.
    fn by_climate(&self, map: Option<&RgbaImage>, corners: [[u8; 3]; 3]) -> [u8; 3] {
        let heat = self.temperature.clamp(0.0, 1.0);
        let damp = heat * self.rainfall.clamp(0.0, 1.0);
        if let Some(map) = map {
            let pixel = |share: f32, side: u32| ((1.0 - share) * (side - 1) as f32) as u32;
            let [color @ .., _] =
                map.get_pixel(pixel(heat, map.width()), pixel(damp, map.height())).0;
            return color;
        }
        let [wet, dry, cold] = corners.map(|color| Vec3::from(color.map(f32::from)));
        (wet * damp + dry * (heat - damp) + cold * (1.0 - heat))
            .round()
            .to_array()
            .map(|it| it as u8)
    }
}
