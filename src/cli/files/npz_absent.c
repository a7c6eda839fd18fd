/* What takes the place of npz.c in a build without libzip. */
#include "npz.h"

outcome npz_open(FILE *file, const char *name, npz_member **member, cli_stream *stream)
{
    (void)file, (void)name, (void)member, (void)stream;
    return REFUSE("is an .npz archive, and this samefold was built without libzip; unzip it to get "
                  "its .npy files, or build with -Dnpz=enabled");
}

void npz_close(npz_member *self)
{
    (void)self;
}
