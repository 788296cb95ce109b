/**
 * Maps SQL Server's types to column types, and converts values between results, cells and the text
 * of keys.
 */
@NullMarked
package io.rowtide.source.engine.sqlserver.types;

import org.jspecify.annotations.NullMarked;
