/**
 * Query capture from any database that has a JDBC driver and no engine of its own here. It goes by
 * the driver's metadata and standard SQL, and checks what those leave open on the connection.
 */
@NullMarked
package io.rowtide.source.engine.generic;

import org.jspecify.annotations.NullMarked;
