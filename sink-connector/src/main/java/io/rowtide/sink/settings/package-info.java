/** The sink's settings, and the types that their values are parsed into. */
@NullMarked
package io.rowtide.sink.settings;

import org.jspecify.annotations.NullMarked;
