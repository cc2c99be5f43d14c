// A bookmark is a note in a checkpoint that says how far a run's log and trajectory had been written, so that --append
// can continue them. It also holds their schedule: an entry is due every `every` steps from step `origin`. It is saved
// as lines of text, each a key and its numbers, so that any platform and any later release can read it. docs/formats.md
// lists the keys. One table of the keys serves for writing, for reading, and for reading the older form.
//
// A raw bookmark is the older form: a C struct as it lay in memory, which starts with the release's number as text.
// Release 1.1.0 wrote it, and so did builds of 1.2.0 from before the text form. It is read here by fixed offsets.
#include "app/bookmark.h"

#include "base/decimal.h"
#include "base/words.h"
#include "engine/checkpoint/checkpoint.h"

#include <math.h>

// ---- The keys -------------------------------------------------------------------------------------------------------

// A key has a single number, or an array: one number for each of the log's ball types, or for each of its walls.
typedef enum key_shape { SINGLE, PER_TYPE, PER_WALL } key_shape;

// The strides are the bytes from one of a key's numbers to the next, in a bp_bookmark and in a raw bookmark.
static const struct {
    size_t capacity, stride, raw_stride;
} shapes[] = {[SINGLE] = {1, 0, 0},
              [PER_TYPE] = {BP_LOG_MAX_TYPES + 1, sizeof(uint32_t), 4},
              [PER_WALL] = {BP_LOG_MAX_WALLS, sizeof(bp_wall_sample), 40}};

typedef struct key {
    const char *name;
    size_t offset, size; // of the member in a bp_bookmark, or of element 0 if it is an array
    enum { WHOLE, REAL } type;
    key_shape shape;
    size_t raw_offset; // in a raw bookmark, or 0 if raw bookmarks lack the key
} key;

#define MEMBER(name) offsetof(bp_bookmark, name), sizeof((bp_bookmark *)0)->name

// A key's name and meaning must never change. New keys may be added, since a reader skips those that it does not know.
static const key keys[] = {
    {"step", MEMBER(step), WHOLE, SINGLE, 16},
    {"origin", MEMBER(origin), WHOLE, SINGLE, 24},
    {"every", MEMBER(every), WHOLE, SINGLE, 32},
    {"log.wanted", MEMBER(files[BP_BOOKMARK_LOG].wanted), WHOLE, SINGLE, 40},
    {"log.step", MEMBER(files[BP_BOOKMARK_LOG].step), WHOLE, SINGLE, 48},
    {"log.entries", MEMBER(files[BP_BOOKMARK_LOG].position.entries), WHOLE, SINGLE, 56},
    {"log.bytes", MEMBER(files[BP_BOOKMARK_LOG].position.length), WHOLE, SINGLE, 64},
    {"log.crc", MEMBER(files[BP_BOOKMARK_LOG].position.checksum), WHOLE, SINGLE, 72},
    {"trajectory.wanted", MEMBER(files[BP_BOOKMARK_TRAJECTORY].wanted), WHOLE, SINGLE, 80},
    {"trajectory.step", MEMBER(files[BP_BOOKMARK_TRAJECTORY].step), WHOLE, SINGLE, 88},
    {"trajectory.entries", MEMBER(files[BP_BOOKMARK_TRAJECTORY].position.entries), WHOLE, SINGLE, 96},
    {"trajectory.bytes", MEMBER(files[BP_BOOKMARK_TRAJECTORY].position.length), WHOLE, SINGLE, 104},
    {"trajectory.crc", MEMBER(files[BP_BOOKMARK_TRAJECTORY].position.checksum), WHOLE, SINGLE, 112},
    {"trajectory.lowest_id", MEMBER(extras.lowest_id), WHOLE, SINGLE, 120},
    {"trajectory.lowest_type", MEMBER(extras.lowest_type), WHOLE, SINGLE, 128},
    {"trajectory.highest_type", MEMBER(extras.highest_type), WHOLE, SINGLE, 132},
    {"trajectory.coloured", MEMBER(extras.coloured), WHOLE, SINGLE, 136},
    {"trajectory.unwrapped", MEMBER(extras.unwrapped), WHOLE, SINGLE, 140},
    {"log.first.time", MEMBER(log.first.time), REAL, SINGLE, 248},
    {"log.first.steps", MEMBER(log.first.steps), WHOLE, SINGLE, 264},
    {"log.first.substeps", MEMBER(log.first.substeps), WHOLE, SINGLE, 272},
    {"log.first.collisions", MEMBER(log.first.collisions), WHOLE, SINGLE, 280},
    {"log.first.wall_collisions", MEMBER(log.first.wall_collisions), WHOLE, SINGLE, 288},
    {"log.last.balls", MEMBER(log.previous.census.balls), WHOLE, SINGLE, 296},
    {"log.last.temperature", MEMBER(log.previous.census.temperature), REAL, SINGLE, 384},
    {"log.last.time", MEMBER(log.previous.time), REAL, SINGLE, 392},
    {"log.last.virial", MEMBER(log.previous.virial), REAL, SINGLE, 400},
    {"log.last.steps", MEMBER(log.previous.steps), WHOLE, SINGLE, 408},
    {"log.last.collisions", MEMBER(log.previous.collisions), WHOLE, SINGLE, 424},
    {"log.type_count", MEMBER(log.type_count), WHOLE, SINGLE, 440},
    {"log.types", MEMBER(log.types[0]), WHOLE, PER_TYPE, 448},
    {"log.wall_count", MEMBER(log.wall_count), WHOLE, SINGLE, 712},
    {"log.walls.id", MEMBER(log.walls[0].id), WHOLE, PER_WALL, 720},
    {"log.walls.collisions", MEMBER(log.walls[0].collisions), WHOLE, PER_WALL, 728},
    {"log.walls.impulse_x", MEMBER(log.walls[0].impulse[0]), REAL, PER_WALL, 736},
    {"log.walls.impulse_y", MEMBER(log.walls[0].impulse[1]), REAL, PER_WALL, 744},
    {"log.walls.work", MEMBER(log.walls[0].work), REAL, PER_WALL, 752},
};

enum { KEY_COUNT = sizeof keys / sizeof *keys, MAX_NUMBERS = BP_LOG_MAX_TYPES + 1 }; // the most numbers on one line
enum { LINE_SIZE = 64 + MAX_NUMBERS * BP_DECIMAL_SIZE };

typedef union number {
    uint64_t whole;
    double real;
} number;

static number get_number(const bp_bookmark *bookmark, const key *row, size_t index)
{
    const void *member = (const char *)bookmark + row->offset + index * shapes[row->shape].stride;
    number value = {0};
    if (row->size == sizeof(uint32_t))
        value.whole = *(const uint32_t *)member;
    else
        memcpy(&value, member, sizeof value);
    return value;
}

static void set_number(bp_bookmark *bookmark, const key *row, size_t index, number value)
{
    void *member = (char *)bookmark + row->offset + index * shapes[row->shape].stride;
    if (row->size == sizeof(uint32_t))
        *(uint32_t *)member = (uint32_t)value.whole;
    else
        memcpy(member, &value, sizeof value);
}

// ---- Writing --------------------------------------------------------------------------------------------------------

// Writes a key's line at `end`, and returns the new end of the text.
static char *write_line(char *end, const bp_bookmark *bookmark, const key *row)
{
    size_t count = row->shape == PER_TYPE   ? bookmark->log.type_count
                   : row->shape == PER_WALL ? bookmark->log.wall_count
                                            : 1;
    end = stpcpy(end, row->name);
    for (size_t index = 0; index < count && index < shapes[row->shape].capacity; index++) {
        number value = get_number(bookmark, row, index);
        *end++ = ' ';
        if (row->type == WHOLE)
            end = bp_decimal_write_integer(end, value.whole);
        else
            end = isfinite(value.real) ? bp_decimal_write(end, value.real, 0) : stpcpy(end, "nan");
    }
    return stpcpy(end, "\n");
}

bp_status bp_bookmark_attach(const bp_bookmark *bookmark, bp_world *world)
{
    if (!bookmark->files[BP_BOOKMARK_LOG].wanted && !bookmark->files[BP_BOOKMARK_TRAJECTORY].wanted)
        return bp_checkpoint_set_bookmark(world, NULL, 0);
    char text[(KEY_COUNT + 1) * LINE_SIZE];
    char *end = text + snprintf(text, LINE_SIZE, "release %s\n", bp_version());
    for (const key *row = keys; row < keys + KEY_COUNT; row++)
        end = write_line(end, bookmark, row);
    return bp_checkpoint_set_bookmark(world, text, (size_t)(end - text));
}

// ---- Reading --------------------------------------------------------------------------------------------------------

// Stores the numbers of one line. Returns false if the key is known, but a word after it is not a number of the key's
// type.
static bool read_line(char *line, bp_bookmark *bookmark)
{
    char *words[1 + MAX_NUMBERS];
    size_t count = bp_words_split(line, words, 1 + MAX_NUMBERS);
    for (const key *row = keys; row < keys + KEY_COUNT && count > 0; row++) {
        if (strcmp(words[0], row->name) != 0)
            continue;
        for (size_t index = 0; index + 1 < count && index < shapes[row->shape].capacity; index++) {
            const char *word = words[1 + index];
            number value = {.real = NAN};
            if (row->type == WHOLE ? !bp_decimal_read_integer(word, &value.whole)
                                   : strcmp(word, "nan") != 0 && !bp_decimal_read(word, &value.real, &(char){0}))
                return false;
            set_number(bookmark, row, index, value);
        }
    }
    return true;
}

// Returns whether all complete lines were valid. A line longer than LINE_SIZE must be from a later release, and is
// skipped.
static bool read_text(const char *text, size_t size, bp_bookmark *bookmark)
{
    bool valid = true;
    for (const char *end; size > 0 && (end = memchr(text, '\n', size)); text = end + 1) {
        char line[LINE_SIZE];
        size_t length = (size_t)(end - text);
        size -= length + 1;
        if (length >= sizeof line)
            continue;
        memcpy(line, text, length);
        line[length] = '\0';
        valid &= read_line(line, bookmark);
    }
    return valid;
}

// Reads a raw bookmark, and returns whether all of it was understood. The struct had the same layout on all the 64-bit,
// little-endian systems that ballpit was built for. A raw bookmark of another size still starts with the same schedule
// and file positions, so only those are read.
static bool read_raw(const uint8_t *bytes, size_t size, bp_bookmark *bookmark)
{
    enum { RAW_SIZE = 3280, POSITIONS_END = 120 };
    _Static_assert(BP_LOG_MAX_TYPES == 64 && BP_LOG_MAX_WALLS == 64, "the raw offsets assume these limits");
    size_t known = size == RAW_SIZE ? RAW_SIZE : size >= POSITIONS_END ? POSITIONS_END : 0;
    for (const key *row = keys; row < keys + KEY_COUNT; row++) {
        if (row->raw_offset == 0 || row->raw_offset >= known)
            continue;
        for (size_t index = 0; index < shapes[row->shape].capacity; index++) {
            const uint8_t *member = bytes + row->raw_offset + index * shapes[row->shape].raw_stride;
            set_number(bookmark, row, index, (number){bp_checkpoint_get(member, row->size)});
        }
    }
    return size == RAW_SIZE;
}

void bp_bookmark_read(const bp_world *world, bp_bookmark *bookmark)
{
    *bookmark = (bp_bookmark){.log.previous.census.stride = 1}; // the log's census counts every ball
    size_t size = 0;
    const char *bytes = bp_checkpoint_bookmark(world, &size);
    // A raw bookmark starts with a digit of the release's number, and a text one starts with a key.
    bool raw = size > 0 && bytes[0] >= '0' && bytes[0] <= '9';
    if (raw ? !read_raw((const uint8_t *)bytes, size, bookmark) : !read_text(bytes, size, bookmark))
        bookmark->every = 0; // A bookmark with no schedule cannot be appended to.
}
