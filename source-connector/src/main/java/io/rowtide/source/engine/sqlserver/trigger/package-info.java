/** Trigger capture from SQL Server. */
@NullMarked
package io.rowtide.source.engine.sqlserver.trigger;

import org.jspecify.annotations.NullMarked;
