//! Copies of a world that is being edited, and bytes that cannot be trusted.

use crate::*;

const BEACH: Layers = Layers(&[(0, ROCK), (2, SAND), (4, WATER)]);

struct Client {
    world: World,
    replica: Replica,
    peer: Peer,
    bytes: usize,
}

impl Client {
    fn join(server: &mut World, world: World) -> Self {
        let peer = Peer::accept(server, &Replica::greeting(&world)).unwrap();
        Self { world, replica: Replica::new(), peer, bytes: 0 }
    }

    fn update(&mut self, server: &mut World, wanted: &[ColumnPos], most_new: usize) {
        for message in self.peer.update(server, wanted, most_new).unwrap() {
            self.replica.receive(&mut self.world, &message).unwrap();
            self.bytes += message.len();
        }
    }
}

#[test]
fn clients_that_join_late_move_lag_and_edit_end_with_the_servers_blocks() {
    let site = BlockBox::new([-9, -70, -9], [8, 70, 8]);
    let columns: Vec<ColumnPos> = site.columns().collect();
    for seed in 0..4 {
        let mut rng = Rng::with_seed(seed);
        let mut server = World::generated(registry(), BEACH);
        let mut ticks = standard_ticks(&mut server);
        let mut joining = vec![
            World::generated(registry(), BEACH),
            World::generated(Registry::standard(), PLAIN),
            World::new(Registry::new()),
        ];
        let mut clients: Vec<Client> = Vec::new();
        for round in 0..60 {
            if round % 10 == 9
                && let Some(world) = joining.pop()
            {
                clients.push(Client::join(&mut server, world));
            }
            let new_block =
                Block::colored(format!("ore {round}"), BlockKind::Opaque, [round, 0, 0, 255]);
            let block = match rng.u8(..12) {
                0 => server.registry_mut().add(new_block).unwrap(),
                1 => server.registry_mut().color([0, round, 0, 255]).unwrap(),
                _ => id(&server, rng.choice(["air", "gravel", "fence", "rock"]).unwrap()),
            };
            server.fill(box_in(site, 9, &mut rng), block).unwrap();
            ticks.run(&mut server, 1).unwrap();
            match rng.u8(..10) {
                0 => _ = server.undo(),
                1 => server.unload_all(),
                2 => server.replace_column(columns[0], BEACH.generate(columns[0])).unwrap(),
                _ => {}
            }
            for client in clients.iter_mut().filter(|_| round % 4 != 0) {
                client.update(&mut server, &columns[rng.usize(..2)..], 1);
                let pos = BlockPos::from(place_in(site, &mut rng));
                if client.replica.has(pos.chunk().column()) {
                    for request in
                        Replica::requests(&client.world, &[(pos, id(&client.world, "lamp"))])
                    {
                        let edits = client.peer.read_request(&server, &request).unwrap();
                        assert_eq!(edits, [(pos, id(&server, "lamp"))]);
                        server.set_many_direct(edits).unwrap();
                    }
                }
                client.world.unload_all();
            }
        }
        for client in &mut clients {
            (0..2).for_each(|_| client.update(&mut server, &columns, 4));
            for pos in places(site.grown(1)).chain([[0, -9000, 0]]) {
                assert_eq!(
                    name_at(&mut client.world, pos),
                    name_at(&mut server, pos),
                    "seed {seed}, {pos:?}"
                );
            }
        }
    }
}

#[test]
fn a_client_with_the_generator_is_sent_no_untouched_chunk_and_one_that_leaves_forgets() {
    let mut server = World::generated(registry(), BEACH);
    let columns: Vec<ColumnPos> = (0..20).map(|x| ColumnPos::new(x, 0)).collect();
    let [with, without] =
        [World::generated(registry(), BEACH), World::new(registry())].map(|world| {
            let mut client = Client::join(&mut server, world);
            client.update(&mut server, &[], 0);
            client.bytes = 0;
            client.update(&mut server, &columns, 99);
            client
        });
    assert!(with.bytes < 20 * 16 && without.bytes > 20 * 100, "{} {}", with.bytes, without.bytes);

    server.set([0, 1, 0], ROCK).unwrap();
    for (mut client, own) in [(with, "sand"), (without, "air")] {
        client.update(&mut server, &columns, 99);
        assert_eq!(name_at(&mut client.world, [0, 1, 0]), "rock");
        client.update(&mut server, &[], 99);
        assert_eq!(name_at(&mut client.world, [0, 1, 0]), own);
    }
}

#[test]
fn a_block_that_the_server_knows_only_by_name_is_shared_too() {
    let store = Arc::new(Memory::default());
    let mut world = store.open(PLAIN);
    let jade = world
        .registry_mut()
        .add(Block::colored("jade", BlockKind::Opaque, [0, 99, 0, 255]))
        .unwrap();
    world.set([1, 1, 1], jade).unwrap();
    world.save().unwrap().write().unwrap();

    let mut server = store.open(PLAIN);
    let mut client = Client::join(&mut server, World::new(Registry::new()));
    client.update(&mut server, &[ColumnPos::new(0, 0)], 1);
    assert_eq!(name_at(&mut client.world, [1, 1, 1]), "jade");
}

#[test]
fn a_server_refuses_what_a_client_may_not_ask() {
    let mut server = World::generated(registry(), PLAIN);
    let mut client = Client::join(&mut server, World::new(registry()));
    client.update(&mut server, &[ColumnPos::new(0, 0)], 1);
    let pink = client.world.registry_mut().resolve("#ff88aa").unwrap();
    let request =
        |pos: [i32; 3], block| Replica::requests(&client.world, &[(pos.into(), block)]).remove(0);
    let read = |bytes: &[u8]| client.peer.read_request(&server, bytes);

    assert_eq!(read(&request([64, 0, 0], ROCK)), Err(ShareError::NotShared(ColumnPos::new(1, 0))));
    assert!(matches!(read(&request([0, i32::MIN, 0], ROCK)), Err(ShareError::World(_))));
    assert!(matches!(read(&request([0, 0, 0], pink)), Err(ShareError::Malformed(_))));
    assert!(matches!(read(&vec![8; Peer::MAX_MESSAGE + 1]), Err(ShareError::TooLong { .. })));
    let sound = request([1, 2, 3], ROCK);
    for bit in 0..8 * sound.len() {
        let mut changed = sound.clone();
        changed[bit / 8] ^= 1 << (bit % 8);
        assert!(
            matches!(read(&changed), Err(ShareError::Malformed(_)))
                && read(&sound[..bit / 8]).is_err()
        );
    }
    let many = Replica::requests(&client.world, &[(BlockPos::new(1, 2, 3), ROCK); 2500]);
    assert!(many.iter().map(|bytes| read(bytes).unwrap().len()).eq([1024, 1024, 452]));

    let mut greeting = vec![4, 0, 0, 9, 1, 2, 3];
    greeting.extend(crc32fast::hash(&greeting).to_le_bytes());
    assert_eq!(Peer::accept(&mut server, &greeting).err(), Some(ShareError::Version(9)));
}

#[test]
fn a_client_refuses_what_a_server_may_not_send() {
    let mut server = World::generated(registry(), BEACH);
    let mut client = Client::join(&mut server, World::new(registry()));
    let column = [ColumnPos::new(0, 0)];
    let joining = client.peer.update(&mut server, &column, 1).unwrap();
    server.set([1, 200, 1], ROCK).unwrap();
    let change = client.peer.update(&mut server, &column, 1).unwrap().remove(0);
    let world = &mut client.world;

    assert_eq!(Replica::new().receive(world, &change), Err(ShareError::NotShared(column[0])));
    assert_eq!(Replica::new().receive(world, &joining[2]), Err(ShareError::OutOfOrder));
    assert!(matches!(Replica::new().receive(world, &[]), Err(ShareError::Malformed(_))));

    let receive_all = |replica: &mut Replica, world: &mut World| {
        joining.iter().try_for_each(|it| replica.receive(world, it))
    };
    assert_eq!(
        receive_all(&mut Replica::new().with_memory(9000), world),
        Err(ShareError::TooMuchMemory(9000))
    );
    assert_eq!(world.get([1, 1, 1]), Some(AIR));
    let mut replica = Replica::new().with_memory(BEACH.generate(column[0]).bytes() + 1000);
    receive_all(&mut replica, world).unwrap();
    assert!(matches!(replica.receive(world, &change), Err(ShareError::TooMuchMemory(_))));
    assert_eq!([world.get([1, 1, 1]), world.get([1, 200, 1])], [Some(SAND), Some(AIR)]);
}
