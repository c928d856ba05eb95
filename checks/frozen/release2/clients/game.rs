#[test]
fn let_water_flow_and_sand_fall() -> super::Outcome {
    use cuesta_world::{BlockBox, Registry, Ticks, World};

    let mut world = World::new(Registry::standard());
    world.registry_mut().add_extras()?; // gravel, and the levels of water and lava
    let [rock, water] = ["rock", "water"].map(|name| world.registry().find(name).unwrap());
    let mut ticks = Ticks::standard(world.registry());
    ticks.follow(&mut world)?; // edits count from here on

    world.fill(BlockBox::new([-9, -1, -9], [9, -1, 9]), rock)?;
    world.set([0, 0, 0], water)?;
    let mut ticks_owed = 10; // a game adds to this by its clock
    while ticks_owed > 0 {
        // Once a frame.
        if ticks.update(&mut world, 10_000)?.has_ended {
            ticks_owed -= 1;
        }
    }
    assert_eq!(world.get([7, 0, 0]), world.registry().find("water[level=7]"));
    Ok(())
}

#[test]
fn your_own_rules() -> super::Outcome {
    use cuesta_world::{BlockId, Registry, Ticks, World};

    let mut world = World::new(Registry::standard());
    let [soil, grass] = ["soil", "grass"].map(|name| world.registry().find(name).unwrap());

    let mut ticks = Ticks::new();
    ticks.add_rule([soil], move |due| match due.get([0, 1, 0]) {
        Some(BlockId::AIR) if due.has_timer_ended() => due.set([0, 0, 0], grass),
        Some(BlockId::AIR) => due.wake_after(100),
        _ => {}
    });
    ticks.follow(&mut world)?;

    world.set([0, 0, 0], soil)?;
    ticks.run(&mut world, 101)?;
    assert_eq!(world.get([0, 0, 0]), Some(grass));
    Ok(())
}

#[test]
fn give_your_physics_the_ground() -> super::Outcome {
    use cuesta_terrain::Landscape;
    use cuesta_world::{BlockBox, BlockId, Colliders, Registry, World};

    let registry = Registry::standard();
    let mut world = World::generated(registry.clone(), Landscape::hills(6, &registry)?);
    let mut colliders = Colliders::new();
    let round_the_cart = [BlockBox::new([10, -30, 10], [20, -20, 20])];

    for chunk in colliders.update(&mut world, &round_the_cart)? {
        // Replace this chunk's collider with a compound of these, at `chunk.origin()`. There may be none.
        for [low, high] in colliders.boxes(chunk) {
            let (centre, half_size) = ((low + high) / 2.0, (high - low) / 2.0);
        }
    }
    assert!(colliders.update(&mut world, &round_the_cart)?.is_empty());

    world.set([15, -25, 15], BlockId::AIR)?;
    assert_eq!(colliders.update(&mut world, &round_the_cart)?.len(), 1);
    Ok(())
}

#[test]
fn find_a_way() -> super::Outcome {
    use cuesta_world::{BlockBox, BlockId, Registry, RouteError, RouteOptions, World};

    let mut world = World::new(Registry::standard());
    world.fill(BlockBox::new([0, -1, 0], [20, -1, 20]), BlockId(3))?;

    let cow = RouteOptions::new().opens_doors(false).water_cost(None).limit(5_000);
    match world.route([0, 0, 0], [20, 0, 5], cow) {
        Ok(Some(steps)) => assert_eq!(steps.len(), 26), // places for its feet, with both ends
        Ok(None) => println!("there is no way"),
        Err(RouteError::Limit(_)) => println!("there may be one, but it is not worth finding"),
        Err(error) => return Err(error.into()),
    }
    Ok(())
}

#[test]
fn share_the_world() -> super::Outcome {
    use cuesta_terrain::Landscape;
    use cuesta_world::{BlockPos, ColumnPos, Peer, Registry, Replica, World};

    let registry = Registry::standard();
    let mut server = World::generated(registry.clone(), Landscape::hills(6, &registry)?);
    let mut client = World::new(Registry::new()); // it has no generator, and no blocks

    let mut replica = Replica::new();
    let mut peer = Peer::accept(&mut server, &Replica::greeting(&client))?;

    // In each tick, the server sends the news of the columns round the player, nearest first.
    let near = [ColumnPos::new(0, 0), ColumnPos::new(1, 0)];
    for message in peer.update(&mut server, &near, 4)? {
        replica.receive(&mut client, &message)?;
    }

    // A client only asks for edits. The server decides, and they come back as news.
    let lamp = client.registry().find("lamp").unwrap();
    for request in Replica::requests(&client, &[(BlockPos::new(5, 300, 5), lamp)]) {
        let edits = peer.read_request(&server, &request)?;
        server.set_many_direct(edits)?;
    }
    for message in peer.update(&mut server, &near, 4)? {
        replica.receive(&mut client, &message)?;
    }
    assert_eq!(client.get([5, 300, 5]), Some(lamp));
    Ok(())
}
