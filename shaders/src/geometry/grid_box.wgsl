// A grid box. Its buffer has the mesher's indices, and from `push.first` on its `BoxVertex`es.

@group(1) @binding(0) var<storage> words: array<u32>;

struct Corner {
    @invariant @builtin(position) clip: vec4f,
    @location(0) position: vec4f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(flat) normal: vec3f,
    @location(3) @interpolate(flat) color: vec4f,
}

fn vector(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(words[at], words[at + 1u], words[at + 2u]));
}

fn corner(index: u32, instance: Instance) -> Corner {
    let at = push.first + 8u * index;
    let position = transform(vec4f(vector(at), 1.0), instance);
    return Corner(view.to_clip * vec4f(position, 1.0), vec4f(position, 1.0), vector(at + 5u).yz, vector(at + 3u), instance.tint);
}

fn surface(in: Corner, variant: u32) -> Surface {
    let per_pixel = fwidth(in.uv);
    let albedo = vec4f(with_lines(in.color.rgb, in.uv, per_pixel, view.box_lines), 1.0);
    let edge = pixels_to_edge(min(in.uv, 1.0 - in.uv), per_pixel);
    return Surface(albedo, in.position.xyz, in.normal, 0.0, BLOCK_IN_PROP, 0.0, edge, vec2f(0.0), OPEN_SKY, 0.0);
}

fn is_outside(in: Corner) -> bool {
    return false;
}
