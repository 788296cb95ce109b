/** Records become events, or dead letters. */
@NullMarked
package io.rowtide.sink.intake;

import org.jspecify.annotations.NullMarked;
