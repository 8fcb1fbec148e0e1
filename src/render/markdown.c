#include "render/markdown.h"

#include <ctype.h>
#include <string.h>

#include "base/utf8.h"

static bool is_word_letter(char letter) {
    return isalnum((unsigned char)letter);
}

static bool is_markup(const char *start, const char *at) {
    size_t before = (size_t)(at - start);
    switch (*at) {
    case '_': // inside a word it is plain
        return !before || !is_word_letter(at[-1]) || !is_word_letter(at[1]);
    case ':': // an address or an emoji
        return at[1] && at[1] != ' ';
    case '-':
    case '+':
    case '=': // a list or an underline
        return before == 0 && (at[1] == ' ' || at[1] == *at);
    case '.':
    case ')': // a numbered list, or an address
        return (before && strspn(start, "0123456789") == before && at[1] == ' ') ||
               (before >= 3 && strncmp(at - 3, "www", 3) == 0);
    default:
        return strchr("\\`*[]<>|&~#$", *at) != NULL;
    }
}

static void add_escaped(Text *out, const char *text) {
    const char *start = utf8_printable(out->arena, text);
    start += strspn(start, " ");
    for (const char *at = start; *at; at++) {
        text_add_bytes(out, "\\", is_markup(start, at));
        text_add_bytes(out, at, 1);
        // No backslash keeps GitHub from taking @16 for a person, or a#2 for an issue.
        if ((*at == '@' && is_word_letter(at[1])) || (*at == '#' && isdigit((unsigned char)at[1]))) {
            text_add(out, "<!-- -->");
        }
    }
}

static void add_line(Text *out, const char *before, const char *text, const char *after) {
    text_add(out, "%s", before);
    add_escaped(out, text);
    text_add(out, "%s", after);
}

static void add_prose(Text *out, const char *before, const char *text) {
    StringList pieces = prose_split(out->arena, text);
    text_add(out, "%s", before);
    for (size_t i = 0; i < pieces.count; i++) {
        if (i % 2) {
            text_add(out, "`%s`", utf8_printable(out->arena, pieces.items[i]));
        } else {
            add_line(out, i > 0 && *pieces.items[i] == ' ' ? " " : "", pieces.items[i], "");
        }
    }
    text_add(out, "\n");
}

static void add_fenced(Text *out, const char *language, const char *text) {
    Text fence = {.arena = out->arena};
    text_add(&fence, "```");
    for (const char *at = strchr(text, '`'); at; at = strchr(at + strspn(at, "`"), '`')) {
        while (fence.length <= strspn(at, "`")) {
            text_add(&fence, "`");
        }
    }
    StringList lines = utf8_wrap(out->arena, text, SIZE_MAX);
    text_add(out, "%s%s\n%s\n%s\n", fence.data, language, text_join(out->arena, &lines, "\n"), fence.data);
}

static void add_table(Text *out, const Table *table) {
    LIST_EACH (const Column, column, &table->columns) {
        add_line(out, "| ", column->title, " ");
    }
    text_add(out, "|\n");
    LIST_EACH (const Column, column, &table->columns) {
        text_add(out, "|%s", column->numeric && !column->has_asides ? "--:" : "---");
    }
    text_add(out, "|\n");
    LIST_EACH (const Row, row, &table->rows) {
        LIST_EACH (const Cell, cell, &row->cells) {
            add_line(out, "| ", cell->text, " ");
            if (cell->aside) {
                add_line(out, "", cell->aside, " ");
            }
        }
        text_add(out, "|\n");
    }
}

static void add_block(Text *out, const Block *block) {
    switch (block->kind) {
    case BLOCK_TITLE:
        add_line(out, "## ", block->text, "\n");
        if (block->more) {
            add_line(out, "\n", block->more, "\n");
        }
        break;
    case BLOCK_HEADING:
        add_line(out, "### ", block->text, "\n");
        break;
    case BLOCK_TEXT:
        add_prose(out, "", block->text);
        break;
    case BLOCK_FINDING:
        if (block->text && block->more) {
            add_line(out, "**", text_trim(out->arena, block->text, strlen(block->text)), "**\n\n");
        }
        add_prose(out, "> ", block->more ? block->more : block->text);
        break;
    case BLOCK_TERM:
        add_line(out, "- ", block->text, ": ");
        add_line(out, "", block->more, "\n");
        break;
    case BLOCK_CODE:
        add_fenced(out, block->more, block->text);
        break;
    case BLOCK_REMARK:
        add_line(out, "", block->text, ":");
        if (strchr(block->more, '\n')) {
            text_add(out, "\n\n");
            add_fenced(out, "text", block->more);
        } else {
            add_prose(out, " ", block->more);
        }
        break;
    case BLOCK_COMMAND:
        add_fenced(out, "sh", block->text);
        break;
    case BLOCK_TABLE:
        add_table(out, &block->table);
        break;
    }
}

void document_to_markdown(Text *out, const Document *document) {
    LIST_EACH (const Block, block, &document->blocks) {
        bool opens = block == document->blocks.items;
        bool continues_list = !opens && block->kind == BLOCK_TERM && block[-1].kind == BLOCK_TERM;
        text_add_bytes(out, "\n", !opens && !continues_list);
        add_block(out, block);
    }
}
