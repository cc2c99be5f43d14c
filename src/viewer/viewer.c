// The viewer's main loop, on the window's thread. Each pass takes the newest frame from the simulation thread, draws it
// if anything has changed, and waits for events. viewer.h has a map of the parts.
#include "viewer/viewer.h"

#include "base/maths.h"
#include "base/platform.h"
#include "render/picture.h"
#include "viewer/display.h"
#include "viewer/input.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IDLE_SECONDS 0.1     // the longest wait for an event, and so the longest that Ctrl+C can go unnoticed
#define RATE_SECONDS 0.5     // the frame rate is measured over this long
#define FADE_SECONDS 0.3     // a notice takes this long to fade out
#define TOOLTIP_SECONDS 0.45 // the pointer must rest for this long before a tooltip appears

typedef struct viewer {
    bp_display display;
    bp_view view;
    bp_input input; // it also holds the simulation, and the frame on screen
    bool needs_redraw;
    unsigned notice_count, auto_pause_count; // as of the last frame; a change means a new notice or automatic pause
    char title[BP_NOTICE_SIZE];
    double counting_since; // `frames_counted` pictures have been drawn since this time, which gives the frame rate
    int frames_counted;
} viewer;

static void on_event(void *context, const bp_event *event)
{
    viewer *self = context;
    const bp_view *view = &self->view;
    // A move of the pointer changes the picture only if it drags, moves the brush's outline, or enters or leaves a
    // widget.
    self->needs_redraw |= event->kind != BP_EVENT_MOVE || self->input.drag != BP_DRAG_NONE || bp_view_has_brush(view) ||
                          bp_gui_widget_at(&view->gui, bp_view_point(view, event->pixel)) !=
                              bp_gui_widget_at(&view->gui, view->gui.pointer);
    bp_input_handle(&self->input, event);
}

// The title repeats the HUD's main facts, for a taskbar, a screen reader, or a window whose HUD is hidden.
static void update_title(viewer *self)
{
    const bp_view *view = &self->view;
    const bp_frame_data *frame = self->input.frame;
    size_t count = frame->snapshots[0].stats.count;
    const char *mode = bp_options_choice_name(BP_OPTION_MODE, (int)frame->readouts[0].mode);
    bp_label state = {""};
    if (bp_worlds_is_playback(&frame->info))
        state = bp_gui_format(", %s frame %s of %s", view->paused ? "paused at" : "playing",
                              bp_gui_count(frame->frame_index + 1).text, bp_gui_count(frame->info.frame_count).text);
    else if (view->paused)
        state = bp_gui_format(", paused at step %s", bp_gui_count(frame->snapshots[0].steps).text);
    else if (frame->slowdown > 0 && bp_view_reports_slowdown(view))
        state = bp_gui_format(", engine %.1f times too slow", frame->slowdown);
    char title[sizeof self->title];
    snprintf(title, sizeof title, "ballpit: %.60s, %s %s, %s%s%s", bp_files_base_name(frame->info.scene),
             bp_gui_count(count).text, count == 1 ? "ball" : "balls",
             bp_worlds_is_playback(&frame->info) ? "recorded"
             : view->pane_count > 1              ? "elastic and swap"
                                                 : mode,
             state.text, frame->unsaved ? ", unsaved" : "");
    if (strcmp(title, self->title) != 0)
        bp_window_set_title(title, frame->unsaved);
    memcpy(self->title, title, sizeof title);
}

// Draws the picture without its notice, which may be about the previous screenshot, and saves it.
static void save_screenshot(viewer *self)
{
    char name[BP_PATH_SIZE];
    bp_files_unused_name(name, "ballpit", ".png");
    self->view.notice_opacity = 0;
    bp_status status = bp_display_draw(&self->display, &self->view, self->input.frame);
    if (status == BP_OK)
        status = bp_picture_save(&self->display.target, name, true);
    bp_input_notify(&self->input, status == BP_OK ? bp_gui_format("Saved %.50s", name).text : bp_error_message());
}

static void count_frames(viewer *self, double now)
{
    if (now - self->counting_since < RATE_SECONDS)
        return;
    if (!self->view.paused)
        self->view.frames_per_second = self->frames_counted / (now - self->counting_since);
    self->counting_since = now;
    self->frames_counted = 0;
}

// Applies the full-screen setting, and gives the window's size to the view. Returns false if it is minimised.
static bool sync_with_window(viewer *self)
{
    int width, height;
    double scale;
    bp_window_set_full_screen(self->input.full_screen);
    bp_window_measure(&width, &height, &scale);
    if (width <= 0 || height <= 0)
        return false;
    bool resized = width != self->view.width || height != self->view.height;
    double old_scale = self->view.scale;
    bp_view_resize(&self->view, width, height, scale);
    self->needs_redraw |= resized || self->view.scale != old_scale;
    return true;
}

// Fades the notice out once there has been time to read it. The message of a failed step does not fade.
static void fade_notice(viewer *self)
{
    bp_view *view = &self->view;
    double reading_time = 1 + 0.04 * (double)strlen(view->notice);
    double remaining = self->input.notice_time + reading_time - bp_platform_seconds();
    double opacity = self->input.frame->failed ? 1 : bp_maths_clamp(remaining / FADE_SECONDS, 0, 1);
    self->needs_redraw |= opacity != view->notice_opacity;
    view->notice_opacity = opacity;
}

// Takes the newest frame, and updates the view from it and from the time.
static void sync_with_simulation(viewer *self)
{
    bp_view *view = &self->view;
    bp_input *input = &self->input;
    bool fresh;
    const bp_frame_data *frame = input->frame = bp_simulation_latest_frame(input->simulation, &fresh);
    if (frame->notice_count != self->notice_count)
        bp_input_notify(input, frame->notice);
    self->notice_count = frame->notice_count;
    fade_notice(self);

    // In slow motion, `lag` falls from 1 to 0 as the balls move from the previous step's positions to the frame's.
    double remaining = frame->step_end - bp_platform_seconds();
    double lag = remaining > 0 ? fmin(remaining / (frame->step_end - frame->step_start), 1) : 0;
    self->needs_redraw |= fresh || lag != view->style.lag;
    double pace = view->pace;
    bp_view_update(view, frame, lag);
    bool auto_paused = frame->auto_pause_count != self->auto_pause_count;
    self->auto_pause_count = frame->auto_pause_count;
    if (auto_paused || view->pace != pace)
        bp_input_set_pacing(input, view->paused || auto_paused, view->pace);

    bool resting = input->drag == BP_DRAG_NONE && bp_platform_seconds() > input->moved_time + TOOLTIP_SECONDS;
    self->needs_redraw |= resting != view->show_tooltip && bp_gui_widget_at(&view->gui, view->gui.pointer);
    view->show_tooltip = resting;
}

static bp_status draw_frame(viewer *self)
{
    if (self->input.screenshot_wanted)
        save_screenshot(self);
    self->input.screenshot_wanted = false;
    bp_status status = bp_display_draw(&self->display, &self->view, self->input.frame);
    if (status != BP_OK)
        return status;
    bp_framebuffer_present(&self->display.target);
    bp_window_present();
    update_title(self);
    self->needs_redraw = false;
    self->frames_counted++;
    return BP_OK;
}

static bp_status loop(viewer *self, const bp_viewer_settings *settings)
{
    double period = 1 / bp_window_refresh_rate(), next_frame = 0;
    bp_status status = BP_OK;
    bool open = true;
    while (status == BP_OK) {
        double now = bp_platform_seconds(), wait = next_frame - now;
        bool leaving = !open || self->input.quit || settings->interrupted();
        if (wait <= 0 || leaving) {
            bp_pointer_update(&self->input);
            sync_with_simulation(self);
            count_frames(self, now);
            bool drawing = sync_with_window(self) && self->needs_redraw;
            bp_frame_request request = bp_view_request(&self->view);
            bp_simulation_set_request(self->input.simulation, &request);
            if (drawing) {
                status = draw_frame(self);
                // Aim a little early, so that the buffer swap, which waits for the screen, sets the frame rate.
                next_frame = now + 0.9 * period;
            }
            if (leaving || self->input.frame->finished)
                break;
            // Some tools act while the pointer is still, so a drag with a tool wakes the loop for every frame.
            wait = drawing ? 0 : self->input.drag == BP_DRAG_TOOL ? period : IDLE_SECONDS;
        }
        open = bp_window_wait(wait);
    }
    return status;
}

// Sets up the view. This reads the worlds, so it must happen before the simulation thread starts.
static bp_status start_view(bp_view *view, bp_worlds *worlds, const bp_viewer_settings *settings)
{
    int width, height;
    double scale;
    bp_window_measure(&width, &height, &scale);
    bp_view_settings shown = settings->view;
    shown.size[0] = fmax(width, 1);
    shown.size[1] = fmax(height, 1);
    bp_status status = bp_view_start(view, worlds, &shown, true);
    if (status != BP_OK)
        return status;
    bp_view_resize(view, view->width, view->height, scale);

    // A trajectory opens paused. So does a scene that asks to, unless the user has given a number of steps to run.
    view->paused = settings->pacing.paused || bp_worlds_is_playback(&view->info) ||
                   (view->info.hints.paused && settings->last_step == UINT64_MAX);
    if (settings->pacing.factor > 0)
        view->pace = settings->pacing.factor;
    view->frames_per_second = NAN;
    return BP_OK;
}

bp_status bp_viewer_run(bp_worlds *worlds, const bp_viewer_settings *settings)
{
    viewer self = {.input = {.view = &self.view,
                             .choose_file = settings->choose_file,
                             .full_screen = settings->full_screen,
                             .gesture = 1},
                   .needs_redraw = true};
    bp_status status = bp_window_open("ballpit", (int)settings->view.size[0], (int)settings->view.size[1]);
    if (status == BP_OK)
        status = bp_display_open(&self.display);
    if (status == BP_OK)
        status = start_view(&self.view, worlds, settings);
    if (status == BP_OK) {
        bp_frame_request request = bp_view_request(&self.view);
        status = bp_simulation_start(&self.input.simulation, worlds, (bp_pacing){self.view.paused, self.view.pace},
                                     &request, settings->last_step, bp_window_wake);
    }
    if (status == BP_OK) {
        self.counting_since = bp_platform_seconds();
        sync_with_simulation(&self);
        bp_window_set_listener(on_event, &self);
        status = loop(&self, settings);
    }

    // Close the window before stopping the thread, whose last step may take long.
    bp_window_set_listener(NULL, NULL);
    free(self.view.prompt.listing.names);
    bp_display_close(&self.display);
    bp_window_close();
    bp_status stopped = self.input.simulation ? bp_simulation_stop(self.input.simulation) : BP_OK;
    return stopped != BP_OK ? stopped : status;
}
