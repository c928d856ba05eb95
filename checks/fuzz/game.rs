//! Messages between a server and a client, and the notes of ticks.

use cuesta_world::{BlockBox, BlockId, BlockPos, ColumnPos, Peer, Registry, Replica, Ticks, World};

const SAND: BlockId = BlockId(6);

/// A server and a client that has been sent its one column.
struct Pair {
    server: World,
    peer: Peer,
    client: World,
    replica: Replica,
}

impl Pair {
    fn new() -> Self {
        let mut registry = Registry::new();
        registry.color([9, 9, 9, 255]).unwrap();
        let mut server = World::new(registry);
        let mut client = World::new(Registry::new());
        let mut peer = Peer::accept(&mut server, &Replica::greeting(&client)).unwrap();
        let mut replica = Replica::new().with_memory(1 << 24);
        for message in peer.update(&mut server, &[ColumnPos::new(0, 0)], 1).unwrap() {
            replica.receive(&mut client, &message).unwrap();
        }
        Self { server, peer, client, replica }
    }
}

/// Messages, each with a byte of length before it. They have no checksum, so that a change to them is seen.
pub(super) fn conversations() -> Vec<Vec<u8>> {
    let Pair { mut server, mut peer, client, .. } = Pair::new();
    let columns = [ColumnPos::new(0, 0), ColumnPos::new(1, 0)];
    server.fill(BlockBox::new([60, 0, 0], [63, 2, 2]), BlockId(1)).unwrap();
    server.fill(BlockBox::new([64, 0, 0], [127, 63, 63]), BlockId(1)).unwrap();
    let conversations = [
        peer.update(&mut server, &columns, 1).unwrap(),
        peer.update(&mut server, &[], 1)
            .unwrap()
            .split_last()
            .map(|(_, first)| first.to_vec())
            .unwrap(),
        Replica::requests(&server, &[(BlockPos::new(1, 2, 3), BlockId(1))]),
        vec![Replica::greeting(&client)],
    ];
    let framed =
        |message: Vec<u8>| [&[message.len() as u8 - 4], &message[..message.len() - 4]].concat();
    conversations.map(|messages| messages.into_iter().flat_map(framed).collect()).into()
}

pub(super) fn conversation(mut input: &[u8]) -> bool {
    let Pair { mut server, peer, mut client, mut replica } = Pair::new();
    while let Some(&length) = input.split_off_first() {
        let Some(body) = input.split_off(..usize::from(length)) else { return false };
        let message = [body, &crc32fast::hash(body).to_le_bytes()].concat();
        if let Ok(edits) = peer.read_request(&server, &message) {
            server.set_many_direct(edits).unwrap();
        } else if Peer::accept(&mut server, &message).is_err()
            && replica.receive(&mut client, &message).is_err()
        {
            return false;
        }
    }
    true
}

const NOTE: &str = "ticks/due/0/0/0";

fn sandy_world() -> World {
    static REGISTRY: std::sync::LazyLock<Registry> = std::sync::LazyLock::new(Registry::standard);
    World::new(REGISTRY.clone())
}

pub(super) fn schedules() -> Vec<Vec<u8>> {
    let mut world = sandy_world();
    let mut ticks = Ticks::standard(world.registry());
    ticks.wake_after(&mut world, [1, 2, 3], 2).unwrap();
    world.fill(BlockBox::new([3, 9, 3], [5, 10, 5]), SAND).unwrap();
    ticks.store(&mut world).unwrap();
    vec![world.note(NOTE).unwrap().unwrap().to_vec()]
}

pub(super) fn schedule(input: &[u8]) -> bool {
    let mut world = sandy_world();
    world.set([4, 9, 4], SAND).unwrap();
    world.pin_note(NOTE, Some(input));
    let mut ticks = Ticks::standard(world.registry());
    ticks.follow(&mut world).unwrap();
    let is_sound = ticks.due() != cuesta_world::Chunk::VOLUME;
    if is_sound {
        ticks.run(&mut world, 3).unwrap();
    }
    ticks.store(&mut world).unwrap();
    is_sound
}
