/** What a source task shows by JMX. */
@NullMarked
package io.rowtide.source.metrics;

import org.jspecify.annotations.NullMarked;
