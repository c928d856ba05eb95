#include "gem.hpp"

#include <algorithm>

#include "gem_frag.h"
#include "gem_vert.h"

namespace {

constexpr float radius = 24.0F;

// As in gem.vert.
struct Push {
    std::array<float, 16> to_clip;
    std::array<float, 4> place;
};

} // namespace

Gem::Gem(const Gpu &gpu) : device(gpu.device) {
    create_layout();
    create_pipeline(gpu.size);
}

void Gem::create_layout() {
    const VkPushConstantRange push{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(Push)};
    auto info =
        vulkan_info<VkPipelineLayoutCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
    info.pushConstantRangeCount = 1;
    info.pPushConstantRanges = &push;
    check_vulkan(vkCreatePipelineLayout(device, &info, nullptr, &layout), "vkCreatePipelineLayout");
    cleanup.add([this] { vkDestroyPipelineLayout(device, layout, nullptr); });
}

VkPipelineShaderStageCreateInfo Gem::create_stage(VkShaderStageFlagBits stage, const uint32_t *code,
                                                  size_t bytes) {
    auto source =
        vulkan_info<VkShaderModuleCreateInfo>(VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    source.codeSize = bytes;
    source.pCode = code;
    VkShaderModule shader{};
    check_vulkan(vkCreateShaderModule(device, &source, nullptr, &shader), "vkCreateShaderModule");
    cleanup.add([this, shader] { vkDestroyShaderModule(device, shader, nullptr); });

    auto info = vulkan_info<VkPipelineShaderStageCreateInfo>(
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO);
    info.stage = stage;
    info.module = shader;
    info.pName = "main";
    return info;
}

void Gem::create_pipeline(VkExtent2D size) {
    const std::array stages{create_stage(VK_SHADER_STAGE_VERTEX_BIT, gem_vert, sizeof gem_vert),
                            create_stage(VK_SHADER_STAGE_FRAGMENT_BIT, gem_frag, sizeof gem_frag)};
    const auto no_vertices = vulkan_info<VkPipelineVertexInputStateCreateInfo>(
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO);
    auto assembly = vulkan_info<VkPipelineInputAssemblyStateCreateInfo>(
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO);
    assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;

    const VkViewport viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height),
                              0, 1};
    const VkRect2D scissor{{0, 0}, size};
    const VkPipelineViewportStateCreateInfo window{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        nullptr,
        0,
        1,
        &viewport,
        1,
        &scissor};
    auto raster = vulkan_info<VkPipelineRasterizationStateCreateInfo>(
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO);
    raster.lineWidth = 1.0F;
    auto samples = vulkan_info<VkPipelineMultisampleStateCreateInfo>(
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO);
    samples.rasterizationSamples = VK_SAMPLE_COUNT_1_BIT;

    // Depth is reversed, so nearer is greater.
    auto depth = vulkan_info<VkPipelineDepthStencilStateCreateInfo>(
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO);
    depth.depthTestEnable = VK_TRUE;
    depth.depthWriteEnable = VK_TRUE;
    depth.depthCompareOp = VK_COMPARE_OP_GREATER;

    VkPipelineColorBlendAttachmentState opaque{};
    opaque.colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                            VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT;
    auto blend = vulkan_info<VkPipelineColorBlendStateCreateInfo>(
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO);
    blend.attachmentCount = 1;
    blend.pAttachments = &opaque;
    auto formats = vulkan_info<VkPipelineRenderingCreateInfo>(
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    formats.colorAttachmentCount = 1;
    formats.pColorAttachmentFormats = &Gpu::color_format;
    formats.depthAttachmentFormat = Gpu::depth_format;

    auto info =
        vulkan_info<VkGraphicsPipelineCreateInfo>(VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO);
    info.pNext = &formats;
    info.stageCount = stages.size();
    info.pStages = stages.data();
    info.pVertexInputState = &no_vertices;
    info.pInputAssemblyState = &assembly;
    info.pViewportState = &window;
    info.pRasterizationState = &raster;
    info.pMultisampleState = &samples;
    info.pDepthStencilState = &depth;
    info.pColorBlendState = &blend;
    info.layout = layout;
    check_vulkan(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
                 "vkCreateGraphicsPipelines");
    cleanup.add([this] { vkDestroyPipeline(device, pipeline, nullptr); });
}

void Gem::draw(VkCommandBuffer cmd, const float *to_clip,
               const std::array<float, 3> &centre) const {
    Push push{{}, {centre[0], centre[1], centre[2], radius}};
    std::copy_n(to_clip, push.to_clip.size(), push.to_clip.begin());
    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdPushConstants(cmd, layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof push, &push);
    vkCmdDraw(cmd, 24, 1, 0, 0);
}
