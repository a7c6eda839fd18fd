#include "npz.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

enum { MAX_LISTED_NAMES = 100 };

static const char extension[] = ".npy";

struct npz_member {
    zip_t *archive;
    zip_file_t *file;
};

static outcome outcome_of_zip(zip_error_t *error)
{
    const char *cause = zip_error_strerror(error);
    switch (zip_error_code_zip(error)) {
    case ZIP_ER_MEMORY:
        return OUT_OF_MEMORY();
    case ZIP_ER_READ:
        return FAIL("cannot read it: %s", cause);
    case ZIP_ER_NOPASSWD:
    case ZIP_ER_ENCRNOTSUPP:
    case ZIP_ER_COMPNOTSUPP:
        return REFUSE("cannot unpack it (%s); unzip it to get its .npy files", cause);
    default:
        return REFUSE("the .npz archive is truncated or damaged (%s)", cause);
    }
}

/* ---- Choosing the member --------------------------------------------------------------------- */

static zip_uint64_t member_count(zip_t *archive)
{
    return (zip_uint64_t)zip_get_num_entries(archive, 0);
}

static const char *member_name(zip_t *archive, zip_uint64_t index)
{
    const char *name = zip_get_name(archive, index, 0);
    return name ? name : "";
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* macOS adds a member of its own for each file that it packs, with the same extension. */
static bool is_array(const char *member)
{
    return ends_with(member, extension) && strncmp(member, "__MACOSX/", strlen("__MACOSX/")) != 0;
}

/* Ends the message with the arrays' names. */
static outcome refuse_with_names(zip_t *archive)
{
    size_t count = 0;
    for (zip_uint64_t i = 0; i < member_count(archive); i++) {
        const char *member = member_name(archive, i);
        if (is_array(member) && ++count <= MAX_LISTED_NAMES)
            failure_set_message("%s%s %.*s", failure_message(), count > 1 ? "," : "",
                                (int)(strlen(member) - strlen(extension)), member);
    }
    if (count > MAX_LISTED_NAMES)
        failure_set_message("%s and %zu more", failure_message(), count - MAX_LISTED_NAMES);
    return REFUSED;
}

/* Several other formats are zip archives too. */
static outcome refuse_without_arrays(zip_t *archive)
{
    if (zip_name_locate(archive, "data.pkl", ZIP_FL_NODIR) >= 0)
        return REFUSE("is not an .npz archive but a PyTorch file; in Python, load the tensor with "
                      "torch.load and write it with numpy.save");
    if (zip_name_locate(archive, "xl/workbook.xml", 0) >= 0)
        return REFUSE("is not an .npz archive but an Excel workbook; in Python, load the array "
                      "with pandas.read_excel and write it with numpy.save");
    if (member_count(archive) == 0)
        return REFUSE("is an .npz archive that holds no array");
    return REFUSE("is a zip archive that holds no .npy file, but others such as '%s'; unzip it, "
                  "and write its array with numpy.save",
                  member_name(archive, 0));
}

/* As in NumPy, a name may come with its extension, a whole name goes before one that lacks it, and
 * of two members with one name the later counts. */
static outcome choose_member(zip_t *archive, const char *name, zip_uint64_t *chosen)
{
    size_t array_count = 0;
    bool found = false;
    bool found_whole = false;
    for (zip_uint64_t i = 0; i < member_count(archive); i++) {
        const char *member = member_name(archive, i);
        if (!is_array(member))
            continue;
        array_count++;
        const char *rest = extension;
        if (name)
            rest = strncmp(member, name, strlen(name)) == 0 ? member + strlen(name) : NULL;
        if (rest && (!rest[0] || (!found_whole && strcmp(rest, extension) == 0))) {
            *chosen = i;
            found = true;
            found_whole = !rest[0];
        }
    }
    if (array_count == 0)
        return refuse_without_arrays(archive);
    if (name ? found : array_count == 1)
        return DONE;
    if (name)
        failure_set_message("the archive has no array '%s'; choose from", name);
    else
        failure_set_message("holds %zu arrays; write FILE.npz:NAME, with one of", array_count);
    return refuse_with_names(archive);
}

/* ---- Reading it ------------------------------------------------------------------------------ */

/* libzip tests the checksum when it is asked for more than there is. */
static outcome read_member(void *source, void *bytes, size_t size, size_t *count)
{
    zip_file_t *file = source;
    for (*count = 0; *count < size;) {
        const zip_int64_t part = zip_fread(file, (char *)bytes + *count, size - *count);
        if (part < 0)
            return outcome_of_zip(zip_file_get_error(file));
        if (part == 0)
            break;
        *count += (size_t)part;
    }
    return DONE;
}

static outcome open_archive(npz_member *self, FILE *file)
{
    /* libzip takes over the descriptor if it succeeds. */
    const int descriptor = dup(fileno(file));
    int code = ZIP_ER_OK;
    self->archive = zip_fdopen(descriptor, 0, &code);
    if (self->archive)
        return DONE;
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const outcome result = outcome_of_zip(&error);
    zip_error_fini(&error);
    close(descriptor);
    return result;
}

outcome npz_open(FILE *file, const char *name, npz_member **member, cli_stream *stream)
{
    npz_member *self = *member = calloc(1, sizeof *self);
    if (!self)
        return OUT_OF_MEMORY();
    zip_uint64_t index = 0;
    TRY(open_archive(self, file));
    TRY(choose_member(self->archive, name, &index));
    self->file = zip_fopen_index(self->archive, index, 0);
    if (!self->file)
        return outcome_of_zip(zip_get_error(self->archive));
    return stream_open(stream, read_member, self->file);
}

void npz_close(npz_member *self)
{
    if (self && self->file)
        zip_fclose(self->file);
    if (self && self->archive)
        zip_discard(self->archive);
    free(self);
}
