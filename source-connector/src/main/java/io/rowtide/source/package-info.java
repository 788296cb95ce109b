/**
 * The source connectors and tasks as Connect sees them. {@code CaptureMethod} is the one place that
 * names the engines of each capture method.
 */
@NullMarked
package io.rowtide.source;

import org.jspecify.annotations.NullMarked;
