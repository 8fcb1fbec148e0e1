// What a report says, as data: built once, then rendered for a terminal, as Markdown or as HTML.
// Any bytes may go in. Each renderer keeps them text.
#pragma once

#include "base/text.h"

// Colour only ever repeats what the words say.
typedef enum { TONE_PLAIN, TONE_FAINT, TONE_GOOD, TONE_BAD, TONE_DOUBT } Tone;

typedef struct {
    const char *text; // null: empty
    Tone tone;
    const char *aside; // follows the text faintly, and lines up with the others of its column
} Cell;

// A heading over neighbouring columns. Only a page has room for it. If one column has a group, all but the
// keys do.
typedef struct {
    const char *title, *more; // `more` may be null
} ColumnGroup;

typedef struct {
    const char *title;
    bool numeric; // aligned to the right
    bool has_asides;
    const ColumnGroup *group;   // may be null
    const char *title_in_group; // where the group is shown
} Column;

typedef struct {
    LIST(Cell) cells;
    bool opens_group;       // set off from the row above
    const char *experiment; // the id of the one that it shows; may be null
    const char *anchor;     // for links within a page; may be null
} Row;

// `Table table = {.arena = arena}` is empty. Give every row the same cells in the same order: the first row's
// titles make the columns, and a column that stays empty is left out.
typedef struct {
    Arena *arena;
    LIST(Column) columns;
    LIST(Row) rows;
    size_t key_columns; // those that name a row; repeated when a narrow terminal folds the table
} Table;

void table_start_row(Table *table, bool opens_group);
void table_add_text(Table *table, const char *title, Cell cell);
void table_add_number(Table *table, const char *title, Cell cell);
void table_add_cell(Table *table, Column column, Cell cell);
void table_end_keys(Table *table);                       // the cells of this row so far are its keys
bool table_shows(const Table *table, const char *title); // whether it has that column, and something in it

typedef enum {
    BLOCK_TITLE,   // `text`, and `more` beside it
    BLOCK_HEADING, // `text`
    BLOCK_TEXT,    // a paragraph; those in TONE_FAINT are small print
    BLOCK_FINDING, // `text` stands out, and `more` may answer it; without `text`, it answers the one above
    BLOCK_REMARK,  // `text` says of what, and `more`, which may have several lines, what
    BLOCK_TERM,    // one entry of a key: `text` is the word, and `more` its meaning
    BLOCK_CODE,    // lines to be pasted, in `text`; `more` names their language
    BLOCK_COMMAND, // a command line, to be copied
    BLOCK_TABLE,
} BlockKind;

typedef struct {
    BlockKind kind;
    Tone tone;
    const char *text, *more;
    Table table;
    const char *anchor; // of a remark, for links within a page; may be null
} Block;

// `Document document = {.arena = arena}` is empty. It copies no strings.
typedef struct {
    Arena *arena;
    LIST(Block) blocks;
    const char *details_name; // what has the rest of a list that is cut short; null: --details
} Document;

void document_add(Document *document, Block block);
PRINTF_LIKE(3) void document_add_text(Document *document, Tone tone, const char *format, ...);

// A sentence that says where the code goes, and the code; nothing, when there is none.
void document_add_code(Document *document, const char *sentence, const char *language, const Text *code);

void document_add_table(Document *document, const Table *table); // nothing, when it has no rows

// Prose puts commands between backticks. Cuts it into pieces, of which every second one is such a command.
StringList prose_split(Arena *arena, const char *text);
