// The quads of a model, with a transform and a tint for each instance.

fn corner(index: u32, instance: Instance) -> Corner {
    var at = push.first + (index >> 2u);
    if SORTED {
        at = back_to_front(push.first, push.count, index >> 2u, instance.eye.xyz - vec3f(push.origin));
    }
    // A mirror image goes round the other way.
    let which = select(index, 4u - (index & 3u), instance.eye.w < 0.0);
    var out = quad_corner(quads[at], which, instance, push.origin, 0u);
    out.color = pack_color(unpack_color(out.color) * instance.tint);
    out.material[MATERIAL_FLAGS] |= BLOCK_IN_PROP;
    return out;
}

fn place(cell: vec3i, within: vec3f, instance: Instance, cell_bits: u32) -> vec3f {
    return transform(vec4f(vec3f(push.origin + cell) + within, 1.0), instance);
}

fn grow_quad(position: vec3f, face: u32, side: vec2u, instance: Instance) -> vec3f {
    let outwards = vec2f(side) * 2.0 - 1.0;
    let u = turn(vec3f(tangent_u(face >> 1u)) * outwards.x, instance);
    let v = turn(vec3f(tangent_v(face >> 1u)) * outwards.y, instance);
    return grow(position, turn(face_normal(face), instance), u, v);
}

fn light_of(instance: Instance) -> u32 {
    return LIGHT_KNOWN | pack4x8unorm(instance.light * (f32(LIGHT_FULL) / 255.0));
}

fn tints_of(instance: Instance) -> u32 {
    return 0u;
}

// For the normal of a face that lies along the model's axes, as nearly all do, this is right at any scale.
fn turn(direction: vec3f, instance: Instance) -> vec3f {
    return normalize(transform(vec4f(direction, 0.0), instance));
}

// A model that is see-through as a whole is first drawn for its depth, so only its front shows.
@fragment
fn ghost_depth(in: Corner) -> @location(0) vec4f {
    if surface(in, DRAW_FULL).albedo.a < 0.5 * unpack_color(in.color).a {
        discard;
    }
    return vec4f(0.0);
}
