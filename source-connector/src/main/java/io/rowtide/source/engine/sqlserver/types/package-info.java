/** SQL Server's column types, and their values as cells and as text. */
@NullMarked
package io.rowtide.source.engine.sqlserver.types;

import org.jspecify.annotations.NullMarked;
