// The program's own object: an orange octahedron, which shares Cuesta's depth.
#pragma once

#include "gpu.hpp"

#include <array>

class Gem {
public:
    explicit Gem(const Gpu &gpu);

    // `to_clip` is the camera's 16 floats, and `centre` is relative to the camera.
    void draw(VkCommandBuffer cmd, const float *to_clip, const std::array<float, 3> &centre) const;

private:
    void create_layout();
    void create_pipeline(VkExtent2D size);
    VkPipelineShaderStageCreateInfo create_stage(VkShaderStageFlagBits stage, const uint32_t *code,
                                                 size_t bytes);

    VkDevice device;
    VkPipelineLayout layout{};
    VkPipeline pipeline{};
    Cleanup cleanup;
};
