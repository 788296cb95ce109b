/** What SQL Server's catalog says of the chosen tables. */
@NullMarked
package io.rowtide.source.engine.sqlserver.catalog;

import org.jspecify.annotations.NullMarked;
