//! Chunks from flat arrays and back, on every kernel, against `Chunk::get` and `Chunk::set`.

use std::collections::HashSet;

use cuesta_kernel::{
    Simd,
    internal::{Ids, Plane, entry_bit, unpack},
};
use cuesta_world::{
    ArrayError, AxisOrder, BlockId, Chunk, Face, LocalPos, Registry,
    internal::{pack, planes_of},
};
use fastrand::Rng;

const VOLUME: usize = Chunk::VOLUME as usize;

/// Where a block is in an array.
fn offset(pos: LocalPos, order: AxisOrder) -> usize {
    let [x, y, z] = pos.to_array().map(usize::from);
    let [fastest, middle, slowest] = match order {
        AxisOrder::Xyz => [x, y, z],
        AxisOrder::Xzy => [x, z, y],
        AxisOrder::Yxz => [y, x, z],
        AxisOrder::Yzx => [y, z, x],
        AxisOrder::Zxy => [z, x, y],
        AxisOrder::Zyx => [z, y, x],
    };
    fastest + 64 * (middle + 64 * slowest)
}

/// An array with exactly `kinds` ids up to `largest`. It has stretches of one id, of one with specks
/// of others, of a few, and of noise, since each takes its own path through the kernels.
fn array(kinds: usize, largest: u16) -> Vec<u16> {
    let mut rng = Rng::with_seed(kinds as u64);
    let mut palette: Vec<u16> = (0..=largest).collect();
    rng.shuffle(&mut palette);
    palette.truncate(kinds);

    let mut ids = Vec::new();
    while ids.len() < VOLUME {
        // Kinds come in little by little, so that planes are added part way.
        let so_far = &palette[..1 + (kinds - 1) * ids.len() / VOLUME];
        let common = so_far[rng.usize(..so_far.len())];
        let others = if rng.bool() { so_far } else { &so_far[..so_far.len().min(5)] };
        let percent_others = [0, 0, 2, 30, 100][rng.usize(..5)];
        for _ in 0..rng.usize(1..6000) {
            let is_other = rng.u8(..100) < percent_others;
            ids.push(if is_other { others[rng.usize(..others.len())] } else { common });
        }
    }
    ids.truncate(VOLUME);
    let start = (VOLUME - kinds) * 9 / 10;
    ids[start..][..kinds].copy_from_slice(&palette);
    ids
}

fn in_order_of_appearance(ids: &[u16]) -> Vec<BlockId> {
    let mut seen = HashSet::new();
    ids.iter().copied().filter(|&id| seen.insert(id)).map(BlockId).collect()
}

/// Checks the blocks, and what meshers read beside them: the layer summaries and the sides.
fn assert_holds(chunk: &Chunk, ids: &[u16], order: AxisOrder, case: &str) {
    let stored = planes_of(chunk);
    assert!(stored.palette == in_order_of_appearance(ids), "{case}: the palette");
    assert_eq!(1 << stored.planes.len(), stored.palette.len().next_power_of_two(), "{case}");
    let mut index_of = vec![0; 1 << 16];
    for (index, block) in stored.palette.iter().enumerate() {
        index_of[usize::from(block.0)] = index;
    }
    let mut summaries = [0; 64];
    for pos in LocalPos::all() {
        let id = ids[offset(pos, order)];
        assert_eq!(chunk.get(pos).0, id, "{case}, at {pos:?}");
        summaries[usize::from(pos.to_array()[1])] |= entry_bit(index_of[usize::from(id)]);
    }
    assert_eq!(*stored.layers, summaries, "{case}");
    for plane in stored.planes {
        assert_sides_match_rows(plane, case);
    }
}

fn assert_sides_match_rows(plane: &Plane, case: &str) {
    for y in 0..64 {
        let side = |face| plane.0[Plane::side(face) + y];
        let rows = plane.layer(y);
        assert_eq!([side(Face::NegZ), side(Face::PosZ)], [rows[0], rows[63]], "{case}");
        for (z, row) in rows.iter().enumerate() {
            assert_eq!(side(Face::NegX) >> z & 1, row & 1, "{case}");
            assert_eq!(side(Face::PosX) >> z & 1, row >> 63, "{case}");
        }
    }
}

fn kernels_and_orders() -> impl Iterator<Item = (Simd, AxisOrder)> {
    Simd::available().flat_map(|simd| AxisOrder::ALL.map(|order| (simd, order)))
}

#[test]
fn wide_ids_are_packed_and_unpacked_by_every_kernel_in_every_order() {
    for kinds in [1, 2, 3, 5, 16, 17, 32, 33, 65, 128, 129, 256, 257, 5000, 65_535, 65_536] {
        let ids = array(kinds, u16::MAX);
        for (simd, order) in kernels_and_orders() {
            let case = format!("{kinds} kinds, {simd}, {order:?}");
            let chunk = pack(simd, Ids::of(&ids), order);
            assert_holds(&chunk, &ids, order, &case);
            assert_eq!(chunk.as_uniform().is_some(), kinds == 1, "{case}");

            let mut back = vec![12_345u16; VOLUME];
            unpack(simd, planes_of(&chunk), order, &mut back).unwrap();
            assert!(back == ids, "{case}");
        }
    }
}

#[test]
fn narrow_ids_are_packed_and_unpacked_by_every_kernel_in_every_order() {
    for kinds in [1, 2, 9, 70, 256] {
        let ids = array(kinds, 255);
        let bytes: Vec<u8> = ids.iter().map(|&id| id as u8).collect();
        for (simd, order) in kernels_and_orders() {
            let case = format!("{kinds} kinds, {simd}, {order:?}");
            let chunk = pack(simd, Ids::of(&bytes), order);
            assert_holds(&chunk, &ids, order, &case);

            let mut back = vec![123u8; VOLUME];
            unpack(simd, planes_of(&chunk), order, &mut back).unwrap();
            assert!(back == bytes, "{case}");
        }
    }
}

#[test]
fn one_odd_block_is_found_wherever_it_is() {
    for at in [0, 1, 63, 64, 255, 256, 1023, 1024, 4095, 4096, VOLUME - 1] {
        // The two ids share their low byte.
        let mut ids = vec![0x0107; VOLUME];
        ids[at] = 0x1007;
        for (simd, order) in kernels_and_orders() {
            let chunk = pack(simd, Ids::of(&ids), order);
            assert_holds(&chunk, &ids, order, &format!("at {at}, {simd}, {order:?}"));
        }
    }
}

#[test]
fn from_fn_asks_once_for_each_block_in_order_and_lists_kinds_as_they_appear() {
    let ids = array(300, u16::MAX);
    let mut asked = Vec::new();
    let chunk = Chunk::from_fn(|pos| {
        asked.push(pos);
        BlockId(ids[asked.len() - 1])
    });
    assert!(asked.into_iter().eq(LocalPos::all()));
    assert_holds(&chunk, &ids, AxisOrder::Xzy, "from_fn");
}

#[test]
fn a_packed_chunk_is_edited_saved_and_copied_like_any_other() {
    let mut registry = Registry::new();
    for color in 0..400 {
        registry.resolve(&format!("#{color:06x}")).unwrap();
    }
    let mut rng = Rng::with_seed(1);
    for (kinds, order) in [1, 2, 4, 31, 256, 300].into_iter().zip(AxisOrder::ALL) {
        let mut blocks: Vec<BlockId> = array(kinds, 300).into_iter().map(BlockId).collect();
        let mut chunk = Chunk::from_slice(&blocks, order).unwrap();
        for _ in 0..50 {
            let pos = LocalPos::new(rng.u8(..), rng.u8(..), rng.u8(..));
            let block = BlockId(rng.u16(..400));
            chunk.set(pos, block);
            blocks[offset(pos, order)] = block;
        }
        let saved = Chunk::from_bytes(&chunk.to_bytes(&registry), &mut registry).unwrap();
        for chunk in [chunk, saved] {
            let mut back = vec![BlockId::AIR; VOLUME];
            chunk.copy_to_slice(&mut back, order).unwrap();
            assert!(back == blocks, "{kinds} kinds");
        }
    }
}

#[test]
fn an_array_of_the_wrong_length_is_refused() {
    for found in [0, 4096, VOLUME - 1, VOLUME + 1, 2 * VOLUME] {
        let error = ArrayError::Length { expected: VOLUME, found };
        let mut bytes = vec![9u8; found];
        assert_eq!(Chunk::from_slice(&bytes, AxisOrder::Xyz).unwrap_err(), error);
        assert_eq!(Chunk::from_slice(&vec![9u16; found], AxisOrder::Xyz).unwrap_err(), error);
        assert_eq!(Chunk::EMPTY.copy_to_slice(&mut bytes, AxisOrder::Xyz), Err(error));
        assert!(bytes.iter().all(|&id| id == 9));
    }
}

#[test]
fn an_id_above_255_is_refused_for_bytes_only_while_a_block_has_it() {
    let last = LocalPos::new(63, 63, 63);
    let mut chunk = Chunk::EMPTY;
    chunk.set(last, BlockId(256));
    let mut bytes = vec![9u8; VOLUME];
    for chunk in [&chunk, &Chunk::filled(BlockId(256))] {
        let result = chunk.copy_to_slice(&mut bytes, AxisOrder::Zyx);
        assert_eq!(result, Err(ArrayError::IdTooLarge { id: 256 }));
        assert!(bytes.iter().all(|&id| id == 9));
    }

    chunk.set(last, BlockId(255));
    assert!(planes_of(&chunk).palette.contains(&BlockId(256)));
    chunk.copy_to_slice(&mut bytes, AxisOrder::Zyx).unwrap();
    assert_eq!(bytes.pop(), Some(255));
    assert!(bytes.iter().all(|&id| id == 0));
}
