/** What every target needs to know of an event's types and values. */
@NullMarked
package io.rowtide.sink.type;

import org.jspecify.annotations.NullMarked;
