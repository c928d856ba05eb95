// How a submesh is to be drawn: in full or by its coarse copy, and by which variants of its shaders.
// None of this depends on which tests are on.

fn origin_from_camera(submesh: Submesh) -> vec3i {
    return submesh.origin - view.camera;
}

// The other sort of submesh is a height grid, whose meshlets are strips of MESHLET_QUADS cells.
fn is_made_of_quads(submesh: Submesh) -> bool {
    return submesh.stride == MESHLET_QUADS;
}

fn centre_of(submesh: Submesh) -> vec3f {
    let half_width = 32 << instance_level(submesh.tag);
    return vec3f(origin_from_camera(submesh) + vec3i(half_width, submesh.centre_y, half_width)) - view.eye;
}

// About how far its nearest part is.
fn gap_to(submesh: Submesh) -> f32 {
    let half_size = f32(32 << instance_level(submesh.tag));
    return length(max(abs(centre_of(submesh)) - half_size, vec3f(0.0)));
}

// The width in pixels of its nearest columns.
fn column_pixels(submesh: Submesh) -> f32 {
    let depth = select(max(gap_to(submesh), 1e-3), 1.0, is_orthographic());
    return f32(1u << instance_level(submesh.tag)) / (view.pixel * depth);
}

// Its meshlets, but for those of the coarse copy.
fn full_meshlets(submesh: Submesh) -> u32 {
    return submesh.meshlet_count - (submesh.coarse_count + MESHLET_QUADS - 1u) / MESHLET_QUADS;
}

// Whether the outlined block may be in it. A far tile's water never shows that, and a chunk's has one variant.
fn is_outlined(submesh: Submesh) -> bool {
    let half_size = f32(34 << instance_level(submesh.tag));
    return !instance_is_translucent(submesh.tag) & (view.outline.w != 0.0) & all(abs(centre_of(submesh) - view.outline.xyz).xz < vec2f(half_size));
}

struct Choice {
    is_coarse: bool,
    // The numbers of the meshlets that may be drawn. Those before `per_pixel` are shaded per vertex.
    first: u32,
    per_pixel: u32,
    end: u32,
}

fn choose(submesh: Submesh) -> Choice {
    let pixels = column_pixels(submesh);
    let full = full_meshlets(submesh);
    let fits_grid = push.cell_bits >= instance_level(submesh.tag) + MESHLET_COARSE_LEVELS;
    if is_made_of_quads(submesh) && (fits_grid || pixels < push.coarse_pixels) {
        return Choice(true, full, full, submesh.meshlet_count);
    }
    let is_per_vertex = pixels < push.per_vertex_pixels && !is_outlined(submesh);
    return Choice(false, 0u, select(0u, submesh.small_meshlets, is_per_vertex), full);
}

// The command that draws what is shaded per pixel.
fn per_pixel_command(submesh: Submesh) -> u32 {
    let has_extras = instance_tints(submesh.tag) != 0u || is_outlined(submesh);
    let is_plain = has_bit(push.plain_kinds, submesh.draw / DRAW_PAGES) && !has_extras;
    return select(DRAW_FULL, DRAW_PLAIN, is_plain) * DRAW_COUNT + submesh.draw;
}

fn per_vertex_command(submesh: Submesh) -> u32 {
    return DRAW_PER_VERTEX * DRAW_COUNT + submesh.draw;
}
