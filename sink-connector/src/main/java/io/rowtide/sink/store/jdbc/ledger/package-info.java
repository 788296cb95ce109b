/** Keeps the ledger in two tables of each schema that has mirrors, and migrates older ones. */
@NullMarked
package io.rowtide.sink.store.jdbc.ledger;

import org.jspecify.annotations.NullMarked;
