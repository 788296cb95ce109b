package io.rowtide.cli.command;

import io.rowtide.cli.RowtideCommand;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParentCommand;

/** A subcommand that reads and prints through the terminal which {@code rowtide} was given. */
abstract class Subcommand implements Callable<Integer> {
  static final int OK = 0;
  static final int NOT_EQUAL = 1;

  @ParentCommand private @Nullable RowtideCommand parent;

  final Terminal terminal() {
    return Objects.requireNonNull(parent).terminal();
  }

  final PrintWriter out() {
    return terminal().out();
  }
}
