/** Records become events, or dead letters. */
@NullMarked
package io.rowtide.sink.decode;

import org.jspecify.annotations.NullMarked;
