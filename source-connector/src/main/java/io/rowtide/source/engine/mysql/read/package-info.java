/** Connections to MySQL and MariaDB, and the queries for rows. */
@NullMarked
package io.rowtide.source.engine.mysql.read;

import org.jspecify.annotations.NullMarked;
