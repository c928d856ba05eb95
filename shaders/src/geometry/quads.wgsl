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
    // Within the chunk.
    @location(6) local: vec3f,
    // The chunk's light, and the quad's lowest and highest corner as bytes, in half blocks.
    @location(7) @interpolate(flat) light: vec3u,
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
    let face = (quad.y >> 24u) & 7u;
    // See the mesher's `facet.rs` for what a facet has in place of occlusion.
    let is_facet = (quad.y >> 29u) != 0u;
    let dark = (vec4u(select(quad.y, 0u, is_facet)) >> vec4u(16u, 18u, 20u, 22u)) & vec4u(3u);
    let detail = select(0u, quad.y >> 16u, is_facet);
    let is_crossed = (detail & 32u) != 0u;

    // Starting one corner later splits the quad along its other diagonal. The lighter is wanted.
    let side = corner_side(face, index + u32(dark.x + dark.w > dark.y + dark.z));
    let axis = face >> 1u;
    let u = tangent_u(axis);
    let v = tangent_v(axis);
    // From here on, lengths are in half blocks.
    let halves = select(2 * size, 2 - vec2i((vec2u(detail) >> vec2u(3u, 4u)) & vec2u(1u)), is_facet);
    let eighth = vec3i((vec3u(detail) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
    let low = 2 * cell + eighth + axis_vector(axis) * i32(face & 1u) * select(2, 1, is_facet);
    let corner = low + u * halves.x * i32(side.x) + v * halves.y * i32(side.y);
    let outwards = vec2f(side) * 2.0 - 1.0;
    let along_u = vec3f(u) * outwards.x;
    let along_v = vec3f(v) * outwards.y;

    var position = place(corner, instance);
    var normal = turn(face_normal(face), instance);
    if ((quad.y >> 27u) & 3u) != 2u {
        position = grow(position, normal, turn(along_u, instance), turn(along_v, instance));
    }
    var clip = to_clip_if_facing(position, place(low, instance), normal);
    if is_crossed {
        // It lies along a diagonal, and is lit like the ground that it grows in.
        let along = f32(select(side.x, side.y, axis == 0u));
        let diagonal = 0.15 + 0.7 * vec2f(along, select(1.0 - along, along, axis == 0u));
        let foot = vec3i(2 * cell.x, corner.y, 2 * cell.z);
        position = mix(place(foot, instance), place(foot + vec3i(2, 0, 0), instance), diagonal.x)
            + (place(foot + vec3i(0, 0, 2), instance) - place(foot, instance)) * diagonal.y;
        clip = view.to_clip * vec4f(position, 1.0);
        normal = turn(vec3f(0.0, 1.0, 0.0), instance);
    }

    let word = blocks[block].faces[face];
    let tile = (word & 0x1fffu) + u32(view.seconds * f32(word >> 24u)) % max((word >> 16u) & 255u, 1u);
    let a = texture_position(face, 0.5 * vec3f(2 * wrapped + low));
    let high = low + u * halves.x + v * halves.y;
    let b = texture_position(face, 0.5 * vec3f(2 * wrapped + high));
    let bytes = vec3i(1, 1 << 8, 1 << 16);
    return Corner(
        clip,
        vec4f(position, f32(dark[side.x + 2u * side.y]) / 3.0),
        texture_position(face, 0.5 * vec3f(2 * wrapped + corner)),
        vec4f(min(a, b), max(a, b) - 1.0 / 1024.0),
        block_color(block),
        vec4u(tile, blocks[block].flags, (word >> 13u) & 7u, u32((2 * wrapped + low)[axis])),
        normal,
        0.5 * vec3f(corner),
        vec3u(light_of(instance), u32(dot(low, bytes)), u32(dot(high, bytes)) | ((face & 1u) << 24u)),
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
    // The light must be read a little inside the quad and its block, or it could be that beyond a wall.
    let high = unpack4x8unorm(in.light.z) * 127.5;
    let low = unpack4x8unorm(in.light.y).xyz * 127.5;
    let inside = clamp(in.local, low + 0.004, max(high.xyz, low + 0.008) - 0.004);
    let local = inside - select(vec3f(0.0), vec3f(0.016 * high.w), high.xyz == low);
    let light = light_at(in.light.x, local);
    // Only the modules for translucent quads can meet water.
    var depth = 0.0;
    if SORTED {
        depth = depth_at(in.light.x, local.xz);
    }
    return Surface(albedo, in.position.xyz, in.normal, in.position.w, in.about.y, 0.0, edge, spread, light, depth);
}
