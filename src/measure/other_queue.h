// A shader can take much longer on one kind of queue than on the other, and the user may not know which kind
// their program uses.
#pragma once

#include "measure/loaded_experiment.h"

// After time_variants. Where the experiment asks for it and no queue was chosen, times its variants briefly
// on the other kind, and warns if that tells another story.
bool try_other_queue(LoadedExperiment *loaded, Error *error);
