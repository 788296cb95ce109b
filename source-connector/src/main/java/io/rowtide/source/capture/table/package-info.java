/**
 * The state of one captured table: the end of its chain, how far its snapshot has come, which
 * columns its sinks have seen, and up to when it is current. A checkpoint stores all of it.
 */
@NullMarked
package io.rowtide.source.capture.table;

import org.jspecify.annotations.NullMarked;
