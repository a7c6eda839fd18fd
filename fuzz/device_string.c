/* Any text is either refused with a message, or names a device in a way that survives respelling.
 */
#include "core/device/device_string.h"

#include <string.h>

#include "core/base/error.h"
#include "fuzz.h"

static void check_respelled(const sf_device_request *request)
{
    char text[64];
    const char *name = request->backend ? request->backend->name : "auto";
    if (request->number != SF_ANY_NUMBER)
        snprintf(text, sizeof text, "%s:%d", name, request->number);
    else if (request->kind != SF_ANY_KIND)
        snprintf(text, sizeof text, "%s:%s", name, request->kind == SF_GPU_KIND ? "gpu" : "cpu");
    else
        snprintf(text, sizeof text, "%s", name);

    sf_device_request again;
    REQUIRE(sf_device_request_parse(text, &again) == SAMEFOLD_OK);
    REQUIRE(again.backend == request->backend);
    REQUIRE(again.kind == request->kind && again.number == request->number);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    REQUIRE(text);
    sf_set_message("%s", "");

    sf_device_request request;
    if (sf_device_request_parse(text, &request) == SAMEFOLD_OK)
        check_respelled(&request);
    else
        REQUIRE(*samefold_error_message());
    free(text);
    return 0;
}
