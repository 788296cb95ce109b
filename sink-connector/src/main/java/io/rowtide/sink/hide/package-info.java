/** Keeps a mirror's older rows from showing what its transforms now hide. */
@NullMarked
package io.rowtide.sink.hide;

import org.jspecify.annotations.NullMarked;
