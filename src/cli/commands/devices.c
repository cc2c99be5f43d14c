// `ballpit devices`: lists the CPU and the OpenCL devices that --device can choose, as text or as JSON. Each OpenCL
// device is tested, and one that fails is listed with the reason.
#include "cli/help.h"
#include "engine/device.h"
#include "report/json.h"

enum { NAME_INDENT = 14, TEXT_SIZE = 2048 };

// Appends a device to the JSON array `list`, or prints it if `list` is NULL. `word` is its name for --device. `reason`
// says why the device cannot be used, and is NULL if it can.
static void put_device(json_t *list, const char *word, const bp_device_info *info, const char *reason)
{
    if (list) {
        json_array_append_new(list, json_pack("{ss so sb sI sb so}", "device", word, "name", bp_json_string(info->name),
                                              "gpu", info->is_gpu, "memory_bytes", (json_int_t)info->memory, "usable",
                                              !reason, "reason", reason ? bp_json_string(reason) : json_null()));
        return;
    }
    char text[TEXT_SIZE];
    (void)snprintf(text, sizeof text, "%s (%s, %.3g GB)%s%s", info->name, info->is_gpu ? "a GPU" : "not a GPU",
                   (double)info->memory / 1e9, reason ? " cannot be used: " : "", reason ? reason : "");
    bp_help_print_item(word, text, NAME_INDENT);
}

static int list_devices(int argc, const char **argv)
{
    bp_arguments arguments;
    if (!bp_command_parse(&bp_devices_command, argc, argv, &arguments, NULL))
        return arguments.exit_status;
    json_t *list = arguments.overrides.json ? json_array() : NULL;
    bp_device_info host = {.memory = bp_platform_memory()};
    bp_platform_processor_name(host.name, sizeof host.name);
    put_device(list, "cpu", &host, NULL);
    for (size_t number = 0; number < bp_device_count(); number++) {
        char word[32];
        (void)snprintf(word, sizeof word, "opencl:%zu", number);
        put_device(list, word, bp_device_get_info(number),
                   bp_device_check(number) == BP_OK ? NULL : bp_error_message());
    }

    // If there are no devices, checking device 0 fails with a message that says why.
    const char *why_none = bp_device_count() == 0 && bp_device_check(0) != BP_OK ? bp_error_message() : NULL;
    if (list) {
        json_t *all =
            json_pack("{so so}", "devices", list, "no_opencl", why_none ? bp_json_string(why_none) : json_null());
        return bp_json_print(all) == BP_OK ? BP_EXIT_OK : bp_command_fail();
    }
    if (why_none)
        printf("There are no OpenCL devices: %s.\n", why_none);
    return BP_EXIT_OK;
}

const bp_command bp_devices_command = {
    .name = "devices",
    .usage = "[--json]",
    .summary = "list the CPU and the OpenCL devices",
    .description =
        "Lists the CPU and every OpenCL device, under the names that --device takes. Each OpenCL device "
        "is tested by compiling the kernels and stepping a small world. A device that cannot be used is listed "
        "with the reason.",
    .topics = BP_TOPIC_JSON,
    .run = list_devices,
};
