// A program written against the second release, as its guide had it. It is never edited.

#include <cuesta.h>
#include <stdio.h>
#include <stdlib.h>

void check(CuestaStatus status) {
    if (status != CUESTA_OK) {
        fprintf(stderr, "%s\n", cuesta_last_error());
        exit(1);
    }
}

CuestaMesher *make_mesher(void) { // once for each thread
    CuestaMesherSettings settings = {.struct_size = sizeof settings};
    CuestaMesher *mesher;
    check(cuesta_mesher_create(&settings, &mesher));
    check(cuesta_mesher_set_opacity(mesher, 9, CUESTA_TRANSLUCENT));
    return mesher;
}

// Returns the number of opaque quads. Each has 4 vertices and 6 indices.
size_t mesh(CuestaMesher *mesher, const uint16_t *voxels, CuestaVertex *vertices, uint32_t *indices, size_t room) {
    CuestaArray chunk = {.struct_size = sizeof chunk, .voxels = voxels, .voxel_count = 34 * 34 * 34,
                         .bytes_per_voxel = 2, .size = {32, 32, 32}, .order = CUESTA_AXES_XYZ};
    CuestaQuadCounts counts;
    check(cuesta_mesher_mesh(mesher, &chunk, &counts));

    CuestaVertexBuffers buffers = {.struct_size = sizeof buffers, .bytes_per_index = 4,
                                   .vertices = vertices, .vertex_capacity = 4 * room,
                                   .indices = indices, .index_capacity = 6 * room};
    check(cuesta_mesher_get_vertices(mesher, CUESTA_OPAQUE, &buffers));
    return counts.in_layer[CUESTA_OPAQUE];
}

void build_a_pillar(void) {
    CuestaWorldSettings settings = {.struct_size = sizeof settings, .source = "isles", .seed = 5};
    CuestaWorld *world;
    check(cuesta_world_open(&settings, &world)); // or "home.cuesta", "castle.vox", "N44W072.hgt", …

    CuestaHit hit;
    check(cuesta_world_cast_ray(world, (CuestaVec3){0.5, 900, 0.5}, (CuestaVec3){0, -1, 0}, 2000, false, &hit));
    uint16_t masonry;
    check(cuesta_world_find_block(world, "masonry", &masonry));
    CuestaBox pillar = {hit.pos, {hit.pos.x, hit.pos.y + 20, hit.pos.z}};
    check(cuesta_world_fill(world, pillar, masonry));

    check(cuesta_world_save_as(world, "home.cuesta"));
    cuesta_world_destroy(world); // it does not save
}

#include <math.h>

void dunes(void *user, int64_t x, int64_t z, uint32_t spacing, uint32_t width, uint32_t rows, float *heights) {
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < width; column++) {
            double east = (double)(x + (int64_t)column * spacing), south = (double)(z + (int64_t)row * spacing);
            heights[row * width + column] = (float)(*(double *)user * sin(east / 90) * cos(south / 140));
        }
    }
}

CuestaWorld *open_dunes(double *height) {
    CuestaGenerator land = {.struct_size = sizeof land, .name = "dunes 1", .user = height, .fill_heights = dunes};
    CuestaWorldSettings settings = {.struct_size = sizeof settings, .generator = &land};
    CuestaWorld *world;
    check(cuesta_world_open(&settings, &world));
    return world;
}

#include <vulkan/vulkan.h>

CuestaRenderer *make_renderer(VkInstance instance, VkPhysicalDevice gpu, VkDevice device) {
    CuestaTarget target = {.struct_size = sizeof target, .color_format = VK_FORMAT_B8G8R8A8_SRGB,
                           .depth_format = VK_FORMAT_D32_SFLOAT};
    CuestaRendererSettings settings = {.struct_size = sizeof settings, .target = &target,
                                       .get_instance_proc_addr = vkGetInstanceProcAddr,
                                       .instance = instance, .physical_device = gpu, .device = device};
    CuestaRenderer *renderer;
    check(cuesta_renderer_create(&settings, &renderer));
    return renderer;
}

void frame(CuestaRenderer *renderer, CuestaWorld *world, const CuestaCamera *camera, VkCommandBuffer cmd,
           const VkRenderingInfo *pass) {
    CuestaView view;
    check(cuesta_renderer_update(renderer, world, &camera->position, 1)); // it never waits
    check(cuesta_renderer_cmd_upload(renderer, cmd));
    check(cuesta_renderer_cmd_prepare(renderer, cmd, camera, &view)); // shadows, and culling

    vkCmdBeginRendering(cmd, pass); // depth is reversed, so clear it to 0
    check(cuesta_renderer_cmd_draw(renderer, cmd, view, CUESTA_PASS_OPAQUE));
    // Draw your own things here, relative to the camera's position, with its to_clip.
    check(cuesta_renderer_cmd_draw(renderer, cmd, view, CUESTA_PASS_SKY));
    check(cuesta_renderer_cmd_draw(renderer, cmd, view, CUESTA_PASS_TRANSLUCENT));
    vkCmdEndRendering(cmd);
}

int main(void) {
    static uint16_t voxels[34 * 34 * 34];
    CuestaVertex vertices[24];
    uint32_t indices[36];
    voxels[1 + 34 + 34 * 34] = 1;
    CuestaMesher *mesher = make_mesher();
    printf("%zu quads\n", mesh(mesher, voxels, vertices, indices, 6));
    cuesta_mesher_destroy(mesher);

    double height = 20;
    cuesta_world_destroy(open_dunes(&height));
    build_a_pillar();
}
