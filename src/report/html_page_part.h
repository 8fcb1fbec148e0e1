// The part of a page that shows one study, or a user's case.
#pragma once

#include "report/figures.h"
#include "report/report.h"

typedef struct {
    const char *study;
    const char *anchor;
    const char *question; // null in an old file, and for a case that asks none
    Document answer;
    const char *answer_row; // the anchor of the row that the answer's figure is from; may be null
    Figures figures;
    Figure detail;   // may have no charts
    Document tables; // its remarks on wrong variants have anchors
} PagePart;

// Takes results from spread_sorted. `number` tells the parts of a page apart.
PagePart page_part(Arena *arena, const Report *report, const char *study, size_t number);

// The question, or else the study's name.
const char *page_part_heading(Arena *arena, const PagePart *part);

// Its heading and answer, the key beside the plots, further findings, and the tables.
void page_add_part(Text *out, const Report *report, const PagePart *part);

// Its first figure, with the key to the variants.
void page_add_main_plot(Text *out, const Report *report, const PagePart *part);

extern const char page_part_style[];
