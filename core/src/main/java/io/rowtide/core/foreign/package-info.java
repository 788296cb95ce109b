/** The column types of other producers' records, Debezium's above all, as Rowtide's own. */
@NullMarked
package io.rowtide.core.foreign;

import org.jspecify.annotations.NullMarked;
