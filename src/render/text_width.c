#include "render/text_width.h"

#include <ctype.h>
#include <string.h>

#include "base/utf8.h"

#define OTHER_COLUMN 0.8 // outside ASCII, for each column that a terminal would give it

static double ascii_width(char letter) {
    return strchr(" .,:;|'ijlI", letter)    ? 0.32
           : strchr("frt()[]/-!", letter)   ? 0.4
           : strchr("mMW%@", letter)        ? 0.98
           : strchr("w+=<>#&~^", letter)    ? 0.84
           : isupper((unsigned char)letter) ? 0.73
                                            : 0.64;
}

double text_width(Arena *arena, const char *text) {
    text = utf8_printable(arena, text);
    double width = OTHER_COLUMN * (double)utf8_width(text);
    for (; *text; text++) {
        width += (unsigned char)*text < 0x80 ? ascii_width(*text) - OTHER_COLUMN : 0;
    }
    return width;
}
