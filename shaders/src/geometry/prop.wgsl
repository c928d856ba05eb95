// The quads of a model, with a transform and a tint for each instance.

fn corner(index: u32, instance: Instance) -> Corner {
    var at = push.first + (index >> 2u);
    if SORTED {
        at = back_to_front(push.first, push.count, index >> 2u, instance.eye.xyz - vec3f(push.origin));
    }
    // A mirror image goes round the other way.
    let which = select(index, 4u - (index & 3u), instance.eye.w < 0.0);
    var out = quad_corner(quads[at], which, instance, push.origin & vec3i(PERIOD - 1));
    out.color *= instance.tint;
    out.material[MATERIAL_FLAGS] |= BLOCK_IN_PROP;
    return out;
}

fn place(cell: vec3i, within: vec3f, instance: Instance) -> vec3f {
    return transform(vec4f(vec3f(push.origin + cell) + within, 1.0), instance);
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
    if surface(in).albedo.a < 0.5 * in.color.a {
        discard;
    }
    return vec4f(0.0);
}
