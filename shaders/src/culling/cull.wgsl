// Chooses the clusters that a view draws, and puts them in order. Three dispatches:
//
//   test    each cluster: frustum, facing, occlusion. Sets its bit, and lists its part.
//   place   each listed part: adds up the clusters of those that go before it. That one loop both
//           sorts and scans, and gives the same answer in whatever order the list was filled.
//   emit    each cluster whose bit is set: writes its instance.

@group(1) @binding(0) var<storage> parts: array<Part>;
@group(1) @binding(1) var<storage> clusters: array<Cluster>;
@group(1) @binding(3) var<storage, read_write> instances: array<Drawn>;

// After the commands and counters, `work` has a few words for each part, and a bit for each cluster.
fn count_of(part: u32) -> u32 {
    return WORK_PARTS + part;
}

fn offset_of(part: u32) -> u32 {
    return WORK_PARTS + view.parts + part;
}

fn listed(place: u32) -> u32 {
    return WORK_PARTS + 2u * view.parts + place;
}

fn distance_of(part: u32) -> u32 {
    return WORK_PARTS + 3u * view.parts + part;
}

fn bits_of(cluster: u32) -> u32 {
    return WORK_PARTS + 4u * view.parts + (cluster >> 5u);
}

fn from_camera(part: Part) -> vec3i {
    return part.origin - view.camera;
}

// Bit n is set if a face in the box that looks in direction n may be seen from the front.
fn facing(low: vec3f, high: vec3f) -> u32 {
    var negative = high > vec3f(0.0);
    var positive = low < vec3f(0.0);
    if (view.flags & ORTHOGRAPHIC) != 0u {
        negative = view.ahead > vec3f(-1e-4);
        positive = view.ahead < vec3f(1e-4);
    }
    return dot(vec3u(negative), vec3u(1u, 4u, 16u)) + dot(vec3u(positive), vec3u(2u, 8u, 32u));
}

fn outside(plane: vec4f, centre: vec3f, half: vec3f) -> bool {
    return dot(plane.xyz, centre) + plane.w + dot(abs(plane.xyz), half) < 0.0;
}

fn is_in_frustum(centre: vec3f, half: vec3f) -> bool {
    let rows = transpose(view.to_clip);
    return !(outside(rows[3] + rows[0], centre, half) || outside(rows[3] - rows[0], centre, half)
        || outside(rows[3] + rows[1], centre, half) || outside(rows[3] - rows[1], centre, half));
}

// Whether, at every sample that a box can touch, an occluder is nearer than all of the box.
fn is_occluded(centre: vec3f, half: vec3f) -> bool {
    var low = vec2f(1e9);
    var high = vec2f(-1e9);
    var nearest = 0xffffffffu;
    for (var i = 0u; i < 8u; i++) {
        let corner = centre + half * (vec3f((vec3u(i) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) * 2.0 - 1.0);
        let clip = view.to_clip * vec4f(corner, 1.0);
        // A quad that is seen edge on grows a little towards the camera.
        let early = view.to_clip * vec4f(corner - view.ahead * (4.0 * view.pixel * clip.w), 1.0);
        if early.w <= 0.0 || early.z < 0.0 || early.z > early.w {
            return false;
        }
        low = min(low, clip.xy / clip.w);
        high = max(high, clip.xy / clip.w);
        nearest = min(nearest, farness(early.z / early.w));
    }
    let last = vec2f(view.size - 1u);
    var first = vec2u(clamp((low * 0.5 + 0.5) * vec2f(view.size) - 0.1, vec2f(0.0), last)) >> vec2u(2u);
    var end = vec2u(clamp((high * 0.5 + 0.5) * vec2f(view.size) + 0.1, vec2f(0.0), last)) >> vec2u(2u);
    var level = 0u;
    for (; any(end - first > vec2u(7u)); level++) {
        first >>= vec2u(2u);
        end >>= vec2u(2u);
    }
    if level >= PYRAMID_LEVELS {
        return false;
    }
    for (var y = first.y; y <= end.y; y++) {
        for (var x = first.x; x <= end.x; x++) {
            // A few steps of slack, for the rounding of depth across a triangle.
            if atomicLoad(&work[pyramid_cell(level, vec2u(x, y))]) >= max(nearest, 4u) - 4u {
                return false;
            }
        }
    }
    return true;
}

@compute @workgroup_size(GROUP)
fn test(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= view.clusters {
        return;
    }
    let cluster = clusters[id.x];
    let index = cluster.part >> 6u;
    let part = parts[index];
    // A free slot may still name the part that once had it.
    let number = id.x - part.first_cluster;
    if number >= part.clusters || ((push.kinds >> (part.bucket / PAGES)) & 1u) == 0u {
        return;
    }
    let columns = vec4i((vec4u(cluster.columns) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) << vec4u(part.level);
    let low = vec3f(from_camera(part) + vec3i(columns.x, cluster.bottom, columns.y)) - view.eye;
    let high = vec3f(from_camera(part) + vec3i(columns.z, cluster.top, columns.w)) - view.eye;
    let centre = 0.5 * (low + high);
    let half = 0.5 * (high - low) + 0.01 + 1e-4 * length(centre);
    let quads = select(CLUSTER, min(CLUSTER, part.count - number * CLUSTER), part.stride == CLUSTER);

    if (push.stages & BY_FRUSTUM) != 0u && (!is_in_frustum(centre, half) || length(abs(centre) + half) < push.beyond) {
        return;
    }
    atomicAdd(&work[WORK_COUNTERS], quads);
    if (push.stages & BY_FACING) != 0u && (facing(centre - half, centre + half) & cluster.part) == 0u {
        return;
    }
    atomicAdd(&work[WORK_COUNTERS + 1u], quads);
    if (push.stages & BY_OCCLUSION) != 0u && is_occluded(centre, half) {
        return;
    }
    atomicAdd(&work[WORK_COUNTERS + 2u], quads);

    atomicOr(&work[bits_of(id.x)], 1u << (id.x & 31u));
    if atomicAdd(&work[count_of(index)], 1u) == 0u {
        atomicStore(&work[listed(atomicAdd(&work[WORK_COUNTERS + 3u], 1u))], index);
        let middle = vec3f(from_camera(part) + vec3i(32 << part.level, part.middle, 32 << part.level)) - view.eye;
        let distance = select(dot(middle, middle), dot(middle, view.ahead), (view.flags & ORTHOGRAPHIC) != 0u);
        atomicStore(&work[distance_of(index)], bitcast<u32>(distance));
    }
}

struct Rival {
    part: u32,
    bucket: u32,
    tie: u32,
    clusters: u32,
    distance: f32,
}

// A group fetches the list a stretch at a time, one entry for each thread, and all of them read that.
var<workgroup> rivals: array<Rival, GROUP>;
var<workgroup> list_length: u32;

// A place past the end of the list has no clusters, so it adds nothing.
fn rival_at(place: u32, length: u32) -> Rival {
    if place >= length {
        return Rival();
    }
    let part = atomicLoad(&work[listed(place)]);
    let distance = bitcast<f32>(atomicLoad(&work[distance_of(part)]));
    return Rival(part, parts[part].bucket, parts[part].tie, atomicLoad(&work[count_of(part)]), distance);
}

@compute @workgroup_size(GROUP)
fn place(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    if thread == 0u {
        list_length = atomicLoad(&work[WORK_COUNTERS + 3u]);
    }
    let length = workgroupUniformLoad(&list_length);
    if GROUP * group.x >= length {
        return;
    }
    let own = rival_at(GROUP * group.x + thread, length);
    // The clusters in earlier buckets; before this part in its own; nearer in any; and in all.
    var sums = vec4u(0u);
    for (var start = 0u; start < length; start += GROUP) {
        rivals[thread] = rival_at(start + thread, length);
        workgroupBarrier();
        for (var i = 0u; i < GROUP; i++) {
            let other = rivals[i];
            let wins_tie = other.tie < own.tie || (other.tie == own.tie && other.part < own.part);
            let is_nearer = other.distance < own.distance || (other.distance == own.distance && wins_tie);
            // Solids go from near to far, so that fewer pixels are shaded twice. Glass goes the other way.
            let goes_first = other.part != own.part && is_nearer != (own.bucket >= FIRST_TRANSLUCENT * PAGES);
            let counts = vec4<bool>(other.bucket < own.bucket, other.bucket == own.bucket && goes_first, is_nearer, true);
            sums += vec4u(counts) * other.clusters;
        }
        workgroupBarrier();
    }
    if own.clusters == 0u || f32(sums.z) > push.share * f32(sums.w) {
        return;
    }
    // Zero is a part that is left out.
    atomicStore(&work[offset_of(own.part)], 1u + sums.x + sums.y);
    let command = 5u * own.bucket;
    atomicStore(&work[command], 6u * CLUSTER);
    atomicAdd(&work[command + 1u], own.clusters);
    atomicStore(&work[command + 2u], select(STRIP_INDICES, 0u, parts[own.part].stride == CLUSTER));
    atomicStore(&work[command + 4u], sums.x);
}

@compute @workgroup_size(GROUP)
fn emit(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= view.clusters || ((atomicLoad(&work[bits_of(id.x)]) >> (id.x & 31u)) & 1u) == 0u {
        return;
    }
    let index = clusters[id.x].part >> 6u;
    let part = parts[index];
    let offset = atomicLoad(&work[offset_of(index)]);
    if offset == 0u {
        return;
    }
    // The part's clusters keep their order: count the bits from its first up to this one.
    var before = 0u;
    for (var start = part.first_cluster; start < id.x; start = (start | 31u) + 1u) {
        before += countOneBits(extractBits(atomicLoad(&work[bits_of(start)]), start & 31u, min(id.x - start, 32u)));
    }
    let level = i32(part.level | ((part.bucket / PAGES) << 8u));
    let run = vec4u(part.first, part.count, (id.x - part.first_cluster) * part.stride, part.light);
    instances[offset - 1u + before] = Drawn(vec4i(from_camera(part), level), run);
}
