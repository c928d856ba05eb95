// Worlds of each kind: edited, saved and opened again; and what is refused.

#include "check.h"

static const CuestaVec3 DOWN = {0, -1, 0};

static CuestaWorld *open_world(const char *source, const CuestaGenerator *generator) {
    const CuestaWorldSettings settings = {
        .struct_size = sizeof settings, .source = source, .generator = generator};
    CuestaWorld *world = NULL;
    OK(cuesta_world_open(&settings, &world));
    return world;
}

static uint16_t block_named(CuestaWorld *world, const char *name) {
    uint16_t block = 0;
    OK(cuesta_world_find_block(world, name, &block));
    return block;
}

static bool has(CuestaWorld *world, int32_t x, int32_t y, int32_t z, const char *wanted) {
    uint16_t block = 0;
    const char *name = NULL;
    OK(cuesta_world_get(world, (CuestaPos){x, y, z}, &block));
    OK(cuesta_world_block_name(world, block, &name));
    return strcmp(name, wanted) == 0;
}

static void settle(CuestaWorld *world, CuestaVec3 viewer) {
    for (bool is_settled = false; !is_settled;) {
        OK(cuesta_world_update(world, &viewer, 1, 100.0));
        OK(cuesta_world_is_settled(world, &is_settled));
        OK(cuesta_world_wait(world));
    }
}

static void edits_are_undone_cast_against_and_saved(void) {
    CuestaWorld *world = open_world("ground", NULL);
    OK(cuesta_world_fill(world, (CuestaBox){{4, 2, 4}, {0, 0, 0}}, block_named(world, "#ff8000")));
    OK(cuesta_world_set(world, (CuestaPos){2, 3, 2}, block_named(world, "water")));
    CuestaHit hit;
    OK(cuesta_world_cast_ray(world, (CuestaVec3){2.5, 10, 2.5}, DOWN, 99, false, &hit));
    CHECK(hit.pos.y == 3 && hit.distance == 6.0 && hit.normal.y == 1 &&
          hit.block == block_named(world, "water"));
    OK(cuesta_world_cast_ray(world, (CuestaVec3){2.5, 10, 2.5}, DOWN, 99, true, &hit));
    CHECK(hit.pos.y == 2);
    OK(cuesta_world_cast_ray(world, (CuestaVec3){2.5, 10, 2.5}, DOWN, 5, true, &hit));
    CHECK(hit.block == CUESTA_AIR);

    bool was_done = false;
    OK(cuesta_world_undo(world, &was_done));
    CHECK(was_done && has(world, 2, 3, 2, "air"));
    OK(cuesta_world_redo(world, &was_done));
    OK(cuesta_world_redo(world, &was_done));
    CHECK(!was_done && has(world, 2, 3, 2, "water"));

    const char *answer = NULL;
    OK(cuesta_world_run(world, "place house 20 20", &answer));
    CHECK(strncmp(answer, "{\"id\":1,", 8) == 0);
    FAILS(cuesta_world_run(world, "place house 20 20", &answer), CUESTA_ERROR_REFUSED, "overlap");
    INVALID(cuesta_world_save(world), "file");
    OK(cuesta_world_save_as(world, "caf\xc3\xa9.cuesta"));
    FAILS(cuesta_world_save_as(world, "caf\xc3\xa9.cuesta"), CUESTA_ERROR_FILE, "caf");
    OK(cuesta_world_set(world, (CuestaPos){-9, 0, -9}, block_named(world, "door[open=true]")));
    OK(cuesta_world_save(world));
    cuesta_world_destroy(world);

    world = open_world("caf\xc3\xa9.cuesta", NULL);
    CHECK(has(world, 4, 2, 4, "#ff8000") && has(world, -9, 0, -9, "door[open=true]"));
    cuesta_world_destroy(world);
}

// Land that rises by one in every four blocks to the east.
static void ramp(void *user, int64_t x, int64_t z, uint32_t spacing, uint32_t width, uint32_t rows,
                 float *heights) {
    (void)z;
    for (uint32_t i = 0; i < width * rows; i++) {
        heights[i] = *(float *)user + (float)(x + (int64_t)(i % width) * spacing) / 4.0F;
    }
}

typedef struct Sheets {
    uint16_t block;
    CuestaGenerated answer;
} Sheets;

// A floor at y = 5 in each chunk, and only at z = 7.
static CuestaGenerated sheets(void *user, CuestaPos origin, uint16_t *blocks) {
    const Sheets *own = user;
    for (int x = 0; x < CUESTA_CHUNK_SIZE && origin.x >= 0; x++) {
        blocks[x + 64 * (5 + 64 * 7)] = own->block;
    }
    return own->answer;
}

static void generators_make_the_blocks_and_own_their_saves(void) {
    float base = 20.0F;
    CuestaGenerator generator = {
        .struct_size = sizeof generator, .user = &base, .name = "ramp", .fill_heights = ramp};
    CuestaWorld *world = open_world(NULL, &generator);
    settle(world, (CuestaVec3){0, 0, 0});
    CuestaHit hit;
    OK(cuesta_world_cast_ray(world, (CuestaVec3){400.5, 900, 9}, DOWN, 999, true, &hit));
    CHECK(hit.pos.y == 119);
    OK(cuesta_world_set(world, hit.pos, block_named(world, "lamp")));
    OK(cuesta_world_save_as(world, "ramp.cuesta"));
    cuesta_world_destroy(world);

    const CuestaBox bounds = {{0, 0, 0}, {499, 130, 99}};
    generator.bounds = &bounds;
    world = open_world("ramp.cuesta", &generator);
    CHECK(has(world, hit.pos.x, 119, hit.pos.z, "lamp") && has(world, 400, 100, 100, "air"));
    CHECK(has(world, 400, 100, 99, "rock") && has(world, 499, 131, 0, "air"));
    cuesta_world_destroy(world);

    Sheets own = {0, CUESTA_GENERATED_FAILED};
    const CuestaGenerator other = {.struct_size = sizeof other,
                                   .user = &own,
                                   .name = "sheets",
                                   .fill_chunk = sheets,
                                   .bottom_chunk = -1,
                                   .chunk_count = 2,
                                   .has_bedrock = 1};
    const CuestaWorldSettings mixed = {
        .struct_size = sizeof mixed, .source = "ramp.cuesta", .generator = &other};
    FAILS(cuesta_world_open(&mixed, &world), CUESTA_ERROR_FILE, "sheets");

    world = open_world(NULL, &other);
    own.block = block_named(world, "planks");
    uint16_t block;
    FAILS(cuesta_world_get(world, (CuestaPos){3, 5, 7}, &block), CUESTA_ERROR_TRY_AGAIN,
          "returned 2");
    own.answer = CUESTA_GENERATED_READY;
    settle(world, (CuestaVec3){0, 0, 0});
    CHECK(has(world, 3, 5, 7, "planks") && has(world, 3, -59, 7, "planks") &&
          has(world, 3, 69, 7, "air"));
    CHECK(has(world, -3, 5, 7, "air") && has(world, 3, 7, 5, "air") &&
          has(world, 3, -65, 5, "rock"));
    // This leaves jobs in the callback, whose data is about to go.
    OK(cuesta_world_update(world, &(CuestaVec3){9000, 0, 0}, 1, 2000.0));
    cuesta_world_destroy(world);
}

static void files_open_as_sources(void) {
    FILE *file = fopen("land.csv", "w");
    CHECK(file != NULL && fputs("9,9,9\n9,14,9\n9,9,9\n", file) >= 0 && fclose(file) == 0);
    CuestaWorld *world = open_world("land.csv", NULL);
    CHECK(!has(world, 1, 13, 1, "air") && has(world, 1, 14, 1, "air"));
    cuesta_world_destroy(world);

    CuestaWorldSettings settings = {.struct_size = sizeof settings};
    INVALID(cuesta_world_open(&settings, &world), "both null");
    const char *missing[] = {"no.vox", "no.schem", "no.mca", "no.png", "no.cuesta"};
    for (size_t i = 0; i < sizeof missing / sizeof *missing; i++) {
        settings.source = missing[i];
        FAILS(cuesta_world_open(&settings, &world), CUESTA_ERROR_FILE, missing[i]);
    }
    settings.source = "valleys";
    INVALID(cuesta_world_open(&settings, &world), "valleys");
    settings.source = "\xff";
    INVALID(cuesta_world_open(&settings, &world), "UTF-8");
    CHECK(world == NULL);
}

static void bad_arguments_are_refused(void) {
    CuestaWorld *world = open_world("blockland", NULL);
    const CuestaPos origin = {0, 0, 0};
    uint16_t block;
    bool flag;
    const char *text;
    CuestaHit hit;
    INVALID(cuesta_world_get(NULL, origin, &block), "`world` is null");
    INVALID(cuesta_world_get(world, origin, NULL), "`block` is null");
    INVALID(cuesta_world_get(world, (CuestaPos){0, INT32_MAX, 0}, &block), "not within");
    INVALID(cuesta_world_set(NULL, origin, 1), "`world` is null");
    INVALID(cuesta_world_set(world, origin, 60000), "60000");
    INVALID(cuesta_world_fill(world, (CuestaBox){{0, 0, 0}, {9999, 0, 0}}, 1), "2048");
    INVALID(cuesta_world_find_block(world, NULL, &block), "`name` is null");
    INVALID(cuesta_world_find_block(world, "rokc", &block), "rock");
    INVALID(cuesta_world_block_name(world, 60000, &text), "60000");
    INVALID(cuesta_world_cast_ray(world, DOWN, (CuestaVec3){0, 0, 0}, 9, false, &hit), "direction");
    INVALID(cuesta_world_cast_ray(world, DOWN, DOWN, 9, false, NULL), "`hit` is null");
    INVALID(cuesta_world_run(world, "dance", &text), "dance");
    INVALID(cuesta_world_run(world, NULL, &text), "`command` is null");
    INVALID(cuesta_world_undo(world, NULL), "null");
    INVALID(cuesta_world_redo(NULL, &flag), "null");
    INVALID(cuesta_world_save_as(world, NULL), "`path` is null");
    INVALID(cuesta_world_update(world, NULL, 1, 64.0), "`viewers` is null");
    INVALID(cuesta_world_update(world, &DOWN, 1, -1.0), "-1");
    INVALID(cuesta_world_is_settled(NULL, &flag), "null");
    INVALID(cuesta_world_wait(NULL), "null");
    cuesta_world_destroy(world);
    cuesta_world_destroy(NULL);

    CuestaGenerator generator = {.struct_size = sizeof generator, .name = "none"};
    const CuestaWorldSettings settings = {.struct_size = sizeof settings, .generator = &generator};
    INVALID(cuesta_world_open(&settings, &world), "one of");
    generator.fill_chunk = sheets;
    INVALID(cuesta_world_open(&settings, &world), "1 to 256");
}

int main(void) {
    edits_are_undone_cast_against_and_saved();
    generators_make_the_blocks_and_own_their_saves();
    files_open_as_sources();
    bad_arguments_are_refused();
    return 0;
}
