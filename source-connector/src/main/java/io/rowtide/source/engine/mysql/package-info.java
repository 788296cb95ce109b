/**
 * Connects to MySQL and MariaDB, reads their catalog, and reads rows by query. Query capture needs
 * only this package and {@code types}.
 */
@NullMarked
package io.rowtide.source.engine.mysql;

import org.jspecify.annotations.NullMarked;
