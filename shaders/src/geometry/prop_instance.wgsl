// A `PropData`, fetched as vertex attributes. x, y and z are the rows of a transform to camera-relative positions.

struct Instance {
    @location(0) x: vec4f,
    @location(1) y: vec4f,
    @location(2) z: vec4f,
    @location(3) tint: vec4f,
    // The camera in the model's own space, and the transform's determinant.
    @location(4) eye: vec4f,
    // Sky, red, green and blue, from 0 to 1.
    @location(5) light: vec4f,
    // The rows of a transform from where it is to where it was a frame ago.
    @location(6) back_x: vec4f,
    @location(7) back_y: vec4f,
    @location(8) back_z: vec4f,
}

fn transform(point: vec4f, instance: Instance) -> vec3f {
    return point * mat3x4f(instance.x, instance.y, instance.z);
}

fn previous_position(position: vec3f, instance: Instance) -> vec3f {
    return vec4f(position, 1.0) * mat3x4f(instance.back_x, instance.back_y, instance.back_z);
}
