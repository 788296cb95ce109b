/** The {@code rowtide} command. */
@NullMarked
package io.rowtide.cli;

import org.jspecify.annotations.NullMarked;
