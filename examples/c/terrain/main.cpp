// Cuesta's terrain in a C++ program that has its own Vulkan device, and an object of its own.
// It needs no window, and writes terrain.ppm. All that concerns Cuesta is in this file.

#include "gem.hpp"
#include "gpu.hpp"

#include <cuesta.h>

#include <iostream>
#include <memory>
#include <stdexcept>

namespace {

using World = std::unique_ptr<CuestaWorld, decltype(&cuesta_world_destroy)>;
using Renderer = std::unique_ptr<CuestaRenderer, decltype(&cuesta_renderer_destroy)>;

constexpr CuestaVec3 eye{0.0, 150.0, 0.0};
constexpr CuestaVec3 target{100.0, 110.0, -100.0};

void check(CuestaStatus status) {
    if (status != CUESTA_OK) {
        throw std::runtime_error(cuesta_last_error());
    }
}

// Zeros are the defaults, so this is how each of Cuesta's settings starts.
template <typename Settings> Settings defaults() {
    Settings settings{};
    settings.struct_size = sizeof settings;
    return settings;
}

World open_world() {
    auto settings = defaults<CuestaWorldSettings>();
    settings.source = "hills";
    settings.seed = 6;
    CuestaWorld *world = nullptr;
    check(cuesta_world_open(&settings, &world));
    return {world, cuesta_world_destroy};
}

Renderer create_renderer(const Gpu &gpu) {
    auto attachments = defaults<CuestaTarget>();
    attachments.color_format = Gpu::color_format;
    attachments.depth_format = Gpu::depth_format;

    auto settings = defaults<CuestaRendererSettings>();
    settings.get_instance_proc_addr = vkGetInstanceProcAddr;
    settings.instance = gpu.instance;
    settings.physical_device = gpu.physical_device;
    settings.device = gpu.device;
    settings.target = &attachments;
    settings.frames_in_flight = 1;
    settings.quality = CUESTA_QUALITY_HIGH;
    settings.detail = 2.0;
    settings.upload_mib = 64;
    CuestaRenderer *renderer = nullptr;
    check(cuesta_renderer_create(&settings, &renderer));
    return {renderer, cuesta_renderer_destroy};
}

// The ground in the middle of the view, relative to the camera.
std::array<float, 3> find_ground(CuestaWorld *world) {
    const CuestaVec3 ahead{target.x - eye.x, target.y - eye.y, target.z - eye.z};
    CuestaHit hit{};
    check(cuesta_world_cast_ray(world, eye, ahead, 2000.0, true, &hit));
    if (hit.block == CUESTA_AIR) {
        throw std::runtime_error("there is no ground ahead");
    }
    return {static_cast<float>(hit.pos.x - eye.x), static_cast<float>(hit.pos.y - eye.y),
            static_cast<float>(hit.pos.z - eye.z)};
}

// A game would draw its frames meanwhile, and let the land come in.
void load_all(CuestaRenderer *renderer, CuestaWorld *world) {
    for (bool is_settled = false; !is_settled;) {
        check(cuesta_renderer_update(renderer, world, &eye, 1));
        check(cuesta_world_is_settled(world, &is_settled));
        check(cuesta_world_wait(world));
    }
}

void run() {
    Gpu gpu({640, 360});
    const Gem gem(gpu);
    const World world = open_world();
    const Renderer renderer = create_renderer(gpu);

    auto look = defaults<CuestaLook>();
    look.cloud_seed = 6;
    look.cloud_shadows = 1;
    check(cuesta_renderer_set_look(renderer.get(), &look));

    auto camera = defaults<CuestaCamera>();
    camera.position = eye;
    camera.width = gpu.size.width;
    camera.height = gpu.size.height;
    check(cuesta_camera_look_at(&camera, target, 60.0F));

    const auto gem_centre = find_ground(world.get());
    load_all(renderer.get(), world.get());

    for (bool is_uploaded = false; !is_uploaded;) {
        VkCommandBuffer cmd = gpu.begin_frame();
        CuestaView view = 0;
        check(cuesta_renderer_update(renderer.get(), world.get(), &eye, 1));
        check(cuesta_renderer_cmd_upload(renderer.get(), cmd));
        check(cuesta_renderer_cmd_prepare(renderer.get(), cmd, &camera, &view));

        gpu.begin_rendering();
        check(cuesta_renderer_cmd_draw(renderer.get(), cmd, view, CUESTA_PASS_OPAQUE));
        gem.draw(cmd, camera.to_clip, gem_centre);
        check(cuesta_renderer_cmd_draw(renderer.get(), cmd, view, CUESTA_PASS_SKY));
        check(cuesta_renderer_cmd_draw(renderer.get(), cmd, view, CUESTA_PASS_TRANSLUCENT));
        gpu.finish_frame();

        check(cuesta_renderer_is_uploaded(renderer.get(), &is_uploaded));
    }
    gpu.write_picture("terrain.ppm");
}

} // namespace

int main() {
    try {
        run();
        return 0;
    } catch (const std::exception &error) {
        std::cerr << "error: " << error.what() << '\n';
        return 1;
    }
}
