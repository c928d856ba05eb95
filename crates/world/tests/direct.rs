//! Direct writes beside the undo history, and blocks as bytes.

use std::collections::BTreeMap;

use cuesta_world::*;
use fastrand::Rng;

const ROCK: BlockId = BlockId(3);
const SAND: BlockId = BlockId(6);

/// Rock under y = 5, with a layer of sand on it.
struct Beach;

impl Generator for Beach {
    fn generate(&self, _: ColumnPos) -> Column {
        Column::from_stacks(ROCK, |_, _, stack| _ = stack.up_to(4, ROCK).up_to(5, SAND))
    }
}

fn beach() -> World {
    World::generated(Registry::standard(), Beach)
}

fn get(world: &mut World, pos: [i32; 3]) -> BlockId {
    world.load(BlockPos::from(pos).chunk().column());
    world.get(pos).unwrap()
}

fn places(region: BlockBox) -> impl Iterator<Item = [i32; 3]> {
    let low = region.min();
    let high = region.max();
    (low.y..=high.y).flat_map(move |y| {
        (low.z..=high.z).flat_map(move |z| (low.x..=high.x).map(move |x| [x, y, z]))
    })
}

#[test]
fn undo_and_redo_put_back_only_what_their_own_step_wrote() {
    type Blocks = BTreeMap<[i32; 3], BlockId>;
    let everywhere = BlockBox::new([-2, -20, -20], [2, 20, 20]);
    for seed in 0..6 {
        let mut rng = Rng::with_seed(seed);
        let mut world = beach();
        let mut plain: Blocks = places(everywhere).map(|pos| (pos, get(&mut world, pos))).collect();
        let mut stacks: [Vec<Blocks>; 2] = Default::default();
        let write = |plain: &mut Blocks, step: Blocks| -> Blocks {
            step.into_iter().map(|(pos, block)| (pos, plain.insert(pos, block).unwrap())).collect()
        };
        for _ in 0..80 {
            let mut place = || [rng.i32(-2..=2), rng.i32(-20..=20), rng.i32(-20..=20)];
            let region = BlockBox::new(place(), place());
            let scattered: Vec<_> = (0..300).map(|i| (place(), BlockId(i % 4))).collect();
            let block = BlockId(rng.u16(..5));
            let step: Blocks =
                places(region).filter(|pos| plain[pos] != block).map(|pos| (pos, block)).collect();
            match rng.usize(..7) {
                from @ (0 | 1) => {
                    let has_step = if from == 0 { world.undo() } else { world.redo() };
                    let step = stacks[from].pop();
                    assert_eq!(has_step, step.is_some());
                    stacks[1 - from].extend(step.map(|step| write(&mut plain, step)));
                }
                2 => {
                    let changes =
                        scattered.iter().filter(|&&(pos, new)| plain.insert(pos, new) != Some(new));
                    assert_eq!(Ok(changes.count() as u64), world.set_many_direct(scattered));
                }
                3 => {
                    world.direct_transaction(|world| world.fill(region, block)).unwrap();
                    write(&mut plain, step);
                }
                4 => world.unload_all(),
                _ if world.fill(region, block).unwrap() > 0 => {
                    stacks[0].push(write(&mut plain, step));
                    stacks[1].clear();
                }
                _ => {}
            }
            assert!(plain.iter().all(|(&pos, &block)| get(&mut world, pos) == block), "{seed}");
        }
    }
}

#[test]
fn direct_writes_are_all_or_none_and_go_with_a_transaction_that_fails() {
    let mut world = beach();
    assert!(world.set_many_direct([([0, 9, 0], ROCK), ([0, i32::MAX, 0], ROCK)]).is_err());
    assert!(world.set_many_direct([([0, 9, 0], ROCK), ([1, 9, 0], BlockId(9999))]).is_err());
    let failed = world.transaction(|world| {
        world.set_many_direct([([0, 9, 0], ROCK), ([0, 9, 0], SAND)])?;
        world.set([0, i32::MAX, 0], ROCK)
    });
    assert!(failed.is_err() && get(&mut world, [0, 9, 0]) == BlockId::AIR);

    world
        .transaction(|world| world.set([1, 9, 0], ROCK).and(world.set_direct([2, 9, 0], SAND)))
        .unwrap();
    assert!(world.undo() && !world.undo());
    assert_eq!([1, 2].map(|x| get(&mut world, [x, 9, 0])), [BlockId::AIR, SAND]);
}

#[test]
fn the_history_can_be_limited_and_cleared() {
    let mut world = beach();
    (0..100).for_each(|x| assert_eq!(world.set([x, 9, 0], ROCK), Ok(1)));
    world.set_history_limit(world.undo_bytes() / 10);
    assert_eq!(std::iter::from_fn(|| world.undo().then_some(())).count(), 10);
    world.clear_history();
    assert!(!world.redo() && world.undo_bytes() == 0);
    world.set_history_limit(0);
    assert!(world.set([0, 20, 0], ROCK) == Ok(1) && !world.undo());
}

#[test]
fn columns_that_edits_have_loaded_go_again_unless_they_are_pinned_or_asked_for() {
    let mut world = beach();
    let column = |index: i32| ColumnPos::new(index, 0);
    world.pin(column(0));
    for index in 0..2000 {
        world.set([64 * index, 9, 0], ROCK).unwrap();
        if index == 1 {
            world.load(column(1));
        }
    }
    let bytes: usize = world.chunks().map(|(_, chunk)| chunk.bytes()).sum();
    assert!(bytes < 50 << 20, "{bytes}");
    assert_eq!([0, 1, 2].map(|index| world.column(column(index)).is_some()), [true, true, false]);
    assert_eq!(get(&mut world, [128, 9, 0]), ROCK);

    world.pin(column(0));
    world.unpin(column(0));
    assert!(!world.unload(column(0)));
    world.unpin(column(0));
    assert!(world.unload(column(0)));
}

#[test]
fn a_replaced_column_is_kept_and_a_bare_world_takes_any_floor() {
    let pos = ColumnPos::new(3, -2);
    let hill = |below| {
        Column::from_stacks(below, |x, _, stack| {
            _ = stack.up_to(-70, below).up_to(4 * i32::from(x), SAND)
        })
    };
    let mut world = beach();
    let reader = world.subscribe(FeedDetail::Regions);
    world.load(pos);
    world.read_changes(&reader);
    world.replace_column(pos, hill(ROCK)).unwrap();
    assert_eq!(world.read_changes(&reader).unwrap().columns, [(pos, ColumnChange::Replaced)]);
    assert_eq!(world.replace_column(pos, hill(SAND)), Err(EditError::OtherFloor(pos)));
    world.unload_all();

    let mut bare = World::new(Registry::standard());
    bare.replace_column(pos, hill(ROCK)).unwrap();
    for world in [&mut world, &mut bare] {
        let found = [-999, -71, -70, 199, 200].map(|y| get(world, [3 * 64 + 50, y, -100]));
        assert!(found == [ROCK, ROCK, SAND, SAND, BlockId::AIR] && !world.undo(), "{found:?}");
    }
}

fn names(chunk: &Chunk, registry: &Registry) -> Vec<String> {
    LocalPos::all()
        .step_by(7)
        .map(|pos| registry.get(chunk.get(pos)).unwrap().name().to_owned())
        .collect()
}

#[test]
fn a_chunk_comes_back_from_its_bytes_by_name_in_any_registry() {
    let mut rng = Rng::with_seed(1);
    let mut ours = Registry::standard();
    let colors: Vec<BlockId> =
        (0..300).map(|i| ours.resolve(&format!("#{i:06x}")).unwrap()).collect();
    for kinds in [1, 2, 3, 5, 64, 300] {
        let chunk = Chunk::from_fn(|_| colors[rng.usize(..kinds)]);
        let mut theirs = Registry::new();
        theirs.resolve("#ffffff").unwrap();
        let copy = Chunk::from_bytes(&chunk.to_bytes(&ours), &mut theirs).unwrap();
        assert!(names(&copy, &theirs) == names(&chunk, &ours), "{kinds}");
    }

    let layers = Beach.generate(ColumnPos::default()).chunk(0).to_bytes(&ours);
    assert!(layers.len() < 600, "{}", layers.len());
    let mut bare = Registry::new();
    assert!(Chunk::from_bytes(&layers, &mut bare).unwrap_err().to_string().contains("\"rock\""));
    for at in 0..layers.len() {
        let mut changed = layers.clone();
        changed[at] ^= 16;
        assert!(
            Chunk::from_bytes(&changed, &mut ours).is_err()
                && Chunk::from_bytes(&layers[..at], &mut ours).is_err()
        );
    }
}

#[test]
fn a_chunk_whose_indices_are_past_its_palette_is_refused() {
    // Three names, and two planes in which the last block has index 2, and then 3.
    let chunk = |low_plane: u8| {
        let mut bytes = b"\x01\x00\x03\x03air\x04rock\x04sand\x03\x00\x01\x02".to_vec();
        for last in [low_plane, 128] {
            bytes.extend([0; 8 * 4096 - 1].into_iter().chain([last]));
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Chunk::from_bytes(&bytes, &mut Registry::standard())
            .map(|chunk| chunk.get(LocalPos::new(63, 63, 63)))
    };
    assert!(chunk(0) == Ok(SAND) && chunk(128).is_err());
}

#[test]
fn messages_keep_a_copy_equal_and_are_small_and_checked() {
    let mut rng = Rng::with_seed(2);
    let mut server = beach();
    let mut client = beach();
    client.registry_mut().resolve("#ffffff").unwrap();
    let reader = server.subscribe(FeedDetail::Blocks);
    let blind = server.subscribe(FeedDetail::Regions);
    let pink = server.registry_mut().resolve("#ff80c0").unwrap();
    let scattered: Vec<_> =
        (0..1000).map(|_| ([(); 3].map(|()| rng.i32(-128..128)), pink)).collect();
    server.set_many_direct(scattered.clone()).unwrap();
    let messages = server.read_changes(&reader).unwrap().to_messages(server.registry()).unwrap();
    assert!(messages.len() == 1 && messages[0].len() < 8 * 1000);
    assert_eq!(server.read_changes(&blind).unwrap().to_messages(server.registry()), None);

    let cut_short = &messages[0][..messages[0].len() - 1];
    assert!(matches!(client.apply_message(cut_short), Err(EditError::Message(_))));
    assert_eq!(
        (client.apply_message(&messages[0]), client.apply_message(&messages[0])),
        (Ok(1000), Ok(0))
    );

    // More chunks than one message takes, in columns that are dropped before they are read.
    let low = [-700, -200, -100];
    let high = [700, 200, 100];
    server.fill(BlockBox::new([-700, 3000, -700], [700, 3140, 700]), SAND).unwrap();
    server.sphere([0; 3], 90.0, BlockId::AIR).unwrap();
    server.unload_all();
    let messages = server.read_changes(&reader).unwrap().to_messages(server.registry()).unwrap();
    assert!(messages.len() > 1);
    for message in &messages {
        client.apply_message(message).unwrap();
    }
    let sample = (0..3000).map(|_| [0, 1, 2].map(|axis| rng.i32(low[axis]..high[axis]) / 3));
    for pos in sample
        .chain(scattered.into_iter().map(|(pos, _)| pos))
        .chain([[700, 3070, -700], [701, 3070, 0]])
    {
        let [ours, theirs] = [&mut server, &mut client].map(|world| {
            let block = get(world, pos);
            world.registry().get(block).unwrap().name().to_owned()
        });
        assert_eq!(ours, theirs, "{pos:?}");
    }
    assert!(!client.undo());
}
