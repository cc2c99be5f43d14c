#include "bench/peers/process.h"

#include "base/error.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static void read_marked(int descriptor, const char *mark, char *rest, size_t size)
{
    FILE *printed = fdopen(descriptor, "r");
    char *line = NULL;
    size_t capacity = 0;
    *rest = '\0';
    while (printed && getline(&line, &capacity, printed) >= 0)
        if (strncmp(line, mark, strlen(mark)) == 0)
            snprintf(rest, size, "%s", line + strlen(mark));
    free(line);
    printed ? fclose(printed) : close(descriptor);
}

bp_status bp_process_run(const char *const *arguments, const char *mark, char *rest, size_t size)
{
    int ends[2];
    if (pipe(ends) != 0)
        return bp_error_set(BP_ERROR_IO, "cannot be started: %s", strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addclose(&actions, ends[0]);
    pid_t child;
    int cause = posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    read_marked(ends[0], mark, rest, size);

    int outcome = 0;
    if (cause != 0 || waitpid(child, &outcome, 0) != child)
        return bp_error_set(BP_ERROR_IO, "cannot be started: %s", strerror(cause ? cause : errno));
    if (WIFSIGNALED(outcome))
        return bp_error_set(BP_ERROR_IO, "was killed: %s", strsignal(WTERMSIG(outcome)));
    return outcome == 0 ? BP_OK : bp_error_set(BP_ERROR_IO, "ended with status %d", WEXITSTATUS(outcome));
}
