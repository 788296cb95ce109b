/**
 * Maps MySQL's types to column types, and decodes values into cells. A value gives the same cell
 * whether it comes from the binlog's bytes or from a query.
 */
@NullMarked
package io.rowtide.source.engine.mysql.types;

import org.jspecify.annotations.NullMarked;
