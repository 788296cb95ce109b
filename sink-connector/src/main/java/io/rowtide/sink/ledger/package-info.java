/** The sink's memory, kept in the target beside the mirrors. */
@NullMarked
package io.rowtide.sink.ledger;

import org.jspecify.annotations.NullMarked;
