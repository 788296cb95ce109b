/** What a sink task shows by JMX. */
@NullMarked
package io.rowtide.sink.metrics;

import org.jspecify.annotations.NullMarked;
