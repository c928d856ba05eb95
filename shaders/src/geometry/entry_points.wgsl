// The entry points of every kind of mesh. The mesh's own file defines:
//
//   Corner                    what a vertex hands to the fragment shader
//   corner(index, instance)   the vertex shader's work
//   surface(corner, variant)  the material at a fragment; `variant` is DRAW_FULL or DRAW_PLAIN
//   is_outside(corner)        whether a blended fragment is there only because its quad has grown
//
// No entry point may be called plain `vertex` or `fragment`, which are keywords of Metal.

@vertex
fn color_vertex(@builtin(vertex_index) index: u32, instance: Instance) -> Corner {
    return corner(index, instance);
}

@vertex
fn depth_vertex(@builtin(vertex_index) index: u32, instance: Instance) -> @invariant @builtin(position) vec4f {
    return corner(index, instance).clip;
}

fn without_holes(point: Surface) -> Surface {
    if point.albedo.a < 0.5 {
        discard;
    }
    return point;
}

// ---- A finished picture ----

@fragment
fn opaque(in: Corner) -> @location(0) vec4f {
    return vec4f(shade_full(surface(in, DRAW_FULL), in.clip.xy), 1.0);
}

@fragment
fn cutout(in: Corner) -> @location(0) vec4f {
    return vec4f(shade_full(without_holes(surface(in, DRAW_FULL)), in.clip.xy), 1.0);
}

@fragment
fn plain_opaque(in: Corner) -> @location(0) vec4f {
    return vec4f(shade_plain(surface(in, DRAW_PLAIN), in.clip.xy), 1.0);
}

@fragment
fn plain_cutout(in: Corner) -> @location(0) vec4f {
    return vec4f(shade_plain(without_holes(surface(in, DRAW_PLAIN)), in.clip.xy), 1.0);
}

@fragment
fn translucent(in: Corner) -> @location(0) vec4f {
    let point = surface(in, DRAW_FULL);
    if is_outside(in) {
        discard;
    }
    return shade_blended(point, in.clip.xy);
}

@fragment
fn plain_translucent(in: Corner) -> @location(0) vec4f {
    let point = surface(in, DRAW_PLAIN);
    if is_outside(in) {
        discard;
    }
    let seen = seen_plainly_blended(point, in.clip.xy);
    return vec4f(finish_pixel(seen.rgb, in.clip.xy), seen.a);
}

// ---- Depth alone ----

@fragment
fn cutout_depth(in: Corner) {
    _ = without_holes(surface(in, DRAW_FULL));
}

// ---- A G-buffer ----

struct GBuffer {
    @location(0) albedo: vec4f,
    @location(1) normal: vec4f,
}

fn unshaded(point: Surface) -> GBuffer {
    let normal = select(point.normal, 0.5 * point.normal + 0.5, (push.output & OUTPUT_UNSIGNED_NORMALS) != 0u);
    return GBuffer(vec4f(point.albedo.rgb, openness(point)), vec4f(normal, f32(point.flags & BLOCK_GLOWS)));
}

@fragment
fn opaque_gbuffer(in: Corner) -> GBuffer {
    return unshaded(surface(in, DRAW_FULL));
}

@fragment
fn cutout_gbuffer(in: Corner) -> GBuffer {
    return unshaded(without_holes(surface(in, DRAW_FULL)));
}

// ---- Motion vectors ----

// Its `position` is where the corner was a frame ago.
@vertex
fn motion_vertex(@builtin(vertex_index) index: u32, instance: Instance) -> Corner {
    var out = corner(index, instance);
    out.position = vec4f(previous_position(out.position.xyz, instance), 1.0);
    return out;
}

@fragment
fn opaque_motion(in: Corner) -> @location(0) vec4f {
    return motion_to(in.clip.xy, vec4f(in.position.xyz, 1.0));
}

@fragment
fn cutout_motion(in: Corner) -> @location(0) vec4f {
    _ = without_holes(surface(in, DRAW_FULL));
    return motion_to(in.clip.xy, vec4f(in.position.xyz, 1.0));
}
