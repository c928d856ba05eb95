// Cuesta: a voxel mesher, worlds, and terrain to the horizon in your own Vulkan renderer.
//
// This file is generated from the crate cuesta-capi. It is C99 and C++, for 64-bit systems, and needs no
// Vulkan header: its handles are Vulkan's own types.
//
// Errors    A function that can fail returns a CuestaStatus, and cuesta_last_error has the message. A
//           null pointer, a wrong length or an unknown constant is an error, unless it is said otherwise.
// Settings  Fill a struct with zeros, set its struct_size to its sizeof, and then the fields that you
//           need. Zero is always the default. Later versions add fields only at the end.
// Threads   A handle may move from thread to thread, but only one may use it at a time. Different
//           handles are independent.
// Text      It is UTF-8, and ends with a zero.
// Space     It is right-handed, y is up, and a block is one metre.

#ifndef CUESTA_H
#define CUESTA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The version of this header. It goes up whenever something is added.
#define CUESTA_VERSION 1

// The id of air in every world.
#define CUESTA_AIR 0

// The edge of a generator's chunk, in blocks.
#define CUESTA_CHUNK_SIZE 64

// How a call ended. Later versions may add errors.
typedef enum CuestaStatus {
    // It worked.
    CUESTA_OK = 0,
    // An argument is null, out of range or unknown, or the call is out of order. Nothing has changed.
    CUESTA_ERROR_INVALID_ARGUMENT = 1,
    // The command makes sense, but the world does not allow it. Nothing has changed.
    CUESTA_ERROR_REFUSED = 2,
    // A file cannot be opened or written.
    CUESTA_ERROR_FILE = 3,
    // The saved blocks that it needs are damaged.
    CUESTA_ERROR_DAMAGED = 4,
    // The world's file or your generator has failed for now. The same call may work later.
    CUESTA_ERROR_TRY_AGAIN = 5,
    // The device lacks something.
    CUESTA_ERROR_UNSUPPORTED = 6,
    // The GPU's memory has run out. What is there still draws, and the rest is tried again.
    CUESTA_ERROR_OUT_OF_MEMORY = 7,
    // Vulkan has lost the device. Destroy the renderer; the world can be drawn by a new one.
    CUESTA_ERROR_DEVICE_LOST = 8,
    // Another Vulkan call has failed.
    CUESTA_ERROR_VULKAN = 9,
    // A fault in Cuesta, or no thread could be started. Destroy the handles that the call was given.
    CUESTA_ERROR_INTERNAL = 10,
} CuestaStatus;

// Meshes arrays, and holds the last mesh. Keep one for each thread: once warm, it allocates nothing.
typedef struct CuestaMesher CuestaMesher;

// Keeps a world's meshes on your GPU, and records the commands that draw them. It never submits, waits or
// presents.
typedef struct CuestaRenderer CuestaRenderer;

// Blocks, the threads that stream them, and their file if they have one.
typedef struct CuestaWorld CuestaWorld;

// A VkCommandBuffer points to this.
typedef struct VkCommandBuffer_T VkCommandBuffer_T;

// A VkDevice points to this.
typedef struct VkDevice_T VkDevice_T;

// A VkInstance points to this.
typedef struct VkInstance_T VkInstance_T;

// A VkPhysicalDevice points to this.
typedef struct VkPhysicalDevice_T VkPhysicalDevice_T;

// A VkRenderPass points to this.
typedef struct VkRenderPass_T VkRenderPass_T;

// How to mesh.
typedef struct CuestaMesherSettings {
    // sizeof(CuestaMesherSettings)
    size_t struct_size;
    // If not 0, corners have no ambient occlusion, and so more faces merge.
    uint32_t no_ambient_occlusion;
    // If not 0, each face is a quad of its own.
    uint32_t no_merging;
} CuestaMesherSettings;

// How an id hides its neighbours. For all but the last, it is also the layer that its faces go in.
typedef uint32_t CuestaOpacity;

// The order of an array's axes in memory, from the one that runs fastest.
typedef uint32_t CuestaAxisOrder;

// A chunk of your voxels, with a border of one on every side. The border is the neighbours' voxels: it hides
// and shades the chunk's faces, and has none itself.
typedef struct CuestaArray {
    // sizeof(CuestaArray)
    size_t struct_size;
    // The ids, which are read in place.
    const void *voxels;
    // How many there are, with the border.
    size_t voxel_count;
    // 1 for uint8_t, or 2 for uint16_t.
    uint32_t bytes_per_voxel;
    // The chunk's size along x, y and z without its border: 1 to 64 each.
    uint32_t size[3];
    // One of CUESTA_AXES_XYZ and so on.
    CuestaAxisOrder order;
    // Leave it 0.
    uint32_t reserved;
} CuestaArray;

// How many quads a mesh has in each layer.
typedef struct CuestaQuadCounts {
    // For CUESTA_OPAQUE, CUESTA_CUTOUT and CUESTA_TRANSLUCENT.
    size_t in_layer[3];
} CuestaQuadCounts;

// Equal faces of neighbouring voxels, as one rectangle.
typedef struct CuestaQuad {
    // The lowest of those voxels, counted from the chunk's first, inside the border.
    uint8_t min[3];
    // The way that it looks: 0 to 5 for -x, +x, -y, +y, -z, +z.
    uint8_t face;
    // How many voxels it covers along x, y and z. Along its normal that is 1.
    uint8_t size[3];
    // Two bits for each corner, from 0 in the open to 3 in a nook. The lowest are for its lowest corner, and the
    // rest go round counter-clockwise, seen from the front.
    uint8_t occlusion;
    // The id of its voxels.
    uint16_t id;
} CuestaQuad;

// A corner of a quad.
typedef struct CuestaVertex {
    // From the chunk's first voxel, inside the border.
    float position[3];
    // Outwards, and of length 1.
    float normal[3];
    // Voxels right of and below the quad's top left, so a repeating texture shows once on each.
    float uv[2];
    // The id of its voxels.
    uint16_t id;
    // As in CuestaQuad.
    uint8_t face;
    // From 0 in the open to 3 in a nook.
    uint8_t occlusion;
} CuestaVertex;

// Where vertices and indices go. They are written from front to back and never read, so they may be mapped
// GPU memory.
typedef struct CuestaVertexBuffers {
    // sizeof(CuestaVertexBuffers)
    size_t struct_size;
    // Four for each quad.
    struct CuestaVertex *vertices;
    // How many there is room for.
    size_t vertex_capacity;
    // Six for each quad. Triangles are counter-clockwise from the front.
    void *indices;
    // How many there is room for.
    size_t index_capacity;
    // 2 for uint16_t, or 4 for uint32_t.
    uint32_t bytes_per_index;
    // The number that the first of these vertices has in your whole buffer.
    uint32_t first_vertex;
} CuestaVertexBuffers;

// The same type as PFN_vkVoidFunction.
typedef void (*CuestaVoidFunction)(void);

// The same type as PFN_vkGetInstanceProcAddr.
typedef CuestaVoidFunction (*CuestaGetInstanceProcAddr)(struct VkInstance_T *instance, const char *name);

// The attachments that Cuesta draws into.
typedef struct CuestaTarget {
    // sizeof(CuestaTarget)
    size_t struct_size;
    // A VkRenderPass, or null for dynamic rendering.
    struct VkRenderPass_T *render_pass;
    // Within that.
    uint32_t subpass;
    // A VkFormat. With VK_FORMAT_UNDEFINED, only depth is drawn.
    uint32_t color_format;
    // A VkFormat.
    uint32_t depth_format;
    // Those of each pixel: 1, 2, 4 and so on. 0 is 1.
    uint32_t samples;
    // If 0, depth is reversed: near is 1, and you clear to 0. Otherwise near is 0, and you clear to 1.
    uint32_t standard_depth;
    // If not 0, and with dynamic rendering, the depth image is the stencil attachment too.
    uint32_t has_stencil;
    // If not 0, light is written as it is, for your own tone mapping.
    uint32_t linear_hdr;
    // Leave it 0.
    uint32_t reserved;
} CuestaTarget;

// How much a frame may cost: it sets the shadows, the reflections and the detail.
typedef uint32_t CuestaQuality;

// Your device. It and its instance need Vulkan 1.2, and it must have been made with drawIndirectFirstInstance;
// for a target with no render pass, also with dynamicRendering.
typedef struct CuestaRendererSettings {
    // sizeof(CuestaRendererSettings)
    size_t struct_size;
    // Your vkGetInstanceProcAddr. Cuesta loads no Vulkan library itself.
    CuestaGetInstanceProcAddr get_instance_proc_addr;
    // A VkInstance.
    struct VkInstance_T *instance;
    // A VkPhysicalDevice.
    struct VkPhysicalDevice_T *physical_device;
    // A VkDevice.
    struct VkDevice_T *device;
    // The attachments.
    const struct CuestaTarget *target;
    // Your promise that when you record frame n, frame n minus this has finished. From 1 to 16; 0 is 2.
    uint32_t frames_in_flight;
    // One of CUESTA_QUALITY_AUTO and so on.
    CuestaQuality quality;
    // If not 0, the device was made with samplerAnisotropy.
    uint32_t has_anisotropy;
    // The MiB of meshes to upload in one frame; 0 is 4.
    uint32_t upload_mib;
    // To the horizon, in blocks. 0 is 32,768, or 2,048 over an endless generator of chunks.
    double distance;
    // How fine far terrain is, from 0.5 to 32. With 0, it goes by the quality.
    double detail;
} CuestaRendererSettings;

// A point or a direction, in blocks.
typedef struct CuestaVec3 {
    // East.
    double x;
    // Up.
    double y;
    // South.
    double z;
} CuestaVec3;

// The light and the sky.
typedef struct CuestaLook {
    // sizeof(CuestaLook)
    size_t struct_size;
    // The sun rises at -6, and sets at 6.
    double hours_after_noon;
    // The way to the sun, in place of the hour, unless it is all zeros.
    struct CuestaVec3 sun;
    // The clock that ripples and clouds go by.
    double seconds;
    // It picks the clouds.
    uint64_t cloud_seed;
    // If not 0, the sun casts no shadows.
    uint32_t no_shadows;
    // If not 0, the clouds cast shadows too.
    uint32_t cloud_shadows;
} CuestaLook;

// Where a view is seen from. The GPU gets only positions that are relative to it, which is what keeps a far
// world steady. Draw your own things in the same way.
typedef struct CuestaCamera {
    // sizeof(CuestaCamera)
    size_t struct_size;
    // In the world.
    struct CuestaVec3 position;
    // From a point less that position to Vulkan's clip space, column by column: your projection times your view
    // matrix without its translation. It may be orthographic or jittered.
    float to_clip[16];
    // Of the picture, in pixels. It is drawn into the top left of the attachments.
    uint32_t width;
    // The same.
    uint32_t height;
} CuestaCamera;

// A camera's view, prepared for the current frame. It is never 0.
typedef uint64_t CuestaView;

// A part of a view, which you can draw your own things before or after. Draw them in this order.
typedef uint32_t CuestaPass;

// A block: the cube from this point to one more along each axis.
typedef struct CuestaPos {
    // East.
    int32_t x;
    // Up.
    int32_t y;
    // South.
    int32_t z;
} CuestaPos;

// A box of blocks between two opposite corners, both included.
typedef struct CuestaBox {
    // One corner.
    struct CuestaPos from;
    // The other.
    struct CuestaPos to;
} CuestaBox;

// Writes `heights[row * width + column]`, the height of the ground at x + column * spacing and z + row * spacing.
// NaN is no ground.
typedef void (*CuestaFillHeights)(void *user,
                                  int64_t x,
                                  int64_t z,
                                  uint32_t spacing,
                                  uint32_t width,
                                  uint32_t rows,
                                  float *heights);

// What a CuestaFillChunk returns.
typedef uint32_t CuestaGenerated;

// Writes `blocks[x + 64 * (y + 64 * z)]` for the chunk whose lowest block is `origin`. They start as air. Their ids
// are those of cuesta_world_find_block.
typedef CuestaGenerated (*CuestaFillChunk)(void *user, struct CuestaPos origin, uint16_t *blocks);

// Your own land. Give one of the two callbacks.
//
// A callback must give the same answer for the same place every time. It is called on several threads at once,
// yours too, from the first call that needs blocks until the world is destroyed. It must not call Cuesta with
// that world, throw, or jump out.
typedef struct CuestaGenerator {
    // sizeof(CuestaGenerator)
    size_t struct_size;
    // It is handed to the callback, and may be null.
    void *user;
    // It is saved with the edits, which then open over no other. Put in it all that changes the land, and a
    // version. The seed is added to it.
    const char *name;
    // The box outside which there is nothing, or null for endless land.
    const struct CuestaBox *bounds;
    // Cuesta covers these heights with grass, rock, snow and a sea at y = 0, and draws them to the horizon.
    CuestaFillHeights fill_heights;
    // Any blocks at all. Far terrain is made from the chunks, so it costs what they do.
    CuestaFillChunk fill_chunk;
    // For fill_chunk: the height of the lowest chunk, counted in chunks.
    int32_t bottom_chunk;
    // For fill_chunk: how many there are in a column, from 1 to 256. Above them is air.
    uint32_t chunk_count;
    // For fill_chunk: if not 0, all under them is rock, and otherwise air.
    uint32_t has_bedrock;
    // For fill_heights: if not 0, the land gets forests, grass and caves.
    uint32_t has_life;
} CuestaGenerator;

// What a world is made from. It needs a source, a generator, or both.
typedef struct CuestaWorldSettings {
    // sizeof(CuestaWorldSettings)
    size_t struct_size;
    // "hills", "isles", "blockland" or "ground"; or the path of a .cuesta world, a .vox file, a heightmap, or a
    // Minecraft world or schematic. With a generator, it is null or a .cuesta world that was saved over that.
    const char *source;
    // Your own land, or null.
    const struct CuestaGenerator *generator;
    // The path of a block pack, or null for the default blocks alone.
    const char *block_pack;
    // For the built-in landscapes, and for a generator's plants.
    uint64_t seed;
    // For an elevation file: the metres in a block. With 0, each sample and each unit of height is a block.
    double block_size;
    // The threads that generate and mesh. With 0, it goes by the number of cores.
    uint32_t workers;
    // If not 0, a .cuesta world is never written, and may be open elsewhere.
    uint32_t read_only;
} CuestaWorldSettings;

// What a ray met.
typedef struct CuestaHit {
    // How far it went, in blocks.
    double distance;
    // Where the block is.
    struct CuestaPos pos;
    // That of the face that it came in by, or zeros if it started in the block.
    struct CuestaPos normal;
    // What the block is. It is CUESTA_AIR, and all the rest zero, if the ray met nothing.
    uint16_t block;
} CuestaHit;

// It hides every face that it touches, and casts ambient occlusion.
#define CUESTA_OPAQUE 0

// It has holes, like leaves, and hides only the faces of its own id.
#define CUESTA_CUTOUT 1

// It is blended, like water, and hides only the faces of its own id.
#define CUESTA_TRANSLUCENT 2

// It has no faces, like air.
#define CUESTA_EMPTY 3

// `voxels[z][y][x]`
#define CUESTA_AXES_XYZ 0

// `voxels[y][z][x]`, as in Minecraft
#define CUESTA_AXES_XZY 1

// `voxels[z][x][y]`
#define CUESTA_AXES_YXZ 2

// `voxels[x][z][y]`
#define CUESTA_AXES_YZX 3

// `voxels[y][x][z]`
#define CUESTA_AXES_ZXY 4

// `voxels[x][y][z]`
#define CUESTA_AXES_ZYX 5

// Opaque and cut-out blocks. It writes depth.
#define CUESTA_PASS_OPAQUE 0

// The sky, wherever depth is still clear.
#define CUESTA_PASS_SKY 1

// Glass and water, blended from far to near. It writes no depth.
#define CUESTA_PASS_TRANSLUCENT 2

// By the kind of device.
#define CUESTA_QUALITY_AUTO 0

// For software drivers and old laptops.
#define CUESTA_QUALITY_LOW 1

// For integrated GPUs.
#define CUESTA_QUALITY_MEDIUM 2

// For discrete GPUs.
#define CUESTA_QUALITY_HIGH 3

// The blocks are written.
#define CUESTA_GENERATED_READY 0

// They are on their way, as from a server. They are asked for again soon.
#define CUESTA_GENERATED_NOT_YET 1

// They cannot be had for now. That is CUESTA_ERROR_TRY_AGAIN, and they are asked for again.
#define CUESTA_GENERATED_FAILED 2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The CUESTA_VERSION that the library was built with. It serves programs of that version and all before.
//
// Threads: any. Lifetimes: none.
uint32_t cuesta_version(void);

// The message of the last call on this thread that failed, or "" if none has. It is never null.
//
// Threads: any; each has its own. Lifetimes: it lasts until this thread's next failure.
const char *cuesta_last_error(void);

// Makes a mesher in which id 0 is empty, and every other opaque.
//
// Threads: any. Lifetimes: it lasts until cuesta_mesher_destroy. `settings` is not kept.
enum CuestaStatus cuesta_mesher_create(const struct CuestaMesherSettings *settings,
                                       struct CuestaMesher **mesher);

// Frees a mesher. Null does nothing.
//
// Threads: the mesher's. Lifetimes: it ends the mesher's.
void cuesta_mesher_destroy(struct CuestaMesher *mesher);

// Says how an id hides its neighbours, from the next mesh on.
//
// Threads: the mesher's. Lifetimes: nothing is kept.
enum CuestaStatus cuesta_mesher_set_opacity(struct CuestaMesher *mesher, uint16_t id, CuestaOpacity opacity);

// Meshes an array, in place of the last mesh. Then take each layer as quads or as vertices.
//
// Threads: the mesher's; others may read the same voxels. Lifetimes: the voxels are not kept.
enum CuestaStatus cuesta_mesher_mesh(struct CuestaMesher *mesher,
                                     const struct CuestaArray *chunk,
                                     struct CuestaQuadCounts *counts);

// Writes the quads of one layer of the last mesh. It is an error if they do not fit.
//
// Threads: the mesher's. Lifetimes: nothing is kept.
enum CuestaStatus cuesta_mesher_get_quads(const struct CuestaMesher *mesher,
                                          CuestaOpacity layer,
                                          struct CuestaQuad *quads,
                                          size_t capacity);

// Writes one layer of the last mesh as triangles. It is an error if they do not fit, or if the indices are too
// narrow for the last vertex.
//
// Threads: the mesher's. Lifetimes: nothing is kept.
enum CuestaStatus cuesta_mesher_get_vertices(const struct CuestaMesher *mesher,
                                             CuestaOpacity layer,
                                             const struct CuestaVertexBuffers *buffers);

// Makes a renderer, with its pipelines, on your device.
//
// Threads: any. Lifetimes: it lasts until cuesta_renderer_destroy. Your instance, device and render pass must
// outlive it. The settings are not kept.
enum CuestaStatus cuesta_renderer_create(const struct CuestaRendererSettings *settings,
                                         struct CuestaRenderer **renderer);

// Frees a renderer, and all its Vulkan objects. Null does nothing.
//
// Threads: the renderer's. Lifetimes: it ends the renderer's. The GPU must have finished all that it recorded.
void cuesta_renderer_destroy(struct CuestaRenderer *renderer);

// Changes the attachments that views are prepared for and drawn into. Each target's pipelines are made once and
// kept, so switching in every frame costs nothing. A new size needs no new target.
//
// Threads: the renderer's. Lifetimes: a render pass must outlive the renderer.
enum CuestaStatus cuesta_renderer_set_target(struct CuestaRenderer *renderer,
                                             const struct CuestaTarget *target);

// Sets the light of the views that are prepared from now on. At first it is noon.
//
// Threads: the renderer's. Lifetimes: `look` is not kept.
enum CuestaStatus cuesta_renderer_set_look(struct CuestaRenderer *renderer, const struct CuestaLook *look);

// Says whether every mesh that the renderer has been given is uploaded.
//
// Threads: the renderer's. Lifetimes: nothing is kept.
enum CuestaStatus cuesta_renderer_is_uploaded(const struct CuestaRenderer *renderer, bool *is_uploaded);

// Streams a world round its viewers, and takes the meshes that have changed. Call it once a frame, in place of
// cuesta_world_update. It never waits. After an error, the next call goes on; one of them is a background save
// that has failed.
//
// A renderer draws one world, and a world is drawn by one renderer. A new pair starts again from no meshes.
//
// Threads: the renderer's and the world's. Lifetimes: nothing is kept, so either may be destroyed first.
enum CuestaStatus cuesta_renderer_update(struct CuestaRenderer *renderer,
                                         struct CuestaWorld *world,
                                         const struct CuestaVec3 *viewers,
                                         size_t viewer_count);

// Begins a frame, and records the copies of new meshes. Call it once in each frame, first, outside any pass.
// Submit the command buffer even after an error. All frames go in order to one queue that can draw and compute.
//
// Threads: the renderer's and the command buffer's. Lifetimes: it ends those of the last frame's views.
enum CuestaStatus cuesta_renderer_cmd_upload(struct CuestaRenderer *renderer,
                                             struct VkCommandBuffer_T *cmd);

// Records the shadows, the reflection and the culling of a view. Call it for each view, after the upload and
// outside any pass. It changes all that drawing does, and the compute pipeline and its sets 0 and 1.
//
// Threads: the renderer's and the command buffer's. Lifetimes: the view lasts until the next upload.
enum CuestaStatus cuesta_renderer_cmd_prepare(struct CuestaRenderer *renderer,
                                              struct VkCommandBuffer_T *cmd,
                                              const struct CuestaCamera *camera,
                                              CuestaView *view);

// Draws one pass of a view, within your render pass or dynamic rendering, which must match the target. It changes
// the graphics pipeline, viewport, scissor, push constants, index buffer, vertex buffer 0, and sets 0 and 1.
//
// Threads: the renderer's and the command buffer's. Lifetimes: nothing is kept.
enum CuestaStatus cuesta_renderer_cmd_draw(const struct CuestaRenderer *renderer,
                                           struct VkCommandBuffer_T *cmd,
                                           CuestaView view,
                                           CuestaPass pass);

// Sets a camera's `to_clip` from its position and size: a perspective with reversed depth and no far plane, which
// looks at `target` with a vertical angle of `fov` degrees.
//
// Threads: any. Lifetimes: nothing is kept.
enum CuestaStatus cuesta_camera_look_at(struct CuestaCamera *camera,
                                        struct CuestaVec3 target,
                                        float fov);

// Opens a source, a saved world, or your generator. Nothing is loaded yet.
//
// Threads: any. Lifetimes: it lasts until cuesta_world_destroy. Of the settings, only a generator's callbacks
// and `user` are kept.
enum CuestaStatus cuesta_world_open(const struct CuestaWorldSettings *settings, struct CuestaWorld **world);

// Frees a world, and does not save it. Null does nothing. It waits for its threads, so no callback runs once it
// has returned.
//
// Threads: the world's, and not within one of its callbacks. Lifetimes: it ends the world's.
void cuesta_world_destroy(struct CuestaWorld *world);

// Writes all that is unsaved to the world's file, and returns once that is safe on disk. If it fails, the edits
// stay in memory. While a world is being updated, it is also saved every 30 seconds.
//
// Threads: the world's. Lifetimes: nothing is kept.
enum CuestaStatus cuesta_world_save(struct CuestaWorld *world);

// Saves to a new file whose name ends in .cuesta, which is the world's from now on. It never replaces a file.
//
// Threads: the world's. Lifetimes: `path` is not kept.
enum CuestaStatus cuesta_world_save_as(struct CuestaWorld *world, const char *path);

// Runs one of the edit commands of `cuesta edit`, such as "place house 0 0", "tick 1" or "route 0 0 0 9 0 9", and
// gives its answer as a JSON object. Some commands read the file that they name.
//
// Threads: the world's. Lifetimes: the answer lasts until the next call that is given this world.
enum CuestaStatus cuesta_world_run(struct CuestaWorld *world,
                                   const char *command,
                                   const char **answer);

// Finds the id of a block, such as `rock` or `door[open=true]`. A colour, such as `#ff8000`, is added on first use.
// Ids hold for one world while it is open; files store names.
//
// Threads: the world's. Lifetimes: `name` is not kept.
enum CuestaStatus cuesta_world_find_block(struct CuestaWorld *world,
                                          const char *name,
                                          uint16_t *block);

// Gives the name of a block.
//
// Threads: the world's. Lifetimes: the name lasts until the next call that is given this world.
enum CuestaStatus cuesta_world_block_name(struct CuestaWorld *world, uint16_t block, const char **name);

// Gives the block at a place.
//
// Threads: the world's. Lifetimes: nothing is kept.
enum CuestaStatus cuesta_world_get(struct CuestaWorld *world, struct CuestaPos pos, uint16_t *block);

// Changes one block. It can be undone.
//
// Threads: the world's. Lifetimes: nothing is kept.
enum CuestaStatus cuesta_world_set(struct CuestaWorld *world, struct CuestaPos pos, uint16_t block);

// Fills a box of up to 2,048 blocks a side. It can be undone.
//
// Threads: the world's. Lifetimes: nothing is kept.
enum CuestaStatus cuesta_world_fill(struct CuestaWorld *world, struct CuestaBox region, uint16_t block);

// Takes back the last edit, and says whether there was one.
//
// Threads: the world's. Lifetimes: nothing is kept.
enum CuestaStatus cuesta_world_undo(struct CuestaWorld *world, bool *was_undone);

// Makes the last undone edit again, and says whether there was one.
//
// Threads: the world's. Lifetimes: nothing is kept.
enum CuestaStatus cuesta_world_redo(struct CuestaWorld *world, bool *was_redone);

// Finds the first block along a ray, within a reach of up to 16,384 blocks. If `solid_only`, it passes through
// water and plants.
//
// Threads: the world's. Lifetimes: nothing is kept.
enum CuestaStatus cuesta_world_cast_ray(struct CuestaWorld *world,
                                        struct CuestaVec3 origin,
                                        struct CuestaVec3 direction,
                                        double reach,
                                        bool solid_only,
                                        struct CuestaHit *hit);

// For a world that is not drawn, such as a server's: has its threads load the blocks within `radius` of each
// viewer, up to 4,096, and drops the rest. Call it once a tick. It never waits. After an error, the next call goes
// on; one of them is a background save that has failed.
//
// Threads: the world's. Lifetimes: `viewers` is not kept.
enum CuestaStatus cuesta_world_update(struct CuestaWorld *world,
                                      const struct CuestaVec3 *viewers,
                                      size_t viewer_count,
                                      double radius);

// Says whether the last update, the world's own or a renderer's, left nothing to load or mesh.
//
// Threads: the world's. Lifetimes: nothing is kept.
enum CuestaStatus cuesta_world_is_settled(const struct CuestaWorld *world, bool *is_settled);

// Blocks until the next update has something to do. It is for a loading screen, and not for frames.
//
// Threads: the world's. Lifetimes: nothing is kept.
enum CuestaStatus cuesta_world_wait(const struct CuestaWorld *world);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CUESTA_H */
