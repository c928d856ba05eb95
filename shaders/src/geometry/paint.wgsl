// From what is on a face to the colour of a pixel: tiles of the atlas, and tints by place.

// A material is four words, indexed by these. The first two are read with `square_layer` and so on.
const MATERIAL_SQUARE = 0;
const MATERIAL_OVERLAY = 1;
// BLOCK_GLOWS and so on, and over those the three fields below.
const MATERIAL_FLAGS = 2;
// What the choice of symmetry starts from.
const MATERIAL_SEED = 3;

const PLACE_TINT_SHIFT = 16u;
const SYMMETRIES_SHIFT = 18u;
const HAS_OVERLAY_SHIFT = 21u;

// Where the frame is that a tile shows at this moment of its animation.
fn current_square(tile: u32) -> u32 {
    let animation = tiles[tile].animation;
    let frames = f32(max(animation_frames(animation), 1u));
    let ticks = floor(view.seconds * f32(animation_rate(animation)));
    // The remainder of floats, which costs a GPU far less than that of integers.
    return tiles[tile + u32(ticks - frames * floor((ticks + 0.5) / frames))].square;
}

fn material_of(paint: Paint, flags: u32, seed: u32) -> vec4u {
    let packed = vec2u(paint.textures, paint.traits);
    // The traits have the flags and the tint in their places already.
    let fields = paint.traits | (paint_symmetries(packed) << SYMMETRIES_SHIFT) | (u32(paint_has_overlay(packed)) << HAS_OVERLAY_SHIFT);
    return vec4u(current_square(paint_tile(packed)), current_square(paint_overlay(packed)), flags | fields, seed);
}

// Near by, texels are squares whose edges blend over one pixel. `size` is the tile's, in texels.
fn sharpened(uv: vec2f, dx: vec2f, dy: vec2f, size: f32) -> vec2f {
    let seam = round(uv * size);
    let pixel = clamp((abs(dx) + abs(dy)) * size, vec2f(1e-4), vec2f(1.0));
    return (seam + clamp((uv * size - seam) / pixel, vec2f(-0.5), vec2f(0.5))) / size;
}

// `uv` is from 0 to 1 across the tile, and `dx` and `dy` are how far it moves from pixel to pixel.
fn sample_square(square: u32, uv: vec2f, dx: vec2f, dy: vec2f) -> vec4f {
    let across = f32(1u << square_halvings(square));
    let size = view.atlas_side / across;
    let sharp = sharpened(uv, dx, dy, size);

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

// A place on a tile that is mirrored and turned at random from block to block.
struct Shuffled {
    uv: vec2f,
    is_transposed: bool,
    // Such a block is also a little lighter or darker than the next.
    brightness: f32,
}

// `st` counts tiles right and down.
fn shuffled(material: vec4u, st: vec2f) -> Shuffled {
    let cell = bitcast<vec2u>(vec2i(floor(st)));
    let mixed = (cell.x + (cell.y << 9u)) * 0x9e3779b1u + material[MATERIAL_SEED] * 0xc2b2ae3du;
    let random = ((mixed ^ (mixed >> 15u)) * 0x27d4eb2du) >> 16u;

    let flags = material[MATERIAL_FLAGS];
    let symmetries = (flags >> SYMMETRIES_SHIFT) & 7u;
    let chosen = random & symmetries;
    let is_transposed = (chosen & PAINT_TRANSPOSE) != 0u;
    let mirrored = select(fract(st), 1.0 - fract(st), (vec2u(chosen) & vec2u(PAINT_MIRROR_S, PAINT_MIRROR_T)) != vec2u(0u));
    let varies = symmetries != 0u && (flags & (BLOCK_LIQUID | BLOCK_TEXTURED)) == BLOCK_TEXTURED;
    return Shuffled(select(mirrored, mirrored.yx, is_transposed), is_transposed, select(1.0, 0.95 + f32(random >> 8u) / 2550.0, varies));
}

// A texel as it multiplies a face's colour.
fn as_factor(material: vec4u, texel: vec4f, brightness: f32) -> vec4f {
    let flags = material[MATERIAL_FLAGS];
    let factor = vec4f(texel.rgb * brightness, select(texel.a, 1.0, (flags & BLOCK_OPAQUE) != 0u));
    return select(vec4f(1.0), factor, (flags & BLOCK_TEXTURED) != 0u);
}

// What multiplies a face's colour: its tile, with its tint by place. `st` moves by `st_dx` and `st_dy` from
// pixel to pixel.
fn painted(material: vec4u, st: vec2f, st_dx: vec2f, st_dy: vec2f, tint: PlaceTint) -> vec4f {
    let on_tile = shuffled(material, st);
    let dx = select(st_dx, st_dx.yx, on_tile.is_transposed);
    let dy = select(st_dy, st_dy.yx, on_tile.is_transposed);
    let brightness = select(on_tile.brightness, 1.0, (view.flags & VIEW_ALBEDO) != 0u);
    let texel = as_factor(material, sample_square(material[MATERIAL_SQUARE], on_tile.uv, dx, dy), brightness);

    var color = texel.rgb * tint_factor(material, tint);
    for (var is_wanted = has_overlay(material); is_wanted; is_wanted = false) {
        let overlay = sample_square(material[MATERIAL_OVERLAY], on_tile.uv, dx, dy);
        color = max(color + brightness * overlay.rgb * overlay.a * (tint.local - tint.usual), vec3f(0.0));
    }
    return vec4f(color, texel.a);
}

fn has_overlay(material: vec4u) -> bool {
    return has_bit(material[MATERIAL_FLAGS], HAS_OVERLAY_SHIFT);
}

// A tile has its overlay on it already, in the usual colour, and the rest of it takes no tint.
fn tint_factor(material: vec4u, tint: PlaceTint) -> vec3f {
    return select(tint.local / tint.usual, vec3f(1.0), has_overlay(material));
}

// The same as `painted`, in a chunk that has no tints, from an atlas in which each tile has a layer.
fn painted_plainly(material: vec4u, st: vec2f, st_dx: vec2f, st_dy: vec2f) -> vec4f {
    let on_tile = shuffled(material, st);
    let dx = select(st_dx, st_dx.yx, on_tile.is_transposed);
    let dy = select(st_dy, st_dy.yx, on_tile.is_transposed);
    let uv = sharpened(on_tile.uv, dx, dy, view.atlas_side);
    let texel = textureSampleGrad(atlas, atlas_sampler, uv, square_layer(material[MATERIAL_SQUARE]), dx, dy);
    return as_factor(material, texel, on_tile.brightness);
}

// The same for a tile that is only a few pixels wide: one read of one mipmap, with no tint.
fn painted_from_afar(material: vec4u, st: vec2f, level: f32) -> vec4f {
    let on_tile = shuffled(material, st);
    let square = material[MATERIAL_SQUARE];
    let across = f32(1u << square_halvings(square));
    let half_texel = 0.5 * exp2(level) * across / view.atlas_side;
    let corner = vec2f(vec2u(square_column(square), square_row(square)));
    let uv = (corner + clamp(on_tile.uv, vec2f(half_texel), vec2f(1.0 - half_texel))) / across;
    return as_factor(material, textureSampleLevel(atlas, atlas_sampler, uv, square_layer(square), level), on_tile.brightness);
}

// The mipmap for that, where a pixel is so many tiles wide.
fn level_from_afar(material: vec4u, tiles_per_pixel: f32) -> f32 {
    let size = view.atlas_side / f32(1u << square_halvings(material[MATERIAL_SQUARE]));
    return floor(log2(clamp(1.6 * size * tiles_per_pixel, 1.0, size)) + 1e-3);
}
