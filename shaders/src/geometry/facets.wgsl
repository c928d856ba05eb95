// The faces of blocks that are not cubes. A facet names one of its block's faces, which a table has;
// only a liquid's says itself where its corners are.

// One corner of a facet, within its block.
struct FacetCorner {
    point: vec3f,
    uv: vec2f,
    // The lowest and highest `uv` of the facet.
    uv_range: vec4f,
    normal: vec3f,
    // The ways out of the facet along its two edges here.
    out_u: vec3f,
    out_v: vec3f,
    occlusion: f32,
    paint: Paint,
}

fn model_corner(quad: vec2u, block: u32, index: u32) -> FacetCorner {
    // The table ends with a face of no size, for a mesh that was made with another registry.
    let number = facet_model_face(quad);
    let at = select(arrayLength(&model_faces) - 1u, blocks[block].first_face + number, number < blocks[block].face_count);
    let corner = model_faces[at].corners[index & 3u].xyz;
    let first_uv = model_faces[at].uv[0];
    let opposite_uv = model_faces[at].uv[2];
    let out_u = corner - model_faces[at].corners[(index + 1u) & 3u].xyz;
    let out_v = corner - model_faces[at].corners[(index + 3u) & 3u].xyz;

    // The occlusion is that of the whole block's corners, blended.
    let axis = quad_face(quad) >> 1u;
    let across = saturate(vec2f(dot(corner, vec3f(tangent_u(axis))), dot(corner, vec3f(tangent_v(axis)))));
    let dark = vec4f(corner_occlusions(quad)) / 3.0;
    return FacetCorner(
        corner,
        model_faces[at].uv[index & 3u],
        vec4f(min(first_uv, opposite_uv), max(first_uv, opposite_uv)),
        model_faces[at].normal.xyz,
        out_u / max(length(out_u), 1e-9),
        out_v / max(length(out_v), 1e-9),
        mix(mix(dark.x, dark.y, across.x), mix(dark.z, dark.w, across.x), across.y),
        model_faces[at].paint,
    );
}

fn liquid_corner(quad: vec2u, block: u32, index: u32) -> FacetCorner {
    let face = quad_face(quad);
    let axis = face >> 1u;
    let side = corner_side(face, index);
    let corner = vec3u(axis_vector(axis) * i32(face & 1u) + tangent_u(axis) * i32(side.x) + tangent_v(axis) * i32(side.y));
    let drop = (select(facet_drops_north(quad), facet_drops_south(quad), corner.z == 1u) >> (4u * corner.x)) & 15u;
    let point = vec3f(corner) * vec3f(1.0, 1.0 - f32(drop) / 16.0, 1.0);
    let outwards = vec2f(side) * 2.0 - 1.0;
    return FacetCorner(
        point - face_normal(face) * select(0.0, 1.0 / 512.0, facet_is_inset(quad)),
        texture_position(face, point - 0.5) + 0.5,
        vec4f(0.0, 0.0, 1.0, 1.0),
        face_normal(face),
        vec3f(tangent_u(axis)) * outwards.x,
        vec3f(tangent_v(axis)) * outwards.y,
        0.0,
        blocks[block].paints[face],
    );
}

fn facet_vertex(quad: vec2u, block: u32, index: u32, instance: Instance, origin: vec3i) -> Corner {
    var corner: FacetCorner;
    if facet_form(quad) == FACET_LIQUID {
        corner = liquid_corner(quad, block, index);
    } else {
        corner = model_corner(quad, block, index);
    }
    let cell = quad_cell(quad);
    let face = quad_face(quad);
    var normal = turn(corner.normal, instance);
    var position = place(cell, corner.point, instance, 0u);
    if quad_layer(quad) != QUAD_LAYER_TRANSLUCENT {
        position = grow(position, normal, turn(corner.out_u, instance), turn(corner.out_v, instance));
    }
    let material = material_of(corner.paint, BLOCK_FACET, seed_of(origin, u32(cell[face >> 1u]) + (face & 1u)));
    // A plant is lit like the ground that it grows in.
    normal = select(normal, turn(vec3f(0.0, 1.0, 0.0), instance), (material[MATERIAL_FLAGS] & BLOCK_UNSHADED) != 0u);

    // Whole tiles are added, so that each block has its own choice of symmetry.
    let start = floor(texture_position(face, vec3f(cell) + 0.5));
    return Corner(
        view.to_clip * vec4f(position, 1.0),
        vec4f(position, corner.occlusion),
        vec3f(cell) + corner.point,
        corner.paint.color,
        material,
        span_of(cell, cell + 1, face, instance),
        start + corner.uv,
        start.xyxy + vec4f(min(corner.uv_range.xy, corner.uv_range.zw - TINY), corner.uv_range.zw - TINY),
        normal,
    );
}
