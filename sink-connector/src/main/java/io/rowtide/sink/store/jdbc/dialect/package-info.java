/**
 * What the JDBC store knows of a SQL engine. An engine extends {@link
 * io.rowtide.sink.store.jdbc.dialect.Dialect} and describes its SQL as data. The other classes here
 * are shared by all engines: they write the statements, read the catalog and check privileges from
 * that description.
 */
@NullMarked
package io.rowtide.sink.store.jdbc.dialect;

import org.jspecify.annotations.NullMarked;
