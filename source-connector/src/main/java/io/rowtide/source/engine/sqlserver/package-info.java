/**
 * Connects to SQL Server, reads its catalog views, and reads rows by query. Query capture needs
 * only this package and {@code types}.
 */
@NullMarked
package io.rowtide.source.engine.sqlserver;

import org.jspecify.annotations.NullMarked;
