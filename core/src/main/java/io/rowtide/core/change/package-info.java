/**
 * The model of a change to a table, free of any database and of Kafka's records. Sources make
 * changes, transforms rewrite them, and the sink applies them.
 */
@NullMarked
package io.rowtide.core.change;

import org.jspecify.annotations.NullMarked;
