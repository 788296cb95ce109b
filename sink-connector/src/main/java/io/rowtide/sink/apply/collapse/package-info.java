/** A run of changes becomes one write for each key. */
@NullMarked
package io.rowtide.sink.apply.collapse;

import org.jspecify.annotations.NullMarked;
