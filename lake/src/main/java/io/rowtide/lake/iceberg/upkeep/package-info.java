/**
 * Keeps a table quick to read: it merges small files, rewrites those that have many deletes,
 * expires old snapshots, and deletes the files that a killed task has left.
 */
@NullMarked
package io.rowtide.lake.iceberg.upkeep;

import org.jspecify.annotations.NullMarked;
