/** Trigger capture: a shadow table of changed keys, read as if it were a log. */
@NullMarked
package io.rowtide.source.method.trigger;

import org.jspecify.annotations.NullMarked;
