/**
 * Publishes the connectors' metrics by JMX. Connect's own plugin metrics need a newer worker than
 * the oldest that Rowtide supports.
 */
@NullMarked
package io.rowtide.core.metrics;

import org.jspecify.annotations.NullMarked;
