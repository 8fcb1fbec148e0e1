#include "render/html_table.h"

#include <math.h>
#include <string.h>

#include "render/html.h"
#include "render/text_width.h"

// In ems of the table's font. A table's class is its width, rounded up to a step.
enum { NARROWEST = 20, STEP = 4, WIDEST_ON_PAPER = 72, WIDEST = 92 };
enum { FONT_PX = 13, WINDOW_MARGINS_PX = 40, MEASURED_COLUMNS = 24, SLOTS_ACROSS = 3 };
#define CELL_PADDING 1.0
#define FOLDED_PADDING 0.7
#define LEAST_ASIDE 2.7 // with the space before it
#define SLOT 10.5       // what is a little wider than its slot wraps in it

static const char style[] =
    "table{border-spacing:0;margin:1rem "
    "0;font-size:13px;line-height:1.35;font-variant-numeric:tabular-nums}\n"
    "th,td{box-sizing:border-box;padding:.2em .5em;text-align:right;font-weight:400;overflow-wrap:normal}\n"
    "td{white-space:nowrap}.left{text-align:left;white-space:normal}\n"
    "thead{position:sticky;top:0;background:var(--paper)}thead th{font-weight:600;vertical-align:bottom}\n"
    "thead tr:last-child,thead tr:last-child>*{border-bottom:1px solid var(--ink)}\n"
    "th[colspan]{overflow-wrap:anywhere;text-align:left;border-left:1px solid var(--rule)}th[colspan] "
    "small{display:block}\n"
    "th[colspan]:empty{border:0}\n"
    "tbody tr:nth-child(even){background:var(--shade)}.group,.group>*{border-top:1px solid var(--rule)}\n"
    "tr{break-inside:avoid;scroll-margin-top:40vh}tbody tr:target{background:var(--marked)}\n"
    "table small{font-size:.9em;font-weight:400;color:var(--faint)}\n"
    "td small,.aside{display:inline-block;min-width:var(--aside,2.6em);text-align:left}\n"
    "@media "
    "print{table{font-size:clamp(7pt,180mm/"
    "var(--width),9pt);print-color-adjust:exact}thead{position:static}\n"
    "table small{font-size:1em}}\n";

// The row's ::before is the break between its keys and its figures. A key's width is in ems, and a figure's
// in slots, of which a phone has three across.
static const char *const folding_rules[] = {
    "{width:100%;table-layout:fixed;--aside:0}",
    " tr{display:flex;flex-wrap:wrap;padding:.25em 0}",
    " tr::before{content:'';width:100%;order:1}",
    " tr>*{order:2;width:calc(var(--own,1)*min(33.3%,10em));max-width:100%;padding:0 0 0 .5em}",
    " tr>*{text-align:left;white-space:normal;overflow-wrap:anywhere;border:0!important}",
    " :is(tbody th,.key){order:0;width:calc(var(--own,8)*1em);font-weight:600}",
    " th[colspan]{width:100%}",
    " th[colspan] small{display:inline}",
};

static void add_folding(Text *out, int width) {
    for (size_t i = 0; i < COUNT_OF(folding_rules); i++) {
        text_add(out, ".w%d%s", width, folding_rules[i]);
    }
}

void html_add_table_style(Text *out) {
    text_add(out, "%s", style);
    for (int column = 1; column <= MEASURED_COLUMNS; column++) {
        text_add(out, "tr>:nth-child(%d){--own:var(--c%d)}", column, column);
    }
    for (int width = NARROWEST; width <= WIDEST; width += STEP) {
        text_add(out, "\n@media screen and (max-width:%dpx)%s{", width * FONT_PX + WINDOW_MARGINS_PX,
                 width > WIDEST_ON_PAPER ? ",print" : "");
        add_folding(out, width);
        text_add(out, "}");
    }
    add_folding(out, WIDEST + STEP);
    text_add(out, "\n");
}

static const char *title_of(const Column *column) {
    return column->group ? column->title_in_group : column->title;
}

typedef struct {
    double text, aside, title; // of the title's longest word
} ColumnWidths;

static ColumnWidths widths_of(Arena *arena, const Table *table, size_t index) {
    const Column *column = &table->columns.items[index];
    ColumnWidths widths = {0};
    LIST_EACH (const Row, row, &table->rows) {
        widths.text = fmax(widths.text, text_width(arena, row->cells.items[index].text));
        widths.aside = fmax(widths.aside, text_width(arena, row->cells.items[index].aside));
    }
    widths.aside = column->has_asides ? fmax(widths.aside, LEAST_ASIDE) : 0;
    StringList words = text_split(arena, title_of(column), ' ');
    LIST_EACH (const char *const, word, &words) {
        widths.title = fmax(widths.title, BOLD_WIDENING * text_width(arena, *word));
    }
    return widths;
}

// Of the columns that have the same group as this one, or like it none.
static size_t group_size(const Table *table, const Column *column) {
    size_t size = 0;
    LIST_EACH (const Column, other, &table->columns) {
        size += other->group == column->group;
    }
    return size;
}

// In ems for a key, and in slots for a figure. A group has a phone's line to itself.
static double folded_width(const Table *table, size_t index, ColumnWidths widths) {
    const Column *column = &table->columns.items[index];
    if (index < table->key_columns) {
        return fmax(BOLD_WIDENING * widths.text, widths.title) + FOLDED_PADDING;
    }
    if (column->group) {
        bool ends_group = index + 1 == table->columns.count || column[1].group != column->group;
        return ends_group ? fmax(1, SLOTS_ACROSS + 1 - (double)group_size(table, column)) : 1;
    }
    return ceil((fmax(widths.text + widths.aside, widths.title) + FOLDED_PADDING) / SLOT);
}

static void open_table(Text *out, const Table *table) {
    Text columns = {.arena = out->arena};
    double width = 0;
    for (size_t i = 0; i < table->columns.count; i++) {
        ColumnWidths widths = widths_of(out->arena, table, i);
        width += fmax(widths.text, widths.title) + widths.aside + CELL_PADDING;
        text_add(&columns, ";--c%zu:%.3g", i + 1, folded_width(table, i, widths));
    }
    text_add(out, "<table class=\"w%.0f\" style=\"--width:%.0f%s\">\n",
             fmin(STEP * ceil(fmax(width, NARROWEST) / STEP), WIDEST + STEP), ceil(width),
             text_string(&columns));
}

static void add_groups(Text *out, const Table *table) {
    const Column *end = table->columns.items + table->columns.count;
    text_add(out, "<tr>");
    for (const Column *column = table->columns.items; column < end; column += group_size(table, column)) {
        text_add(out, "<th colspan=\"%zu\">", group_size(table, column));
        if (column->group) {
            html_add_text(out, column->group->title);
            text_add(out, " ");
            html_add_element(out, "small", column->group->more);
        }
        text_add(out, "</th>");
    }
    text_add(out, "</tr>\n");
}

static void add_header(Text *out, const Table *table) {
    text_add(out, "<thead>");
    if (table->columns.items[table->columns.count - 1].group) {
        add_groups(out, table);
    }
    text_add(out, "<tr>");
    for (size_t i = 0; i < table->columns.count; i++) {
        const Column *column = &table->columns.items[i];
        const char *key = column->numeric ? "key" : "key left";
        html_open(out, "th",
                  (HtmlLook){.classes = i < table->key_columns ? key
                                        : column->numeric      ? NULL
                                                               : "left"});
        html_add_text(out, title_of(column));
        text_add(out, "%s</th>", column->has_asides ? " <small class=\"aside\"></small>" : "");
    }
    text_add(out, "</tr></thead>\n");
}

static void add_cell(Text *out, const char *tag, const Column *column, Cell cell) {
    html_open(out, tag, (HtmlLook){cell.tone, column->numeric || !cell.text ? NULL : "left"});
    const char *rest = cell.text ? cell.text : "";
    for (const char *comma; (comma = strchr(rest, ','));
         rest = comma + 1) { // where long names had best break
        html_add_text(out, arena_copy(out->arena, rest, (size_t)(comma - rest)));
        text_add(out, ",<wbr>");
    }
    html_add_text(out, rest);
    if (column->has_asides && cell.text) {
        text_add(out, " ");
        html_add_element(out, "small", cell.aside);
    }
    text_add(out, "</%s>", tag);
}

void html_add_table(Text *out, const Table *table) {
    open_table(out, table);
    add_header(out, table);
    text_add(out, "<tbody>\n");
    LIST_EACH (const Row, row, &table->rows) {
        html_open(out, "tr", (HtmlLook){.classes = row->opens_group ? "group" : NULL, .anchor = row->anchor});
        for (size_t i = 0; i < table->columns.count; i++) {
            add_cell(out, i < table->key_columns ? "th" : "td", &table->columns.items[i],
                     row->cells.items[i]);
        }
        text_add(out, "</tr>\n");
    }
    text_add(out, "</tbody></table>");
}
