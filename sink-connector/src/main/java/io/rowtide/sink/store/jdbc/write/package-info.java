/** What changes do to a mirror's rows in each write mode, as set-based SQL. */
@NullMarked
package io.rowtide.sink.store.jdbc.write;

import org.jspecify.annotations.NullMarked;
