/** The catalog, the versions of its tables, and the ledger that their properties hold. */
@NullMarked
package io.rowtide.lake.iceberg.catalog;

import org.jspecify.annotations.NullMarked;
