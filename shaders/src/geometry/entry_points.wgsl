// The entry points of every kind of mesh. The mesh's own file defines:
//
//   Corner                    what a vertex hands to the fragment shader
//   corner(index, instance)   the vertex shader's work
//   surface(corner)           the material at a fragment
//   is_outside(corner)        whether a blended fragment is there only because its quad has grown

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

@fragment
fn opaque(in: Corner) -> @location(0) vec4f {
    return vec4f(shade(surface(in), in.clip.xy, EXTRAS).rgb, 1.0);
}

@fragment
fn cutout(in: Corner) -> @location(0) vec4f {
    return vec4f(shade(without_holes(surface(in)), in.clip.xy, EXTRAS).rgb, 1.0);
}

@fragment
fn plain_opaque(in: Corner) -> @location(0) vec4f {
    return vec4f(shade(surface(in), in.clip.xy, PLAIN).rgb, 1.0);
}

@fragment
fn plain_cutout(in: Corner) -> @location(0) vec4f {
    return vec4f(shade(without_holes(surface(in)), in.clip.xy, PLAIN).rgb, 1.0);
}

@fragment
fn translucent(in: Corner) -> @location(0) vec4f {
    let point = surface(in);
    if is_outside(in) {
        discard;
    }
    return shade(point, in.clip.xy, EXTRAS_AND_WATER);
}

@fragment
fn cutout_depth(in: Corner) {
    _ = without_holes(surface(in));
}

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
    return unshaded(surface(in));
}

@fragment
fn cutout_gbuffer(in: Corner) -> GBuffer {
    return unshaded(without_holes(surface(in)));
}
