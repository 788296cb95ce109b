/**
 * The store whose mirrors are Iceberg tables. It deletes rows by position, and commits a ledger
 * entry with them in the table's properties.
 */
@NullMarked
package io.rowtide.lake.iceberg;

import org.jspecify.annotations.NullMarked;
