// Prints messages, and draws the progress bar over the last line of the terminal.
#include "app/console.h"

#include "base/platform.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define REDRAW_SECONDS 0.1 // the least time between two drawings of the bar
#define QUIET_SECONDS 0.3  // work that is done sooner shows no bar

enum { BAR_WIDTH = 30, MESSAGE_SIZE = 2048 };

static bool muted;
static _Thread_local void (*redirection)(const char *text);

static struct {
    bool wanted, visible;
    double started, next_drawing; // as from bp_platform_seconds
} bar;

static void clear_bar(void)
{
    if (bar.visible)
        fputs("\r\033[K", stderr); // go to the start of the line, and erase it
    bar.visible = false;
}

// An empty prefix marks an error. Errors always go to stderr, even if other messages are redirected.
__attribute__((format(printf, 2, 0))) static void print_message(const char *prefix, const char *format,
                                                                va_list arguments)
{
    if (muted)
        return;
    char text[MESSAGE_SIZE];
    (void)vsnprintf(text, sizeof text, format, arguments);
    // Control characters become '?', because a message may quote a file, and a terminal would obey them.
    for (char *letter = text; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == '\177')
            *letter = '?';
    if (*prefix && redirection) {
        redirection(text);
        return;
    }
    clear_bar();
    fprintf(stderr, "ballpit: %s%s\n", prefix, text);
}

void bp_console_redirect(void (*listener)(const char *text))
{
    redirection = listener;
}

void bp_console_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message("", format, arguments);
    va_end(arguments);
}

void bp_console_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message("warning: ", format, arguments);
    va_end(arguments);
}

void bp_console_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message("note: ", format, arguments);
    va_end(arguments);
}

void bp_console_describe_time(double seconds, char *text, size_t size)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"years", 31557600}, {"days", 86400}, {"hours", 3600}, {"minutes", 60}, {"s", 1}};
    size_t unit = 0;
    while (units[unit].seconds > 1 && seconds < 2 * units[unit].seconds)
        unit++;
    (void)snprintf(text, size, "%.0f %s", seconds / units[unit].seconds, units[unit].name);
}

void bp_console_progress(const char *label, double done)
{
    if (done <= 0) {
        bar.wanted = !muted && isatty(STDERR_FILENO);
        bar.started = bp_platform_seconds();
        bar.next_drawing = bar.started + QUIET_SECONDS;
    }
    if (done >= 1)
        clear_bar();
    if (!bar.wanted || done <= 0 || done >= 1)
        return;
    double now = bp_platform_seconds();
    if (now < bar.next_drawing)
        return;
    bar.next_drawing = now + REDRAW_SECONDS;
    char cells[BAR_WIDTH + 1] = "";
    for (int cell = 0; cell < BAR_WIDTH; cell++)
        cells[cell] = cell + 0.5 < done * BAR_WIDTH ? '#' : '.';
    char remaining[64];
    bp_console_describe_time((now - bar.started) * (1 - done) / done, remaining, sizeof remaining);
    fprintf(stderr, "\r%.20s [%s] %2d%%  %s left\033[K", label, cells, (int)(100 * done), remaining);
    bar.visible = true;
}

void bp_console_mute(void)
{
    muted = freopen("/dev/null", "w", stdout) != NULL;
}

bool bp_console_finish(void)
{
    clear_bar();
    errno = 0;
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    bp_console_error("cannot write the results: %s", errno ? strerror(errno) : "the output is closed or full");
    return false;
}
