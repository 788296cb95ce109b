package io.rowtide.core.chain;

import org.jspecify.annotations.Nullable;

/**
 * What a generation does to the rows that were there before it.
 *
 * @param range set only for a swap that replaces part of the table
 * @param rangeSweep set only on the one event that ends the reading of a range
 */
public record Scope(Ending ending, @Nullable Range range, @Nullable RangeSweep rangeSweep) {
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
  public record Range(String column, String from, String to) {
    /** In place of a bound, for a range that has none on that side. */
    public static final String OPEN = "*";

    String text() {
      return String.join(" ", from, to, column);
    }
  }

  /**
   * Says that every row of a range has had an event since a {@code seq}, so the older ones there
   * are gone. It opens and ends no generation. Its event repeats some row of the table as it is,
   * which harms no consumer that ignores the scope, and which a sink need not write.
   *
   * @param range null if a transform has changed its column, so that nobody can tell the rows
   */
  public record RangeSweep(long floor, @Nullable Range range) {}

  public static final Scope SWEEP = new Scope(Ending.SWEEP, null);
  public static final Scope KEEP = new Scope(Ending.KEEP, null);
  public static final Scope SWAP = new Scope(Ending.SWAP, null);

  public Scope(Ending ending, @Nullable Range range) {
    this(ending, range, null);
  }

  public static Scope sweeping(long floor, @Nullable Range range) {
    return new Scope(Ending.SWEEP, null, new RangeSweep(floor, range));
  }

  /** Reads what {@link #text} wrote, or throws {@link IllegalArgumentException}. */
  public static Scope parse(@Nullable String text) {
    if (text == null) {
      return SWEEP;
    } else if (text.equals("keep")) {
      return KEEP;
    } else if (text.equals("swap")) {
      return SWAP;
    } else if (text.startsWith("swap ")) {
      return new Scope(Ending.SWAP, parseRange(text.substring("swap ".length())));
    } else if (!text.startsWith("sweep ")) {
      throw new IllegalArgumentException("not a Rowtide scope");
    }
    String[] words = text.split(" ", 3);
    return sweeping(Long.parseLong(words[1]), words.length < 3 ? null : parseRange(words[2]));
  }

  private static Range parseRange(String text) {
    String[] words = text.split(" ", 3);
    if (words.length < 3) {
      throw new IllegalArgumentException("not a range");
    }
    return new Range(words[2], words[0], words[1]);
  }

  /** The event's {@code source.scope}. */
  public @Nullable String text() {
    return switch (ending) {
      case SWEEP ->
          rangeSweep == null ? null : text("sweep " + rangeSweep.floor(), rangeSweep.range());
      case KEEP -> "keep";
      case SWAP -> text("swap", range);
    };
  }

  private static String text(String start, @Nullable Range range) {
    return range == null ? start : start + " " + range.text();
  }
}
