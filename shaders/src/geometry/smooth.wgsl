// Height grids. Each vertex is five words: the mesher's `GridVertex`.

@group(1) @binding(0) var<storage> words: array<u32>;

struct Corner {
    @invariant @builtin(position) clip: vec4f,
    // Camera-relative position, and the tile's level.
    @location(0) position: vec4f,
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
    // In cells from the tile's corner.
    @location(3) cell: vec2f,
}

// A meshlet is one strip of cells, between two rows of vertices.
fn corner(index: u32, instance: Instance) -> Corner {
    let meshlet = meshlet_of(instance);
    let level = instance_level(meshlet.tag);
    let at = 5u * (meshlet.first_item + meshlet.start + index);
    let local = bitcast<vec3f>(vec3u(words[at], words[at + 1u], words[at + 2u]));
    // x and z are whole blocks. Adding them as integers gives neighbours the very same border.
    let whole = meshlet.origin + vec3i(i32(local.x), 0, i32(local.z));
    let position = vec3f(whole) + vec3f(0.0, local.y, 0.0) - view.eye;
    let color = unpack4x8unorm(words[at + 4u]);
    return Corner(
        view.to_clip * vec4f(position, 1.0),
        vec4f(position, f32(level)),
        unpack4x8snorm(words[at + 3u]).xyz,
        vec4f(decode_srgb(color.rgb), color.a),
        local.xz / f32(1 << level),
    );
}

fn surface(in: Corner, variant: u32) -> Surface {
    // A cell's triangles meet along x + z = 1.
    let lines = vec3f(in.cell, in.cell.x + in.cell.y);
    let gaps = abs(lines - round(lines)) / max(fwidth(lines), vec3f(1e-6));
    let edge = min(gaps.x, min(gaps.y, gaps.z));
    let albedo = vec4f(in.color.rgb, f32(in.color.a >= 0.999));
    return Surface(albedo, in.position.xyz, normalize(in.normal), 0.0, BLOCK_TEXTURED, round(in.position.w), edge, fwidth(in.position.xz), OPEN_SKY, 0.0);
}

fn is_outside(in: Corner) -> bool {
    return false;
}
