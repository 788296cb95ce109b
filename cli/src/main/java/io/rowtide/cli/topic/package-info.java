/**
 * What {@code run} has in place of Kafka: the records between its sources and its sinks. They wait
 * in memory, and go to the state folder only if a sink is slow to commit them.
 */
@NullMarked
package io.rowtide.cli.topic;

import org.jspecify.annotations.NullMarked;
