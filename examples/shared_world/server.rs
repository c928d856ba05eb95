//! The server owns the world: it makes the edits that clients ask for, runs the ticks, and tells everyone.

use std::{
    io,
    net::{Shutdown, TcpListener, TcpStream},
    sync::mpsc::{self, Receiver, TryRecvError},
    thread,
    time::Duration,
};

use anyhow::{Context, bail};
use cuesta_world::{BlockBox, Peer, Ticks, World};

use crate::{frames, shared_columns};

pub(crate) struct Server {
    world: World,
    ticks: Ticks,
    listener: TcpListener,
    clients: Vec<Client>,
}

struct Client {
    stream: TcpStream,
    /// A thread reads the socket, so that a silent client holds nobody up.
    inbox: Receiver<Vec<u8>>,
    /// There is none until it has sent its greeting.
    peer: Option<Peer>,
    has_finished: bool,
}

impl Server {
    pub(crate) fn new(mut world: World, listener: TcpListener) -> anyhow::Result<Self> {
        listener.set_nonblocking(true)?;
        // Ticks wait at a column that is not loaded.
        for column in shared_columns() {
            world.pin(column);
            world.try_load(column)?;
        }
        let mut ticks = Ticks::standard(world.registry());
        ticks.follow(&mut world)?;
        Ok(Self { world, ticks, listener, clients: Vec::new() })
    }

    /// Something that has happened before anyone joins.
    pub(crate) fn build_a_fountain(&mut self) -> anyhow::Result<()> {
        let ground =
            self.world.height(0, 0).flatten().context("the hills have ground everywhere")?;
        let [masonry, water] =
            ["masonry", "water"].map(|name| self.world.registry_mut().resolve(name));
        let masonry = masonry?;
        let basin = BlockBox::new([-9, ground + 20, -9], [9, ground + 20, 9]);
        self.world.fill(basin, masonry)?;
        self.world.set([0, ground + 24, 0], water?)?;
        self.ticks.run(&mut self.world, 6)?;
        Ok(())
    }

    /// Runs until so many clients have come and finished, and nothing moves any more.
    pub(crate) fn run_until_visited_by(mut self, mut expected: usize) -> anyhow::Result<World> {
        while expected > 0 || self.clients.iter().any(|it| !it.has_finished) || self.ticks.due() > 0
        {
            match self.listener.accept() {
                Ok((stream, _)) => {
                    self.clients.push(Client::new(stream)?);
                    expected = expected.saturating_sub(1);
                }
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Err(error) => return Err(error.into()),
            }
            self.for_each_client(Client::take_requests);
            self.ticks.update(&mut self.world, 50_000)?;
            self.for_each_client(Client::send_news);
            thread::sleep(Duration::from_millis(5));
        }
        self.for_each_client(|client, _| Ok(frames::write(&mut client.stream, &[])?));
        Ok(self.world)
    }

    /// A client that fails, or sends what it should not, is dropped. The others go on.
    fn for_each_client(&mut self, step: impl Fn(&mut Client, &mut World) -> anyhow::Result<()>) {
        self.clients.retain_mut(|client| {
            let outcome = step(client, &mut self.world);
            if let Err(error) = &outcome {
                eprintln!("a client is dropped: {error:#}");
                let _ = client.stream.shutdown(Shutdown::Both);
            }
            outcome.is_ok()
        });
    }
}

impl Client {
    fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(Duration::from_secs(30)))?;
        let mut reading = stream.try_clone()?;
        // It is bounded, so a client that floods the server only waits.
        let (sender, inbox) = mpsc::sync_channel(16);
        thread::spawn(move || {
            while let Ok(message) = frames::read(&mut reading, Peer::MAX_MESSAGE)
                && sender.send(message).is_ok()
            {}
        });
        Ok(Self { stream, inbox, peer: None, has_finished: false })
    }

    /// One message in each tick.
    fn take_requests(&mut self, world: &mut World) -> anyhow::Result<()> {
        match (self.inbox.try_recv(), &self.peer) {
            (Err(TryRecvError::Empty), _) => {}
            (Err(TryRecvError::Disconnected), _) => bail!("it has gone, or sent too much at once"),
            (Ok(greeting), None) => self.peer = Some(Peer::accept(world, &greeting)?),
            (Ok(message), Some(_)) if message.is_empty() => self.has_finished = true,
            (Ok(request), Some(peer)) => {
                // Here a game would check the player's reach and rights.
                let edits = peer.read_request(world, &request)?;
                world.set_many_direct(edits)?;
            }
        }
        Ok(())
    }

    fn send_news(&mut self, world: &mut World) -> anyhow::Result<()> {
        let Some(peer) = &mut self.peer else { return Ok(()) };
        for message in peer.update(world, &shared_columns(), 2)? {
            frames::write(&mut self.stream, &message)?;
        }
        Ok(())
    }
}
