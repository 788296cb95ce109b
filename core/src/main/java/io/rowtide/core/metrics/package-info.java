/** Publishing by JMX. Connect's own plugin metrics need a newer worker than we support. */
@NullMarked
package io.rowtide.core.metrics;

import org.jspecify.annotations.NullMarked;
