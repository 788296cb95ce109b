package io.rowtide.source.capture.offset;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * The columns of a table that has hidden ones, as they were when it was last captured.
 *
 * @param identity the database's own id for the table; empty if it has none
 * @param everDisplaced whether a hidden column has been renamed or dropped, so that the log may
 *     hold it under a name which no rule matches
 */
public record HiddenColumns(
    TableId table, String identity, boolean everDisplaced, List<Known> columns) {
  /** An offset has little room, so only so many of a table's hidden columns keep their names. */
  public static final int MOST_NAMED = 3;

  private static final int NAME = 5;
  private static final int TRAIT = 3;
  private static final String HIDDEN = "*";

  /**
   * One column.
   *
   * @param name for messages; empty unless it is among the first that are hidden
   */
  public record Known(String nameHash, String traitHash, boolean hidden, String name) {
    public static Known of(String name, String trait, boolean hidden, boolean named) {
      return new Known(
          Digest.base64(NAME, name), Digest.base64(TRAIT, trait), hidden, named ? name : "");
    }

    /**
     * The hashes of a name as it is, and in the letter cases that a copy of it is likely to have.
     */
    public static Stream<String> spellings(String name) {
      return Stream.of(
              name,
              name.toLowerCase(Locale.ROOT),
              name.toUpperCase(Locale.ROOT),
              StringUtils.capitalize(name.toLowerCase(Locale.ROOT)))
          .map(each -> Digest.base64(NAME, each));
    }

    static Known parse(String text) {
      String rest = text.substring(NAME + TRAIT);
      return new Known(
          text.substring(0, NAME),
          text.substring(NAME, NAME + TRAIT),
          !rest.isEmpty(),
          rest.isEmpty() ? "" : rest.substring(1));
    }

    String text() {
      return nameHash + traitHash + (hidden ? HIDDEN + name : "");
    }
  }
}
