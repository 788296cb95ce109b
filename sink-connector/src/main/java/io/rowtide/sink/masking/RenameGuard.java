package io.rowtide.sink.masking;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.ColumnId;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.HiddenColumn;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.ledger.TransformState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps a column that the sink's transforms hid from coming back in the clear under another name.
 * Not every rename is proved, so any column that arrives as a hidden one goes, or in its place, is
 * taken for it. If none arrives, it may have taken the name of any other.
 */
public final class RenameGuard {
  private RenameGuard() {}

  /** Blocks until each such column has a rule. It goes by the ledger, so no DDL gets round it. */
  public static void check(
      SinkRules rules,
      List<SchemaColumn> last,
      TransformState state,
      Shape shape,
      Map<String, String> given) {
    TableId table = shape.table();
    Map<String, String> labels = new HashMap<>(given);
    labels.keySet().removeIf(MaskHeader::isId);
    List<String> before = last.stream().map(SchemaColumn::sourceName).toList();
    List<String> now = shape.columns().stream().map(Column::name).toList();
    Set<String> labelled =
        state.columns().stream()
            .filter(column -> !column.label().isEmpty() && !MaskHeader.isId(column.name()))
            .map(HiddenColumn::name)
            .collect(Collectors.toSet());
    List<String> hidden =
        Stream.concat(before.stream(), labelled.stream())
            .distinct()
            .filter(name -> rules.mayHide(table, name, labelled.contains(name)))
            .toList();
    List<String> vanished =
        hidden.stream().filter(name -> !now.contains(name) && !labels.containsKey(name)).toList();
    // An earlier release did not record what it excluded.
    Optional<String> gone =
        vanished.stream()
            .findFirst()
            .or(
                () ->
                    rules
                        .idleExclusion(table, labels.keySet())
                        .filter(unused -> state.hidden() == null)
                        .map(ColumnSelector::columnText));
    for (int i = 0; i < now.size() && !before.isEmpty(); i++) {
      String name = now.get(i);
      Optional<String> suspected =
          i < before.size() && hidden.contains(before.get(i)) ? Optional.of(before.get(i)) : gone;
      Optional<String> replaced =
          formerName(shape.columns().get(i), last, hidden)
              .or(
                  () ->
                      suspected.filter(old -> !before.contains(name) && !labelled.contains(name)));
      if (replaced.isPresent() && !labels.containsKey(name) && !rules.keeps(table, name)) {
        throw new TableBlockedException(
            FaultKind.HIDDEN_COLUMN,
            table,
            "Column %s of %s was hidden by this sink's transforms, and the new column %s may be that one renamed. No row is written in the meantime."
                .formatted(replaced.get(), table, name),
            Remedy.of(
                RemedyStep.manual(
                    "give %s.%s a rule of Mask or SelectColumns".formatted(table.name(), name))),
            Remedy.when(
                "If it is no secret",
                RemedyStep.manual(
                    "add the Mask rule %1$s.%2$s:keep, or put %1$s.*, %1$s.%2$s in SelectColumns' columns"
                        .formatted(table.name(), name))));
      }
    }
    // The ledger drops a label once an event has passed here without its column.
    List<String> unsettled =
        vanished.stream()
            .filter(name -> state.hidden() == null || labelled.contains(name))
            .toList();
    long successors =
        Stream.concat(
                now.stream().filter(name -> !before.contains(name)),
                labels.keySet().stream()
                    .filter(name -> !labelled.contains(name) && !hidden.contains(name)))
            .distinct()
            .count();
    if (!before.isEmpty() && unsettled.size() > successors) {
      refuseClearColumns(rules, shape, labels, unsettled);
    }
  }

  /**
   * The hidden column that an id proves a column to be, even if it has taken a clear one's name.
   */
  private static Optional<String> formerName(
      Column column, List<SchemaColumn> last, List<String> hidden) {
    Map<String, String> ids = new HashMap<>();
    for (SchemaColumn old : last) {
      if (old.sourceName().equals(column.name())
          && (old.id() == null || old.knownId().equals(column.id()))) {
        return Optional.empty();
      }
      ids.put(old.sourceName(), old.knownId());
    }
    return hidden.stream()
        .filter(name -> !name.equals(column.name()))
        .filter(name -> ColumnId.isOf(column.id(), name, ids.getOrDefault(name, ColumnId.NONE)))
        .findFirst();
  }

  private static void refuseClearColumns(
      SinkRules rules, Shape shape, Map<String, String> labels, List<String> vanished) {
    TableId table = shape.table();
    List<String> clear =
        shape.columns().stream()
            .map(Column::name)
            .filter(name -> !shape.keyNames().contains(name))
            .filter(name -> !labels.containsKey(name) && !rules.keeps(table, name))
            .map(name -> table.name() + "." + name)
            .toList();
    if (!clear.isEmpty()) {
      throw new TableBlockedException(
          FaultKind.HIDDEN_COLUMN,
          table,
          "Column %s of %s was hidden by this sink's transforms, and is gone. It may have taken the name of another column. No row is written in the meantime."
              .formatted(String.join(", ", vanished), table),
          Remedy.when(
              "If it has", RemedyStep.manual("give that column a rule of Mask or SelectColumns")),
          Remedy.when(
              "If it was dropped",
              RemedyStep.manual("remove its rule or narrow that to other tables")),
          Remedy.of(
              RemedyStep.manual(
                  "keep these by name, with Mask's keep or in SelectColumns' columns: "
                      + String.join(", ", clear))));
    }
  }
}
