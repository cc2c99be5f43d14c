#include "viewer/viewer.h"

#include "base/platform.h"
#include "render/picture.h"
#include "viewer/controls.h"
#include "viewer/display.h"
#include "viewer/pointer.h"
#include "viewer/prompts.h"
#include "viewer/theme.h"
#include "viewer/window.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IDLE_SECONDS 0.1 // how long a signal or a fading notice may go unnoticed
#define RATE_SECONDS 0.5 // over which frames are counted

typedef struct viewer {
    bp_window window;
    bp_display display;
    bp_view view;
    bp_controls controls;
    bp_pointer pointer;
    bp_simulation *simulation;
    const bp_frame_data *frame; // the one on screen
    bool stale;                 // the screen no longer shows the view
    unsigned notice_count, halt_count;
    char title[BP_NOTICE_SIZE];
    double counting_since;
    int frames_counted;
} viewer;

static bool interrupts_drag(bp_action action)
{
    return (action >= BP_ACTION_RESTART && action <= BP_ACTION_COMPARE) || action == BP_ACTION_SEED ||
           action == BP_ACTION_STEP_BACK;
}

static void listen(void *context, const bp_event *event)
{
    viewer *self = context;
    const bp_view *view = &self->view;
    bp_point to = {event->pixel.x / view->scale, event->pixel.y / view->scale};
    self->stale |= event->kind != BP_EVENT_MOVE || self->pointer.drag != BP_DRAG_NONE || bp_view_has_brush(view) ||
                   bp_widgets_find(&view->widgets, to) != bp_widgets_find(&view->widgets, view->widgets.pointer);
    switch (event->kind) {
    case BP_EVENT_KEY:
        // A key in the middle of a drag could replace the world that the drag is changing.
        if (self->pointer.drag >= BP_DRAG_TOOL && interrupts_drag(bp_keys_find(event->key, false).action))
            bp_pointer_release(&self->pointer, self->frame);
        bp_controls_press_key(&self->controls, self->frame, event->key, event->character, event->repeated);
        break;
    case BP_EVENT_MOVE:
        self->pointer.shift = event->shift;
        bp_pointer_move(&self->pointer, event->pixel);
        break;
    case BP_EVENT_PRESS:
        self->pointer.shift = event->shift;
        bp_pointer_press(&self->pointer, self->frame, event->main_button);
        break;
    case BP_EVENT_RELEASE:
        bp_pointer_release(&self->pointer, self->frame);
        break;
    case BP_EVENT_SCROLL:
        bp_pointer_scroll(&self->pointer, self->frame, event->notches);
        break;
    case BP_EVENT_LEAVE:
        self->view.pointer_inside = false;
        break;
    case BP_EVENT_DROP:
        self->controls.gesture++;
        bp_prompts_open_file(&self->controls, event->path);
        break;
    case BP_EVENT_DAMAGE:
        break;
    }
}

// It says what the HUD would, for a taskbar, a screen reader or a hidden HUD.
static void update_title(viewer *self)
{
    const bp_view *view = &self->view;
    const bp_frame_data *frame = self->frame;
    size_t count = frame->snapshots[0].population.count;
    const char *mode = bp_options_word(BP_OPTION_MODE, (int)frame->readouts[0].mode);
    bp_label state = {""};
    if (frame->info.frame_count > 0)
        state = bp_theme_label(", %s frame %s of %s", view->paused ? "paused at" : "playing",
                               bp_theme_count(frame->playing + 1).text, bp_theme_count(frame->info.frame_count).text);
    else if (view->paused)
        state = bp_theme_label(", paused at step %s", bp_theme_count(frame->snapshots[0].steps).text);
    else if (frame->slowdown > 0 && bp_view_minds_slowdown(view))
        state = bp_theme_label(", engine %.1f times too slow", frame->slowdown);
    char title[sizeof self->title];
    snprintf(title, sizeof title, "ballpit: %.60s, %s %s, %s%s%s", bp_view_title(frame->info.scene),
             bp_theme_count(count).text, count == 1 ? "ball" : "balls",
             frame->info.frame_count > 0 ? "recorded"
             : view->pane_count > 1      ? "elastic and swap"
                                         : mode,
             state.text, frame->unsaved ? ", unsaved" : "");
    if (strcmp(title, self->title) != 0)
        bp_window_set_title(&self->window, title, frame->unsaved);
    memcpy(self->title, title, sizeof title);
}

// Without the notice, which may well be about the last picture.
static void save_picture(viewer *self)
{
    char name[BP_PATH_SIZE];
    bp_files_name_new(name, "ballpit", ".png");
    self->view.notice_opacity = 0;
    bp_status status = bp_display_draw(&self->display, &self->view, self->frame);
    if (status == BP_OK)
        status = bp_picture_save(&self->display.target, name, true);
    bp_controls_announce(&self->controls,
                         status == BP_OK ? bp_theme_label("Saved %.50s", name).text : bp_error_message());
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

// False while the window has no pixels.
static bool follow_window(viewer *self)
{
    int width, height;
    double scale;
    bp_window_set_full_screen(&self->window, self->controls.full_screen);
    bp_window_measure(&self->window, &width, &height, &scale);
    if (width <= 0 || height <= 0)
        return false;
    bool resized = width != self->view.width || height != self->view.height;
    double old_scale = self->view.scale;
    bp_view_resize(&self->view, width, height, scale);
    self->stale |= resized || self->view.scale != old_scale;
    return true;
}

static void follow_simulation(viewer *self)
{
    bool fresh;
    self->frame = bp_simulation_look(self->simulation, &fresh);
    if (self->frame->notice_count != self->notice_count)
        bp_controls_announce(&self->controls, self->frame->notice);
    self->notice_count = self->frame->notice_count;
    self->stale |= bp_controls_fade_notice(&self->controls, self->frame->failed) || fresh;

    double left = self->frame->step_end - bp_platform_seconds();
    double lag = left > 0 ? fmin(left / (self->frame->step_end - self->frame->step_start), 1) : 0;
    self->stale |= lag != self->view.look.lag;
    double pace = self->view.pace;
    bp_view_follow(&self->view, self->frame, lag);
    bool halted = self->frame->halt_count != self->halt_count;
    self->halt_count = self->frame->halt_count;
    if (halted || self->view.pace != pace)
        bp_controls_set_pacing(&self->controls, self->view.paused || halted, self->view.pace);
    bool resting = bp_pointer_is_resting(&self->pointer);
    self->stale |= resting != self->view.tip_shown && bp_widgets_find(&self->view.widgets, self->view.widgets.pointer);
    self->view.tip_shown = resting;
}

static bp_status draw_frame(viewer *self)
{
    if (self->controls.picture_wanted)
        save_picture(self);
    self->controls.picture_wanted = false;
    bp_status status = bp_display_draw(&self->display, &self->view, self->frame);
    if (status != BP_OK)
        return status;
    bp_target_show(&self->display.target);
    bp_window_present(&self->window);
    update_title(self);
    self->stale = false;
    self->frames_counted++;
    return BP_OK;
}

static bp_status loop(viewer *self, const bp_viewer_settings *settings)
{
    double period = 1 / bp_window_refresh_rate(&self->window), next_frame = 0;
    bp_status status = BP_OK;
    bool open = true;
    while (status == BP_OK) {
        double now = bp_platform_seconds(), wait = next_frame - now;
        bool leaving = !open || self->controls.quit || settings->interrupted();
        if (wait <= 0 || leaving) {
            bp_pointer_act(&self->pointer, self->frame);
            follow_simulation(self);
            count_frames(self, now);
            bool drawing = follow_window(self) && self->stale;
            bp_frame_request request = bp_view_request(&self->view);
            bp_simulation_aim(self->simulation, &request);
            if (drawing) {
                status = draw_frame(self);
                // A little early, so that on a real screen it is the swap that keeps time.
                next_frame = now + 0.9 * period;
            }
            if (leaving || self->frame->finished)
                break;
            wait = drawing ? 0 : self->pointer.drag == BP_DRAG_TOOL ? period : IDLE_SECONDS;
        }
        open = bp_window_wait(&self->window, wait);
    }
    return status;
}

// The view is made before the thread starts, while the worlds can still be looked at from here.
static bp_status start_view(viewer *self, bp_worlds *worlds, const bp_viewer_settings *settings)
{
    int width, height;
    double scale;
    bp_window_measure(&self->window, &width, &height, &scale);
    bp_view_settings shown = settings->view;
    shown.size[0] = fmax(width, 1);
    shown.size[1] = fmax(height, 1);

    bp_frame_data first = {0};
    bp_status status = bp_worlds_capture(worlds, NULL, &first);
    if (status == BP_OK)
        bp_view_start(&self->view, worlds, &first, &shown, true);
    bp_worlds_free_frame(&first);
    const bp_scene_info *info = &worlds->experiment.info;
    // A run of so many steps has to get on with them.
    self->view.paused =
        settings->pacing.paused || info->frame_count > 0 || (info->hints.paused && settings->last_step == UINT64_MAX);
    if (settings->pacing.factor > 0)
        self->view.pace = settings->pacing.factor;
    self->view.frames_per_second = NAN;
    if (status == BP_OK)
        bp_view_resize(&self->view, (int)shown.size[0], (int)shown.size[1], scale);
    return status;
}

bp_status bp_viewer_run(bp_worlds *worlds, const bp_viewer_settings *settings)
{
    viewer self = {.stale = true};
    bp_status status =
        bp_window_open(&self.window, "ballpit", (int)settings->view.size[0], (int)settings->view.size[1]);
    if (status == BP_OK)
        status = bp_display_open(&self.display);
    if (status == BP_OK)
        status = start_view(&self, worlds, settings);
    if (status == BP_OK) {
        bp_frame_request request = bp_view_request(&self.view);
        status = bp_simulation_start(&self.simulation, worlds, (bp_pacing){self.view.paused, self.view.pace}, &request,
                                     settings->last_step, bp_window_wake);
    }
    if (status == BP_OK) {
        self.controls = (bp_controls){.gesture = 1,
                                      .view = &self.view,
                                      .simulation = self.simulation,
                                      .full_screen = settings->full_screen,
                                      .choose_file = settings->choose_file};
        self.pointer = (bp_pointer){.view = &self.view, .controls = &self.controls};
        self.counting_since = bp_platform_seconds();
        follow_simulation(&self);
        self.window.listener = listen;
        self.window.context = &self;
        status = loop(&self, settings);
    }

    // The window goes at once, however long the last step takes.
    self.window.listener = NULL;
    free(self.view.typing.listing.names);
    bp_display_close(&self.display);
    bp_window_close(&self.window);
    bp_status stopped = self.simulation ? bp_simulation_stop(self.simulation) : BP_OK;
    return stopped != BP_OK ? stopped : status;
}
