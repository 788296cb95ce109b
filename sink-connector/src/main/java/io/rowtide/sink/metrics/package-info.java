/** The metrics that a sink task shows by JMX, with one bean for each Kafka partition. */
@NullMarked
package io.rowtide.sink.metrics;

import org.jspecify.annotations.NullMarked;
