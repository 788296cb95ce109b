/**
 * Carries out a commit's steps on a table's files, in each write mode. A row that changes is
 * deleted by its position, and written anew.
 */
@NullMarked
package io.rowtide.lake.iceberg.write;

import org.jspecify.annotations.NullMarked;
