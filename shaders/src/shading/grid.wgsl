// Grid lines, and the marks on the ground's cells.

// How much of a pixel is covered by lines of `width` at every whole `place`. It is the exact mean
// over the pixel, so lines are crisp near by and keep their weight as they thin. Before they get
// too close to tell apart, they fade into their average, so there is no moiré.
fn line_cover(place: vec2f, per_pixel: vec2f, width: f32) -> f32 {
    let pixel = max(per_pixel, vec2f(1e-4));
    let ends = (fract(place) + 0.5 * width).xyxy + 0.5 * vec4f(-pixel, pixel);
    let totals = floor(ends) * width + min(fract(ends), vec4f(width));
    let cover = mix((totals.zw - totals.xy) / pixel, vec2f(width), smoothstep(vec2f(0.12), vec2f(0.4), pixel));
    return cover.x + cover.y - cover.x * cover.y;
}

// `place` is in cells.
fn with_lines(base: vec3f, place: vec2f, per_pixel: vec2f, style: Lines) -> vec3f {
    let borders = line_cover(place, per_pixel, style.border);
    let inner = line_cover(place * style.per_cell, per_pixel * style.per_cell, style.inner * style.per_cell);
    return mix(base, style.color.rgb, style.color.a * max(borders, inner));
}

fn with_overlay(albedo: vec3f, point: Surface) -> vec3f {
    // A wall belongs to the cell behind it.
    let place = ((point.position - 0.02 * point.normal).xz - view.overlay.xy) * view.overlay.z;
    let is_marked = all(place >= vec2f(0.0)) && all(place < vec2f(f32(VIEW_MARKED_SIDE))) && view.overlay.w != 0.0;
    let cell = min(vec2u(max(place, vec2f(0.0))), vec2u(VIEW_MARKED_SIDE - 1u));
    let mark = select(0u, marks[VIEW_MARKED_SIDE * cell.y + cell.x], is_marked);
    if mark != 0u {
        let color = unpack4x8unorm(mark);
        return mix(albedo, decode_srgb(color.rgb), color.a);
    }
    let is_on_grid = all(place >= view.overlay_bounds.xy) && all(place <= view.overlay_bounds.zw);
    let lined = with_lines(albedo, place, point.spread * view.overlay.z, view.overlay_lines);
    return select(albedo, lined, is_on_grid && point.normal.y > 0.5);
}
