/** What SQL Server's catalog says of the chosen tables. */
@NullMarked
package io.rowtide.source.sqlserver.catalog;

import org.jspecify.annotations.NullMarked;
