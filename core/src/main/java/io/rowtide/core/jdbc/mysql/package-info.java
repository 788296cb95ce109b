/**
 * Opens sessions on MySQL and MariaDB for both sources and sinks, and explains their errors without
 * quoting a row value.
 */
@NullMarked
package io.rowtide.core.jdbc.mysql;

import org.jspecify.annotations.NullMarked;
