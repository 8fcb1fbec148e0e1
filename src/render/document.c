#include "render/document.h"

#include <string.h>

void table_start_row(Table *table, bool opens_group) {
    LIST_ADD(table->arena, &table->rows, (Row){.opens_group = opens_group && table->rows.count});
}

void table_add_cell(Table *table, Column column, Cell cell) {
    if (table->rows.count == 1) {
        LIST_ADD(table->arena, &table->columns, column);
    }
    Row *row = &table->rows.items[table->rows.count - 1];
    table->columns.items[row->cells.count].has_asides |= cell.aside != NULL;
    LIST_ADD(table->arena, &row->cells, cell);
}

void table_add_text(Table *table, const char *title, Cell cell) {
    table_add_cell(table, (Column){title, .numeric = false}, cell);
}

void table_add_number(Table *table, const char *title, Cell cell) {
    table_add_cell(table, (Column){title, .numeric = true}, cell);
}

void table_end_keys(Table *table) {
    table->key_columns = table->rows.items[table->rows.count - 1].cells.count;
}

void document_add(Document *document, Block block) {
    LIST_ADD(document->arena, &document->blocks, block);
}

void document_add_text(Document *document, Tone tone, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    document_add(document, (Block){BLOCK_TEXT, tone, arena_vformat(document->arena, format, arguments)});
    va_end(arguments);
}

void document_add_code(Document *document, const char *sentence, const char *language, const Text *code) {
    if (code->length) {
        document_add(document, (Block){BLOCK_TEXT, TONE_PLAIN, sentence});
        document_add(document, (Block){BLOCK_CODE, TONE_PLAIN, text_string(code), language});
    }
}

static bool is_empty(const Table *table, size_t column) {
    LIST_EACH (const Row, row, &table->rows) {
        if (row->cells.items[column].text) {
            return false;
        }
    }
    return true;
}

bool table_shows(const Table *table, const char *title) {
    for (size_t column = 0; column < table->columns.count; column++) {
        if (text_equal(table->columns.items[column].title, title) && !is_empty(table, column)) {
            return true;
        }
    }
    return false;
}

void document_add_table(Document *document, const Table *table) {
    Table kept = {.arena = document->arena};
    LIST_EACH (const Row, row, &table->rows) {
        LIST_ADD(kept.arena, &kept.rows,
                 (Row){.opens_group = row->opens_group, row->experiment, row->anchor});
    }
    for (size_t column = 0; column < table->columns.count; column++) {
        if (is_empty(table, column)) {
            continue;
        }
        kept.key_columns += column < table->key_columns;
        LIST_ADD(kept.arena, &kept.columns, table->columns.items[column]);
        for (size_t row = 0; row < kept.rows.count; row++) {
            LIST_ADD(kept.arena, &kept.rows.items[row].cells, table->rows.items[row].cells.items[column]);
        }
    }
    if (kept.columns.count) {
        document_add(document, (Block){BLOCK_TABLE, .table = kept});
    }
}

// A single word between backticks is more likely part of a user's name for something, and keeps them.
StringList prose_split(Arena *arena, const char *text) {
    StringList pieces = {0};
    const char *pending = text ? text : "";
    for (const char *open = strchr(pending, '`'), *close; open && (close = strchr(open + 1, '`'));
         open = strchr(close + 1, '`')) {
        const char *code = arena_copy(arena, open + 1, (size_t)(close - open - 1));
        if (strchr(code, ' ') && (open == text || strchr(" (", open[-1]))) {
            LIST_ADD(arena, &pieces, arena_copy(arena, pending, (size_t)(open - pending)));
            LIST_ADD(arena, &pieces, code);
            pending = close + 1;
        }
    }
    LIST_ADD(arena, &pieces, pending);
    return pieces;
}
