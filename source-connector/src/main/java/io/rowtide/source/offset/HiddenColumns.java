package io.rowtide.source.offset;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table that has hidden ones, as they were when it was last captured.
 *
 * @param identity the database's own id for the table; empty if it has none
 * @param everDisplaced whether a hidden column has been renamed or dropped, so that the log may
 *     hold it under a name which no rule matches
 */
public record HiddenColumns(
    TableId table, String identity, boolean everDisplaced, List<Known> columns) {
  private static final int NAME = 5;
  private static final int TRAIT = 3;

  /** One column. Its name is a short hash unless it is hidden, since an offset has little room. */
  public record Known(String nameHash, String traitHash, @Nullable String hiddenName) {
    public static Known of(String name, String trait, boolean hidden) {
      return new Known(
          Digest.base64(NAME, name), Digest.base64(TRAIT, trait), hidden ? name : null);
    }

    static Known parse(String text) {
      return new Known(
          text.substring(0, NAME),
          text.substring(NAME, NAME + TRAIT),
          text.length() == NAME + TRAIT ? null : text.substring(NAME + TRAIT));
    }

    String text() {
      return nameHash + traitHash + Objects.requireNonNullElse(hiddenName, "");
    }
  }

  public boolean hides(String name) {
    return columns.stream().anyMatch(column -> name.equalsIgnoreCase(column.hiddenName()));
  }
}
