/** The metrics that a source task publishes by JMX, for itself and for each table. */
@NullMarked
package io.rowtide.source.capture.metrics;

import org.jspecify.annotations.NullMarked;
