/** The subcommands: their options and what they print. */
@NullMarked
package io.rowtide.cli.command;

import org.jspecify.annotations.NullMarked;
