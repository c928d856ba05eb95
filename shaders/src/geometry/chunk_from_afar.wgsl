// The DRAW_PER_VERTEX variant of a chunk's quads, for those that are only a few pixels wide.
//
// A GPU shades at least four pixels for each triangle, and a software driver sixteen, however little of them
// it covers. So such a quad is lit at its corners, and its pixels only look up their texel.

struct LitCorner {
    @invariant @builtin(position) clip: vec4f,
    // A pixel's light is its texel times the first, plus the second. Neither may be taken from outside the quad.
    @location(0) @interpolate(perspective, centroid) factor: vec3f,
    @location(1) @interpolate(perspective, centroid) added: vec3f,
    @location(2) @interpolate(perspective, centroid) st: vec2f,
    @location(3) @interpolate(flat) material: vec4u,
    // Its mipmap, and the alpha of its colour.
    @location(4) @interpolate(flat) level_and_alpha: vec2f,
}

// Terraces of a pixel or two would make moiré, so a riser takes this share of the colour of its tread.
fn tread_share(in: Corner, blocks_per_pixel: f32) -> f32 {
    let height = unpack_bytes(in.span[SPAN_HIGH]).y - unpack_bytes(in.span[SPAN_LOW]).y;
    let is_cube = (in.material[MATERIAL_FLAGS] & (BLOCK_FACET | BLOCK_OPAQUE | BLOCK_TEXTURED)) == (BLOCK_OPAQUE | BLOCK_TEXTURED);
    return select(0.0, 0.7 * smoothstep(0.25, 0.7, blocks_per_pixel), is_cube && height == 1.0);
}

@vertex
fn lit_vertex(@builtin(vertex_index) index: u32, instance: Instance) -> LitCorner {
    let in = corner_in_grid(index, instance, own_cell_bits(instance));
    let position = in.position.xyz;
    let color = unpack_color(in.color);
    let meshlet = meshlet_of(instance);
    let top_color = unpack_color(blocks[block_of(quads[meshlet.first_item + quad_vertex(index, meshlet).quad])].top_color);
    let light = light_near(in.span[SPAN_LIGHT], position_inside(in));
    let point = Surface(top_color, position, in.normal, in.position.w, in.material[MATERIAL_FLAGS], 0.0, 0.0, vec2f(0.0), light, 0.0);
    let shading = shade_corner(point);

    let tint = place_tint(in.material, in.span[SPAN_TINTS], in.local.xz);
    let blocks_per_pixel = pixel_at(position);
    let share = tread_share(in, blocks_per_pixel);
    let slant = inverseSqrt(max(abs(dot(in.normal, select(normalize(position), view.ahead, is_orthographic()))), 0.1));
    return LitCorner(
        clip_at_mirror(in.clip, position, in.normal),
        shading.factor * color.rgb * tint_factor(in.material, tint) * (1.0 - share),
        shading.factor * top_color.rgb * tint.local / tint.usual * share + shading.added,
        clamp(in.st, in.st_range.xy + TINY, in.st_range.zw),
        in.material,
        vec2f(level_from_afar(in.material, blocks_per_pixel * slant), color.a),
    );
}

@fragment
fn lit_opaque(in: LitCorner) -> @location(0) vec4f {
    let texel = painted_from_afar(in.material, in.st, in.level_and_alpha.x);
    return vec4f(finish_pixel(texel.rgb * in.factor + in.added, in.clip.xy), 1.0);
}

@fragment
fn lit_cutout(in: LitCorner) -> @location(0) vec4f {
    let texel = painted_from_afar(in.material, in.st, in.level_and_alpha.x);
    if texel.a * in.level_and_alpha.y < 0.5 {
        discard;
    }
    return vec4f(finish_pixel(texel.rgb * in.factor + in.added, in.clip.xy), 1.0);
}
