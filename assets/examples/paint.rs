//! Paints the files in `textures/`: `cargo run -p cuesta-assets --example paint`.
//!
//! Every texture is noise that wraps at the tile's edge, sorted into a short ramp of colours.
//! Contrast stays at the scale of a few texels, because a larger feature is what the eye
//! recognises again in the next block.

use fastrand::Rng;
use image::{Rgba, RgbaImage, imageops};

const SIZE: u32 = 16;

const GRASS: &[u32] = &[0x4a772f, 0x538234, 0x5b8b38, 0x64933e, 0x739f47];
const SOIL: &[u32] = &[0x61432c, 0x6f4d33, 0x7a563a, 0x855f41, 0x946e4c];
const ROCK: &[u32] = &[0x6a675f, 0x75726a, 0x7e7b72, 0x88847a, 0x969185];
const GRAVEL: &[u32] = &[0x55514c, 0x726b63, 0x888178, 0x9a8f80, 0xb3ada4];
const SAND: &[u32] = &[0xcdb882, 0xd5c18c, 0xdac794, 0xdfcd9c, 0xe6d6a8];
const SNOW: &[u32] = &[0xe0e7f0, 0xe8eef5, 0xeef2f7, 0xf3f6fa, 0xfafbfd];
const BARK: &[u32] = &[0x43301d, 0x523b23, 0x60462a, 0x6d5131, 0x7b5d3a];
const LEAF: &[u32] = &[0x28561f, 0x306526, 0x39732b, 0x448233, 0x56953d];
const LAVA: &[u32] = &[0xffd54a, 0xff9d23, 0xf26a14, 0xd4470f, 0xa82d0c, 0x76200d];
const PATH: &[u32] = &[0x6a6154, 0x8b8171, 0x9c9280, 0xa79d8a, 0xb1a794, 0xbcb3a0];
const WATER: &[u32] = &[0x135a86, 0x155e8a, 0x17628e, 0x196692, 0x1f6e99];
const MASONRY: &[u32] = &[0x6f6b64, 0x989389, 0xa39e93, 0xada89c, 0xb9b4a7];
const PLASTER: &[u32] = &[0xdfd3b8, 0xe6dbc2, 0xebe1ca, 0xefe6d1, 0xf4edda];
const TIMBER: &[u32] = &[0x3f2a1a, 0x4a3220, 0x523824, 0x5a3e28, 0x64462e];
const PLANKS: &[u32] = &[0x6b4a28, 0x9c7444, 0xa67d4a, 0xb08752, 0xba925c];
const TILES: &[u32] = &[0x7a2f1e, 0xa8462a, 0xb54f2f, 0xc05a35, 0xca683f];
const SLATE: &[u32] = &[0x2f3d52, 0x465872, 0x4e627e, 0x566b88, 0x617795];
const STRAW: &[u32] = &[0x96763a, 0xab8943, 0xb9974c, 0xc5a456, 0xd2b365];
const WHEAT: &[u32] = &[0xa88a2c, 0xc7a334, 0xd9b63f, 0xe5c54e, 0xf0d66a];

const DRY_GRASS: &[u32] = &[0x8a8a3e, 0x979546, 0xa09c4c, 0xaaa454, 0xb8ae60];
const MOSS: &[u32] = &[0x42653a, 0x4a7040, 0x527845, 0x5a804b, 0x688b55];
const BIRCH: &[u32] = &[0x3d3a35, 0xcfcbbd, 0xdbd8cb, 0xe3e0d4, 0xe8e6dc, 0xefede4];
const FOLIAGE: &[u32] = &[0xa8a8a8, 0xc0c0c0, 0xd2d2d2, 0xe4e4e4, 0xffffff];

/// One value for each texel.
struct Field(Vec<f32>);

impl Field {
    fn from_fn(mut value: impl FnMut(u32, u32) -> f32) -> Self {
        Self((0..SIZE * SIZE).map(|i| value(i % SIZE, i / SIZE)).collect())
    }

    fn at(&self, x: u32, y: u32) -> f32 {
        self.0[(y % SIZE * SIZE + x % SIZE) as usize]
    }

    /// The mean over a `wide` by `tall` window centred on each texel.
    fn blurred(&self, wide: u32, tall: u32) -> Self {
        Self::from_fn(|x, y| {
            let left = x + SIZE - wide / 2;
            let top = y + SIZE - tall / 2;
            let sum: f32 = (0..wide * tall).map(|i| self.at(left + i % wide, top + i / wide)).sum();
            sum / (wide * tall) as f32
        })
    }

    /// Clumps of about `wide` by `tall` texels, with no larger blotches and some `grain` on top.
    fn noise(rng: &mut Rng, wide: u32, tall: u32, grain: f32) -> Self {
        let clumps = Self::from_fn(|_, _| rng.f32()).blurred(wide, tall);
        let blotches = clumps.blurred(5, 5);
        let contrast = ((wide * tall) as f32).sqrt();
        Self::from_fn(|x, y| (clumps.at(x, y) - blotches.at(x, y)) * contrast + grain * rng.f32())
    }

    /// The distance to the nearest border between nine jittered cells.
    fn cells(rng: &mut Rng) -> Self {
        let size = SIZE as f32;
        let mut place = |slot: u32| (slot as f32 + 0.8 * rng.f32()) * size / 3.0;
        let centres: Vec<_> = (0..9).map(|i| (place(i % 3), place(i / 3))).collect();
        let wrapped = |d: f32| d - size * (d / size).round();
        Self::from_fn(|x, y| {
            let mut distances: Vec<f32> = (centres.iter())
                .map(|(cx, cy)| wrapped(cx - x as f32).hypot(wrapped(cy - y as f32)))
                .collect();
            distances.sort_by(f32::total_cmp);
            distances[1] - distances[0] + 0.5 * rng.f32()
        })
    }

    /// The share of texels whose value is lower than this one's.
    fn rank(&self, x: u32, y: u32) -> f32 {
        self.0.iter().filter(|&&v| v < self.at(x, y)).count() as f32 / self.0.len() as f32
    }

    fn paint(&self, ramp: &[u32]) -> RgbaImage {
        RgbaImage::from_fn(SIZE, SIZE, |x, y| {
            // Pulled towards the middle of the ramp, so that its ends are accents.
            let t = 2.0 * self.rank(x, y) - 1.0;
            let t = 0.5 + 0.3 * t + 0.199 * t * t * t;
            rgba(ramp[(t * ramp.len() as f32) as usize], 255)
        })
    }
}

fn rgba(color: u32, alpha: u8) -> Rgba<u8> {
    Rgba((color << 8 | u32::from(alpha)).to_be_bytes())
}

/// Soil under a ragged fringe of turf, which casts a thin shadow.
fn grass_side(rng: &mut Rng, ramp: &[u32]) -> RgbaImage {
    let mut side = Field::noise(rng, 2, 2, 0.6).paint(SOIL);
    let turf = Field::noise(rng, 1, 3, 0.4).paint(ramp);
    for x in 0..SIZE {
        let depth = rng.u32(7..10) + rng.u32(0..3);
        for y in 0..depth {
            side[(x, y)] = turf[(x, y)];
        }
        side[(x, depth)] = rgba(SOIL[0], 255);
    }
    side
}

fn wood_top(rng: &mut Rng) -> RgbaImage {
    let bark = Field::noise(rng, 2, 2, 0.5).paint(BARK);
    RgbaImage::from_fn(SIZE, SIZE, |x, y| {
        let dx = (x as f32 - 7.5).abs();
        let dy = (y as f32 - 7.5).abs();
        let ring = (dx.hypot(dy) + dx.max(dy)) * 0.5 + 0.5 * rng.f32();
        if dx.max(dy) > 7.0 {
            return bark[(x, y)];
        }
        rgba([0xb8935a, 0xae8850, 0x96733f][(ring * 1.2) as usize % 3], 255)
    })
}

fn leaves(rng: &mut Rng, ramp: &[u32]) -> RgbaImage {
    let clumps = Field::noise(rng, 2, 2, 0.7);
    let mut image = clumps.paint(ramp);
    for (x, y, texel) in image.enumerate_pixels_mut() {
        if clumps.rank(x, y) < 0.1 {
            *texel = Rgba([0; 4]);
        }
    }
    image
}

fn glass() -> RgbaImage {
    RgbaImage::from_fn(SIZE, SIZE, |x, y| match (x, y) {
        (0, _) | (_, 0) => rgba(0xe4f3f7, 215),
        (15, _) | (_, 15) => rgba(0xa9cbd6, 215),
        (2..=5, _) if x + y == 7 => rgba(0xffffff, 130),
        (10..=12, _) if x + y == 23 => rgba(0xffffff, 100),
        _ => rgba(0xc4e4ee, 48),
    })
}

fn water(rng: &mut Rng) -> RgbaImage {
    let mut image = Field::noise(rng, 3, 2, 0.2).paint(WATER);
    image.pixels_mut().for_each(|texel| texel[3] = 204);
    image
}

/// Staggered courses of `wide` by `tall` pieces, each of its own shade, with the ramp's first colour
/// in the joints.
fn courses(rng: &mut Rng, wide: u32, tall: u32, ramp: &[u32]) -> RgbaImage {
    let shades = Field::from_fn(|_, _| rng.f32());
    let grain = Field::noise(rng, 3, 1, 0.5);
    RgbaImage::from_fn(SIZE, SIZE, |x, y| {
        let along = (x + y / tall * (wide / 2 + wide / 16)) % SIZE;
        let shade = 0.6 * shades.at(along / wide, y / tall) + 0.399 * grain.rank(x, y);
        let is_joint = along.is_multiple_of(wide) || y % tall == tall - 1;
        rgba(ramp[if is_joint { 0 } else { 1 + (shade * 4.0) as usize }], 255)
    })
}

/// Four panes in a frame. `pane` is their colour, from the top down.
fn glazed(frame: u32, pane: [u32; 3]) -> RgbaImage {
    RgbaImage::from_fn(SIZE, SIZE, |x, y| match (x, y) {
        (0 | 7 | 8 | 15, _) | (_, 0 | 7 | 8 | 15) => rgba(frame, 255),
        _ => rgba(pane[((x % 8 + 2 * (y % 8)) / 7) as usize], 255),
    })
}

/// Blades that lean apart, up to `tallest` texels, and lighter towards their tips.
fn tuft(rng: &mut Rng, ramp: &[u32], tallest: u32) -> RgbaImage {
    let mut image = RgbaImage::new(SIZE, SIZE);
    for root in (2..14).filter(|root| root % 4 != 0) {
        let height = rng.u32(tallest / 2..=tallest);
        let lean = (root as f32 - 7.5) / 24.0 + 0.2 * rng.f32() - 0.1;
        for up in 0..height {
            let x = (root as f32 + lean * (up * up) as f32 / tallest as f32 + 0.5) as u32;
            image[(x.min(SIZE - 1), SIZE - 1 - up)] =
                rgba(ramp[(1 + 4 * up / height) as usize], 255);
        }
    }
    image
}

/// Three blooms over a low tuft.
fn flowers(rng: &mut Rng, petal: u32, heart: u32) -> RgbaImage {
    let mut image = tuft(rng, GRASS, 5);
    for (x, y) in [(3, 8), (8, 5), (12, 9)] {
        (y..SIZE).for_each(|stem| image[(x, stem)] = rgba(GRASS[0], 255));
        for (dx, dy) in [(0, 1), (2, 1), (1, 0), (1, 2), (0, 0), (2, 0)] {
            image[(x + dx - 1, y + dy - 1)] = rgba(petal, 255);
        }
        image[(x, y)] = rgba(heart, 255);
    }
    image
}

/// Upright boards in a dark frame, as tall as `blocks`. `detail` gives the texels that are something else.
fn boarded(rng: &mut Rng, blocks: u32, detail: impl Fn(u32, u32) -> Option<Rgba<u8>>) -> RgbaImage {
    let boards = Field::noise(rng, 1, 6, 0.3).paint(&PLANKS[1..]);
    let frame = Field::noise(rng, 2, 2, 0.5).paint(&BARK[2..]);
    let last_row = blocks * SIZE - 1;
    RgbaImage::from_fn(SIZE, blocks * SIZE, |x, y| {
        let is_frame = x.min(SIZE - 1 - x) < 2 || y.min(last_row - y) < 2;
        detail(x, y).unwrap_or(match x % 4 {
            _ if is_frame => frame[(x, y % SIZE)],
            1 if x < 13 => rgba(PLANKS[0], 255),
            _ => boards[(x, y % SIZE)],
        })
    })
}

/// Two blocks tall, with four small lights, iron straps and a brass knob.
fn door(rng: &mut Rng) -> RgbaImage {
    boarded(rng, 2, |x, y| match (x, y) {
        (4..=6 | 9..=11, 4..=6 | 8..=10) => Some(Rgba([0; 4])),
        (3..=12, 3..=11) => Some(rgba(BARK[2], 255)),
        (0..=6, 14 | 26) => Some(rgba(0x34363b, 255)),
        (12..=13, 17) => Some(rgba(0xf0c94a, 255)),
        (12..=13, 18) => Some(rgba(0xb08a2a, 255)),
        _ => None,
    })
}

fn trapdoor(rng: &mut Rng) -> RgbaImage {
    boarded(rng, 1, |x, y| match (x, y) {
        (3 | 12, 0..=6) | (6..=9, 12) | (6 | 9, 11) => Some(rgba(0x34363b, 255)),
        _ => None,
    })
}

/// Two rails, with a rung in every four texels.
fn ladder(rng: &mut Rng) -> RgbaImage {
    let wood = Field::noise(rng, 2, 2, 0.5).paint(&PLANKS[1..]);
    RgbaImage::from_fn(SIZE, SIZE, |x, y| match (x, y % 4) {
        (1..=14, 1) | (2 | 12, _) => wood[(x, y)],
        (1..=14, 2) | (3 | 13, _) => rgba(PLANKS[0], 255),
        _ => Rgba([0; 4]),
    })
}

/// Two texels wide and eleven tall, in the middle of the foot of its picture.
fn torch() -> RgbaImage {
    RgbaImage::from_fn(SIZE, SIZE, |x, y| match y {
        0..=5 => rgba(0xfff6c8, 255),
        6 => rgba([0xffd54a, 0xffe98a][x as usize % 2], 255),
        7 => rgba([0xff9d23, 0xf2781a][x as usize % 2], 255),
        8 => rgba(0x3a2414, 255),
        _ => rgba(BARK[2 + (x + y / 2) as usize % 2], 255),
    })
}

/// Pale glass in four lights, with thin bars.
fn pane() -> RgbaImage {
    RgbaImage::from_fn(SIZE, SIZE, |x, y| match (x, y) {
        (0 | 15, _) | (_, 0 | 15) => rgba(0xe4ebe8, 245),
        (7 | 8, _) | (_, 7) => rgba(0xcfd8d6, 235),
        _ if (x % 8 + y % 8) == 6 => rgba(0xffffff, 130),
        _ => rgba(0xa8d4e8, 70),
    })
}

fn main() -> image::ImageResult<()> {
    let rng = &mut Rng::with_seed(7);
    let door = door(&mut Rng::with_seed(8));
    let textures = [
        ("grass_top", Field::noise(rng, 2, 2, 0.9).paint(GRASS)),
        ("grass_side", grass_side(rng, GRASS)),
        ("soil", Field::noise(rng, 2, 2, 0.6).paint(SOIL)),
        ("rock", Field::noise(rng, 4, 2, 0.35).paint(ROCK)),
        ("lava", Field::cells(rng).paint(LAVA)),
        ("path", Field::cells(rng).paint(PATH)),
        ("sand", Field::noise(rng, 2, 1, 1.0).paint(SAND)),
        ("snow", Field::noise(rng, 3, 3, 0.5).paint(SNOW)),
        ("wood_side", Field::noise(rng, 1, 6, 0.25).paint(BARK)),
        ("wood_top", wood_top(rng)),
        ("leaves", leaves(rng, LEAF)),
        ("glass", glass()),
        ("water", water(rng)),
        ("masonry", courses(rng, 8, 4, MASONRY)),
        ("plaster", Field::noise(rng, 3, 3, 0.6).paint(PLASTER)),
        ("timber", Field::noise(rng, 1, 6, 0.3).paint(TIMBER)),
        ("planks", courses(rng, 16, 4, PLANKS)),
        ("tiles", courses(rng, 4, 8, TILES)),
        ("slate", courses(rng, 8, 4, SLATE)),
        ("thatch", Field::noise(rng, 1, 5, 0.4).paint(STRAW)),
        ("wheat", Field::noise(rng, 1, 3, 0.9).paint(WHEAT)),
        ("window", glazed(0x523824, [0x8fb9d4, 0x4f7fa3, 0x35597a])),
        ("lamp", glazed(0x5a3e28, [0xfff3c4, 0xffdd87, 0xffc45c])),
        ("dry_grass_top", Field::noise(rng, 2, 2, 0.9).paint(DRY_GRASS)),
        ("dry_grass_side", grass_side(rng, DRY_GRASS)),
        ("moss_top", Field::noise(rng, 2, 2, 0.9).paint(MOSS)),
        ("moss_side", grass_side(rng, MOSS)),
        ("birch_side", Field::noise(rng, 4, 1, 0.3).paint(BIRCH)),
        ("foliage", leaves(rng, FOLIAGE)),
        ("tall_grass", tuft(rng, GRASS, 12)),
        ("dry_tuft", tuft(rng, DRY_GRASS, 14)),
        ("crop", tuft(rng, WHEAT, 16)),
        ("poppy", flowers(rng, 0xd8352a, 0x3a1c14)),
        ("daisy", flowers(rng, 0xf6f3e8, 0xf0c030)),
        ("cornflower", flowers(rng, 0x5a7fe0, 0x2f3f9a)),
        ("gravel", Field::noise(rng, 2, 2, 0.8).paint(GRAVEL)),
        ("door_upper", imageops::crop_imm(&door, 0, 0, SIZE, SIZE).to_image()),
        ("door_lower", imageops::crop_imm(&door, 0, SIZE, SIZE, SIZE).to_image()),
        ("trapdoor", trapdoor(rng)),
        ("ladder", ladder(rng)),
        ("torch", torch()),
        ("pane", pane()),
        ("fence", Field::noise(rng, 1, 4, 0.4).paint(&PLANKS[1..])),
    ];
    for (name, image) in textures {
        image.save(format!("{}/textures/{name}.png", env!("CARGO_MANIFEST_DIR")))?;
    }
    Ok(())
}
