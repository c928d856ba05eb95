// The quads of a chunk of the world.

fn corner(index: u32, instance: Instance) -> Corner {
    let meshlet = meshlet_of(instance);
    let which = quad_vertex(index, meshlet);
    var at = meshlet.first_item + which.quad;
    if SORTED {
        let eye = view.eye - vec3f(meshlet.origin) - view.ahead * select(0.0, 1e9, is_orthographic());
        at = back_to_front(meshlet.first_item, meshlet.item_count, which.quad, eye);
    }
    return quad_corner(quads[at], which.corner, instance, (meshlet.origin + view.camera) & vec3i(PERIOD - 1));
}

// Integers until here, so that quads which share a corner get the very same position.
fn place(cell: vec3i, within: vec3f, instance: Instance) -> vec3f {
    return vec3f(meshlet_of(instance).origin + cell) + within - view.eye;
}

fn light_of(instance: Instance) -> u32 {
    return meshlet_of(instance).light;
}

fn tints_of(instance: Instance) -> u32 {
    return instance_tints(meshlet_of(instance).tag);
}

fn turn(direction: vec3f, instance: Instance) -> vec3f {
    return direction;
}
