// From a point on a surface to its pixel.

struct Surface {
    // Linear, with straight alpha.
    albedo: vec4f,
    // Relative to the camera.
    position: vec3f,
    normal: vec3f,
    // 0 in the open, 1 in a nook.
    occlusion: f32,
    // The block's flags.
    flags: u32,
}

fn block_color(block: u32) -> vec4f {
    let color = unpack4x8unorm(blocks[block].color);
    return vec4f(decode_srgb(color.rgb), color.a);
}

fn axis_vector(axis: u32) -> vec3i {
    return vec3i(vec3u(axis) == vec3u(0u, 1u, 2u));
}

// Faces count −x, +x, −y, +y, −z, +z.
fn face_normal(face: u32) -> vec3f {
    return vec3f(axis_vector(face >> 1u)) * (f32(face & 1u) * 2.0 - 1.0);
}

// Where a corner of one quad lies on the edge of another, rounding can open a gap of a tiny part
// of a pixel. This moves a corner outwards along `u` and `v` by just enough to close it: an edge
// seen at a slant must move further in the world to move as far on the screen.
fn grow(position: vec3f, normal: vec3f, u: vec3f, v: vec3f) -> vec3f {
    const PIXELS = 1.0 / 100.0;
    let along = vec2f(dot(position, u), dot(position, v));
    let height = max(abs(dot(position, normal)), 1e-3);
    var slant = min(sqrt(along * along + height * height) / height, vec2f(256.0));
    var depth = length(position);
    if (view.flags & ORTHOGRAPHIC) != 0u {
        slant = vec2f(2.0);
        depth = 1.0;
    }
    let amount = PIXELS * view.pixel * depth * slant;
    return position + amount.x * u + amount.y * v;
}

// Whether a point is on an edge of the outlined block: near its walls along two axes.
fn is_outlined(position: vec3f) -> bool {
    let inside = 0.5 - abs(position - view.outline.xyz - 0.5);
    let near_wall = vec3f(inside < vec3f(max(0.02, 1.2 * view.pixel * length(position))));
    return view.outline.w != 0.0 && all(inside > vec3f(-0.002)) && dot(near_wall, vec3f(1.0)) >= 2.0;
}

fn shade(surface: Surface, pixel: vec2f) -> vec4f {
    if (view.flags & ALBEDO) != 0u {
        return vec4f(for_target(surface.albedo.rgb), surface.albedo.a);
    }
    let normal = surface.normal;
    let open = 1.0 - 0.72 * saturate(surface.occlusion);
    let from_sky = mix(vec3f(dot(view.horizon, vec3f(0.33))), view.zenith, 0.45);
    let from_ground = 0.4 * from_sky + view.sunlight * vec3f(0.11, 0.10, 0.07);
    let ambient = mix(from_ground, from_sky, 0.5 + 0.5 * normal.y) * (0.85 + 0.08 * abs(normal.z));
    let direct = view.sunlight * max(dot(normal, view.to_sun), 0.0);

    var light = surface.albedo.rgb * (ambient * open + direct * mix(open, 1.0, 0.35));
    var alpha = surface.albedo.a;
    if (surface.flags & GLOWS) != 0u {
        light = surface.albedo.rgb * 1.3;
    }
    if (surface.flags & LIQUID) != 0u && normal.y > 0.5 {
        let ray = normalize(surface.position);
        let mirrored = 0.03 + 0.6 * pow(1.0 - abs(ray.y), 6.0);
        light = mix(light, sky_light(reflect(ray, normal)), mirrored);
        alpha = mix(alpha, 1.0, mirrored);
    }
    if is_outlined(surface.position) {
        light *= 0.06;
        alpha = 1.0;
    }
    return vec4f(develop(through_air(light, surface.position), pixel), alpha);
}
