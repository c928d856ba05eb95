#include "gpu.hpp"

#include <fstream>
#include <stdexcept>
#include <utility>

namespace {

constexpr VkAccessFlags any_access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

} // namespace

void check_vulkan(VkResult result, const char *what) {
    if (result != VK_SUCCESS) {
        throw std::runtime_error(std::string(what) + " failed with " + std::to_string(result));
    }
}

Cleanup::~Cleanup() {
    for (; !steps.empty(); steps.pop_back()) {
        steps.back()();
    }
}

void Cleanup::add(std::function<void()> step) {
    steps.push_back(std::move(step));
}

Gpu::Gpu(VkExtent2D size) : size(size) {
    create_instance();
    choose_device();
    create_device();
    create_commands();
    create_readback();
    color = create_attachment(color_format,
                              VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                              VK_IMAGE_ASPECT_COLOR_BIT);
    depth = create_attachment(depth_format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
                              VK_IMAGE_ASPECT_DEPTH_BIT);
}

void Gpu::create_instance() {
    auto application = vulkan_info<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
    application.apiVersion = VK_API_VERSION_1_3;
    auto info = vulkan_info<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
    info.pApplicationInfo = &application;
#ifdef __APPLE__
    // MoltenVK is only a "portability" driver, which must be asked for.
    const char *portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    info.enabledExtensionCount = 1;
    info.ppEnabledExtensionNames = &portability;
#endif
    check_vulkan(vkCreateInstance(&info, nullptr, &instance), "vkCreateInstance");
    cleanup.add([this] { vkDestroyInstance(instance, nullptr); });
}

// The first that has Vulkan 1.3, and a queue that can draw and compute.
void Gpu::choose_device() {
    uint32_t count = 0;
    vkEnumeratePhysicalDevices(instance, &count, nullptr);
    std::vector<VkPhysicalDevice> candidates(count);
    vkEnumeratePhysicalDevices(instance, &count, candidates.data());
    for (VkPhysicalDevice candidate : candidates) {
        VkPhysicalDeviceProperties properties{};
        vkGetPhysicalDeviceProperties(candidate, &properties);
        vkGetPhysicalDeviceQueueFamilyProperties(candidate, &count, nullptr);
        std::vector<VkQueueFamilyProperties> families(count);
        vkGetPhysicalDeviceQueueFamilyProperties(candidate, &count, families.data());
        const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
        for (uint32_t family = 0; family < count; family++) {
            if (properties.apiVersion >= VK_API_VERSION_1_3 &&
                (families[family].queueFlags & needed) == needed) {
                physical_device = candidate;
                queue_family = family;
                return;
            }
        }
    }
    throw std::runtime_error("no device has Vulkan 1.3");
}

void Gpu::create_device() {
    const float priority = 1.0F;
    auto queue = vulkan_info<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
    queue.queueFamilyIndex = queue_family;
    queue.queueCount = 1;
    queue.pQueuePriorities = &priority;

    // These two are what Cuesta needs.
    VkPhysicalDeviceFeatures features{};
    features.drawIndirectFirstInstance = VK_TRUE;
    auto newer = vulkan_info<VkPhysicalDeviceVulkan13Features>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    newer.dynamicRendering = VK_TRUE;

    auto info = vulkan_info<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
    info.pNext = &newer;
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queue;
    info.pEnabledFeatures = &features;
#ifdef __APPLE__
    const char *portability = "VK_KHR_portability_subset";
    info.enabledExtensionCount = 1;
    info.ppEnabledExtensionNames = &portability;
#endif
    check_vulkan(vkCreateDevice(physical_device, &info, nullptr, &device), "vkCreateDevice");
    cleanup.add([this] { vkDestroyDevice(device, nullptr); });
}

void Gpu::create_commands() {
    auto info = vulkan_info<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
    info.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT;
    info.queueFamilyIndex = queue_family;
    VkCommandPool pool{};
    check_vulkan(vkCreateCommandPool(device, &info, nullptr, &pool), "vkCreateCommandPool");
    cleanup.add([this, pool] { vkDestroyCommandPool(device, pool, nullptr); });

    auto one =
        vulkan_info<VkCommandBufferAllocateInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
    one.commandPool = pool;
    one.commandBufferCount = 1;
    check_vulkan(vkAllocateCommandBuffers(device, &one, &cmd), "vkAllocateCommandBuffers");
}

VkDeviceMemory Gpu::allocate(const VkMemoryRequirements &needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties kinds{};
    vkGetPhysicalDeviceMemoryProperties(physical_device, &kinds);
    for (uint32_t kind = 0; kind < kinds.memoryTypeCount; kind++) {
        if ((needs.memoryTypeBits >> kind & 1U) != 0 &&
            (kinds.memoryTypes[kind].propertyFlags & flags) == flags) {
            auto info = vulkan_info<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
            info.allocationSize = needs.size;
            info.memoryTypeIndex = kind;
            VkDeviceMemory memory{};
            check_vulkan(vkAllocateMemory(device, &info, nullptr, &memory), "vkAllocateMemory");
            cleanup.add([this, memory] { vkFreeMemory(device, memory, nullptr); });
            return memory;
        }
    }
    throw std::runtime_error("the device has no such memory");
}

void Gpu::create_readback() {
    auto info = vulkan_info<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
    info.size = VkDeviceSize{4} * size.width * size.height;
    info.usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    check_vulkan(vkCreateBuffer(device, &info, nullptr, &readback), "vkCreateBuffer");
    cleanup.add([this] { vkDestroyBuffer(device, readback, nullptr); });

    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device, readback, &needs);
    VkDeviceMemory memory =
        allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check_vulkan(vkBindBufferMemory(device, readback, memory, 0), "vkBindBufferMemory");
    check_vulkan(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &pixels), "vkMapMemory");
}

Gpu::Attachment Gpu::create_attachment(VkFormat format, VkImageUsageFlags usage,
                                       VkImageAspectFlags aspect) {
    auto info = vulkan_info<VkImageCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO);
    info.imageType = VK_IMAGE_TYPE_2D;
    info.format = format;
    info.extent = {size.width, size.height, 1};
    info.mipLevels = 1;
    info.arrayLayers = 1;
    info.samples = VK_SAMPLE_COUNT_1_BIT;
    info.usage = usage;
    VkImage image{};
    check_vulkan(vkCreateImage(device, &info, nullptr, &image), "vkCreateImage");
    cleanup.add([this, image] { vkDestroyImage(device, image, nullptr); });

    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(device, image, &needs);
    VkDeviceMemory memory = allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check_vulkan(vkBindImageMemory(device, image, memory, 0), "vkBindImageMemory");

    auto whole = vulkan_info<VkImageViewCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO);
    whole.image = image;
    whole.viewType = VK_IMAGE_VIEW_TYPE_2D;
    whole.format = format;
    whole.subresourceRange = {aspect, 0, 1, 0, 1};
    VkImageView view{};
    check_vulkan(vkCreateImageView(device, &whole, nullptr, &view), "vkCreateImageView");
    cleanup.add([this, view] { vkDestroyImageView(device, view, nullptr); });
    return {image, view, aspect};
}

// Puts all that follows after all that came before. A real renderer would be more exact.
void Gpu::barrier(const std::vector<VkImageMemoryBarrier> &images) {
    auto memory = vulkan_info<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
    memory.srcAccessMask = any_access;
    memory.dstAccessMask = any_access;
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(cmd, all, all | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0, nullptr,
                         static_cast<uint32_t>(images.size()), images.data());
}

VkCommandBuffer Gpu::begin_frame() {
    const auto info =
        vulkan_info<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
    check_vulkan(vkBeginCommandBuffer(cmd, &info), "vkBeginCommandBuffer");
    return cmd;
}

void Gpu::begin_rendering() {
    const auto discarded = [](const Attachment &attachment) {
        auto barrier = vulkan_info<VkImageMemoryBarrier>(VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER);
        barrier.dstAccessMask = any_access;
        barrier.newLayout = VK_IMAGE_LAYOUT_GENERAL;
        barrier.image = attachment.image;
        barrier.subresourceRange = {attachment.aspect, 0, 1, 0, 1};
        return barrier;
    };
    barrier({discarded(color), discarded(depth)});

    const auto cleared = [](const Attachment &attachment) {
        auto info =
            vulkan_info<VkRenderingAttachmentInfo>(VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO);
        info.imageView = attachment.view;
        info.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
        info.loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
        return info;
    };
    const auto color_info = cleared(color);
    const auto depth_info = cleared(depth);
    auto info = vulkan_info<VkRenderingInfo>(VK_STRUCTURE_TYPE_RENDERING_INFO);
    info.renderArea.extent = size;
    info.layerCount = 1;
    info.colorAttachmentCount = 1;
    info.pColorAttachments = &color_info;
    info.pDepthAttachment = &depth_info;
    vkCmdBeginRendering(cmd, &info);
}

void Gpu::finish_frame() {
    vkCmdEndRendering(cmd);
    barrier({});
    VkBufferImageCopy whole{};
    whole.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    whole.imageExtent = {size.width, size.height, 1};
    vkCmdCopyImageToBuffer(cmd, color.image, VK_IMAGE_LAYOUT_GENERAL, readback, 1, &whole);
    barrier({});
    check_vulkan(vkEndCommandBuffer(cmd), "vkEndCommandBuffer");

    VkQueue queue{};
    vkGetDeviceQueue(device, queue_family, 0, &queue);
    auto submit = vulkan_info<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
    submit.commandBufferCount = 1;
    submit.pCommandBuffers = &cmd;
    check_vulkan(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE), "vkQueueSubmit");
    check_vulkan(vkQueueWaitIdle(queue), "vkQueueWaitIdle");
}

void Gpu::write_picture(const std::string &path) const {
    std::ofstream file(path, std::ios::binary);
    file << "P6\n" << size.width << ' ' << size.height << "\n255\n";
    for (size_t pixel = 0; pixel < size_t{size.width} * size.height; pixel++) {
        file.write(static_cast<const char *>(pixels) + 4 * pixel, 3);
    }
    if (!file.flush()) {
        throw std::runtime_error(path + " cannot be written");
    }
}
