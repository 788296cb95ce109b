package io.rowtide.cli.demo;

import java.io.PrintWriter;
import picocli.CommandLine.Help.Ansi;

/** A line that is redrawn on a terminal. Elsewhere, each change is a new line. */
final class ProgressLine implements AutoCloseable {
  private final PrintWriter out;
  private final boolean terminal = Ansi.AUTO.enabled();
  private String shown = "";

  ProgressLine(PrintWriter out) {
    this.out = out;
  }

  void show(String text) {
    if (!text.equals(shown)) {
      out.printf(terminal ? "\r%s\033[K" : "%s%n", text);
      shown = text;
    }
  }

  @Override
  public void close() {
    if (terminal) {
      out.println();
    }
  }
}
