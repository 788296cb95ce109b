/** The ledger as JSON, for targets that have no table to keep it in. */
@NullMarked
package io.rowtide.lake.ledger;

import org.jspecify.annotations.NullMarked;
