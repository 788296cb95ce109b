/** Holds a source's rows against a mirror, for the command that verifies. */
@NullMarked
package io.rowtide.sink.compare;

import org.jspecify.annotations.NullMarked;
