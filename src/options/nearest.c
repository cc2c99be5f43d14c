// Compares names by their edit distance, ignoring letter case.
#include "options/nearest.h"

#include "base/words.h"

#include <stdbool.h>
#include <string.h>
#include <strings.h>

enum { MAX_LENGTH = 40 }; // longer words are not compared

static bool same_letter(char a, char b)
{
    return bp_words_lower(a) == bp_words_lower(b);
}

static size_t minimum(size_t a, size_t b)
{
    return a < b ? a : b;
}

// Returns the fewest insertions, deletions, substitutions and swaps of adjacent letters that turn the word into the
// name (the restricted Damerau-Levenshtein distance). edits[i][j] is that for their first i and j letters.
static size_t count_edits(const char *word, size_t word_length, const char *name, size_t name_length)
{
    size_t edits[MAX_LENGTH + 1][MAX_LENGTH + 1];
    for (size_t i = 0; i <= word_length; i++) {
        for (size_t j = 0; j <= name_length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            edits[i][j] = minimum(minimum(edits[i - 1][j], edits[i][j - 1]) + 1,
                                  edits[i - 1][j - 1] + !same_letter(word[i - 1], name[j - 1]));
            if (i > 1 && j > 1 && same_letter(word[i - 1], name[j - 2]) && same_letter(word[i - 2], name[j - 1]))
                edits[i][j] = minimum(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[word_length][name_length];
}

void bp_nearest_consider(bp_nearest *nearest, const char *name)
{
    size_t word_length = strlen(nearest->word);
    size_t name_length = strlen(name);
    if (word_length > MAX_LENGTH || name_length > MAX_LENGTH)
        return;
    size_t distance = count_edits(nearest->word, word_length, name, name_length);
    // A word that is part of the name counts as at most two edits. Any other word is allowed one edit per three
    // letters.
    if (word_length >= 3 && (strncasecmp(name, nearest->word, word_length) == 0 || strstr(name, nearest->word)))
        distance = minimum(distance, 2);
    else if (distance > (word_length + 2) / 3)
        return;
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = name;
        nearest->distance = distance;
    }
}
