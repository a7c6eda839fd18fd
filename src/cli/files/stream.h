/* Bytes that can be read only once, in order: those of a pipe, say, or of a compressed member of an
 * archive. The first ones are read ahead, so that the format can be told from them. */
#ifndef CLI_STREAM_H
#define CLI_STREAM_H

#include <stdio.h>

#include "../failure.h"

/* Reads `size` bytes, or fewer if they are the last. `count` says how many. */
typedef outcome stream_reader(void *source, void *bytes, size_t size, size_t *count);

typedef struct cli_stream {
    stream_reader *read;
    void *source;
    char start[512];
    size_t start_size;
    size_t position; /* Within `start`. */
} cli_stream;

outcome stream_open(cli_stream *self, stream_reader *read, void *source);
outcome stream_open_file(cli_stream *self, FILE *file);

/* As a stream_reader, from the first byte on. */
outcome stream_read(cli_stream *self, void *bytes, size_t size, size_t *count);

/* Copies what is left into a file with no name in TMPDIR, which the caller closes. The bytes of
 * each part of `part_size` are reversed. It stops early once `count` has passed `limit`. */
outcome stream_copy(cli_stream *self, size_t part_size, uint64_t limit, FILE **copy,
                    uint64_t *count);

#endif
