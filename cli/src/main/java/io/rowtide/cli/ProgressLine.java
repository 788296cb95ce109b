package io.rowtide.cli;

import java.io.PrintWriter;
import java.time.Duration;
import picocli.CommandLine.Help.Ansi;

/** A line that is redrawn on a terminal. Elsewhere, a change is a new line now and then. */
public final class ProgressLine implements AutoCloseable {
  private static final Duration LINE_INTERVAL = Duration.ofSeconds(5);

  private final PrintWriter out;
  private final boolean terminal = Ansi.AUTO.enabled();
  private String latest = "";
  private String shown = "";
  private long shownNanos;

  public ProgressLine(PrintWriter out) {
    this.out = out;
  }

  public void show(String text) {
    latest = text;
    if (!text.equals(shown)
        && (terminal
            || shown.isEmpty()
            || System.nanoTime() - shownNanos > LINE_INTERVAL.toNanos())) {
      shownNanos = System.nanoTime();
      // With wrapping off, a line that is wider than the terminal can still be drawn over.
      out.printf(terminal ? "\r\033[?7l%s\033[K\033[?7h" : "%s%n", text);
      shown = text;
    }
  }

  /** Prints a text that stays, above the line. */
  public void print(String text) {
    out.printf(terminal ? "\r\033[K%s%n" : "%s%n", text);
    if (terminal) {
      shown = "";
    }
  }

  @Override
  public void close() {
    if (terminal) {
      out.println();
    } else if (!latest.equals(shown)) {
      out.println(latest);
    }
  }
}
