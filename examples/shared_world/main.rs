//! A server and two clients share a world over TCP, on this machine's loopback. There is no Vulkan.
//!
//! The server runs the ticks. One client has its generator, and one has no blocks at all. Both join late and
//! edit, and at the end all three worlds are compared. `cargo run --example shared_world` prints the outcome.

mod client;
mod frames;
mod server;

use std::{
    net::{Ipv4Addr, TcpListener},
    sync::mpsc,
    thread,
};

use anyhow::{anyhow, ensure};
use cuesta_engine::formats::{Recipe, Source};
use cuesta_world::{BlockBox, ColumnPos, LocalPos, Registry, World};

/// The columns that are shared. A game would choose those round each player.
fn shared_columns() -> Vec<ColumnPos> {
    BlockBox::new([-64, 0, -64], [63, 0, 63]).columns().collect()
}

/// A recipe's generator names itself, which is how a server knows that a client has the same.
fn hills() -> anyhow::Result<World> {
    let mut world = Recipe::new(Source::Hills(6, Default::default())).world(Default::default())?;
    world.registry_mut().add_extras()?;
    Ok(world)
}

/// Compares by name, since the ids of two worlds may differ. Returns how many blocks that was.
fn compare(server: &mut World, client: &mut World) -> anyhow::Result<u64> {
    let names = client.registry().blocks().iter().map(|block| block.name());
    let on_server: Vec<_> = names.map(|name| server.registry().find(name)).collect();
    let mut count = 0;
    for column in shared_columns() {
        server.try_load(column)?;
        client.try_load(column)?;
        let stored = server.column(column).map(|column| column.stored()).unwrap_or_default();
        for chunk in (stored.start - 1..=stored.end).map(|y| column.chunk(y)) {
            for pos in LocalPos::all().map(|local| chunk.block(local)) {
                let theirs = client.get(pos).and_then(|block| on_server[usize::from(block.0)]);
                ensure!(theirs == server.get(pos), "the worlds differ at {pos}");
                count += 1;
            }
        }
    }
    Ok(count)
}

fn main() -> anyhow::Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let address = listener.local_addr()?;
    let mut server = server::Server::new(hills()?, listener)?;
    server.build_a_fountain()?;

    // The second client joins only once the first has seen its own edits come back.
    let (has_edited, wait_for_first) = mpsc::channel();
    let first = thread::spawn(move || client::play(hills()?, address, [-20, 5], has_edited));
    let second = thread::spawn(move || {
        wait_for_first.recv()?;
        client::play(World::new(Registry::new()), address, [20, -1], mpsc::channel().0)
    });
    let mut world = server.run_until_visited_by(2)?;

    for (name, client) in [("with the generator", first), ("without it", second)] {
        let mut played = client.join().map_err(|_| anyhow!("a client panicked"))??;
        let blocks = compare(&mut world, &mut played.world)?;
        println!(
            "the client {name} was sent {} bytes, and has the same {blocks} blocks",
            played.bytes
        );
    }
    Ok(())
}
