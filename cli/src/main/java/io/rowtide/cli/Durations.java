package io.rowtide.cli;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/** Reads a length of time as people type it. */
public final class Durations {
  private Durations() {}

  /** Such as 90s, 10m or 1h30m. Empty for anything else, and for zero. */
  public static Optional<Duration> parse(String typed) {
    return Optional.of(typed.toLowerCase(Locale.ROOT).replace(" ", ""))
        .filter(text -> text.matches("(?=.)(\\d{1,4}d)?(\\d{1,6}h)?(\\d{1,6}m)?(\\d{1,8}s)?"))
        .map(text -> Duration.parse(text.replaceFirst("^(\\d+d)?", "P$1T").replaceFirst("T$", "")))
        .filter(duration -> !duration.isZero());
  }
}
