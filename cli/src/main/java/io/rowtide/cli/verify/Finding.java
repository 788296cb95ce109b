package io.rowtide.cli.verify;

import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.rowtide.core.change.TableId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one mirror compares with its source.
 *
 * @param rows those of the source's that the mirror should have
 * @param changing rows that differed at first, and were then seen to change
 * @param notCompared columns whose values could not be judged
 * @param problem why no row could be compared, as that the mirror is missing
 */
public record Finding(
    @JsonSerialize(using = ToStringSerializer.class) TableId table,
    @JsonSerialize(using = ToStringSerializer.class) TableId mirror,
    long rows,
    long changing,
    Keys missing,
    Keys extra,
    Keys different,
    List<String> notCompared,
    @Nullable String problem) {

  /** How many rows differ in one way, and the first of them. */
  public record Keys(long count, List<Key> listed) {
    static final Keys NONE = new Keys(0, List.of());
  }

  /** A row's key as the target prints it, by column, and the columns in which it differs. */
  public record Key(Map<String, String> key, List<String> columns) {}

  static Finding unfit(TableId table, TableId mirror, String problem) {
    return new Finding(table, mirror, 0, 0, Keys.NONE, Keys.NONE, Keys.NONE, List.of(), problem);
  }

  public boolean isEqual() {
    return problem == null && missing.count() + extra.count() + different.count() == 0;
  }
}
