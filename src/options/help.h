// The option table as help, as a man page and as bash completion.
#pragma once

#include "base/text.h"
#include "options/table.h"

void help_overview(Text *out);
void help_command(Text *out, Command command);
void help_man_page(Text *out);
void help_completion(Text *out, const StringList *study_names);
