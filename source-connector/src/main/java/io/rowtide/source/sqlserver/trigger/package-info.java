/** Trigger capture from SQL Server. */
@NullMarked
package io.rowtide.source.sqlserver.trigger;

import org.jspecify.annotations.NullMarked;
