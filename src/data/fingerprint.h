#ifndef COPSE_DATA_FINGERPRINT_H_
#define COPSE_DATA_FINGERPRINT_H_

#include "base/context.h"
#include "base/span.h"
#include "data/table.h"

namespace copse {

// Writes a 53-bit hash of each row's values, however the table stores them.
// Models keep these, so the hash is part of the model format.
void fingerprint_rows(const Table& table, Span<double> fingerprints,
                      Context& context);

// One 53-bit hash of dense columns, which is also part of the format. Unless
// `ordered`, the order of the values within a column does not matter.
double digest_columns(View<Column> columns, bool ordered);

}  // namespace copse

#endif  // COPSE_DATA_FINGERPRINT_H_
