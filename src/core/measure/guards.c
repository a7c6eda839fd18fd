#include "core/measure/guards.h"

/* The words of the poison kernels, as kernels/measure/guards.cl lists them. */
enum { POISON, COUNT, SIZE, OFFSET, RANK, EXTENTS, STRIDES = EXTENTS + SAMEFOLD_MAX_RANK };
_Static_assert(STRIDES + SAMEFOLD_MAX_RANK <= SF_PLAIN_WORDS, "a view must fit in the words");

/* Fuses the axes that run on from each other, since each one left costs a division. */
static sf_plain_arguments describe_view(const sf_guard *guard, uint8_t poison)
{
    const sf_layout *layout = &guard->layout;
    const int64_t size = (int64_t)samefold_type_size(layout->type);
    sf_plain_arguments view = {
        .words = {[POISON] = poison, [COUNT] = 1, [SIZE] = size, (int64_t)guard->place.offset},
        .buffers = {guard->place.data, guard->notes},
    };
    int64_t *words = view.words;
    for (int axis = 0; axis < layout->rank; axis++) {
        const int64_t extent = layout->shape[axis];
        const int64_t stride = layout->strides[axis] * size;
        if (extent == 1)
            continue;
        const int64_t last = words[RANK] - 1;
        if (last < 0 || words[STRIDES + last] != stride * extent)
            words[EXTENTS + words[RANK]++] = 1;
        words[EXTENTS + words[RANK] - 1] *= extent;
        words[STRIDES + words[RANK] - 1] = stride;
        words[COUNT] *= extent;
    }
    return view;
}

static uint64_t range_start(const sf_guard *guard)
{
    return guard->place.offset + (uint64_t)guard->layout.begin;
}

static uint64_t range_size(const sf_guard *guard)
{
    return (uint64_t)(guard->layout.end - guard->layout.begin);
}

samefold_status sf_guard_start(const samefold_meter *meter, sf_guard *guard)
{
    const sf_backend *backend = meter->context->backend;
    void *device = meter->context->device;
    if (guard->in_place) {
        SF_TRY(backend->allocate(device, range_size(guard), &guard->notes));
        return backend->copy(device, meter->stream, guard->notes, 0, guard->place.data,
                             range_start(guard), range_size(guard));
    }

    const int64_t count = describe_view(guard, 0).words[COUNT];
    SF_TRY(backend->allocate(device, (uint64_t)count, &guard->notes));
    const sf_plain_arguments all_suspect = {
        .words = {[POISON] = 1, [COUNT] = count, [SIZE] = 1, [STRIDES] = 1},
        .buffers = {guard->notes},
    };
    return sf_plain_launch(&meter->poison, meter->stream, count, &all_suspect);
}

void sf_guard_stop(const samefold_meter *meter, sf_guard *guard)
{
    samefold_free(meter->context, guard->notes);
    guard->notes = NULL;
}

/* Runs a kernel whose third buffer is the flag, and waits for its answer. */
static samefold_status search(const samefold_meter *meter, const sf_plain_kernel *kernel,
                              int64_t count, sf_plain_arguments *arguments, bool *found)
{
    static const uint32_t clear = 0;
    const sf_backend *backend = meter->context->backend;
    void *device = meter->context->device;
    uint32_t flag = 0;
    arguments->buffers[2] = meter->flag;
    SF_TRY(backend->upload(device, meter->stream, meter->flag, 0, &clear, sizeof clear));
    SF_TRY(sf_plain_launch(kernel, meter->stream, count, arguments));
    SF_TRY(backend->download(device, meter->stream, &flag, meter->flag, 0, sizeof flag));
    SF_TRY(backend->wait(device, meter->stream));
    *found = flag != 0;
    return SAMEFOLD_OK;
}

samefold_status sf_guard_restore(const samefold_meter *meter, const sf_guard *guard)
{
    const samefold_context *context = meter->context;
    return context->backend->copy(context->device, meter->stream, guard->place.data,
                                  range_start(guard), guard->notes, 0, range_size(guard));
}

samefold_status sf_guard_find_change(const samefold_meter *meter, const sf_guard *guard,
                                     bool *found)
{
    sf_plain_arguments range = {
        .words = {(int64_t)range_size(guard), (int64_t)range_start(guard)},
        .buffers = {guard->place.data, guard->notes},
    };
    return search(meter, &meter->find_change, range.words[0], &range, found);
}

samefold_status sf_guard_poison(const samefold_meter *meter, const sf_guard *guard, uint8_t poison)
{
    const sf_plain_arguments view = describe_view(guard, poison);
    return sf_plain_launch(&meter->poison, meter->stream, view.words[COUNT], &view);
}

samefold_status sf_guard_find_poison(const samefold_meter *meter, const sf_guard *guard,
                                     uint8_t poison, bool *found)
{
    sf_plain_arguments view = describe_view(guard, poison);
    return search(meter, &meter->find_poison, view.words[COUNT], &view, found);
}
