/** SQL Server, as both the sources and the sink connect to it. */
@NullMarked
package io.rowtide.core.jdbc.sqlserver;

import org.jspecify.annotations.NullMarked;
