#include "render/terminal.h"

#include <string.h>

#include "base/utf8.h"

enum { PROSE_COLUMNS = 110, FEWEST_COLUMNS = 40, GAP = 2, INDENT = 2 };

#define BOLD "1"

// Cyan and red, which stay apart for colour-blind readers where green and red do not.
static const char *const tone_codes[] = {
    [TONE_PLAIN] = NULL, [TONE_FAINT] = "2", [TONE_GOOD] = "36", [TONE_BAD] = "31", [TONE_DOUBT] = "33"};

typedef struct {
    Text *out;
    TerminalStyle style;
    size_t spaces;         // owed before the next text, so that no line ends in blanks
    size_t meaning_column; // of the key that is being put
} Screen;

typedef struct {
    size_t text, aside; // the aside's includes the space before it
} Width;

static void put(Screen *screen, const char *code, const char *text) {
    if (*text) {
        text_add(screen->out, "%*s", (int)screen->spaces, "");
        screen->spaces = 0;
        if (code && screen->style.color) {
            text_add(screen->out, "\033[%sm%s\033[0m", code, text);
        } else {
            text_add_bytes(screen->out, text, strlen(text));
        }
    }
}

static void end_line(Screen *screen) {
    screen->spaces = 0;
    text_add_bytes(screen->out, "\n", 1);
}

static size_t prose_columns(const Screen *screen) {
    size_t columns = screen->style.columns ? MAX_OF(screen->style.columns, (size_t)FEWEST_COLUMNS) : SIZE_MAX;
    return MIN_OF(columns, (size_t)PROSE_COLUMNS);
}

// Spaces that are owed stand in for the first line's indent.
static void put_wrapped(Screen *screen, const char *code, const char *text, size_t indent) {
    StringList lines = utf8_wrap(screen->out->arena, text, prose_columns(screen) - indent);
    for (size_t i = 0; i < lines.count; i++) {
        screen->spaces = i == 0 && screen->spaces ? screen->spaces : indent;
        put(screen, code, lines.items[i]);
        end_line(screen);
    }
}

static size_t shown_width(const Screen *screen, const char *text) {
    return utf8_width(utf8_printable(screen->out->arena, text));
}

static Width column_width(const Screen *screen, const Table *table, size_t column) {
    Width width = {0};
    LIST_EACH (const Row, row, &table->rows) {
        const Cell *cell = &row->cells.items[column];
        size_t text = shown_width(screen, cell->text);
        size_t aside = cell->aside ? shown_width(screen, cell->aside) + 1 : 0;
        width = (Width){MAX_OF(width.text, text), MAX_OF(width.aside, aside)};
    }
    size_t title = shown_width(screen, table->columns.items[column].title); // may reach over the asides
    width.text = title > width.text + width.aside ? title - width.aside : width.text;
    return width;
}

static void put_cell(Screen *screen, const char *code, Cell cell, Width width, bool numeric) {
    size_t shown = shown_width(screen, cell.text);
    size_t padding = shown < width.text ? width.text - shown : 0;
    screen->spaces += numeric ? padding : 0;
    put(screen, code, utf8_printable(screen->out->arena, cell.text));
    screen->spaces +=
        width.text + width.aside - (numeric ? padding : 0) - shown - shown_width(screen, cell.aside);
    put(screen, tone_codes[TONE_FAINT], utf8_printable(screen->out->arena, cell.aside));
    screen->spaces += GAP;
}

// The keys, and the columns from `first` to before `end`. A null row is the titles.
static void put_row(Screen *screen, const Table *table, const Row *row, const Width *widths, size_t first,
                    size_t end) {
    for (size_t i = 0; i < end; i++) {
        if (i < table->key_columns || i >= first) {
            const Column *column = &table->columns.items[i];
            Cell cell = row ? row->cells.items[i] : (Cell){column->title};
            put_cell(screen, row ? tone_codes[cell.tone] : BOLD, cell, widths[i], column->numeric);
        }
    }
    end_line(screen);
}

static void put_table(Screen *screen, const Table *table) {
    Width *widths = ARENA_NEW(screen->out->arena, Width, table->columns.count);
    size_t keys_width = 0;
    for (size_t i = 0; i < table->columns.count; i++) {
        widths[i] = column_width(screen, table, i);
        keys_width += i < table->key_columns ? widths[i].text + widths[i].aside + GAP : 0;
    }
    size_t room = screen->style.columns > keys_width ? screen->style.columns + GAP : SIZE_MAX;
    size_t end = table->key_columns;
    do {
        size_t first = end;
        for (size_t used = keys_width; end < table->columns.count; end++) {
            used += widths[end].text + widths[end].aside + GAP;
            if (used > room && end > first) {
                break;
            }
        }
        if (first > table->key_columns) {
            end_line(screen);
        }
        put_row(screen, table, NULL, widths, first, end);
        LIST_EACH (const Row, row, &table->rows) {
            if (row->opens_group) {
                end_line(screen);
            }
            put_row(screen, table, row, widths, first, end);
        }
    } while (end < table->columns.count);
}

static void put_remark(Screen *screen, const Block *block) {
    size_t width = shown_width(screen, block->text) + 2 + shown_width(screen, block->more);
    bool fits = width <= prose_columns(screen) && !strchr(block->more, '\n');
    put(screen, tone_codes[block->tone], utf8_printable(screen->out->arena, block->text));
    put(screen, NULL, ":");
    if (fits) {
        screen->spaces = 1;
        put(screen, NULL, utf8_printable(screen->out->arena, block->more));
        end_line(screen);
    } else {
        end_line(screen);
        put_wrapped(screen, NULL, block->more, 4);
    }
}

// The column in which the meanings start, for the run of terms from `first`.
static size_t meaning_column(const Screen *screen, const Block *first, const Block *end) {
    size_t widest = 0;
    for (const Block *block = first; block < end && block->kind == BLOCK_TERM; block++) {
        widest = MAX_OF(widest, shown_width(screen, block->text));
    }
    return MIN_OF(INDENT + widest + GAP, prose_columns(screen) / 2);
}

static void put_term(Screen *screen, const Block *block) {
    size_t used = INDENT + shown_width(screen, block->text);
    screen->spaces = INDENT;
    put(screen, BOLD, utf8_printable(screen->out->arena, block->text));
    if (used + GAP > screen->meaning_column) {
        end_line(screen);
    } else {
        screen->spaces = screen->meaning_column - used;
    }
    put_wrapped(screen, NULL, block->more, screen->meaning_column);
}

static void put_finding(Screen *screen, const Block *block) {
    if (block->text) {
        put_wrapped(screen, block->more || !block->tone ? BOLD : tone_codes[block->tone], block->text, 0);
    }
    if (block->more) {
        put_wrapped(screen, tone_codes[block->tone], block->more, INDENT);
    }
}

static void put_title(Screen *screen, const Block *block) {
    const char *more = utf8_printable(screen->out->arena, block->more);
    put(screen, BOLD, utf8_printable(screen->out->arena, block->text));
    if (screen->style.columns &&
        shown_width(screen, block->text) + GAP + utf8_width(more) > screen->style.columns) {
        end_line(screen);
        put_wrapped(screen, NULL, more, 0);
    } else {
        screen->spaces = GAP;
        put(screen, NULL, more);
        end_line(screen);
    }
}

// Never wrapped, so that it can be pasted.
static void put_code(Screen *screen, const char *text) {
    StringList lines = utf8_wrap(screen->out->arena, text, SIZE_MAX);
    LIST_EACH (const char *const, line, &lines) {
        screen->spaces = 4;
        put(screen, NULL, *line);
        end_line(screen);
    }
}

static void put_block(Screen *screen, const Block *block) {
    switch (block->kind) {
    case BLOCK_TITLE:
        put_title(screen, block);
        break;
    case BLOCK_HEADING:
        put_wrapped(screen, BOLD, block->text, 0);
        break;
    case BLOCK_FINDING:
        put_finding(screen, block);
        break;
    case BLOCK_TEXT:
        put_wrapped(screen, tone_codes[block->tone], block->text, 0);
        break;
    case BLOCK_CODE:
        put_code(screen, block->text);
        break;
    case BLOCK_REMARK:
        put_remark(screen, block);
        break;
    case BLOCK_TERM:
        put_term(screen, block);
        break;
    case BLOCK_COMMAND:
        put(screen, NULL, utf8_printable(screen->out->arena, block->text));
        end_line(screen);
        break;
    case BLOCK_TABLE:
        put_table(screen, &block->table);
        break;
    }
}

static bool belongs_with(const Block *above, const Block *block) {
    bool same_kind = above->kind == block->kind &&
                     (block->kind == BLOCK_REMARK || block->kind == BLOCK_TERM || block->kind == BLOCK_TITLE);
    bool both_text = above->kind == BLOCK_TEXT && block->kind == BLOCK_TEXT && above->tone == block->tone;
    bool opens = above->kind == BLOCK_TITLE || above->kind == BLOCK_HEADING;
    bool both_answers =
        above->kind == BLOCK_FINDING && block->kind == BLOCK_FINDING && above->more && block->more;
    return same_kind || both_text || both_answers ||
           (opens && block->kind == BLOCK_TEXT && block->tone != TONE_FAINT);
}

void document_to_terminal(Text *out, const Document *document, TerminalStyle style) {
    Screen screen = {out, style};
    LIST_EACH (const Block, block, &document->blocks) {
        if (block > document->blocks.items && !belongs_with(block - 1, block)) {
            end_line(&screen);
        }
        if (block->kind == BLOCK_TERM && (block == document->blocks.items || block[-1].kind != BLOCK_TERM)) {
            screen.meaning_column =
                meaning_column(&screen, block, document->blocks.items + document->blocks.count);
        }
        put_block(&screen, block);
    }
}
