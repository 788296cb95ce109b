package io.rowtide.sink.masking;

import static java.util.stream.Collectors.toSet;

import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.HiddenColumn;
import io.rowtide.sink.ledger.HiddenColumn.Stage;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.ledger.TransformState;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.CellRewrite;
import io.rowtide.sink.store.InspectableStore;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.Outcome;
import io.rowtide.sink.store.StoreException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Gives a mirror's older rows the masks that its events now have. Rows and ledger change in one
 * transaction, so a rewrite happens once or not at all. The sink must be stopped meanwhile.
 */
public final class MirrorRewrite {
  /** What must happen next for a mirror to have no row from other transforms. */
  public enum Step {
    NONE,
    /** Old rows never went through another's transform. Someone must agree that they stay so. */
    KEEP,
    /** Someone must agree that the sink retypes or drops a hidden column. */
    APPROVE,
    /** The sink has yet to do so. */
    ALTER,
    /** The source must send every row again. */
    SNAPSHOT,
    /** The rows that no snapshot replaces must be rewritten. */
    REWRITE
  }

  /** Finds masks by their labels. */
  public interface Masks {
    /** Empty to erase the values instead. It may also throw, to change nothing. */
    Optional<UnaryOperator<String>> of(HiddenColumn column);
  }

  private final InspectableStore store;
  private final MirrorState state;
  private final List<LedgerEntry> entries;
  private final List<HiddenColumn> pending;
  private final Set<String> key;

  public MirrorRewrite(InspectableStore store, TableId mirror) throws StoreException {
    this.store = store;
    state = store.recorded(mirror);
    entries = state.entries();
    pending = entries.stream().flatMap(entry -> entry.transforms().pending().stream()).toList();
    key =
        state.lastShape().stream()
            .filter(SchemaColumn::inKey)
            .map(SchemaColumn::mirrorName)
            .collect(toSet());
  }

  /** The names of the columns of which it may have older values. */
  public List<String> columns() {
    return pending.stream().map(HiddenColumn::name).distinct().toList();
  }

  /** Takes whether there is a source that can be asked for a snapshot. */
  public Step next(boolean canSnapshot) {
    boolean stale = entries.stream().anyMatch(entry -> entry.transforms().staleSeq() != 0);
    if (entries.stream().anyMatch(entry -> entry.transforms().isStaleForGood())) {
      return Step.KEEP;
    } else if (pending.stream().anyMatch(column -> column.stage() == Stage.UNFIT)) {
      return Step.APPROVE;
    } else if (pending.stream().anyMatch(column -> column.stage() == Stage.APPROVED)) {
      return Step.ALTER;
    } else if (pending.isEmpty()) {
      return stale ? Step.SNAPSHOT : Step.NONE;
    }
    // A table whose key is newly hashed is held until its old keys are.
    boolean held =
        entries.stream().anyMatch(entry -> !WriteMode.MIRROR.word().equals(entry.contents().mode()))
            && pending.stream().anyMatch(column -> key.contains(column.mirrorName()));
    boolean renewed = !stale && pending.stream().allMatch(column -> column.until() != 0);
    return held || renewed || !canSnapshot ? Step.REWRITE : Step.SNAPSHOT;
  }

  public Outcome keepVersions() throws StoreException {
    return commit(List.of(), entry -> entry.transforms().keepingVersions(entry.progress().seq()));
  }

  public Outcome approve() throws StoreException {
    return commit(
        List.of(),
        entry ->
            entry
                .transforms()
                .map(column -> column.stage() == Stage.UNFIT ? column.at(Stage.APPROVED) : column));
  }

  public Outcome rewrite(Masks masks) throws StoreException {
    boolean exists = store.exists(state.id());
    List<CellRewrite> cells = new ArrayList<>();
    Set<String> done = new HashSet<>();
    boolean erasesLiveRows = false;
    for (HiddenColumn column : pending) {
      // Several partitions can each have recorded it.
      if (exists && done.add(column.name())) {
        UnaryOperator<String> mask =
            MaskedValues.givesText(column.label()) ? masks.of(column).orElse(null) : null;
        cells.addAll(cellsOf(new ValueRewrite(column, mask, key.contains(column.mirrorName()))));
        boolean erases =
            !column.isExcluded()
                && !column.label().equals("null")
                && (mask == null || !column.earlier().isEmpty());
        erasesLiveRows |= erases && column.until() == 0;
      }
    }
    boolean stale = erasesLiveRows;
    return commit(
        cells,
        entry -> {
          TransformState next = entry.transforms().map(column -> column.at(Stage.DONE));
          return stale ? next.staleAt(entry.progress().seq()) : next;
        });
  }

  private List<CellRewrite> cellsOf(ValueRewrite values) {
    HiddenColumn column = values.column();
    String name = column.mirrorName();
    if (values.inKey() && values.mask() == null) {
      throw new TableBlockedException(
          FaultKind.REWRITE_DUE,
          null,
          "Cannot erase %s in the mirror %s, since it is in the key."
              .formatted(column.name(), state.id()),
          Remedy.of(RemedyStep.manual("give its mask's secret")));
    }
    Predicate<String> named =
        column.isExcluded() ? column.name()::equalsIgnoreCase : column.name()::equals;
    CellRewrite rescued =
        new CellRewrite.Replace(
            MetadataColumns.RESCUED,
            Kind.JSON,
            (object, seq, deleted) ->
                RescuedMember.map(object, named, text -> values.apply(text, seq, deleted)));
    if (name.equals(MetadataColumns.RESCUED)) {
      return List.of(rescued);
    } else if (MaskedValues.givesText(column.label())) {
      return List.of(new CellRewrite.Replace(name, Kind.STRING, values::apply), rescued);
    }
    long below = column.label().startsWith(MaskHeader.DERIVED) ? column.since() : Long.MAX_VALUE;
    long deletedUpTo = column.until() == 0 ? Long.MAX_VALUE : column.until();
    return List.of(new CellRewrite.Erase(name, below, deletedUpTo), rescued);
  }

  /** A block that was for a hidden column ends here, and the sink records any other again. */
  private Outcome commit(List<CellRewrite> cells, Function<LedgerEntry, TransformState> change)
      throws StoreException {
    List<LedgerEntry> next = new ArrayList<>();
    for (LedgerEntry entry : entries) {
      TransformState transforms = change.apply(entry);
      next.add(
          entry.status().is(LedgerStatus.BLOCKED)
              ? entry.next().transforms(transforms).status(null).build()
              : entry.next(transforms));
    }
    return store.rewrite(state, cells, next);
  }
}
