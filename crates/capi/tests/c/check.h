// What the tests in C share.
#ifndef CHECK_H
#define CHECK_H

#include <cuesta.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void check_at(bool holds, const char *what, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s; the last error is: %s\n", line, what, cuesta_last_error());
        exit(EXIT_FAILURE);
    }
}

static inline bool failed_as(CuestaStatus status, CuestaStatus wanted, const char *words) {
    return status == wanted && strstr(cuesta_last_error(), words) != NULL;
}

#define CHECK(holds) check_at((holds), #holds, __LINE__)
#define OK(call) CHECK((call) == CUESTA_OK)
#define FAILS(call, status, words) CHECK(failed_as((call), (status), (words)))
#define INVALID(call, words) FAILS(call, CUESTA_ERROR_INVALID_ARGUMENT, words)

#endif
