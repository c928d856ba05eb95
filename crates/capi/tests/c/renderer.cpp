// What a renderer refuses, and that it can change worlds, on the example's device.

#include "check.h"
#include "gpu.hpp"

#include <fstream>
#include <iterator>

namespace {

const CuestaVec3 eye{0.5, 40.0, 0.5};

CuestaVoidFunction find_nothing(VkInstance /*instance*/, const char * /*name*/) {
    return nullptr;
}

void check_settings(const CuestaRendererSettings &sound) {
    CuestaRenderer *renderer = nullptr;
    CuestaRendererSettings settings{};
    CuestaTarget target{};
#define REFUSED_WITH(change, words)                                                                \
    (settings = sound, target = *sound.target, settings.target = &target, (change),                \
     INVALID(cuesta_renderer_create(&settings, &renderer), words))
    REFUSED_WITH(settings.get_instance_proc_addr = nullptr, "`get_instance_proc_addr` is null");
    REFUSED_WITH(settings.get_instance_proc_addr = find_nothing, "does not find");
    REFUSED_WITH(settings.instance = nullptr, "`instance` is null");
    REFUSED_WITH(settings.physical_device = nullptr, "`physical_device` is null");
    REFUSED_WITH(settings.device = nullptr, "`device` is null");
    REFUSED_WITH(settings.target = nullptr, "`target` is null");
    REFUSED_WITH(settings.quality = 4, "`quality` is 4");
    REFUSED_WITH(settings.frames_in_flight = 17, "17");
    REFUSED_WITH(target.color_format = 0xffffffff, "no colour format");
    REFUSED_WITH(target.depth_format = 0, "no depth format");
    REFUSED_WITH(target.samples = 3, "`samples` is 3");
    target.samples = 64;
    FAILS(cuesta_renderer_create(&settings, &renderer), CUESTA_ERROR_UNSUPPORTED, "samples");
    CHECK(renderer == nullptr);
    cuesta_renderer_destroy(renderer);
}

// An endless floor of one block.
CuestaGenerated fill_floor(void *user, CuestaPos /*origin*/, uint16_t *blocks) {
    for (size_t i = 0; i < size_t{64} * 64; i++) {
        blocks[i % 64 + i / 64 * 64 * 64] = *static_cast<uint16_t *>(user);
    }
    return CUESTA_GENERATED_READY;
}

CuestaWorld *open_floor(uint16_t *block, const char *color) {
    CuestaGenerator generator{};
    generator.struct_size = sizeof generator;
    generator.user = block;
    generator.name = color;
    generator.fill_chunk = fill_floor;
    generator.chunk_count = 1;
    CuestaWorldSettings settings{};
    settings.struct_size = sizeof settings;
    settings.generator = &generator;
    CuestaWorld *world = nullptr;
    OK(cuesta_world_open(&settings, &world));
    OK(cuesta_world_find_block(world, color, block));
    return world;
}

// Returns the last pixel of a picture from above, after trying each call wrongly.
std::string draw(Gpu &gpu, CuestaRenderer *renderer, CuestaWorld *world) {
    for (bool is_settled = false; !is_settled;) {
        OK(cuesta_renderer_update(renderer, world, &eye, 1));
        OK(cuesta_world_is_settled(world, &is_settled));
        OK(cuesta_world_wait(world));
    }
    CuestaCamera camera{sizeof camera, eye, {}, gpu.size.width, gpu.size.height};
    static CuestaView old_view = 0;
    CuestaView view = 0;
    VkCommandBuffer cmd = gpu.begin_frame();
    INVALID(cuesta_renderer_cmd_upload(renderer, nullptr), "`cmd` is null");
    OK(cuesta_renderer_cmd_upload(renderer, cmd));
    INVALID(cuesta_renderer_cmd_prepare(renderer, cmd, &camera, &view), "invertible");
    INVALID(cuesta_camera_look_at(&camera, eye, 60.0F), "different");
    OK(cuesta_camera_look_at(&camera, {9.0, 0.0, 0.0}, 60.0F));
    INVALID(cuesta_renderer_cmd_prepare(renderer, cmd, nullptr, &view), "`camera` is null");
    OK(cuesta_renderer_cmd_prepare(renderer, cmd, &camera, &view));
    gpu.begin_rendering();
    INVALID(cuesta_renderer_cmd_draw(renderer, cmd, old_view, CUESTA_PASS_OPAQUE), "frame");
    INVALID(cuesta_renderer_cmd_draw(renderer, cmd, view + 1, CUESTA_PASS_OPAQUE), "frame");
    INVALID(cuesta_renderer_cmd_draw(renderer, cmd, view, 3), "`pass` is 3");
    OK(cuesta_renderer_cmd_draw(renderer, cmd, view, CUESTA_PASS_OPAQUE));
    gpu.finish_frame();
    old_view = view;

    gpu.write_picture("floor.ppm");
    std::ifstream file("floor.ppm", std::ios::binary);
    const std::string bytes{std::istreambuf_iterator<char>(file), {}};
    return bytes.substr(bytes.size() - 3);
}

bool is_mostly(const std::string &pixel, size_t channel) {
    const auto level = [&](size_t at) { return static_cast<uint8_t>(pixel[at % 3]); };
    return level(channel) > level(channel + 1) + 80 && level(channel) > level(channel + 2) + 80;
}

void run() {
    Gpu gpu({32, 32});
    CuestaTarget target{};
    target.struct_size = sizeof target;
    target.color_format = Gpu::color_format;
    target.depth_format = Gpu::depth_format;
    const CuestaRendererSettings settings{sizeof settings,
                                          vkGetInstanceProcAddr,
                                          gpu.instance,
                                          gpu.physical_device,
                                          gpu.device,
                                          &target,
                                          1,
                                          CUESTA_QUALITY_AUTO,
                                          0,
                                          1024,
                                          300.0,
                                          0.5};
    check_settings(settings);

    CuestaRenderer *renderer = nullptr;
    OK(cuesta_renderer_create(&settings, &renderer));
    OK(cuesta_renderer_set_target(renderer, &target));
    INVALID(cuesta_renderer_set_target(renderer, nullptr), "`target` is null");
    INVALID(cuesta_renderer_set_look(renderer, nullptr), "`look` is null");
    INVALID(cuesta_renderer_update(renderer, nullptr, &eye, 1), "`world` is null");
    INVALID(cuesta_renderer_is_uploaded(renderer, nullptr), "null");

    uint16_t red = 0;
    uint16_t blue = 0;
    CuestaWorld *first = open_floor(&red, "#ff0000");
    CuestaWorld *second = open_floor(&blue, "#0000ff");
    CHECK(is_mostly(draw(gpu, renderer, first), 0));
    CHECK(is_mostly(draw(gpu, renderer, second), 2));
    cuesta_world_destroy(second);
    CHECK(is_mostly(draw(gpu, renderer, first), 0));
    cuesta_renderer_destroy(renderer);
    cuesta_world_destroy(first);
}

} // namespace

int main() {
    try {
        run();
        return 0;
    } catch (const std::exception &error) {
        fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
