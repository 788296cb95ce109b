/** PostgreSQL as a source: its slot, its stream, and chunks that agree with that stream. */
@NullMarked
package io.rowtide.source.postgres;

import org.jspecify.annotations.NullMarked;
