// The quads of a chunk of the world.

fn corner(index: u32, instance: Instance) -> Corner {
    let which = quad_and_corner(index, instance);
    var at = instance.run.x + which.x;
    if SORTED {
        let eye = view.eye - vec3f(instance.origin.xyz) - view.ahead * select(0.0, 1e9, (view.flags & ORTHOGRAPHIC) != 0u);
        at = back_to_front(instance.run.x, instance.run.y, which.x, eye);
    }
    return quad_corner(quads[at], which.y, instance, (instance.origin.xyz + view.camera) & vec3i(PERIOD - 1));
}

// Integers until here, so that quads which share a corner get the very same position.
fn place(halves: vec3i, instance: Instance) -> vec3f {
    return vec3f(instance.origin.xyz + (halves >> vec3u(1u))) + 0.5 * vec3f(halves & vec3i(1)) - view.eye;
}

fn light_of(instance: Instance) -> u32 {
    return instance.run.w;
}

fn turn(direction: vec3f, instance: Instance) -> vec3f {
    return direction;
}
