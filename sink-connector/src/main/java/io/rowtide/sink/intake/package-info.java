/**
 * Turns a partition's Kafka records into batches of one table's changes. It knows every form of
 * record that the sink reads, and sends those that it cannot read to the dead-letter queue.
 */
@NullMarked
package io.rowtide.sink.intake;

import org.jspecify.annotations.NullMarked;
