// Which key of a result file holds which member of which struct. The writer and the reader both follow this.
#pragma once

#include "model/result.h"
#include "json/records.h"

extern const JsonRecord result_record;
extern const JsonChoices json_scalar_types;
