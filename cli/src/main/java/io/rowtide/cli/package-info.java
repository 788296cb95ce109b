/**
 * The {@code rowtide} command. This package holds its entry point, and the helpers that its
 * subcommands share.
 */
@NullMarked
package io.rowtide.cli;

import org.jspecify.annotations.NullMarked;
