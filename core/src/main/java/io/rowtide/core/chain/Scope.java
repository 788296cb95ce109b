package io.rowtide.core.chain;

import org.jspecify.annotations.Nullable;

/**
 * What a generation does to the rows that were there before it.
 *
 * @param range set only for a swap that replaces part of the table
 */
public record Scope(Ending ending, @Nullable Range range) {
  /** What happens when a generation's last row arrives. */
  public enum Ending {
    /** Its rows were applied as they came, and all older ones now go. */
    SWEEP,
    /** Its rows were applied as they came, and older ones stay, even if it ends in a truncate. */
    KEEP,
    /** Its rows were staged, and now take the place of the older ones in one transaction. */
    SWAP
  }

  /**
   * The rows whose column is at least {@code from} and below {@code to}. A bound is a whole number,
   * or ISO 8601: a date, a date and time, or an instant in UTC, as the column's kind has it.
   */
  public record Range(String column, String from, String to) {}

  public static final Scope SWEEP = new Scope(Ending.SWEEP, null);
  public static final Scope KEEP = new Scope(Ending.KEEP, null);
  public static final Scope SWAP = new Scope(Ending.SWAP, null);

  /** Reads what {@link #text} wrote, or throws {@link IllegalArgumentException}. */
  public static Scope parse(@Nullable String text) {
    if (text == null) {
      return SWEEP;
    } else if (text.equals("keep")) {
      return KEEP;
    } else if (text.equals("swap")) {
      return SWAP;
    }
    String[] words = text.split(" ", 4);
    if (words.length < 4 || !words[0].equals("swap")) {
      throw new IllegalArgumentException("not a Rowtide scope");
    }
    return new Scope(Ending.SWAP, new Range(words[3], words[1], words[2]));
  }

  /** The event's {@code source.scope}. */
  public @Nullable String text() {
    return switch (ending) {
      case SWEEP -> null;
      case KEEP -> "keep";
      case SWAP ->
          range == null
              ? "swap"
              : String.join(" ", "swap", range.from(), range.to(), range.column());
    };
  }
}
