// From what is on a face to the colour of a pixel: tiles of the atlas, and tints by place.

// A material is four words, indexed by these. The first two are read with `square_layer` and so on.
const MATERIAL_SQUARE = 0;
const MATERIAL_OVERLAY = 1;
// BLOCK_GLOWS and so on, and over those the three fields below.
const MATERIAL_FLAGS = 2;
// The quad's coordinate along its normal, which seeds the choice of symmetry.
const MATERIAL_PLANE = 3;

const SYMMETRIES_SHIFT = 16u;
const PLACE_TINT_SHIFT = 19u;
const HAS_OVERLAY_SHIFT = 21u;

// Where the frame is that a tile shows at this moment of its animation.
fn current_square(tile: u32) -> u32 {
    let animation = tiles[tile].animation;
    let frame = u32(view.seconds * f32(animation_rate(animation))) % max(animation_frames(animation), 1u);
    return tiles[tile + frame].square;
}

fn material_of(paint: Paint, flags: u32, plane: u32) -> vec4u {
    let packed = vec2u(paint.textures, paint.traits);
    let fields = (paint_symmetries(packed) << SYMMETRIES_SHIFT) | (paint_place_tint(packed) << PLACE_TINT_SHIFT)
        | (u32(paint_has_overlay(packed)) << HAS_OVERLAY_SHIFT);
    return vec4u(current_square(paint_tile(packed)), current_square(paint_overlay(packed)), paint_flags(packed) | flags | fields, plane);
}

fn paint_color(paint: Paint) -> vec4f {
    let color = unpack4x8unorm(paint.color);
    return vec4f(decode_srgb(color.rgb), color.a);
}

// `uv` is from 0 to 1 across the tile, and `dx` and `dy` are how far it moves from pixel to pixel.
fn sample_square(square: u32, uv: vec2f, dx: vec2f, dy: vec2f) -> vec4f {
    let across = f32(1u << square_halvings(square));
    let size = f32(textureDimensions(atlas).x) / across;
    // Near by, texels are squares whose edges blend over one pixel.
    let seam = round(uv * size);
    let pixel = clamp((abs(dx) + abs(dy)) * size, vec2f(1e-4), vec2f(1.0));
    let sharp = (seam + clamp((uv * size - seam) / pixel, vec2f(-0.5), vec2f(0.5))) / size;

    // In a layer that tiles share, the sampler's own filter would reach into the neighbours. So each of two
    // mipmaps is read by itself, half of its own texel in from the edges; and at a slant, in two places.
    let is_shared = across > 1.0;
    let long = select(dy, dx, dot(dx, dx) > dot(dy, dy));
    let texels = size * max(min(length(dx), length(dy)), 0.5 * length(long));
    let level = log2(clamp(texels, 1.0, size));
    let spread = long * saturate(size * length(long) - 1.0) * 0.25;
    let reads = select(1u, 4u, is_shared && size * length(long) > 1.0);
    let corner = vec2f(vec2u(square_column(square), square_row(square)));

    var sum = vec4f(0.0);
    var read = 0u;
    loop {
        let is_coarse = read >= 2u;
        let texel = min(exp2(floor(level) + f32(is_coarse)) / size, 1.0);
        let within = clamp(sharp + select(spread, -spread, (read & 1u) == 1u), vec2f(0.5 * texel), vec2f(1.0 - 0.5 * texel));
        let at = select(sharp, (corner + within) / across, is_shared);
        let along_x = select(dx, vec2f(texel / across, 0.0), is_shared);
        let along_y = select(dy, vec2f(0.0, texel / across), is_shared);
        let weight = select(1.0, 0.5 * select(1.0 - fract(level), fract(level), is_coarse), reads > 1u);
        sum += weight * textureSampleGrad(atlas, atlas_sampler, at, square_layer(square), along_x, along_y);
        continuing {
            read++;
            break if read == reads;
        }
    }
    return sum;
}

fn hash(cell: vec2f, plane: u32) -> u32 {
    let h = dot(vec3u(bitcast<vec2u>(vec2i(cell)), plane), vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du));
    return ((h ^ (h >> 15u)) * 0x27d4eb2du) >> 16u;
}

// A tint by place in linear light: the usual colour, and the one here.
struct PlaceTint {
    usual: vec3f,
    local: vec3f,
}

// `start` is as `instance_tints` gives it, and `xz` is within the chunk. With no tint, both are white.
fn place_tint(material: vec4u, start: u32, xz: vec2f) -> PlaceTint {
    let kind = (material[MATERIAL_FLAGS] >> PLACE_TINT_SHIFT) & 3u;
    var tint = PlaceTint(vec3f(1.0), vec3f(1.0));
    // A loop, since a software driver skips that where it would run both sides of a branch.
    for (var is_wanted = kind != 0u && start != 0u; is_wanted; is_wanted = false) {
        let steps = clamp(xz / f32(TINT_STEP), vec2f(0.0), vec2f(f32(TINT_SIDE) - 1.001));
        let at = (start - 1u) * TINT_ALIGNMENT + ((kind - 1u) * TINT_SIDE + u32(steps.y)) * TINT_SIDE + u32(steps.x);
        let north = mix(unpack4x8unorm(lights[at]), unpack4x8unorm(lights[at + 1u]), fract(steps.x));
        let south = mix(unpack4x8unorm(lights[at + TINT_SIDE]), unpack4x8unorm(lights[at + TINT_SIDE + 1u]), fract(steps.x));
        let usual = vec4u(0u, TINT_USUAL_GRASS, TINT_USUAL_FOLIAGE, TINT_USUAL_WATER)[kind];
        tint = PlaceTint(decode_srgb(unpack4x8unorm(usual).rgb), decode_srgb(mix(north, south, fract(steps.y)).rgb));
    }
    return tint;
}

// What multiplies a face's colour: its tile, mirrored and turned at random from block to block, with
// its tint by place. `st` counts tiles right and down.
fn painted(material: vec4u, st: vec2f, st_dx: vec2f, st_dy: vec2f, tint: PlaceTint) -> vec4f {
    let flags = material[MATERIAL_FLAGS];
    let random = hash(floor(st), material[MATERIAL_PLANE]);
    let symmetries = (flags >> SYMMETRIES_SHIFT) & 7u;
    let chosen = random & symmetries;
    let is_transposed = (chosen & PAINT_TRANSPOSE) != 0u;
    let mirrored = select(fract(st), 1.0 - fract(st), (vec2u(chosen) & vec2u(PAINT_MIRROR_S, PAINT_MIRROR_T)) != vec2u(0u));
    let uv = select(mirrored, mirrored.yx, is_transposed);
    let dx = select(st_dx, st_dx.yx, is_transposed);
    let dy = select(st_dy, st_dy.yx, is_transposed);

    var texel = vec4f(1.0);
    if (flags & BLOCK_TEXTURED) != 0u {
        texel = sample_square(material[MATERIAL_SQUARE], uv, dx, dy);
    }
    // The tile has the overlay on it already, in its usual colour.
    let has_overlay = has_bit(flags, HAS_OVERLAY_SHIFT);
    var color = texel.rgb * select(tint.local / tint.usual, vec3f(1.0), has_overlay);
    for (var is_wanted = has_overlay; is_wanted; is_wanted = false) {
        let overlay = sample_square(material[MATERIAL_OVERLAY], uv, dx, dy);
        color = max(color + overlay.rgb * overlay.a * (tint.local - tint.usual), vec3f(0.0));
    }

    if symmetries != 0u && (view.flags & VIEW_ALBEDO) == 0u && (flags & (BLOCK_LIQUID | BLOCK_TEXTURED)) == BLOCK_TEXTURED {
        color *= 0.95 + f32(random >> 8u) / 2550.0;
    }
    return vec4f(color, select(texel.a, 1.0, (flags & BLOCK_OPAQUE) != 0u));
}
