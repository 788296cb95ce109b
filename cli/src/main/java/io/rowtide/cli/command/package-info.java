/**
 * The subcommands. Each class declares its options, calls the code that does the work, and prints
 * the result.
 */
@NullMarked
package io.rowtide.cli.command;

import org.jspecify.annotations.NullMarked;
