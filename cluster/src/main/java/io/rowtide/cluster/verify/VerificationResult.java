package io.rowtide.cluster.verify;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.status.StateExplainer;
import io.rowtide.core.change.TableId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one mirror compares with its source.
 *
 * @param rows those of the source's that the mirror should have
 * @param changing rows that differed at first, and were then seen to change
 * @param keepsExtra whether its settings ask the mirror to keep rows that the source does not give
 * @param notCompared columns whose values could not be judged
 * @param problem why no row could be compared, as that the mirror is missing
 * @param isOrphaned whether the problem is that its table is gone from the source
 * @param holdUp why changes are not reaching the mirror, if that is known
 */
public record VerificationResult(
    @JsonSerialize(using = ToStringSerializer.class) TableId table,
    @JsonSerialize(using = ToStringSerializer.class) TableId mirror,
    long rows,
    long changing,
    Keys missing,
    Keys extra,
    Keys different,
    boolean keepsExtra,
    List<String> notCompared,
    @Nullable String problem,
    @JsonIgnore boolean isOrphaned,
    @Nullable String holdUp) {

  /** What the comparison shows. The worst comes last. */
  public enum Verdict {
    EQUAL,
    /**
     * Nothing is wrong as far as it goes, but the mirror has more rows, or values went unjudged.
     */
    PARTIAL,
    /** The table is gone from the source. */
    ORPHANED,
    /** It differs while changes wait for it, so nothing shows that it is damaged. */
    WAITING,
    DIFFERENT
  }

  /** How many rows differ in one way, and the first of them. */
  public record Keys(long count, List<Key> listed) {
    static final Keys NONE = new Keys(0, List.of());
  }

  /** A row's key as the target prints it, by column, and the columns in which it differs. */
  public record Key(Map<String, String> key, List<String> columns) {}

  static VerificationResult unfit(TableId table, TableId mirror, String problem) {
    return new VerificationResult(
        table, mirror, 0, 0, Keys.NONE, Keys.NONE, Keys.NONE, false, List.of(), problem, false,
        null);
  }

  static VerificationResult orphaned(TableId table, TableId mirror, String notice) {
    return new VerificationResult(
        table, mirror, 0, 0, Keys.NONE, Keys.NONE, Keys.NONE, false, List.of(), notice, true, null);
  }

  /**
   * The same, with what the cluster shows of a mirror that was compared from this time on. A mirror
   * that is blocked for being missing or unfit stays a difference, which a repair may mend.
   */
  VerificationResult withStatus(MirroredTable seen, Instant began, StateExplainer explainer) {
    return problem != null && seen.isBlocked()
        ? this
        : explainer.holdUpSince(seen, began).map(this::heldUp).orElse(this);
  }

  VerificationResult heldUp(String why) {
    return new VerificationResult(
        table,
        mirror,
        rows,
        changing,
        missing,
        extra,
        different,
        keepsExtra,
        notCompared,
        problem,
        isOrphaned,
        why);
  }

  @JsonProperty
  public Verdict verdict() {
    if (isOrphaned) {
      return Verdict.ORPHANED;
    } else if (problem != null
        || missing.count() + different.count() + (keepsExtra ? 0 : extra.count()) > 0) {
      return holdUp == null ? Verdict.DIFFERENT : Verdict.WAITING;
    }
    return extra.count() == 0 && notCompared.isEmpty() ? Verdict.EQUAL : Verdict.PARTIAL;
  }

  public boolean isEqual() {
    return verdict() == Verdict.EQUAL;
  }
}
