package io.rowtide.sink.store;

import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.fault.Fault;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.LedgerEntry;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A connection to a target that keeps mirrors. One thread uses it at a time. Each call is a
 * transaction of its own.
 *
 * <p>A store only carries out what it is given. It must commit rows and ledger entries together,
 * and only if the entries and the mirror's columns are still as the caller read them.
 */
public interface MirrorStore extends AutoCloseable {
  NamingRules names();

  TypeRules types();

  /**
   * The same connection, for one shard of each mirror that it is asked about: it reads and writes
   * only that shard's rows, entries and shapes. Several tasks may each be writing a shard of one
   * mirror, and altering it. With no shard, it is for whole mirrors.
   */
  MirrorStore forShard(Optional<Shard> shard);

  /** The statements that a message offers for a remedy. */
  List<String> statements(TargetRemedy remedy);

  /** A fault, with only remedies that can be carried out on this kind of store. */
  default Fault reword(Fault fault) {
    return fault;
  }

  /** Where a mirror goes whose name has no schema; empty if the store has no such place. */
  Optional<String> currentSchema() throws StoreException;

  /** The ledger entries of a schema's mirrors. For null, those of every schema that can be read. */
  List<LedgerEntry> ledger(@Nullable String schema) throws StoreException;

  /** Reads a mirror's columns and ledger entries, and changes nothing. */
  MirrorState state(TableId mirror) throws StoreException;

  /** The same for a caller that needs only the ledger, so that the table may be left unread. */
  default MirrorState recorded(TableId mirror) throws StoreException {
    return state(mirror);
  }

  /** Throws if the target as a whole takes no writes now, as a replica does not. */
  default void checkWritable() throws StoreException {}

  /** The call that is under way, if it has lasted too long. Any thread may ask. */
  default Optional<Fault> overdue() {
    return Optional.empty();
  }

  /** Reads a mirror's state before writing. A store makes or migrates its ledger here. */
  default MirrorState open(TableId mirror) throws StoreException {
    return state(mirror);
  }

  default boolean exists(TableId mirror) throws StoreException {
    return state(mirror).table() != null;
  }

  /** Whether a mirror, which must exist, has a row that passes a filter. */
  boolean hasRow(TableId mirror, RowPredicate filter) throws StoreException;

  /**
   * Creates or alters a mirror, provided that a ledger entry is still as given. The caller then
   * reads the state again.
   */
  Outcome alter(MirrorState expected, LedgerEntry holder, AlterationPlan plan)
      throws StoreException;

  /** Applies all of the writes, or none. */
  Outcome commit(MirrorState expected, Writes writes) throws StoreException;

  /**
   * Throws {@link TableBlockedException} if a table could not be a mirror for a reason that only
   * this kind of store has, such as a foreign key that cascades.
   *
   * @param isNew whether the sink has yet to write to the table
   */
  default void check(TargetTable table, MirrorSchema schema, boolean isNew) throws StoreException {}

  /**
   * Tidies the mirrors that this connection has written, for a short while, and changes no row's
   * values. The sink calls it between commits. A failure is no reason to stop writing.
   *
   * @param behind whether changes are waiting, so that only what is urgent should be done
   */
  default void maintain(boolean behind) {}

  /**
   * Has {@link #maintain} tidy a mirror even if it is not written, and says how that has gone.
   * Empty until this connection knows.
   */
  default Optional<UpkeepReport> watchUpkeep(TableId mirror) {
    return Optional.empty();
  }

  /** Empty if the sink can make no indexes in this store. */
  default Optional<IndexStore> indexes() {
    return Optional.empty();
  }

  /**
   * The names of the slots and triggers through which Rowtide may be capturing a table; empty if
   * this store cannot be the database that events of that origin come from.
   */
  default Optional<List<String>> captureObjects(TableId table, SourceInfo origin)
      throws StoreException {
    return Optional.empty();
  }

  @Override
  default void close() {}
}
