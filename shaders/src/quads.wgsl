// The quads of chunks. There is no vertex buffer: each vertex reads its quad, whose bits are laid
// out in the mesher's `quad.rs`.

@group(1) @binding(0) var<storage> quads: array<vec2u>;

struct Corner {
    @invariant @builtin(position) clip: vec4f,
    // Camera-relative position, and occlusion.
    @location(0) position: vec4f,
    // Right and down across the face, in blocks.
    @location(1) st: vec2f,
    // The lowest and highest `st` of the quad.
    @location(2) @interpolate(flat) st_range: vec4f,
    @location(3) @interpolate(flat) color: vec4f,
    // The tile, the block's flags, the tile's symmetries, and the plane's coordinate.
    @location(4) @interpolate(flat) about: vec4u,
    @location(5) @interpolate(flat) normal: vec3f,
}

// Sides stand upright, and on the top, north is up.
fn texture_position(face: u32, p: vec3f) -> vec2f {
    let s = select(p.x, p.z, face < 2u);
    let t = select(-p.y, select(-p.z, p.z, face == 3u), (face >> 1u) == 1u);
    return vec2f(select(s, -s, face == 1u || face == 4u), t);
}

// `wrapped` is the chunk's origin, modulo PERIOD.
fn quad_corner(quad: vec2u, index: u32, instance: Instance, wrapped: vec3i) -> Corner {
    let cell = vec3i((vec3u(quad.x) >> vec3u(0u, 12u, 6u)) & vec3u(63u));
    let size = vec2i((vec2u(quad.x) >> vec2u(18u, 24u)) & vec2u(63u)) + 1;
    let block = min(quad.y & 0xffffu, arrayLength(&blocks) - 1u);
    let dark = (vec4u(quad.y) >> vec4u(16u, 18u, 20u, 22u)) & vec4u(3u);
    let face = (quad.y >> 24u) & 7u;
    let translucent = (quad.y >> 27u) == 2u;

    // Starting one corner later splits the quad along its other diagonal. The lighter is wanted.
    let side = corner_side(face, index + u32(dark.x + dark.w > dark.y + dark.z));
    let axis = face >> 1u;
    let u = tangent_u(axis);
    let v = tangent_v(axis);
    let low = cell + axis_vector(axis) * i32(face & 1u);
    let corner = low + u * size.x * i32(side.x) + v * size.y * i32(side.y);

    var position = place(corner, instance);
    let normal = turn(face_normal(face), instance);
    if !translucent {
        let outwards = vec2f(side) * 2.0 - 1.0;
        position = grow(position, normal, turn(vec3f(u), instance) * outwards.x, turn(vec3f(v), instance) * outwards.y);
    }

    let word = blocks[block].faces[face];
    let tile = (word & 0x1fffu) + u32(view.seconds * f32(word >> 24u)) % max((word >> 16u) & 255u, 1u);
    let a = texture_position(face, vec3f(wrapped + low));
    let b = texture_position(face, vec3f(wrapped + low + u * size.x + v * size.y));
    return Corner(
        to_clip_if_facing(position, place(low, instance), normal),
        vec4f(position, f32(dark[side.x + 2u * side.y]) / 3.0),
        texture_position(face, vec3f(wrapped + corner)),
        vec4f(min(a, b), max(a, b) - 1.0 / 1024.0),
        block_color(block),
        vec4u(tile, blocks[block].flags, (word >> 13u) & 7u, u32((wrapped + low)[axis])),
        normal,
    );
}

fn hash(cell: vec2f, plane: u32) -> u32 {
    let h = dot(vec3u(bitcast<vec2u>(vec2i(cell)), plane), vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du));
    return ((h ^ (h >> 15u)) * 0x27d4eb2du) >> 16u;
}

fn surface(in: Corner) -> Surface {
    // Taken before the coordinates wrap, or each repeat of the tile would show as a line.
    var dx = dpdx(in.st);
    var dy = dpdy(in.st);
    let edge = pixels_to_edge(min(in.st - in.st_range.xy, in.st_range.zw - in.st), abs(dx) + abs(dy));
    let spread = fwidth(in.position.xz);
    var albedo = in.color;

    if (in.about.y & TEXTURED) != 0u {
        // With MSAA, a pixel's centre may be outside the quad.
        let st = clamp(in.st, in.st_range.xy, in.st_range.zw);
        let random = hash(floor(st), in.about.w);
        let symmetries = in.about.z;
        let chosen = random & symmetries;
        var uv = select(fract(st), 1.0 - fract(st), (vec2u(chosen) & vec2u(1u, 2u)) != vec2u(0u));
        if (chosen & 4u) != 0u {
            uv = uv.yx;
            dx = dx.yx;
            dy = dy.yx;
        }

        // Near by, texels are squares whose edges blend over one pixel.
        let size = vec2f(textureDimensions(atlas));
        let seam = round(uv * size);
        let pixel = clamp((abs(dx) + abs(dy)) * size, vec2f(1e-4), vec2f(1.0));
        uv = (seam + clamp((uv * size - seam) / pixel, vec2f(-0.5), vec2f(0.5))) / size;
        albedo *= textureSampleGrad(atlas, atlas_sampler, uv, in.about.x, dx, dy);

        if symmetries != 0u && (view.flags & ALBEDO) == 0u && (in.about.y & LIQUID) == 0u {
            albedo = vec4f(albedo.rgb * (0.95 + f32(random >> 8u) / 2550.0), albedo.a);
        }
    }
    return Surface(albedo, in.position.xyz, in.normal, in.position.w, in.about.y, 0.0, edge, spread);
}
