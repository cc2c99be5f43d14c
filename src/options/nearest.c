#include "options/nearest.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

enum { LONGEST = 40 };

static bool same(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

// The fewest letters to add, drop, change or swap with a neighbour.
static size_t count_edits(const char *word, size_t word_length, const char *name, size_t name_length)
{
    size_t edits[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= word_length; i++) {
        for (size_t j = 0; j <= name_length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            edits[i][j] = least(least(edits[i - 1][j], edits[i][j - 1]) + 1,
                                edits[i - 1][j - 1] + !same(word[i - 1], name[j - 1]));
            if (i > 1 && j > 1 && same(word[i - 1], name[j - 2]) && same(word[i - 2], name[j - 1]))
                edits[i][j] = least(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[word_length][name_length];
}

void bp_nearest_offer(bp_nearest *nearest, const char *name)
{
    size_t word_length = strlen(nearest->word);
    size_t name_length = strlen(name);
    if (word_length > LONGEST || name_length > LONGEST)
        return;
    size_t distance = count_edits(nearest->word, word_length, name, name_length);
    // A shortened name is as good as a near miss.
    if (word_length >= 3 && (strncasecmp(name, nearest->word, word_length) == 0 || strstr(name, nearest->word)))
        distance = least(distance, 2);
    else if (distance > (word_length + 2) / 3)
        return;
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = name;
        nearest->distance = distance;
    }
}
