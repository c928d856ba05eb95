//! The default block pack of Cuesta, compiled in so that a program needs no file beside it.
//!
//! Each texture is a 16×16 PNG, painted by `examples/paint.rs`. Programs get them through
//! `cuesta_world::Registry::standard`; this crate has no stable interface of its own.
//!
//! ```
//! assert!(cuesta_assets::file("textures/rock.png").unwrap().starts_with(b"\x89PNG"));
//! ```

/// The text of `pack.toml`.
pub const PACK: &str = include_str!("../pack.toml");
/// The text of `extras.toml`, which has the blocks of `Registry::add_extras`.
pub const EXTRAS: &str = include_str!("../extras.toml");

macro_rules! textures {
    ($($name:ident)*) => {
        [$((
            concat!("textures/", stringify!($name), ".png"),
            include_bytes!(concat!("../textures/", stringify!($name), ".png")).as_slice(),
        )),*]
    };
}

/// The bytes of a picture, by the name that the pack has for it.
pub fn file(name: &str) -> Option<&'static [u8]> {
    let files = textures! {
        glass grass_side grass_top lava leaves path rock sand snow soil water wood_side wood_top
        lamp masonry planks plaster slate thatch tiles timber wheat window
        birch_side dry_grass_side dry_grass_top foliage moss_side moss_top
        cornflower crop daisy dry_tuft poppy tall_grass
        door_lower door_upper fence gravel ladder pane torch trapdoor
    };
    files.into_iter().find(|file| file.0 == name).map(|file| file.1)
}
