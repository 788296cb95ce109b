package io.rowtide.sink.masking;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Row;
import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.sink.apply.admit.AdmittedBatch;
import io.rowtide.sink.ledger.HiddenColumn;
import io.rowtide.sink.ledger.HiddenColumn.Stage;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.ledger.TransformState;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.RowPredicate;
import io.rowtide.sink.store.RowPredicate.Test;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.TargetTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Works out which hidden columns a mirror may have older values of, when events first come in some
 * shape and with some labels. It reads the mirror's rows only where the ledger cannot tell.
 *
 * @param table null if the mirror has yet to be made
 * @param last the shape last applied
 * @param shared whether other partitions write to the mirror, so that {@code _seq} orders nothing
 */
public record HiddenColumnTracker(
    MirrorStore store,
    SinkRules rules,
    AdmittedBatch batch,
    @Nullable TargetTable table,
    LedgerEntry entry,
    List<SchemaColumn> last,
    MirrorSchema schema,
    boolean shared) {

  public TransformState after() throws StoreException {
    Map<String, String> labels = labels();
    TransformState state = entry.transforms();
    Map<String, HiddenColumn> known = new TreeMap<>();
    state.columns().forEach(column -> known.put(column.name(), column));
    Set<String> names = new TreeSet<>(known.keySet());
    names.addAll(labels.keySet());
    List<HiddenColumn> columns = new ArrayList<>();
    for (String name : names) {
      Optional<SchemaColumn> now = find(schema.version(), name);
      String given = labels.getOrDefault(name, "");
      // Another's transform can add a column under a name that was excluded.
      String label = now.isPresent() && given.equals(MaskHeader.EXCLUDED) ? "" : given;
      HiddenColumn old = known.get(name);
      if (label.equals(MaskHeader.EXCLUDED)) {
        columns.add(excluded(name, old));
      } else if (now.isPresent() && old != null && old.label().equals(label)) {
        columns.add(fitted(old.in(now.get().mirrorName())));
      } else if (now.isPresent() && (old != null || hasPlace(now.get()))) {
        columns.add(relabelled(now.get(), label, old));
      } else if (old != null && old.isPending() && holds(old.mirrorName(), name)) {
        // The source has dropped or renamed it, and the mirror has not. A shard's values can only
        // be cleared, which someone must approve.
        boolean awaits =
            schema.shard().isPresent() && old.stage() == Stage.DUE && keeps(old.mirrorName());
        columns.add(awaits ? old.at(Stage.UNFIT) : old);
      }
    }
    return state.with(columns);
  }

  /** The events' own, and one for each column that has left them for an excluded name. */
  private Map<String, String> labels() {
    Map<String, String> given = batch.events().hidden();
    Map<String, String> labels = new TreeMap<>(given);
    labels.keySet().removeIf(key -> MaskHeader.masksIn(key).isPresent());
    for (SchemaColumn column : last) {
      String name = column.sourceName();
      if (MaskHeader.excludesById(given, name, column.knownId())
          && find(schema.version(), name).isEmpty()
          && given.keySet().stream().noneMatch(name::equalsIgnoreCase)) {
        labels.put(name, MaskHeader.EXCLUDED);
      }
    }
    return labels;
  }

  /** A new column is judged once the mirror has it, since that may be an old one renamed. */
  private boolean hasPlace(SchemaColumn column) {
    return table == null
        || find(last, column.sourceName()).isPresent()
        || table.columns().containsKey(column.mirrorName());
  }

  private HiddenColumn excluded(String name, @Nullable HiddenColumn old) throws StoreException {
    if (old != null && old.isExcluded() && !old.isPending()) {
      return old;
    }
    // A source's exclusions are as the user typed them, in any letter case.
    Optional<SchemaColumn> before =
        find(last, name)
            .or(
                () ->
                    last.stream()
                        .filter(
                            column ->
                                column.sourceName().equalsIgnoreCase(name)
                                    && find(schema.version(), column.sourceName()).isEmpty())
                        .findAny());
    HiddenColumn column =
        old != null && old.isExcluded()
            ? old
            : begin(
                name,
                before.map(SchemaColumn::mirrorName).orElse(""),
                MaskHeader.EXCLUDED,
                old,
                true);
    if (keeps(column.mirrorName())) {
      return column.stage() == Stage.APPROVED ? column : column.at(Stage.UNFIT);
    }
    return column.at(!column.mirrorName().isEmpty() && isRescued(name) ? Stage.DUE : Stage.DONE);
  }

  private HiddenColumn relabelled(SchemaColumn now, String label, @Nullable HiddenColumn old)
      throws StoreException {
    Optional<SchemaColumn> before = find(last, now.sourceName());
    boolean isNew =
        before.isPresent()
            && (!before.get().sourceType().equals(now.sourceType())
                || old != null
                || isFirstMasked(now, label));
    HiddenColumn column = begin(now.sourceName(), now.mirrorName(), label, old, isNew && !shared);
    boolean rekeyed =
        now.inKey() && MaskedValues.isHash(column.earlier()) && !column.earlier().equals(label);
    if (label.isEmpty() || table == null || rekeyed) {
      // Under another secret, an old key shows nothing, and no new one can be made of it.
      return column.at(Stage.DONE);
    }
    boolean exposed =
        isNarrow(now.mirrorName())
            || (isNew
                ? store.hasRow(table.id(), RowPredicate.ANY)
                : showsOtherValues(table, column));
    return exposed ? fitted(column) : column.at(Stage.DONE);
  }

  /**
   * An earlier release sent no labels, so a source's first may be for a mask that it had all along.
   * A new mask comes with a snapshot, and gives hashes that the mirror does not have yet.
   */
  private boolean isFirstMasked(SchemaColumn column, String label) throws StoreException {
    if (entry.transforms().hidden() == null) {
      return false;
    } else if (rules.mayHide(batch.first().shape().table(), column.sourceName(), true)) {
      return true;
    }
    // Logged changes can come before that snapshot's turn.
    if (label.startsWith(MaskHeader.DERIVED) && showsAnyClearValue()) {
      return true;
    }
    return batch.generation() > entry.progress().generation()
        && !(MaskedValues.isHash(label) && hasArrivingValue(column));
  }

  private boolean showsAnyClearValue() throws StoreException {
    for (SchemaColumn column : last) {
      String label = batch.events().hidden().get(column.sourceName());
      if (table != null
          && label != null
          && (isNarrow(column.mirrorName())
              || showsOtherValues(
                  table, begin(column.sourceName(), column.mirrorName(), label, null, false)))) {
        return true;
      }
    }
    return false;
  }

  private boolean hasArrivingValue(SchemaColumn column) throws StoreException {
    if (table == null
        || column.mirrorName().equals(MetadataColumns.RESCUED)
        || !table.columns().containsKey(column.mirrorName())) {
      return false;
    }
    int index =
        batch.first().shape().columns().stream()
            .map(Column::name)
            .toList()
            .indexOf(column.sourceName());
    for (Change change : batch.events().changes().changes()) {
      Row row = change.after();
      if (row != null && row.cell(index) instanceof String value) {

        return store.hasRow(table.id(), new RowPredicate(Test.EQUALS, column.mirrorName(), value));
      }
    }
    return false;
  }

  private HiddenColumn begin(
      String name, String mirrorName, String label, @Nullable HiddenColumn old, boolean exact) {
    String earlier =
        old == null ? "" : old.label().isEmpty() || old.isExcluded() ? old.earlier() : old.label();
    return new HiddenColumn(
        name, mirrorName, label, earlier, Stage.DUE, entry.progress().seq() + 1, exact, 0);
  }

  private HiddenColumn fitted(HiddenColumn column) {
    if (!column.isPending()) {
      return column;
    } else if (!isNarrow(column.mirrorName())) {
      return column.at(Stage.DUE);
    }
    return column.stage() == Stage.APPROVED ? column : column.at(Stage.UNFIT);
  }

  private boolean isNarrow(String name) {
    TargetTable.Column existing = table == null ? null : table.columns().get(name);
    return existing != null
        && schema.columns().stream()
            .anyMatch(
                wanted ->
                    wanted.name().equals(name) && !store.types().holds(existing.type(), wanted));
  }

  private boolean showsOtherValues(TargetTable mirror, HiddenColumn column) throws StoreException {
    if (column.mirrorName().equals(MetadataColumns.RESCUED)) {
      return entry.transforms().hidden() != null
          && find(last, column.name()).isPresent()
          && !column.label().startsWith(MaskHeader.DERIVED)
          && isRescued(column.name());
    } else if (!mirror.columns().containsKey(column.mirrorName())
        || column.label().startsWith(MaskHeader.DERIVED)) {
      return false;
    }

    return store.hasRow(
        mirror.id(),
        MaskedValues.givesText(column.label())
            ? new RowPredicate(
                Test.UNLIKE, column.mirrorName(), MaskedValues.pattern(column.label()))
            : new RowPredicate(Test.NOT_NULL, column.mirrorName(), ""));
  }

  private boolean holds(String mirrorName, String name) throws StoreException {
    return keeps(mirrorName) || isRescued(name);
  }

  private boolean keeps(String mirrorName) throws StoreException {
    return table != null
        && !mirrorName.equals(MetadataColumns.RESCUED)
        && KeptColumnGuard.keeps(store, table, schema, mirrorName);
  }

  private boolean isRescued(String name) throws StoreException {
    return table != null
        && table.columns().containsKey(MetadataColumns.RESCUED)
        && store.hasRow(
            table.id(), new RowPredicate(Test.HAS_MEMBER, MetadataColumns.RESCUED, name));
  }

  private static Optional<SchemaColumn> find(List<SchemaColumn> version, String name) {
    return version.stream().filter(column -> column.sourceName().equals(name)).findAny();
  }
}
