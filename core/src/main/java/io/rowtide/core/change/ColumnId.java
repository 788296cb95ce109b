package io.rowtide.core.change;

import io.rowtide.core.Digest;
import java.util.Locale;

/**
 * The text of a {@link Column#id}. A source gives a column one once it has proved that the column
 * was renamed or added, and never changes it. All other columns have none, and so cost an event
 * nothing.
 */
public final class ColumnId {
  public static final String NONE = "";

  /** The length of {@link #hashOf}. */
  public static final int HASH_LENGTH = 4;

  private static final String RENAMED = "was:";
  private static final String ADDED = "new:";

  private ColumnId() {}

  /** Stands for a name, which may be that of an excluded column. */
  public static String hashOf(String name) {
    return Digest.base64(HASH_LENGTH, name);
  }

  /** For a column that had no id under its old name, given that name's hash. */
  public static String renamedFrom(String hash) {
    return RENAMED + hash;
  }

  /** For a column that was added. The parts must be the same whenever the log is read again. */
  public static String added(Object... parts) {
    return ADDED + Digest.base64(8, parts);
  }

  /** Whether the id proves that its column is none of those which have no id. */
  public static boolean isAdded(String id) {
    return id.startsWith(ADDED);
  }

  /**
   * Whether an id is that of an earlier column, which may have had none. A database that ignores
   * the case of names has hashed that column's in lower case.
   */
  public static boolean isOf(String id, String name, String earlierId) {
    if (!earlierId.isEmpty()) {
      return id.equals(earlierId);
    }
    return id.startsWith(RENAMED)
        && (id.equals(renamedFrom(hashOf(name)))
            || id.equals(renamedFrom(hashOf(name.toLowerCase(Locale.ROOT)))));
  }
}
