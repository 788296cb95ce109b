/**
 * Keeps a table quick to read: it merges small files, rewrites those that have many deletes, and
 * expires old snapshots.
 */
@NullMarked
package io.rowtide.lake.iceberg.upkeep;

import org.jspecify.annotations.NullMarked;
