package io.rowtide.sink.apply;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.Writes;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Records in the ledger that a sink holds a table. The fault goes in the mirror's own entry. Where
 * there is none, or it cannot be written, the fault has an entry of its own, which stands for no
 * mirror and is released once the fault is over. So has a warning, which holds nothing.
 */
public final class FaultEntries {
  private final Settings settings;
  private final String sink;

  public FaultEntries(Settings settings) {
    this.settings = settings;
    sink = settings.connectSetting("name");
  }

  /** Whether the fault is a wait for a statement that has locked the mirror and its entry. */
  public static boolean locksMirror(Fault fault) {
    return fault.kind() == FaultKind.LONG_WAIT;
  }

  /** Whether this sink has made an entry for a fault alone, and not released it. */
  public boolean isOnlyFault(LedgerEntry entry) {
    return entry.mirror().name().startsWith(NamingRules.FAULT_PREFIX)
        && entry.mirror().name().equals(nameFor(entry.stream()))
        && entry.status().fault().isPresent();
  }

  /** Whether an entry is that of a warning of this sink's, and has not been released. */
  public boolean isWarning(LedgerEntry entry) {
    return entry.status().isWarning()
        && entry.mirror().name().equals(warningNameFor(entry.stream()));
  }

  /** The warning that some entries have for a stream. */
  public Optional<Fault> warningOf(StreamPartition stream, List<LedgerEntry> ledger) {
    return ledger.stream()
        .filter(each -> isWarning(each) && each.stream().equals(stream))
        .findAny()
        .flatMap(each -> each.status().fault());
  }

  /** Gives an entry's mirror a warning, or takes it back. A store has only one kind of them. */
  public void warn(MirrorStore store, LedgerEntry about, Optional<LedgerStatus> warning)
      throws StoreException {
    recordAlone(
        store,
        new TableId(about.mirror().schema(), warningNameFor(about.stream())),
        about.stream(),
        warning.orElseGet(LedgerStatus::released));
  }

  /** Says that the fault is there now. After a conflict it does nothing, and the next call will. */
  public void record(
      MirrorStore store, StreamPartition stream, String routedTopic, LedgerStatus status)
      throws StoreException {
    LedgerStatus held = status.with(new LedgerStatus.Hold(sink, System.currentTimeMillis()));
    TableId mirror = mirrorOf(store, stream, routedTopic);
    if (status.fault().filter(FaultEntries::locksMirror).isPresent()
        || !recordWithMirror(store, mirror, stream, held)) {
      recordAlone(store, new TableId(mirror.schema(), nameFor(stream)), stream, held);
    }
  }

  private static void recordAlone(
      MirrorStore store, TableId own, StreamPartition stream, LedgerStatus status)
      throws StoreException {
    MirrorState state = store.open(own);
    if (state.entryOf(stream).isEmpty()) {
      store.commit(state, Writes.of(List.of(LedgerEntry.first(own, stream))));
      state = store.recorded(own);
    }
    replace(store, state, stream, entry -> entry.next().status(status).build());
  }

  /** Says that a stream is no longer blocked. */
  public void clear(MirrorStore store, StreamPartition stream, String routedTopic)
      throws StoreException {
    TableId mirror = mirrorOf(store, stream, routedTopic);
    for (TableId name : List.of(mirror, new TableId(mirror.schema(), nameFor(stream)))) {
      MirrorState state = store.recorded(name);
      Optional<LedgerEntry> entry = state.entryOf(stream);
      if (entry.isPresent() && isBlock(entry.get())) {
        replace(store, state, stream, this::cleared);
      }
    }
  }

  /** Whether {@link #clear} would change an entry. */
  public boolean isBlock(LedgerEntry entry) {
    return entry.status().is(LedgerStatus.BLOCKED) || isOnlyFault(entry);
  }

  /** Clears an entry, if it is still as it was read. */
  public void clear(MirrorStore store, LedgerEntry entry) throws StoreException {
    MirrorState state = store.recorded(entry.mirror());
    if (state.entries().contains(entry)) {
      replace(store, state, entry.stream(), this::cleared);
    }
  }

  private LedgerEntry cleared(LedgerEntry entry) {
    return isOnlyFault(entry) ? entry.released() : entry.unblocked();
  }

  /** A state that no later write would restore is left as it is. */
  private static boolean recordWithMirror(
      MirrorStore store, TableId mirror, StreamPartition stream, LedgerStatus held) {
    try {
      MirrorState state = store.recorded(mirror);
      LedgerStatus old = state.entryOf(stream).map(LedgerEntry::status).orElse(null);
      if (old == null || old.is(LedgerStatus.ORPHANED) || old.is(LedgerStatus.RELEASED)) {
        return false;
      }
      replace(store, state, stream, entry -> entry.next().status(held).build());
      return true;
    } catch (StoreException | TableBlockedException failure) {
      // Whatever is wrong with the mirror can also hide its definition, which a commit checks.
      return false;
    }
  }

  private static void replace(
      MirrorStore store, MirrorState state, StreamPartition stream, UnaryOperator<LedgerEntry> next)
      throws StoreException {
    store.commit(state, Writes.of(state.entryOf(stream).map(next).stream().toList()));
  }

  /** The name that the settings give, even if no mirror may have it. */
  private TableId mirrorOf(MirrorStore store, StreamPartition stream, String routedTopic)
      throws StoreException {
    return MirrorOwnership.named(store, settings, stream.table(), routedTopic);
  }

  private String warningNameFor(StreamPartition stream) {
    return nameFor(stream) + "_warning";
  }

  private String nameFor(StreamPartition stream) {
    return NamingRules.FAULT_PREFIX + Digest.hex(12, sink, stream.topic(), stream.table());
  }
}
