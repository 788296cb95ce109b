/** PostgreSQL as a target. */
@NullMarked
package io.rowtide.sink.store.jdbc.engine.postgres;

import org.jspecify.annotations.NullMarked;
