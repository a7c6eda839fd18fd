/* The frame of every kernel, and its macros. */

#include "core/source/draft.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/problem/types.h"
#include "core/source/files.h"

void sf_define(sf_draft *draft, const char *name, int64_t value)
{
    sf_text_format(&draft->definitions, "#define %s %" PRId64 "\n", name, value);
}

void sf_include_text(sf_draft *draft, const char *name, const char *text)
{
    sf_text_format(&draft->body, "\n#line 1 \"%s\"\n", name);
    sf_text_add(&draft->body, text);
    sf_text_add(&draft->body, "\n");
}

void sf_include(sf_draft *draft, const char *file)
{
    const char *text = sf_kernel_file(file);
    if (text)
        sf_include_text(draft, file, text);
    else
        draft->status = SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED, "this build lacks kernels/%s", file);
}

void sf_bind(sf_draft *draft, const char *name, const char *format, ...)
{
    char value[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    sf_text_format(&draft->body, "#define %s %s\n", name, value);
    sf_text_format(&draft->unbindings, "#undef %.*s\n", (int)strcspn(name, "("), name);
}

void sf_bind_number(sf_draft *draft, const char *name, int64_t value)
{
    sf_bind(draft, name, "%" PRId64, value);
}

void sf_unbind(sf_draft *draft)
{
    sf_text_append(&draft->body, draft->unbindings.data, draft->unbindings.length);
    draft->unbindings.length = 0;
}

static void add_precision(sf_draft *draft, samefold_type complex_type)
{
    const sf_type_info *real = sf_type(sf_type(complex_type)->part);
    sf_bind(draft, "real", "%s", real->name);
    sf_bind(draft, "real_bits", "u%d", 8 * real->size);
    sf_bind(draft, "complex_type", "%s", sf_type(complex_type)->name);
    sf_bind(draft, "SF_BITS", "%d", 8 * real->size);
    sf_include(draft, "types/real.cl");
    sf_include(draft, "math/exponentials.cl");
    sf_include(draft, "math/ranges.cl");
    sf_include(draft, "types/complex.cl");
    sf_unbind(draft);
}

void sf_draft_begin(sf_draft *draft, sf_job *job, const char *schedule, int64_t group_size)
{
    const sf_problem *problem = job->problem;
    *draft = (sf_draft){.job = job, .pass = {.schedule = schedule, .group_size = group_size}};
    sf_define(draft, "SF_GROUP_SIZE", group_size);
    sf_define(draft, "SF_FP64", job->device->fp64);
    sf_define(draft, "SF_PTX", job->device->ptx_architecture);
    sf_define(draft, "SF_SHUFFLES", job->device->shuffles && group_size >= 32);
    sf_define(draft, "SF_EARLY_STARTS", job->device->early_starts);
    sf_define(draft, "SF_INDEX_BITS", INT64_C(8) * job->index_size);
    sf_define(draft, "SF_ORDINAL_BITS", INT64_C(8) * job->folds.ordinal_size);
    sf_define(draft, "SF_RANGED", sf_is_ranged(problem));
    sf_define(draft, "SF_BUFFER_COUNT", sf_buffer_count(problem));
    sf_text_add(&draft->definitions, "#define SF_BUFFERS(X)");
    for (int buffer = 0; buffer < sf_buffer_count(problem); buffer++)
        sf_text_format(&draft->definitions, " X(%d)", buffer);
    sf_text_add(&draft->definitions, "\n");

    const int scalar_words = sf_head_words(problem) - sf_buffer_count(problem);
    sf_text_add(&draft->fields, "    i64 offsets[SF_BUFFER_COUNT];\n");
    if (scalar_words > 0)
        sf_text_format(&draft->fields, "    u64 scalars[%d];\n", scalar_words);
    draft->argument_size = (size_t)sf_head_words(problem) * sizeof(int64_t);
}

static void assemble(sf_draft *draft, const char *file)
{
    sf_text layers = draft->body;
    draft->body = draft->definitions;
    sf_text_format(&draft->body, "#define SF_ENTRY %s\n", draft->pass.entry);
    sf_include(draft, draft->job->device->dialect);
    sf_include(draft, "dialect/ptx.cl");
    sf_include(draft, "parts/frame/prelude.cl");
    sf_include(draft, "types/integer.cl");
    add_precision(draft, SAMEFOLD_C64);
    if (draft->job->device->fp64)
        add_precision(draft, SAMEFOLD_C128);
    sf_include(draft, "types/half.cl");

    sf_include_text(draft, "arguments", "typedef struct {");
    sf_text_append(&draft->body, draft->fields.data, draft->fields.length);
    sf_text_add(&draft->body, "} sf_plan;\n");
    sf_include(draft, "parts/frame/call.cl");
    sf_text_append(&draft->body, layers.data, layers.length);
    sf_include(draft, file);
    sf_include(draft, "parts/frame/entry.cl");

    draft->pass.source = draft->body;
    if (layers.failed || draft->body.failed || draft->fields.failed || draft->unbindings.failed ||
        draft->pass.summary.failed)
        draft->status = SF_OUT_OF_HOST_MEMORY();
    sf_text_free(&layers);
    sf_text_free(&draft->fields);
    sf_text_free(&draft->unbindings);
}

static samefold_status append_pass(sf_job *job, const sf_pass *pass)
{
    const int64_t bytes =
        (int64_t)sizeof(int64_t) * (pass->word_count + sf_buffer_count(job->problem));
    const int64_t limit = sf_min(job->device->max_argument_size, sizeof pass->words);
    if (bytes > limit)
        return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                       "the operands and their axes need %" PRId64
                       " bytes of kernel arguments; this device's limit is %" PRId64,
                       bytes, limit);
    if (pass->group_count > sf_min(job->device->max_group_count, INT32_MAX))
        return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                       "the problem needs %" PRId64 " groups, more than one launch can have",
                       pass->group_count);

    sf_recipe *recipe = job->recipe;
    sf_pass *passes = realloc(recipe->passes, ((size_t)recipe->pass_count + 1) * sizeof *passes);
    if (!passes)
        return SF_OUT_OF_HOST_MEMORY();
    recipe->passes = passes;
    passes[recipe->pass_count++] = *pass;
    return SAMEFOLD_OK;
}

samefold_status sf_draft_finish(sf_draft *draft, const char *file, int64_t group_count)
{
    sf_pass *pass = &draft->pass;
    pass->entry = "samefold";
    pass->group_count = group_count;
    pass->starts_early = draft->job->device->early_starts && draft->job->recipe->pass_count > 0;
    /* Mesa 22 leaves the padding at a struct's end out of its size, so there must be none. */
    if (draft->argument_size % sizeof(int64_t) != 0)
        sf_text_add(&draft->fields, "    u32 padding;\n");
    pass->word_count = (int)sf_divide_up((int64_t)draft->argument_size, sizeof(int64_t));
    assemble(draft, file);
    if (draft->status == SAMEFOLD_OK)
        draft->status = append_pass(draft->job, pass);
    if (draft->status != SAMEFOLD_OK) {
        sf_text_free(&pass->source);
        sf_text_free(&pass->summary);
    }
    return draft->status;
}
