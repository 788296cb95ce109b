/** MySQL's types, from the binlog's bytes and from a query's text, to the same cells. */
@NullMarked
package io.rowtide.source.engine.mysql.types;

import org.jspecify.annotations.NullMarked;
