/** What a source task shows by JMX. */
@NullMarked
package io.rowtide.source.capture.metrics;

import org.jspecify.annotations.NullMarked;
