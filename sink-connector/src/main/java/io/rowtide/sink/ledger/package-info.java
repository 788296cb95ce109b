/**
 * The ledger is the sink's record, in the target, of how far each stream has been applied to each
 * mirror. These types are its entries as plain data. A store decides how it keeps them.
 */
@NullMarked
package io.rowtide.sink.ledger;

import org.jspecify.annotations.NullMarked;
