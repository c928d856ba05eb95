// The three tests of a bounding box: frustum, facing and occlusion. Each errs towards "visible", so
// none can change the picture.

// Along the world's axes, relative to the camera.
struct Box {
    centre: vec3f,
    half_size: vec3f,
}

fn is_behind(plane: vec4f, box: Box) -> bool {
    return dot(plane.xyz, box.centre) + plane.w + dot(abs(plane.xyz), box.half_size) < 0.0;
}

fn is_enabled(test: u32, box: Box) -> bool {
    return per_thread((push.tests & test) != 0u, box.centre);
}

// The planes of the frustum are sums of the matrix's rows.
fn is_in_frustum(box: Box) -> bool {
    let rows = transpose(view.to_clip);
    let region = push.region;
    let is_beside = is_behind(rows[0] - region.x * rows[3], box) || is_behind(region.z * rows[3] - rows[0], box)
        || is_behind(rows[1] - region.y * rows[3], box) || is_behind(region.w * rows[3] - rows[1], box);
    let is_out_of_range = is_enabled(CULL_DEPTH_RANGE, box) && (is_behind(rows[2], box) || is_behind(rows[3] - rows[2], box));
    let is_under_mirror = is_mirrored() & (box.centre.y + box.half_size.y < view.mirror_y);
    return !(is_beside || is_out_of_range || is_under_mirror);
}

// The directions in which a face within the box could show its front to the camera, as a bit each
// for −x, +x, −y, +y, −z and +z. A face that looks along −x, say, must be at a positive x.
fn front_faces(box: Box) -> u32 {
    let negative = select(box.centre + box.half_size > vec3f(0.0), view.ahead > vec3f(-1e-4), is_orthographic());
    let positive = select(box.centre - box.half_size < vec3f(0.0), view.ahead < vec3f(1e-4), is_orthographic());
    return dot(vec3u(negative), vec3u(1u, 4u, 16u)) + dot(vec3u(positive), vec3u(2u, 8u, 32u));
}

// Whether, at every sample that the box can touch, an occluder is nearer than all of the box.
fn is_occluded(box: Box) -> bool {
    // Project its corners, for a rectangle on the screen and its nearest depth.
    var low = vec2f(1e9);
    var high = vec2f(-1e9);
    var nearest = 0xffffffffu;
    for (var i = 0u; i < 8u; i++) {
        let corner = box.centre + box.half_size * (vec3f(cube_corner(i)) * 2.0 - 1.0);
        let clip = view.to_clip * vec4f(corner, 1.0);
        // `grow` can move a quad that is seen edge on a little towards the camera.
        let nearer = view.to_clip * vec4f(corner - view.ahead * (4.0 * view.pixel * clip.w), 1.0);
        let is_clipped = nearer.w <= 0.0 || nearer.z < 0.0 || nearer.z > nearer.w;
        if is_clipped {
            return false;
        }
        low = min(low, clip.xy / clip.w);
        high = max(high, clip.xy / clip.w);
        nearest = min(nearest, depth_key(nearer.z / nearer.w));
    }
    let last_pixel = vec2f(view.size - 1u);
    let low_pixel = clamp((low * 0.5 + 0.5) * vec2f(view.size) - 0.1, vec2f(0.0), last_pixel);
    let high_pixel = clamp((high * 0.5 + 0.5) * vec2f(view.size) + 0.1, vec2f(0.0), last_pixel);
    return is_behind_hi_z(vec2u(low_pixel), vec2u(high_pixel), nearest);
}

// Whether a `depth_key` is beyond the occluders all over a rectangle of pixels.
fn is_behind_hi_z(low_pixel: vec2u, high_pixel: vec2u, depth: u32) -> bool {
    // Use the finest level at which the rectangle is at most 8 × 8 cells, or else the coarsest.
    var first = low_pixel / HI_Z_FINEST;
    var last = high_pixel / HI_Z_FINEST;
    var level = 0u;
    for (; any(last - first > vec2u(7u)) && level + 1u < HI_Z_LEVELS; level++) {
        first /= 4u;
        last /= 4u;
    }
    // This allows for the rounding of depth across a triangle.
    const SLACK = 4u;
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            if atomicLoad(&work[hi_z_at(level, vec2u(x, y))]) >= max(depth, SLACK) - SLACK {
                return false;
            }
        }
    }
    return true;
}
