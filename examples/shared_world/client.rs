//! A client changes its own world only by what the server sends.

use std::{
    net::{SocketAddr, TcpStream},
    sync::mpsc::Sender,
};

use anyhow::{Context, ensure};
use cuesta_world::{BlockId, BlockPos, Replica, World};

use crate::{frames, shared_columns};

pub(crate) struct Client {
    pub(crate) world: World,
    /// How many it has been sent.
    pub(crate) bytes: usize,
    replica: Replica,
    stream: TcpStream,
}

impl Client {
    /// Takes one message. Returns false if the server has finished.
    fn receive(&mut self) -> anyhow::Result<bool> {
        let message = frames::read(&mut self.stream, Replica::MAX_MESSAGE)?;
        self.bytes += message.len();
        if !message.is_empty() {
            self.replica.receive(&mut self.world, &message)?;
        }
        Ok(!message.is_empty())
    }

    fn wait_until(&mut self, holds: impl Fn(&Self) -> bool) -> anyhow::Result<()> {
        while !holds(self) {
            ensure!(self.receive()?, "the server has finished too soon");
        }
        Ok(())
    }
}

/// Joins, digs a shaft, drops gravel into it and sets a lamp over it. Then it watches until the server ends.
pub(crate) fn play(
    world: World,
    server: SocketAddr,
    [x, z]: [i32; 2],
    has_edited: Sender<()>,
) -> anyhow::Result<Client> {
    let stream = TcpStream::connect(server)?;
    let mut client = Client { world, bytes: 0, replica: Replica::new(), stream };
    frames::write(&mut client.stream, &Replica::greeting(&client.world))?;
    client.wait_until(|client| shared_columns().into_iter().all(|pos| client.replica.has(pos)))?;

    // The server's blocks have arrived by now, even in a registry that had none.
    let find = |name| client.world.registry().find(name).context("the server has no such block");
    let [gravel, lamp] = [find("gravel")?, find("lamp")?];
    let ground = client.world.height(x, z).flatten().context("the hills have ground everywhere")?;
    let at = |up: i32| BlockPos::new(x, ground + up, z);
    let shaft = (-8..0).map(|up| (at(up), BlockId::AIR));
    let edits: Vec<_> =
        shaft.chain((10..15).map(|up| (at(up), gravel))).chain([(at(20), lamp)]).collect();
    for request in Replica::requests(&client.world, &edits) {
        frames::write(&mut client.stream, &request)?;
    }
    client.wait_until(|client| client.world.get(at(20)) == Some(lamp))?;
    // Nobody may be listening for this.
    let _ = has_edited.send(());

    frames::write(&mut client.stream, &[])?;
    while client.receive()? {}
    Ok(client)
}
