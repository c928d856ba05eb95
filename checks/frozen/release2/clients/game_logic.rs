#[test]
fn learn_what_has_changed() -> super::Outcome {
    use cuesta_world::{BlockId, FeedDetail, Registry, World};

    let mut world = World::new(Registry::standard());
    let rock = world.registry().find("rock").unwrap();
    let reader = world.subscribe(FeedDetail::Blocks);
    world.set([1, 2, 3], rock)?;

    let changes = world.read_changes(&reader).expect("it is a reader of this world");
    for chunk in &changes.chunks {
        for block in chunk.blocks().expect("it asked for blocks") {
            assert_eq!((block.old, block.new), (BlockId::AIR, rock));
        }
    }
    Ok(())
}

#[test]
fn write_without_undo() -> super::Outcome {
    use cuesta_world::{BlockBox, BlockId, Registry, World};

    let mut world = World::new(Registry::standard());
    let sand = world.registry().find("sand").unwrap();

    world.set_direct([0, 9, 0], sand)?;
    // Scattered blocks, in order, all or none.
    world.set_many_direct([([0, 9, 0], BlockId::AIR), ([0, 8, 0], sand)])?;
    // Any other edit.
    world.direct_transaction(|world| world.fill(BlockBox::new([0, 0, 0], [9, 0, 9]), sand))?;
    assert!(!world.undo());
    Ok(())
}

#[test]
fn keep_data_on_a_block() -> super::Outcome {
    use cuesta_world::{Block, BlockBox, BlockId, BlockKind, Registry, World};

    let mut world = World::new(Registry::standard());
    let brown = [120, 80, 40, 255];
    let chest = world.registry_mut().add(Block::colored("chest", BlockKind::Opaque, brown))?;
    world.set([1, 2, 3], chest)?;
    world.set_block_data([1, 2, 3], Some(b"12 gold"))?;

    world.set([1, 2, 3], BlockId::AIR)?;
    assert_eq!(world.block_data([1, 2, 3])?, None);

    world.undo();
    assert_eq!(*world.block_data([1, 2, 3])?.unwrap(), *b"12 gold");
    assert_eq!(world.blocks_with_data(BlockBox::new([0; 3], [9; 3]))?.len(), 1);
    Ok(())
}

#[test]
fn keep_columns_loaded() -> super::Outcome {
    use cuesta_mesher::Pool;
    use cuesta_terrain::{Landscape, Terrain, TerrainOptions};
    use cuesta_world::{ColumnPos, Registry, World};

    let registry = Registry::standard();
    let landscape = Landscape::hills(6, &registry)?;
    let mut world = World::generated(registry, landscape);
    let mut terrain =
        Terrain::new(&world, &Pool::new(1)?, TerrainOptions::new().blocks_only(100.0))?;

    let factory = ColumnPos::new(500, 500);
    world.pin(factory);
    let players = [[0.0, 80.0, 0.0], [3000.0, 80.0, 0.0]];
    while !terrain.is_settled() {
        terrain.update(&mut world, &players)?;
        terrain.wait(); // a server runs its tick instead
    }
    assert!(world.column(factory).is_some());
    Ok(())
}

#[test]
fn send_blocks_to_another_world() -> super::Outcome {
    use cuesta_terrain::Landscape;
    use cuesta_world::{Chunk, Column, ColumnPos, FeedDetail, Registry, World};

    let registry = Registry::standard();
    let rock = registry.find("rock").unwrap();
    let mut server = World::generated(registry.clone(), Landscape::hills(6, &registry)?);
    let mut client = World::new(registry);
    let reader = server.subscribe(FeedDetail::Blocks);

    // A whole column: the block that fills its depths, and then its stored chunks.
    let pos = ColumnPos::new(0, 0);
    server.try_load(pos)?;
    let original = server.column(pos).unwrap();
    let below = Chunk::filled(original.below()).to_bytes(server.registry());
    let below = Chunk::from_bytes(&below, client.registry_mut())?.as_uniform().unwrap();
    let mut copy = Column::from_stacks(below, |_, _, stack| {
        stack.up_to(64 * original.stored().start, below);
    });
    for y in original.stored() {
        let bytes = original.chunk(y).to_bytes(server.registry());
        copy.set_chunk(y, Chunk::from_bytes(&bytes, client.registry_mut())?);
    }
    client.replace_column(pos, copy)?;

    // Then, in each tick, what has changed.
    server.set([4, 900, 6], rock)?;
    let changes = server.read_changes(&reader).unwrap();
    for message in changes.to_messages(server.registry()).expect("it asked for blocks") {
        client.apply_message(&message)?;
    }
    assert!((-999..999).all(|y| client.get([4, y, 6]) == server.get([4, y, 6])));
    Ok(())
}
