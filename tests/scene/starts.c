// The helpers of starts.h.
#include "starts.h"

#include "base/maths.h"
#include "engine/inspect.h"
#include "engine/state/boundary.h"

#include <stdlib.h>

bp_options typed_options(const char *typed)
{
    bp_options options = bp_options_default();
    assert_ok(bp_options_set_all(&options, typed));
    return options;
}

static void read_back(sample *built)
{
    built->count = bp_world_count(built->start.world);
    built->balls = calloc(built->count + 1, sizeof *built->balls);
    assert_ok(bp_world_read_all(built->start.world, built->balls, built->count));
    bp_world_get_box(built->start.world, NULL, NULL, &built->box[0], &built->box[1]);
}

sample sample_builtin(const char *name, const char *typed)
{
    sample built;
    bp_options options = typed_options(typed);
    if (bp_builtin_start(name, &options, &built.start) != BP_OK)
        fail_msg("%s %s: %s", name, typed, bp_error_message());
    read_back(&built);
    return built;
}

sample sample_scene(const bp_scene *scene, const char *typed)
{
    sample built;
    bp_options options = typed_options(typed);
    assert_ok(bp_scene_build(scene, &options, &built.start));
    read_back(&built);
    return built;
}

void sample_free(sample *built)
{
    bp_world_destroy(built->start.world);
    free(built->balls);
}

bp_status try_builtin(const char *name, const char *typed)
{
    bp_start start;
    bp_options options = typed_options(typed);
    bp_status status = bp_builtin_start(name, &options, &start);
    bp_world_destroy(start.world);
    return status;
}

bp_status try_scene(const bp_scene *scene, const char *typed)
{
    bp_start start;
    bp_options options = typed_options(typed);
    bp_status status = bp_scene_build(scene, &options, &start);
    bp_world_destroy(start.world);
    return status;
}

double sample_packing(const sample *built)
{
    double area = 0;
    for (size_t index = 0; index < built->count; index++)
        area += BP_PI * built->balls[index].radius * built->balls[index].radius;
    return area / (built->box[0] * built->box[1]);
}

static double distance_to(const bp_line *line, double x, double y)
{
    double length = hypot(line->x2 - line->x1, line->y2 - line->y1);
    double along = (x - line->x1) * (line->x2 - line->x1) + (y - line->y1) * (line->y2 - line->y1);
    if (along > 0 && along < length * length)
        return fabs((x - line->x1) * (line->y2 - line->y1) - (y - line->y1) * (line->x2 - line->x1)) / length;
    return fmin(hypot(x - line->x1, y - line->y1), hypot(x - line->x2, y - line->y2));
}

// Tests every ball against every line of a wall and its periodic images, without the geometry that placed the balls.
static void assert_outside(const sample *built, const bp_wall *wall)
{
    bp_boundary boundary = bp_world_get_boundary(built->start.world);
    int columns = 2 * bp_boundary_is_periodic(boundary, 0), rows = 2 * bp_boundary_is_periodic(boundary, 1);
    bp_line *lines = calloc(wall->lines, sizeof *lines);
    assert_ok(bp_world_read_wall_lines(built->start.world, wall->id, lines, wall->lines));
    for (const bp_ball *ball = built->balls; ball < built->balls + built->count; ball++)
        for (const bp_line *line = lines; line < lines + wall->lines; line++)
            for (int row = -rows; row <= rows; row++)
                for (int column = -columns; column <= columns; column++)
                    assert_true(distance_to(line, ball->x + column * built->box[0], ball->y + row * built->box[1]) >=
                                ball->radius + wall->thickness / 2);
    free(lines);
}

void assert_apart(const sample *built)
{
    bp_world *world = built->start.world;
    uint64_t pairs = 1;
    assert_ok(bp_world_measure_overlap(world, 0, &pairs, NULL, NULL));
    assert_int_equal(pairs, 0);
    bp_wall wall;
    for (size_t cursor = 0; bp_inspect_next_wall(world, &cursor, &wall);)
        if (wall.lines > 0)
            assert_outside(built, &wall);
    const double *origin = built->start.options.origin;
    double rounding = bp_inspect_unit(world);
    bp_boundary boundary = bp_world_get_boundary(world);
    for (size_t index = 0; index < built->count; index++) {
        const bp_ball *ball = &built->balls[index];
        if (!bp_boundary_is_periodic(boundary, 0))
            assert_near(ball->x - origin[0], built->box[0] / 2, built->box[0] / 2 - ball->radius + rounding);
        if (!bp_boundary_is_periodic(boundary, 1))
            assert_near(ball->y - origin[1], built->box[1] / 2, built->box[1] / 2 - ball->radius + rounding);
    }
}
