// Meshes the program's own array of voxels, and writes the triangles as ball.obj.
// It needs no Vulkan.

#include <cuesta.h>
#include <stdio.h>
#include <stdlib.h>

// The chunk's edge, and that of its array, which has a border of one voxel on each side.
enum { EDGE = 48, PADDED = EDGE + 2, RADIUS = 20 };
enum { AIR, STONE, GLASS };

static uint8_t voxels[PADDED][PADDED][PADDED]; // [z][y][x]

static void check(CuestaStatus status) {
    if (status != CUESTA_OK) {
        fprintf(stderr, "error: %s\n", cuesta_last_error());
        exit(EXIT_FAILURE);
    }
}

// A ball of stone, whose upper half is glass.
static void make_ball(void) {
    for (int z = -RADIUS; z <= RADIUS; z++) {
        for (int y = -RADIUS; y <= RADIUS; y++) {
            for (int x = -RADIUS; x <= RADIUS; x++) {
                if (x * x + y * y + z * z <= RADIUS * RADIUS) {
                    voxels[PADDED / 2 + z][PADDED / 2 + y][PADDED / 2 + x] = y > 0 ? GLASS : STONE;
                }
            }
        }
    }
}

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (memory == NULL) {
        fprintf(stderr, "error: out of memory\n");
        exit(EXIT_FAILURE);
    }
    return memory;
}

// Takes a layer as quads, as for your own packed vertices, and counts the faces that they cover.
static size_t count_faces(const CuestaMesher *mesher, CuestaOpacity layer, size_t quad_count) {
    CuestaQuad *quads = allocate(quad_count, sizeof *quads);
    check(cuesta_mesher_get_quads(mesher, layer, quads, quad_count));
    size_t faces = 0;
    for (size_t i = 0; i < quad_count; i++) {
        faces += (size_t)quads[i].size[0] * quads[i].size[1] * quads[i].size[2];
    }
    free(quads);
    return faces;
}

// Takes a layer as triangles. The file numbers its vertices from 1, and has some already.
static void write_layer(FILE *file, const CuestaMesher *mesher, CuestaOpacity layer,
                        size_t quad_count, size_t earlier_quads) {
    CuestaVertex *vertices = allocate(4 * quad_count, sizeof *vertices);
    uint32_t *indices = allocate(6 * quad_count, sizeof *indices);
    const CuestaVertexBuffers buffers = {
        .struct_size = sizeof buffers,
        .vertices = vertices,
        .vertex_capacity = 4 * quad_count,
        .indices = indices,
        .index_capacity = 6 * quad_count,
        .bytes_per_index = sizeof *indices,
        .first_vertex = (uint32_t)(1 + 4 * earlier_quads),
    };
    check(cuesta_mesher_get_vertices(mesher, layer, &buffers));

    for (size_t i = 0; i < 4 * quad_count; i++) {
        const float *at = vertices[i].position;
        fprintf(file, "v %g %g %g\n", at[0], at[1], at[2]);
    }
    for (size_t i = 0; i < 6 * quad_count; i += 3) {
        fprintf(file, "f %u %u %u\n", indices[i], indices[i + 1], indices[i + 2]);
    }
    free(indices);
    free(vertices);
}

int main(void) {
    make_ball();

    const CuestaMesherSettings settings = {.struct_size = sizeof settings};
    CuestaMesher *mesher = NULL;
    check(cuesta_mesher_create(&settings, &mesher));
    check(cuesta_mesher_set_opacity(mesher, GLASS, CUESTA_TRANSLUCENT));

    const CuestaArray chunk = {
        .struct_size = sizeof chunk,
        .voxels = voxels,
        .voxel_count = sizeof voxels,
        .bytes_per_voxel = 1,
        .size = {EDGE, EDGE, EDGE},
        .order = CUESTA_AXES_XYZ,
    };
    CuestaQuadCounts counts;
    check(cuesta_mesher_mesh(mesher, &chunk, &counts));
    const size_t stone = counts.in_layer[CUESTA_OPAQUE];
    const size_t glass = counts.in_layer[CUESTA_TRANSLUCENT];
    printf("%zu faces of stone, %zu of glass\n", count_faces(mesher, CUESTA_OPAQUE, stone),
           count_faces(mesher, CUESTA_TRANSLUCENT, glass));

    FILE *file = fopen("ball.obj", "w");
    if (file != NULL) {
        write_layer(file, mesher, CUESTA_OPAQUE, stone, 0);
        write_layer(file, mesher, CUESTA_TRANSLUCENT, glass, stone);
    }
    cuesta_mesher_destroy(mesher);
    if (file == NULL || fclose(file) != 0) {
        perror("ball.obj");
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
