// The quads of a chunk of the world.

fn corner(index: u32, instance: Instance) -> Corner {
    return corner_in_grid(index, instance, 0u);
}

fn corner_in_grid(index: u32, instance: Instance, cell_bits: u32) -> Corner {
    let meshlet = meshlet_of(instance);
    let which = quad_vertex(index, meshlet);
    var at = meshlet.first_item + which.quad;
    if SORTED {
        let eye = view.eye - vec3f(meshlet.origin) - view.ahead * select(0.0, 1e9, is_orthographic());
        at = back_to_front(meshlet.first_item, meshlet.item_count, which.quad, eye);
    }
    return quad_corner(quads[at], which.corner, instance, meshlet.origin + view.camera, cell_bits);
}

// Integers until here, so that quads which share a corner get the very same position.
fn place(cell: vec3i, within: vec3f, instance: Instance, cell_bits: u32) -> vec3f {
    return vec3f(snapped(meshlet_of(instance).origin + cell, cell_bits)) + within - view.eye;
}

fn grow_quad(position: vec3f, face: u32, side: vec2u, instance: Instance) -> vec3f {
    let outwards = 2 * vec2i(side) - 1;
    return grow_square(position, face_normal(face), vec3f(from_face_space(face >> 1u, outwards.x, outwards.y, 0)));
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

// For a far shadow map, where cut-outs have no holes.
@vertex
fn silhouette_vertex(@builtin(vertex_index) index: u32, instance: Instance) -> @builtin(position) vec4f {
    return corner_in_grid(index, instance, push.cell_bits).clip;
}
