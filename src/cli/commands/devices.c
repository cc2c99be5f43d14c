// ballpit devices: lists what can step a world, and says why anything cannot.
#include "cli/help.h"
#include "engine/device.h"
#include "report/json.h"

enum { NAME_INDENT = 14, TEXT_SIZE = 2048 };

// `fault` is NULL if it can be used. With a list, the device joins that and is not printed.
static void put_device(json_t *list, const char *word, const bp_device_info *facts, const char *fault)
{
    if (list) {
        json_array_append_new(list,
                              json_pack("{ss so sb sI sb so}", "device", word, "name", bp_json_string(facts->name),
                                        "gpu", facts->is_gpu, "memory_bytes", (json_int_t)facts->memory, "usable",
                                        !fault, "reason", fault ? bp_json_string(fault) : json_null()));
        return;
    }
    char text[TEXT_SIZE];
    (void)snprintf(text, sizeof text, "%s (%s, %.3g GB)%s%s", facts->name, facts->is_gpu ? "a GPU" : "no GPU",
                   (double)facts->memory / 1e9, fault ? " cannot be used: " : "", fault ? fault : "");
    bp_help_entry(word, text, NAME_INDENT);
}

static int list_devices(int argc, const char **argv)
{
    bp_arguments arguments;
    if (!bp_command_parse(&bp_devices_entry, argc, argv, &arguments, NULL))
        return arguments.exit_status;
    json_t *list = arguments.typed.json ? json_array() : NULL;
    bp_device_info host = {.memory = bp_platform_memory()};
    bp_platform_processor_name(host.name, sizeof host.name);
    put_device(list, "cpu", &host, NULL);
    for (size_t number = 0; number < bp_device_count(); number++) {
        char word[32];
        (void)snprintf(word, sizeof word, "opencl:%zu", number);
        put_device(list, word, bp_device_get_info(number),
                   bp_device_check(number) == BP_OK ? NULL : bp_error_message());
    }

    const char *why_none = bp_device_count() == 0 && bp_device_check(0) != BP_OK ? bp_error_message() : NULL;
    if (list) {
        json_t *all =
            json_pack("{so so}", "devices", list, "no_opencl", why_none ? bp_json_string(why_none) : json_null());
        return bp_json_print(all) == BP_OK ? BP_EXIT_OK : bp_command_fail();
    }
    if (why_none)
        printf("There are no others: %s.\n", why_none);
    return BP_EXIT_OK;
}

const bp_command bp_devices_entry = {
    .name = "devices",
    .usage = "[--json]",
    .summary = "list what can step a world",
    .description = "Lists the CPU and every OpenCL device, under the words that --device takes. Each OpenCL device "
                   "compiles the kernels and steps a small world, and is listed with the reason if it cannot be used.",
    .topics = BP_TOPIC_JSON,
    .run = list_devices,
};
