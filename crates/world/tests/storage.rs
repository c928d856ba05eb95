//! Chunks, columns and the registry, against plain arrays and hand-made values.

use cuesta_world::{
    Block, BlockId, BlockKind, Chunk, Column, Face, LocalPos, Registry, RegistryError,
    image::{Rgba, RgbaImage},
};
use fastrand::Rng;

#[test]
fn a_chunk_holds_what_an_array_does_however_its_palette_grows() {
    for kinds in [2, 5, 17, 300] {
        let mut rng = Rng::with_seed(kinds.into());
        let places: Vec<LocalPos> = LocalPos::all().collect();
        let (mut chunk, mut plain) = (Chunk::EMPTY, vec![BlockId::AIR; places.len()]);
        for step in 0..20_000 {
            // The first writes overwrite each other, which leaves palette entries to be reused.
            let i = rng.usize(..if step < 500 { 2 } else { places.len() });
            plain[i] = BlockId(rng.u16(..kinds));
            chunk.set(places[i], plain[i]);
        }
        let mut blocks = plain.iter();
        for chunk in [chunk, Chunk::from_fn(|_| *blocks.next().unwrap())] {
            assert!(places.iter().map(|&pos| chunk.get(pos)).eq(plain.iter().copied()));
            assert_eq!(chunk.count(BlockId(1)), plain.iter().filter(|b| b.0 == 1).count() as u64);
        }
    }
}

#[test]
fn a_clone_does_not_see_later_writes() {
    let mut chunk = Chunk::EMPTY;
    let pos = LocalPos::new(1, 2, 3);
    chunk.set(pos, BlockId(1));
    let snapshot = chunk.clone();
    chunk.set(pos, BlockId(2));
    assert_eq!((snapshot.get(pos), chunk.get(pos)), (BlockId(1), BlockId(2)));
}

#[test]
fn eight_kinds_of_block_take_under_half_a_byte_each_and_one_kind_nothing() {
    let chunk = Chunk::from_fn(|pos| BlockId((pos.to_array()[0] % 8).into()));
    assert!(chunk.bytes() < 64 * 64 * 32);
    assert_eq!(Chunk::from_fn(|_| BlockId(4)).as_uniform(), Some(BlockId(4)));
}

#[test]
fn stacks_give_the_blocks_of_their_layers() {
    for seed in 0..4 {
        let mut rng = Rng::with_seed(seed);
        let below = BlockId(seed as u16 % 2);
        let mut layer = || (rng.i32(-100..100), BlockId(rng.u16(..6)));
        let stacks: Vec<[(i32, BlockId); 4]> =
            (0..4096).map(|_| [(-101, below), layer(), layer(), layer()]).collect();
        let stack_at = |x: u8, z: u8| stacks[64 * usize::from(z) + usize::from(x)];
        let column = Column::from_stacks(below, |x, z, stack| {
            for (top, block) in stack_at(x, z) {
                stack.up_to(top, block);
            }
        });
        for (height, pos) in (-3..3).flat_map(|y| LocalPos::all().map(move |pos| (y, pos))) {
            let [x, y, z] = pos.to_array();
            let layer =
                stack_at(x, z).into_iter().find(|(top, _)| 64 * height + i32::from(y) < *top);
            assert_eq!(column.chunk(height).get(pos), layer.map_or(BlockId::AIR, |l| l.1));
        }
    }
}

#[test]
fn stacks_of_absurd_heights_stop_at_the_ends_of_the_world() {
    let column = Column::from_stacks(BlockId(1), |x, _, stack| {
        stack.up_to(if x == 0 { i32::MAX } else { 131_000 }, BlockId(1));
    });
    assert_eq!(column.stored(), 2046..2048);
    assert_eq!(Column::from_stacks(BlockId::AIR, |_, _, _| {}).stored().len(), 0);
}

#[test]
fn the_standard_blocks_have_their_numbers_and_faces() {
    let registry = Registry::standard();
    let names: Vec<&str> = registry.blocks().iter().map(Block::name).collect();
    assert_eq!(
        names[..12].join(" "),
        "air grass soil rock lava path sand snow wood leaves glass water"
    );
    let [grass, soil] = [BlockId(1), BlockId(2)];
    assert_eq!(registry.tile(grass, Face::NegY), registry.tile(soil, Face::PosY));
    assert_ne!(registry.tile(grass, Face::PosY), registry.tile(grass, Face::PosX));
}

#[test]
fn every_tile_is_where_its_rectangle_says_whatever_its_size() {
    let mut registry = Registry::new();
    let color = |i: u32| Rgba([i as u8, 9, 9, 255]);
    let mut add =
        |i: u32| registry.add_texture(&RgbaImage::from_pixel(4 << (i % 3), 4 << (i % 3), color(i)));
    let tiles: Vec<_> = (0..11).map(|i| add(i).unwrap()).collect();
    let image = registry.atlas().image();
    for (i, tile) in (0..).zip(tiles) {
        let [left, top, right, bottom] = registry.atlas().rect(tile);
        let pixel = |t: f32, size: u32| (t * size as f32).round() as u32;
        assert_eq!(image[(pixel(left, image.width()), pixel(top, image.height()))], color(i));
        assert_eq!(
            image[(pixel(right, image.width()) - 1, pixel(bottom, image.height()) - 1)],
            color(i)
        );
    }
}

#[test]
fn colours_have_one_name_each_and_move_no_tile() {
    let mut registry = Registry::standard();
    let atlas = registry.atlas().clone();
    let sienna = registry.resolve("#A0522D").unwrap();
    assert_eq!(registry.resolve("#a0522dff"), Ok(sienna));
    assert_eq!(registry.get(sienna).unwrap().name(), "#a0522d");
    let tinted = registry.resolve("#a0522d80").unwrap();
    assert_eq!(registry.kind(tinted), BlockKind::Translucent);
    assert_eq!(*registry.atlas(), atlas);
    assert!(atlas.tile_image(registry.tile(sienna, Face::PosY)).pixels().all(|p| p.0 == [255; 4]));
    for name in ["#12345", "#+12345", "#gggggg", "", "granite"] {
        assert!(matches!(registry.resolve(name), Err(RegistryError::UnknownName { .. })));
    }
}

#[test]
fn bad_blocks_and_textures_are_refused_and_change_nothing() {
    let mut registry = Registry::standard();
    for (name, kind) in
        [("rock", BlockKind::Opaque), ("#123456", BlockKind::Opaque), ("void", BlockKind::Air)]
    {
        assert!(registry.add(Block::colored(name, kind, [9; 4])).is_err());
    }
    for (width, height) in [(0, 0), (16, 32), (512, 512)] {
        assert!(registry.add_texture(&RgbaImage::new(width, height)).is_err());
    }
    assert_eq!(registry, Registry::standard());
    assert!(Registry::from_strip(&RgbaImage::new(16, 60), &["a", "b", "c", "d"]).is_err());
    assert!(Registry::from_strip(&RgbaImage::new(0, 0), &[]).is_err());
}

#[test]
fn a_registry_takes_65535_kinds_and_no_more() {
    let mut registry = Registry::new();
    let mut add = |i: u32| registry.color((i << 8 | 255).to_be_bytes());
    assert_eq!((1..=65_535).map(&mut add).last(), Some(Ok(BlockId(65_535))));
    assert_eq!(add(65_536), Err(RegistryError::TooManyBlocks));
}
