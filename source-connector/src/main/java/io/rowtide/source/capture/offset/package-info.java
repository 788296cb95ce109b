/**
 * The checkpoint that a source stores as its one Connect offset: what it holds, how it is written
 * and read back, and whether it belongs to the database that the task has connected to.
 */
@NullMarked
package io.rowtide.source.capture.offset;

import org.jspecify.annotations.NullMarked;
