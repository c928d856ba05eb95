//! The block textures that ship with Cuesta, compiled in so that a program needs no file beside it.
//!
//! Each is a 16×16 PNG, painted by `examples/paint.rs`. Most programs get them through
//! `cuesta_world::Registry::standard`.
//!
//! ```
//! assert!(cuesta_assets::ROCK.starts_with(b"\x89PNG"));
//! ```

macro_rules! textures {
    ($($name:ident = $file:literal,)*) => {$(
        #[doc = concat!("The bytes of `", $file, "`.")]
        pub const $name: &[u8] = include_bytes!(concat!("../textures/", $file));
    )*};
}

textures! {
    GLASS = "glass.png",
    GRASS_SIDE = "grass_side.png",
    GRASS_TOP = "grass_top.png",
    LAVA = "lava.png",
    LEAVES = "leaves.png",
    PATH = "path.png",
    ROCK = "rock.png",
    SAND = "sand.png",
    SNOW = "snow.png",
    SOIL = "soil.png",
    WATER = "water.png",
    WOOD_SIDE = "wood_side.png",
    WOOD_TOP = "wood_top.png",
}
