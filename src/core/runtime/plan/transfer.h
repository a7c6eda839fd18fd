/* Moving bytes between the host and the device, and between layouts on the host. */
#ifndef SF_TRANSFER_H
#define SF_TRANSFER_H

#include "core/runtime/context.h"

/* Device memory that is kept from one use to the next. All zeros is none. */
typedef struct sf_buffer {
    void *handle;
    int64_t capacity;
} sf_buffer;

/* Makes room for `size` bytes. A buffer that has to grow loses what it held. */
samefold_status sf_buffer_reserve(sf_buffer *buffer, const samefold_context *context, int64_t size);
void sf_buffer_release(sf_buffer *buffer, const samefold_context *context);

/* The backend's copies, with a line in the log. They only enqueue, and accept a size of 0. */
samefold_status sf_upload(const samefold_context *context, void *stream, void *buffer,
                          uint64_t offset, const void *host, uint64_t size);
samefold_status sf_download(const samefold_context *context, void *stream, void *host, void *buffer,
                            uint64_t offset, uint64_t size);

/* Waits for the stream even after a failure, since enqueued work may still use memory that is
 * about to go. Returns `status` with its message, unless that is SAMEFOLD_OK and the wait fails. */
samefold_status sf_settle(const samefold_context *context, void *stream, samefold_status status);

/* Whether a view spans more bytes than its elements would take side by side. */
bool sf_has_gaps(const sf_layout *layout);

/* Copies each element of a view to the same indices in another view of that shape and type, and
 * touches no byte between elements. Both pointers are to the element whose indices are all 0. */
void sf_copy_elements(void *target, const sf_layout *target_layout, const void *source,
                      const sf_layout *source_layout);

/* Likewise, from a view on the device. It waits. */
samefold_status sf_download_elements(const samefold_context *context, void *stream, void *target,
                                     const sf_layout *target_layout, const sf_place *source,
                                     const sf_layout *source_layout);

#endif
