/** PostgreSQL as a target. */
@NullMarked
package io.rowtide.sink.postgres;

import org.jspecify.annotations.NullMarked;
