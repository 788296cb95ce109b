package io.rowtide.sink.hide;

import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.apply.drift.OwnColumns;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.ledger.Counts;
import io.rowtide.sink.ledger.Entry;
import io.rowtide.sink.ledger.HiddenColumn;
import io.rowtide.sink.ledger.HiddenColumn.Stage;
import io.rowtide.sink.ledger.Ledger;
import io.rowtide.sink.ledger.Outdated;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.ledger.SchemaVersions;
import io.rowtide.sink.ledger.Status;
import io.rowtide.sink.ledger.TransformState;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.Session;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import java.sql.SQLException;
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

  private final Session session;
  private final TableId mirror;
  private final Ledger ledger;
  private final List<Entry> entries;
  private final List<HiddenColumn> pending;
  private final Set<String> key = new HashSet<>();

  public MirrorRewrite(Session session, TableId mirror) throws SQLException {
    this.session = session;
    this.mirror = mirror;
    ledger = new Ledger(session, mirror);
    entries = ledger.read();
    pending = entries.stream().flatMap(entry -> entry.transforms().pending().stream()).toList();
    int version = entries.stream().mapToInt(Entry::schemaVersion).max().orElse(0);
    if (!pending.isEmpty()) {
      new SchemaVersions(session, mirror)
          .read(version).stream()
              .filter(SchemaColumn::inKey)
              .forEach(column -> key.add(column.mirrorName()));
    }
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

  public void keepVersions() throws SQLException, Outdated {
    commit(entry -> entry.transforms().keepingVersions(entry.progress().seq()));
  }

  public void approve() throws SQLException, Outdated {
    commit(
        entry ->
            entry
                .transforms()
                .map(column -> column.stage() == Stage.UNFIT ? column.at(Stage.APPROVED) : column));
  }

  public void rewrite(Masks masks) throws SQLException, Outdated {
    Optional<TargetTable> table = session.dialect().catalog().inspect(mirror);
    Set<String> done = new HashSet<>();
    boolean erasesLiveRows = false;
    for (HiddenColumn column : pending) {
      // Several partitions can each have recorded it.
      if (table.isPresent() && done.add(column.name())) {
        UnaryOperator<String> mask =
            MaskedValues.givesText(column.label()) ? masks.of(column).orElse(null) : null;
        rewrite(table.get(), new ValueRewrite(column, mask, key.contains(column.mirrorName())));
        boolean erases =
            !column.isExcluded()
                && !column.label().equals("null")
                && (mask == null || !column.earlier().isEmpty());
        erasesLiveRows |= erases && column.until() == 0;
      }
    }
    boolean stale = erasesLiveRows;
    commit(
        entry -> {
          TransformState state = entry.transforms().map(column -> column.at(Stage.DONE));
          return stale ? state.staleAt(entry.progress().seq()) : state;
        });
  }

  private void rewrite(TargetTable table, ValueRewrite values) throws SQLException {
    HiddenColumn column = values.column();
    CellUpdates cells = new CellUpdates(session, table);
    NamingRules names = session.dialect().names();
    Optional<String> stored =
        table.columns().keySet().stream()
            .filter(
                name ->
                    !name.equals(OwnColumns.RESCUED)
                        && names
                            .columnIdentity(name)
                            .equals(names.columnIdentity(column.mirrorName())))
            .findAny();
    if (values.inKey() && values.mask() == null) {
      throw new Blocked(
          "Cannot erase %s in the mirror %s, since it is in the key. Give its mask's secret."
              .formatted(column.name(), mirror));
    } else if (stored.isPresent() && MaskedValues.givesText(column.label())) {
      cells.apply(stored.get(), Kind.STRING, values::apply);
    } else if (stored.isPresent() && column.label().startsWith(MaskHeader.DERIVED)) {
      cells.erase(
          stored.get(),
          "_seq IS NULL OR _seq < ? OR (_op = 'D' AND _seq <= ?)",
          column.since(),
          column.until() == 0 ? Long.MAX_VALUE : column.until());
    } else if (stored.isPresent()) {
      cells.erase(stored.get(), Statements.ALWAYS);
    }
    if (table.columns().containsKey(OwnColumns.RESCUED)) {
      Predicate<String> named =
          column.isExcluded() ? column.name()::equalsIgnoreCase : column.name()::equals;
      cells.apply(
          OwnColumns.RESCUED,
          Kind.JSON,
          (object, seq, deleted) ->
              RescuedMember.map(object, named, text -> values.apply(text, seq, deleted)));
    }
  }

  /** A block that was for a hidden column ends here, and the sink records any other again. */
  private void commit(Function<Entry, TransformState> change) throws SQLException, Outdated {
    String fingerprint = session.fingerprint(mirror);
    for (Entry entry : entries) {
      Entry next = entry.next(change.apply(entry));
      ledger.compareAndSet(
          entry,
          entry.status().is(Status.BLOCKED) ? next.showing(null) : next,
          Counts.NONE,
          fingerprint);
    }
    session.connection().commit();
  }
}
