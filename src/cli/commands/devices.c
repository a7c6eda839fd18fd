#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "../words.h"
#include "commands.h"

static const struct {
    uint32_t flag;
    const char *key;
    const char *lack; /* What people are told of a device without it. */
} features[] = {
    {SAMEFOLD_DEVICE_GPU, "gpu", NULL},
    {SAMEFOLD_DEVICE_CPU, "cpu", NULL},
    {SAMEFOLD_DEVICE_FP64, "fp64", "has no f64"},
    {SAMEFOLD_DEVICE_DENORMALS, "denormals", "flushes denormals, so its bits may differ"},
    {SAMEFOLD_DEVICE_EXACT_DIVIDE, "exact_divide",
     "does not round divide and square root correctly, so its bits may differ"},
    {SAMEFOLD_DEVICE_TRIED, "tried", "has not had the trial of its driver"},
};

void print_json_device(const samefold_device_info *device, bool chosen)
{
    const char *const texts[][2] = {{"id", device->id},
                                    {"name", device->name},
                                    {"driver", device->driver},
                                    {"problem", device->problem}};
    putchar('{');
    for (size_t i = 0; i < LENGTH(texts); i++) {
        printf("\"%s\": ", texts[i][0]);
        print_json_string(texts[i][1]);
        fputs(", ", stdout);
    }
    printf("\"chosen\": %s", chosen ? "true" : "false");
    for (size_t i = 0; i < LENGTH(features); i++)
        printf(", \"%s\": %s", features[i].key,
               device->flags & features[i].flag ? "true" : "false");
    printf(", \"compute_units\": %" PRIu32 ", \"max_group_size\": %" PRIu32
           ", \"memory_size\": %" PRIu64 ", \"largest_buffer\": %" PRIu64
           ", \"cache_size\": %" PRIu64 "}",
           device->compute_units, device->max_group_size, device->memory_size,
           device->largest_buffer, device->cache_size);
}

static const char *kind_of_device(const samefold_device_info *device)
{
    if (device->flags & SAMEFOLD_DEVICE_GPU)
        return "GPU";
    return device->flags & SAMEFOLD_DEVICE_CPU ? "CPU" : "Accelerator";
}

static void print_text(const samefold_device_info *device, bool chosen)
{
    printf("%c %-9s ", chosen ? '*' : ' ', device->id);
    if (device->problem[0]) {
        printf("%s%sunavailable: %s\n", device->name, device->name[0] ? ", " : "", device->problem);
        return;
    }
    printf("%s\n%12s%s, %" PRIu32 " compute units, %.1f GiB; %s\n", device->name, "",
           kind_of_device(device), device->compute_units, (double)device->memory_size / 0x1p30,
           device->driver);
    for (size_t i = 0; i < LENGTH(features); i++) {
        if (features[i].lack && !(device->flags & features[i].flag))
            printf("%12s%s\n", "", features[i].lack);
    }
}

/* The device that the other commands would use. */
static outcome describe_chosen(samefold_device_info *device)
{
    samefold_context *context;
    TRY_LIBRARY(samefold_context_create(NULL, &context));
    const outcome result = outcome_of(samefold_context_describe(context, device));
    samefold_context_destroy(context);
    return result;
}

/* The library's last message, from after the device's id if it gives that. */
static const char *cause_for(const samefold_device_info *device)
{
    char label[sizeof device->id + 2];
    snprintf(label, sizeof label, "%s: ", device->id);
    const char *found = strstr(samefold_error_message(), label);
    return found ? found + strlen(label) : samefold_error_message();
}

/* Opening a device has its driver tried. A verdict is in its next description, but a failure that
 * may pass is not. */
static samefold_status describe_tried(uint32_t position, samefold_device_info *device)
{
    samefold_status status = samefold_device_describe(position, device);
    if (status != SAMEFOLD_OK || device->problem[0] || (device->flags & SAMEFOLD_DEVICE_TRIED))
        return status;
    samefold_context *context;
    const samefold_status opened = samefold_context_create(
        SAMEFOLD_STRUCT(samefold_context_options, .device = device->id), &context);
    char cause[sizeof device->problem] = "";
    if (opened != SAMEFOLD_OK)
        snprintf(cause, sizeof cause, "%s", cause_for(device));
    samefold_context_destroy(context);
    status = samefold_device_describe(position, device);
    if (!device->problem[0])
        memcpy(device->problem, cause, sizeof cause);
    return status;
}

void print_json_unusable_devices(bool try_each)
{
    samefold_status (*const describe)(uint32_t, samefold_device_info *) =
        try_each ? describe_tried : samefold_device_describe;
    samefold_device_info device = {.struct_size = sizeof device};
    const char *separator = "";
    putchar('[');
    for (uint32_t position = 0; describe(position, &device) == SAMEFOLD_OK; position++) {
        if (device.problem[0] && device.name[0]) {
            fputs(separator, stdout);
            print_json_device(&device, false);
            separator = ",\n  ";
        }
    }
    putchar(']');
}

outcome run_devices(const cli_request *request)
{
    /* The list is most needed when no device can be chosen, so that failure waits for it. */
    samefold_device_info chosen = {.struct_size = sizeof chosen};
    const outcome choice = describe_chosen(&chosen);

    for (uint32_t position = 0;; position++) {
        samefold_device_info device = {.struct_size = sizeof device};
        const samefold_status status = describe_tried(position, &device);
        if (status == SAMEFOLD_ERROR_NO_DEVICE)
            return choice;
        TRY_LIBRARY(status);
        const bool is_chosen = choice == DONE && strcmp(device.id, chosen.id) == 0;
        if (request->options[OPTION_JSON]) {
            print_json_device(&device, is_chosen);
            putchar('\n');
        } else {
            print_text(&device, is_chosen);
        }
    }
}
