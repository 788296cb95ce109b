/**
 * A table's data files and their deletes: listing, reading and writing them, and gathering one
 * commit's changes to them.
 */
@NullMarked
package io.rowtide.lake.iceberg.file;

import org.jspecify.annotations.NullMarked;
