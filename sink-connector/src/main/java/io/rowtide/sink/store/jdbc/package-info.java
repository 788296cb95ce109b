/**
 * The store for SQL databases. It turns a store's data into statements, and runs each commit as one
 * transaction. {@code ledger} keeps the ledger's tables, {@code write} writes rows, {@code dialect}
 * is what a database must describe, and {@code engine} has those descriptions.
 */
@NullMarked
package io.rowtide.sink.store.jdbc;

import org.jspecify.annotations.NullMarked;
