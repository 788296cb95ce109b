/**
 * Opens a database that has no engine of Rowtide's, for reading, through a driver that the user has
 * added. SQLite, DuckDB and H2 run inside this process, so each has rules on what may be opened.
 */
@NullMarked
package io.rowtide.core.jdbc.generic;

import org.jspecify.annotations.NullMarked;
