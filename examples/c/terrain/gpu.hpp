// The program's own Vulkan: a device, two attachments, and one frame at a time.
#pragma once

#include <vulkan/vulkan.h>

#include <functional>
#include <string>
#include <vector>

// Throws unless it is VK_SUCCESS.
void check_vulkan(VkResult result, const char *what);

// A Vulkan struct of zeros, but for its type.
template <typename Info> Info vulkan_info(VkStructureType type) {
    Info info{};
    info.sType = type;
    return info;
}

// Runs what it is given from the last to the first, when it goes.
class Cleanup {
public:
    Cleanup() = default;
    Cleanup(const Cleanup &) = delete;
    Cleanup &operator=(const Cleanup &) = delete;
    ~Cleanup();

    void add(std::function<void()> step);

private:
    std::vector<std::function<void()>> steps;
};

class Gpu {
public:
    static constexpr VkFormat color_format = VK_FORMAT_R8G8B8A8_SRGB;
    static constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;

    explicit Gpu(VkExtent2D size);

    VkCommandBuffer begin_frame();
    // Clears both attachments. Depth is reversed, so far is 0.
    void begin_rendering();
    // Ends the rendering, copies the picture out, submits, and waits.
    void finish_frame();
    void write_picture(const std::string &path) const;

    VkExtent2D size;
    VkInstance instance{};
    VkPhysicalDevice physical_device{};
    VkDevice device{};

private:
    struct Attachment {
        VkImage image{};
        VkImageView view{};
        VkImageAspectFlags aspect{};
    };

    void create_instance();
    void choose_device();
    void create_device();
    void create_commands();
    void create_readback();
    Attachment create_attachment(VkFormat format, VkImageUsageFlags usage,
                                 VkImageAspectFlags aspect);
    VkDeviceMemory allocate(const VkMemoryRequirements &needs, VkMemoryPropertyFlags flags);
    void barrier(const std::vector<VkImageMemoryBarrier> &images);

    uint32_t queue_family{};
    VkCommandBuffer cmd{};
    Attachment color;
    Attachment depth;
    VkBuffer readback{};
    void *pixels{};
    Cleanup cleanup;
};
