#include "viewer/tips.h"

#include "viewer/menu.h"

static bool changes_the_world(bp_input input)
{
    bp_action action = input.action;
    if (action == BP_ACTION_TOOL)
        return input.index != BP_TOOL_LOOK && input.index != BP_TOOL_MEASURE;
    return (action >= BP_ACTION_SWAP && action <= BP_ACTION_SEED) || action == BP_ACTION_COMPARE ||
           action == BP_ACTION_TYPE_PROPERTY || action == BP_ACTION_DRAG_ARROW ||
           (action >= BP_ACTION_SET_MODE && action <= BP_ACTION_SET_TEMPERATURE);
}

static const char *refuse_step_back(const bp_frame_data *frame)
{
    if (frame->info.frame_count > 0)
        return frame->playing > 0 ? NULL : "This is the first frame";
    if (frame->snapshots[0].population.count > BP_MAX_COPIED_BALLS)
        return "A world of over 300,000 balls keeps no past to go back to";
    _Static_assert(BP_MAX_COPIED_BALLS == 300000, "the message states the limit");
    if (frame->can_step_back)
        return NULL;
    return frame->can_undo ? "Time goes back as far as your last change. Undo takes that back"
                           : "No earlier step is kept";
}

const char *bp_tips_refusal(const bp_frame_data *frame, bp_input input)
{
    const bp_scene_info *info = &frame->info;
    size_t count = frame->snapshots[0].population.count;
    if (info->frame_count > 0 && changes_the_world(input))
        return "A recording cannot be changed. Simulate from this frame first";
    switch (input.action) {
    case BP_ACTION_UNDO:
        return frame->can_undo ? NULL : "There is nothing to undo";
    case BP_ACTION_REDO:
        return frame->can_redo ? NULL : "There is nothing to redo";
    case BP_ACTION_STEP_BACK:
        return refuse_step_back(frame);
    case BP_ACTION_STEP:
        return frame->playing + 1 != info->frame_count ? NULL : "This is the last frame";
    case BP_ACTION_SEED:
        if (info->kind == BP_SCENE_BALLS || info->kind == BP_SCENE_CHECKPOINT)
            return "These balls come from a file, and not from a seed";
        return info->came_empty ? "This scene places no balls of its own" : NULL;
    case BP_ACTION_MENU:
        return input.index != BP_MENU_BALLS || info->most_balls >= bp_menu_balls(0)
                   ? NULL
                   : "This scene's balls are given one by one, so their number is fixed";
    case BP_ACTION_SET_BALLS:
        return bp_menu_balls(input.index) <= info->most_balls
                   ? NULL
                   : "That is more than this scene, or this machine, can hold";
    case BP_ACTION_SET_COLOUR:
        return input.index != BP_SHADE_COLLISION || info->frame_count == 0
                   ? NULL
                   : "A recording does not say when balls collided";
    case BP_ACTION_GRAVITY:
    case BP_ACTION_SET_GRAVITY:
        return info->gravity.x != 0 || info->gravity.y != 0 ? NULL : "A periodic box has no floor to fall to";
    case BP_ACTION_SET_TEMPERATURE:
        return count >= 2 ? NULL : "A temperature takes two balls or more";
    case BP_ACTION_SWAP:
    case BP_ACTION_PASSING:
    case BP_ACTION_SET_MODE:
        return frame->pane_count == 1 ? NULL : "Each side keeps its mode while they are compared";
    default:
        return NULL;
    }
}

const char *bp_tips_describe(const bp_frame_data *frame, bp_input input, const char **cap)
{
    static const char *const modes[] = {
        [BP_MODE_ELASTIC] = "Balls push each other along the line between their centres, as real ones do",
        [BP_MODE_SWAP] = "Balls trade their whole velocities, whatever their masses: a shortcut that many demos take",
        [BP_MODE_NONE] = "Balls pass through each other"};
    static const char *const separations[] = {
        [BP_SEPARATION_REWIND] =
            "A step may leave two balls overlapping. Rewind takes them back to the moment when they "
            "touched, collides them there and flies them on, so their paths are exact",
        [BP_SEPARATION_CLASSIC] =
            "A step may leave two balls overlapping. Classic pushes them apart where they are, the "
            "faster one further, as the old canvas demos do"};
    *cap = NULL;
    const char *refusal = bp_tips_refusal(frame, input);
    if (refusal)
        return refusal;
    switch (input.action) {
    case BP_ACTION_SET_MODE:
        return modes[input.index];
    case BP_ACTION_SET_SEPARATION:
        return separations[input.index];
    case BP_ACTION_SET_RESTITUTION:
        return "The share of their closing speed that two balls keep in a collision";
    case BP_ACTION_SET_TEMPERATURE:
        return "kT: the mean kinetic energy of a ball. Setting it scales every velocity";
    case BP_ACTION_SET_PACE:
        return "How fast the run is shown. It changes no result";
    case BP_ACTION_DRAG_ARROW:
        return "Drag to set the velocity";
    case BP_ACTION_REMOVE_REGION:
        return "Remove this region";
    case BP_ACTION_TYPE_PROPERTY:
        return input.index == BP_PROPERTY_WALL_TEMPERATURE ? "Above 0, the wall sends balls off with this kT"
               : input.index == BP_PROPERTY_SHAKE_X || input.index == BP_PROPERTY_SHAKE_Y
                   ? "How far the wall swings to each side"
                   : "Click, type a number, and press Enter";
    default:
        return bp_keys_describe(input, cap);
    }
}
