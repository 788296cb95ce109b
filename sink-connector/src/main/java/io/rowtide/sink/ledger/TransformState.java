package io.rowtide.sink.ledger;

import io.rowtide.sink.ledger.HiddenColumn.Stage;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger knows of the transforms that a mirror's rows went through.
 *
 * @param rules the sink's own for the table; null until a sink has recorded them
 * @param staleSeq rows up to this {@code _seq} went through other rules; zero if none did
 * @param hidden null if an earlier release wrote the rows, and no event has come since
 */
public record TransformState(
    @Nullable String rules, long staleSeq, @Nullable List<HiddenColumn> hidden) {
  /** In place of a {@code _seq}, for old rows that no snapshot replaces and no rewrite can mend. */
  private static final long FOR_GOOD = Long.MAX_VALUE;

  public List<HiddenColumn> columns() {
    return hidden == null ? List.of() : hidden;
  }

  public List<HiddenColumn> pending() {
    return columns().stream().filter(HiddenColumn::isPending).toList();
  }

  public TransformState withRules(String present) {
    return new TransformState(present, staleSeq, hidden);
  }

  public TransformState staleAt(long seq) {
    return new TransformState(rules, Math.max(staleSeq, Math.max(1, seq)), hidden);
  }

  public TransformState staleForGood() {
    return staleAt(FOR_GOOD);
  }

  public boolean isStaleForGood() {
    return staleSeq == FOR_GOOD;
  }

  /** The state once the user lets the old versions stay, so that a snapshot is enough. */
  public TransformState keepingVersions(long seq) {
    return isStaleForGood() ? new TransformState(rules, 0, hidden).staleAt(seq) : this;
  }

  public TransformState with(List<HiddenColumn> columns) {
    return new TransformState(rules, staleSeq, columns);
  }

  public TransformState map(UnaryOperator<HiddenColumn> change) {
    return hidden == null ? this : with(hidden.stream().map(change).toList());
  }

  /** The state of a mirror that has no rows. */
  public TransformState emptied() {
    return new TransformState(rules, 0, hidden).map(column -> column.at(Stage.DONE));
  }

  /**
   * The state once a snapshot of the whole table has been applied.
   *
   * @param floor the {@code _seq} of its first row
   * @param replaces whether it has left no other row
   */
  public TransformState afterSnapshot(long floor, long lastSeq, boolean replaces) {
    return new TransformState(rules, staleSeq < floor ? 0 : staleSeq, hidden)
        .map(
            column -> {
              if (!column.isPending() || floor < column.since()) {
                return column;
              } else if (replaces) {
                return column.at(Stage.DONE);
              }
              return column.until() == 0 ? column.renewedAt(lastSeq) : column;
            });
  }

  /** The hidden columns, as a store keeps them. */
  public @Nullable String hiddenText() {
    return hidden == null
        ? null
        : hidden.stream().map(HiddenColumn::format).collect(Collectors.joining(" "));
  }

  public static @Nullable List<HiddenColumn> parseHidden(@Nullable String text) {
    return text == null
        ? null
        : Stream.of(text.split(" ", -1))
            .filter(each -> !each.isEmpty())
            .map(HiddenColumn::parse)
            .toList();
  }
}
