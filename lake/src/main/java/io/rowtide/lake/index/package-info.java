/**
 * Finds a key's row among a table's files. A file never changes, so each has an index of its own on
 * the local disk, which cannot go stale and is made again from the file if it is lost.
 */
@NullMarked
package io.rowtide.lake.index;

import org.jspecify.annotations.NullMarked;
