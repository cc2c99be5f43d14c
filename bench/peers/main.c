// ballpit-peers times ballpit beside other engines or broadphases, and beside the user's own (docs/peers.md). It runs
// each of these targets (targets.h) on each case, which is one world at one size (cases.h), and prints the results as
// Markdown. This file reads the options.
#include "app/overwrite.h"
#include "app/source.h"
#include "base/atomic_file.h"
#include "base/error.h"
#include "bench/machine.h"
#include "bench/peers/report.h"
#include "options/option.h"
#include "options/parse.h"

#include <popt.h>
#include <stdlib.h>
#include <string.h>

typedef struct settings {
    bool broadphase;
    char worlds[BP_TEXT_SIZE], balls[BP_TEXT_SIZE];
    char engines[BP_TEXT_SIZE], device[BP_TEXT_SIZE], flags[BP_TEXT_SIZE], chart[BP_TEXT_SIZE];
    uint64_t repeats, cores;
    size_t file_count;
    char files[BP_MAX_USER_FILES][BP_PATH_SIZE];
} settings;

enum { OPTION_COUNT = 9, MIN_BALLS = 1000, MAX_SIZES = 6, DEFAULT_GAS_BALLS = 20000 };

#define MEMBER(kind, member) .type = BP_TYPE_##kind, .offset = offsetof(settings, member)

static const bp_option options[OPTION_COUNT + 1] = {
    {"worlds", "NAME,...", "gas, dilute, dense, mixed, pit, or any scene or file without obstacles (gas)",
     MEMBER(TEXT, worlds)},
    {"balls", "N,...", "the sizes of each world (its own, or 20k for a gas; without --worlds, 10k,100k,1M)",
     MEMBER(TEXT, balls)},
    {"broadphase", NULL, "time the listing of overlapping pairs, not whole engines; any scene is allowed",
     MEMBER(FLAG, broadphase)},
    {"engines", "NAME,...",
     "only these beside ballpit, at any size: textbook, textbook-gpu, lammps, chipmunk, box2d, floor; or with "
     "--broadphase: textbook, sweep, box2d",
     MEMBER(TEXT, engines)},
    {"device", "gpu|opencl:N", "the device for textbook-gpu and for ballpit beside it (the first GPU, if there is one)",
     MEMBER(TEXT, device)},
    {"flags", "'FLAG ...'", "extra flags for compiling your files, such as -I and -l", MEMBER(TEXT, flags)},
    {"cores", "N", "the cores that your files may use (1)", MEMBER(COUNT, cores), "1", 1, BP_MAX_THREADS},
    {"repeats", "N", "runs of each engine at each size (3)", MEMBER(COUNT, repeats), "3", 1, BP_MEDIAN_MAX_VALUES},
    {"chart", "FILE.svg", "also draw the ratios of several worlds, or the times of one", MEMBER(TEXT, chart)},
};

static bp_status read_arguments(int argc, const char **argv, settings *chosen)
{
    struct poptOption table[] = {[OPTION_COUNT] = POPT_AUTOHELP POPT_TABLEEND};
    for (int row = 0; row < OPTION_COUNT; row++)
        // popt returns row + 1 for an option, because a value of 0 would not be returned at all.
        table[row] = (struct poptOption){options[row].name,
                                         0,
                                         options[row].argument ? POPT_ARG_STRING : POPT_ARG_NONE,
                                         NULL,
                                         row + 1,
                                         options[row].help,
                                         options[row].argument};
    bp_option_reset(options, chosen);
    poptContext context = poptGetContext(NULL, argc, argv, table, 0);
    poptSetOtherOptionHelp(context, "[OPTION...] [YOUR-FILE.c ...]");
    bp_status status = BP_OK;
    int code = 0;
    while (status == BP_OK && (code = poptGetNextOpt(context)) > 0) {
        char *text = poptGetOptArg(context);
        status = bp_option_parse(&options[code - 1], text, chosen);
        free(text);
    }
    if (code < -1)
        status = bp_error_set(BP_ERROR_ARGUMENT, "%s: %s", poptBadOption(context, 0), poptStrerror(code));
    while (status == BP_OK && poptPeekArg(context)) {
        if (chosen->file_count == BP_MAX_USER_FILES)
            status = bp_error_set(BP_ERROR_ARGUMENT, "at most %d files can be timed in one run", BP_MAX_USER_FILES);
        else
            snprintf(chosen->files[chosen->file_count++], BP_PATH_SIZE, "%s", poptGetArg(context));
    }
    poptFreeContext(context);
    return status;
}

static bp_status read_sizes(char *list, uint64_t sizes[MAX_SIZES], size_t *count)
{
    char *rest = NULL;
    for (char *size = strtok_r(list, ", ", &rest); size; size = strtok_r(NULL, ", ", &rest)) {
        if (*count == MAX_SIZES)
            return bp_error_set(BP_ERROR_ARGUMENT, "--balls takes at most %d sizes", MAX_SIZES);
        if (!bp_parse_count(size, &sizes[*count]) || sizes[(*count)++] < MIN_BALLS)
            return bp_error_set(BP_ERROR_ARGUMENT, "--balls: '%s' is not a count of at least %d", size, MIN_BALLS);
    }
    return *count > 0 ? BP_OK : bp_error_set(BP_ERROR_ARGUMENT, "--balls names no size");
}

static bp_status add_case(const settings *chosen, const char *name, uint64_t balls, bp_report *report)
{
    if (report->case_count == BP_MAX_CASES)
        return bp_error_set(BP_ERROR_LIMIT, "--worlds and --balls make more than %d worlds", BP_MAX_CASES);
    bp_case *input = &report->cases[report->case_count++].input;
    *input = (bp_case){.name = name, .balls = balls == 0 && bp_cases_is_gas(name) ? DEFAULT_GAS_BALLS : balls};
    bp_options overrides = bp_options_default();
    bp_status status = bp_overwrite_check(bp_cases_scene(name), &overrides,
                                          &(bp_output){"--chart", chosen->chart, BP_OUTPUT_OTHER}, 1);
    if (status == BP_OK)
        status = bp_source_spool_pipe(bp_cases_scene(name));
    return status == BP_OK ? bp_cases_check(input, chosen->broadphase) : status;
}

// Adds a case for each world at each size. A file's name may hold spaces, so only its leading ones are skipped.
static bp_status choose_cases(settings *chosen, bp_report *report)
{
    if (!*chosen->worlds && !*chosen->balls)
        snprintf(chosen->balls, sizeof chosen->balls, "%s", chosen->broadphase ? "10k,100k" : "10k,100k,1M");
    if (!*chosen->worlds)
        snprintf(chosen->worlds, sizeof chosen->worlds, "gas");
    uint64_t sizes[MAX_SIZES] = {0}; // without --balls there is one size, 0, which means the world's default
    size_t size_count = !*chosen->balls;
    bp_status status = *chosen->balls ? read_sizes(chosen->balls, sizes, &size_count) : BP_OK;
    char *rest = NULL;
    for (char *name = strtok_r(chosen->worlds, ",", &rest); name && status == BP_OK; name = strtok_r(NULL, ",", &rest))
        for (size_t size = 0; size < size_count && status == BP_OK; size++)
            status = add_case(chosen, name + strspn(name, " "), sizes[size], report);
    return status == BP_OK && report->case_count == 0 ? bp_error_set(BP_ERROR_ARGUMENT, "--worlds names no world")
                                                      : status;
}

// Checks all the input and compiles the user's files, so that a mistake is found before any time is spent on timing.
static bp_status prepare(settings *chosen, bp_report *report)
{
    bp_targets *targets = &report->targets;
    targets->broadphases = chosen->broadphase;
    if (chosen->broadphase && *chosen->device)
        return bp_error_set(BP_ERROR_ARGUMENT, "--broadphase times the processor alone, so it cannot go with --device");
    bp_status status = choose_cases(chosen, report);
    if (status == BP_OK)
        status = bp_targets_choose(targets, chosen->engines, chosen->device, (int)chosen->cores);
    for (size_t index = 0; index < chosen->file_count && status == BP_OK; index++) {
        status =
            bp_overwrite_check_input(chosen->files[index], &(bp_output){"--chart", chosen->chart, BP_OUTPUT_OTHER});
        if (status == BP_OK)
            status = bp_targets_add_file(targets, chosen->files[index], chosen->flags, (int)chosen->cores);
    }
    return status == BP_OK && *chosen->chart ? bp_atomic_file_check(chosen->chart, 0) : status;
}

// Fails if any broadphase listed wrong pairs, so that a script can use the exit status as a test.
static bp_status check_broadphases(const bp_report *report)
{
    for (const bp_case_result *result = report->cases; result < report->cases + report->case_count; result++)
        for (size_t index = 0; index < report->targets.count; index++)
            if (result->rows[index].failure)
                return bp_error_set(BP_ERROR_FORMAT, "%s is wrong in %s: %s", report->targets.items[index].title,
                                    result->input.name, result->rows[index].output.note);
    return BP_OK;
}

static bp_status print(const settings *chosen, const bp_report *report)
{
    char description[BP_TEXT_SIZE];
    bp_machine machine = bp_machine_identify();
    bp_machine_describe(&machine, description, sizeof description);
    printf("# ballpit beside other %s\n\n%s\n\n", chosen->broadphase ? "broadphases" : "engines", description);
    bp_status status = bp_report_write(stdout, report);
    if (status == BP_OK && *chosen->chart)
        status = bp_report_save_chart(chosen->chart, report);
    if (status == BP_OK && (fflush(stdout) != 0 || ferror(stdout)))
        status = bp_error_set(BP_ERROR_IO, "the tables could not be written");
    return status == BP_OK && chosen->broadphase ? check_broadphases(report) : status;
}

int main(int argc, const char **argv)
{
    static settings chosen;
    static bp_report report;
    bp_status status = read_arguments(argc, argv, &chosen);
    if (status == BP_OK)
        status = prepare(&chosen, &report);
    bool bad_usage = status == BP_ERROR_ARGUMENT || status == BP_ERROR_LIMIT;
    for (size_t index = 0; index < report.case_count && status == BP_OK; index++)
        status = bp_runs_measure(&report.cases[index], &report.targets, chosen.repeats);
    bp_targets_clean(&report.targets);
    if (status == BP_OK)
        status = print(&chosen, &report);
    if (status == BP_OK)
        return EXIT_SUCCESS;
    fprintf(stderr, "ballpit-peers: %s\n", bp_error_message());
    return bad_usage ? 2 : EXIT_FAILURE;
}
