// Meshing against a count of faces, in every layout; and what is refused.

#include "check.h"

enum { X = 9, Y = 5, Z = 7, VOXELS = (X + 2) * (Y + 2) * (Z + 2), MOST = 6 * X * Y * Z };

static const int AXES[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
static const int PADDED[3] = {X + 2, Y + 2, Z + 2};

// Ids 0 to 3, with no pattern. The border is at -1.
static uint16_t id_at(const int at[3]) {
    const uint32_t mixed = (uint32_t)(at[0] + 99 * at[1] + 9999 * at[2]) * 2654435761U;
    return (uint16_t)(((mixed ^ mixed >> 15) * 2246822519U) >> 30);
}

// Id 3 is glass.
static bool has_face(const int at[3], int face) {
    int front[3] = {at[0], at[1], at[2]};
    front[face / 2] += face % 2 * 2 - 1;
    return id_at(at) != 0 && id_at(front) != id_at(at) && (id_at(front) == 0 || id_at(front) == 3);
}

static void fill(uint16_t *wide, uint8_t *narrow, const int axes[3]) {
    for (int i = 0; i < VOXELS; i++) {
        int at[3];
        for (int k = 0, rest = i; k < 3; rest /= PADDED[axes[k]], k++) {
            at[axes[k]] = rest % PADDED[axes[k]] - 1;
        }
        wide[i] = id_at(at);
        narrow[i] = (uint8_t)wide[i];
    }
}

// Checks that each face of each quad is wanted, and returns how many there are.
static int check_layer(const CuestaMesher *mesher, CuestaOpacity layer, size_t count) {
    static CuestaQuad quads[MOST];
    static CuestaVertex vertices[4 * MOST];
    static uint16_t indices[6 * MOST];
    const CuestaVertexBuffers buffers = {sizeof buffers, vertices, 4 * count, indices,
                                         6 * count,      2,        100};
    OK(cuesta_mesher_get_quads(mesher, layer, quads, count));
    OK(cuesta_mesher_get_vertices(mesher, layer, &buffers));
    int faces = 0;
    for (size_t i = 0; i < count; i++) {
        const CuestaQuad quad = quads[i];
        for (int k = 0; k < quad.size[0] * quad.size[1] * quad.size[2]; k++, faces++) {
            const int at[3] = {quad.min[0] + k % quad.size[0],
                               quad.min[1] + k / quad.size[0] % quad.size[1],
                               quad.min[2] + k / quad.size[0] / quad.size[1]};
            CHECK(has_face(at, quad.face) && id_at(at) == quad.id);
        }
        CHECK((quad.id == 3) == (layer == CUESTA_TRANSLUCENT));
        for (size_t corner = 0; corner < 4; corner++) {
            const CuestaVertex vertex = vertices[4 * i + corner];
            const int axis = quad.face / 2;
            CHECK(vertex.id == quad.id && vertex.face == quad.face);
            CHECK(vertex.occlusion == (quad.occlusion >> 2 * corner & 3));
            CHECK((int)vertex.position[axis] == quad.min[axis] + quad.face % 2);
            CHECK((int)vertex.normal[axis] == quad.face % 2 * 2 - 1);
            CHECK((size_t)(indices[6 * i + corner] - 100) / 4 == i);
        }
    }
    return faces;
}

static void check_refusals(CuestaMesher *mesher, const CuestaArray sound) {
    CuestaQuadCounts counts;
    CuestaArray chunk = sound;
    INVALID(cuesta_mesher_mesh(NULL, &chunk, &counts), "`mesher` is null");
    INVALID(cuesta_mesher_mesh(mesher, NULL, &counts), "`chunk` is null");
    INVALID(cuesta_mesher_mesh(mesher, &chunk, NULL), "`counts` is null");
#define REFUSED_WITH(field, value, words)                                                          \
    (chunk = sound, chunk.field = (value),                                                         \
     INVALID(cuesta_mesher_mesh(mesher, &chunk, &counts), words))
    REFUSED_WITH(struct_size, 0, "struct_size");
    REFUSED_WITH(struct_size, SIZE_MAX, "struct_size");
    REFUSED_WITH(voxels, NULL, "`voxels` is null");
    REFUSED_WITH(voxels, (const char *)sound.voxels + 1, "aligned");
    REFUSED_WITH(voxel_count, VOXELS - 1, "692 voxels");
    REFUSED_WITH(voxel_count, SIZE_MAX, "cannot have");
    REFUSED_WITH(bytes_per_voxel, 4, "bytes_per_voxel");
    REFUSED_WITH(size[1], 65, "1 to 64");
    REFUSED_WITH(order, 6, "`order` is 6");
    INVALID(cuesta_mesher_set_opacity(mesher, 1, 4), "`opacity` is 4");

    CuestaQuad quad;
    CuestaVertex vertex;
    uint32_t index;
    CuestaVertexBuffers buffers = {sizeof buffers, &vertex, 1, &index, 1, 4, 0};
    INVALID(cuesta_mesher_get_quads(mesher, CUESTA_OPAQUE, &quad, 1), "room for 1");
    INVALID(cuesta_mesher_get_quads(mesher, CUESTA_OPAQUE, NULL, MOST), "`quads` is null");
    INVALID(cuesta_mesher_get_quads(mesher, CUESTA_EMPTY, &quad, 1), "`layer` is 3");
    OK(cuesta_mesher_get_quads(mesher, CUESTA_CUTOUT, NULL, 0));
    INVALID(cuesta_mesher_get_vertices(mesher, CUESTA_OPAQUE, &buffers), "room for 1");
    buffers.bytes_per_index = 0;
    INVALID(cuesta_mesher_get_vertices(mesher, CUESTA_OPAQUE, &buffers), "bytes_per_index");
}

// A program that was built with a later header works, unless it uses what is new there.
static void check_growth(void) {
    struct {
        CuestaMesherSettings known;
        uint64_t later;
    } settings = {{sizeof settings, 0, 0}, 0};
    CuestaMesher *mesher = NULL;
    OK(cuesta_mesher_create(&settings.known, &mesher));
    cuesta_mesher_destroy(mesher);
    settings.later = 1;
    INVALID(cuesta_mesher_create(&settings.known, &mesher), "later version");
    CHECK(mesher == NULL);
    cuesta_mesher_destroy(mesher);
    INVALID(cuesta_mesher_create(NULL, &mesher), "`settings` is null");
    INVALID(cuesta_mesher_create(&settings.known, NULL), "`mesher` is null");
}

int main(void) {
    CHECK(cuesta_version() >= CUESTA_VERSION && cuesta_last_error()[0] == 0);
    int expected = 0;
    for (int i = 0; i < MOST; i++) {
        const int at[3] = {i / 6 % X, i / 6 / X % Y, i / 6 / X / Y};
        expected += has_face(at, i % 6);
    }
    CHECK(expected > 300);

    for (uint32_t test = 0; test < 24; test++) {
        const CuestaMesherSettings settings = {sizeof settings, test % 5 == 0, test >= 12};
        CuestaMesher *mesher = NULL;
        OK(cuesta_mesher_create(&settings, &mesher));
        OK(cuesta_mesher_set_opacity(mesher, 3, CUESTA_TRANSLUCENT));
        uint16_t wide[VOXELS];
        uint8_t narrow[VOXELS];
        fill(wide, narrow, AXES[test % 6]);
        const bool is_wide = test / 6 % 2 == 1;
        const CuestaArray chunk = {sizeof chunk,
                                   is_wide ? (void *)wide : narrow,
                                   VOXELS,
                                   is_wide ? 2 : 1,
                                   {X, Y, Z},
                                   test % 6,
                                   0};
        CuestaQuadCounts counts;
        OK(cuesta_mesher_mesh(mesher, &chunk, &counts));
        if (is_wide) {
            check_refusals(mesher, chunk);
        }
        CHECK(check_layer(mesher, 0, counts.in_layer[0]) +
                  check_layer(mesher, 2, counts.in_layer[2]) ==
              expected);
        // Ambient occlusion keeps nearly all of such noise from merging.
        const bool has_merged = counts.in_layer[0] + counts.in_layer[2] < (size_t)expected;
        CHECK(settings.no_merging ? !has_merged : has_merged || !settings.no_ambient_occlusion);
        cuesta_mesher_destroy(mesher);
    }
    check_growth();
    return 0;
}
