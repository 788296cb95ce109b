package io.rowtide.sink.store.jdbc;

import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.CellRewrite;
import io.rowtide.sink.store.IndexStore;
import io.rowtide.sink.store.InspectableStore;
import io.rowtide.sink.store.MirrorRows;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.Outcome;
import io.rowtide.sink.store.RowPredicate;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.TargetRemedy;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.store.Writes;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import io.rowtide.sink.store.jdbc.ledger.LedgerStatements;
import io.rowtide.sink.store.jdbc.ledger.LedgerTables;
import io.rowtide.sink.store.jdbc.ledger.SchemaVersions;
import io.rowtide.sink.store.jdbc.write.CellMoves;
import io.rowtide.sink.store.jdbc.write.CellUpdates;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Mirrors as tables of a SQL database. Each call is a transaction, and only a commit is kept. */
final class JdbcMirrorStore implements InspectableStore {
  private static final Logger log = LoggerFactory.getLogger(JdbcMirrorStore.class);

  interface Work<T> {
    T run() throws SQLException;
  }

  private final TargetSession session;
  private final Optional<ConnectionWatchdog> watchdog;
  private final Settings settings;
  private final Map<TableId, MirrorTransactions> writers = new HashMap<>();
  private final Set<List<String>> currentLedgers;
  private final Optional<Shard> shard;

  /** An embedded database has no watchdog. */
  JdbcMirrorStore(TargetSession session, @Nullable ConnectionWatchdog watchdog, Settings settings) {
    this.session = session;
    this.watchdog = Optional.ofNullable(watchdog);
    this.settings = settings;
    currentLedgers = new HashSet<>();
    shard = Optional.empty();
  }

  private JdbcMirrorStore(JdbcMirrorStore other, Optional<Shard> shard) {
    session = other.session;
    watchdog = other.watchdog;
    settings = other.settings;
    currentLedgers = other.currentLedgers;
    this.shard = shard;
  }

  static StoreException translate(Database database, SQLException failure) {
    return new StoreException(
        database.isTransient(failure)
            ? StoreException.Reason.OUTAGE
            : StoreException.Reason.REFUSED,
        database.describe(failure));
  }

  @Override
  public NamingRules names() {
    return session.dialect().names();
  }

  @Override
  public TypeRules types() {
    return session.dialect().types();
  }

  @Override
  public InspectableStore forShard(Optional<Shard> other) {
    return other.equals(shard) ? this : new JdbcMirrorStore(this, other);
  }

  @Override
  public List<String> statements(TargetRemedy remedy) {
    if (remedy instanceof TargetRemedy.HandOver handOver) {
      return List.of(new LedgerStatements(session, handOver.mirror(), shard).handOver());
    } else if (remedy instanceof TargetRemedy.Reassign reassign) {
      return List.of(
          new LedgerStatements(session, reassign.mirror(), shard).reassign(reassign.stream()));
    } else if (remedy instanceof TargetRemedy.MoveCells cells) {
      return List.of(
          new CellMoves(cells.mirror(), cells.shard(), cells.moves()).script(session.sql()));
    }
    AlterationPlan plan = (AlterationPlan) remedy;
    List<String> statements = new ArrayList<>();
    try {
      statements.addAll(transact(() -> IndexStatements.clearingWayFor(plan, session)));
    } catch (StoreException failure) {
      // The next try at the table words its remedy again.
      log.debug("Cannot list the mirror's indexes: {}", failure.getMessage());
    }
    statements.addAll(AlterStatements.of(plan, session.sql()));
    return statements;
  }

  @Override
  public List<String> ledgerStatements(String schema) throws StoreException {
    return transact(() -> new LedgerTables(schema).pending(session));
  }

  @Override
  public Optional<IndexStore> indexes() {
    return session.dialect().indexes().map(dialect -> new JdbcIndexStore(this, session, dialect));
  }

  @Override
  public String quote(TableId table) {
    return session.quote(table);
  }

  @Override
  public Optional<String> currentSchema() throws StoreException {
    return transact(session.catalog()::currentSchema);
  }

  @Override
  public List<LedgerEntry> ledger(@Nullable String schema) throws StoreException {
    if (schema != null) {
      return transact(() -> LedgerStatements.readAll(session, schema));
    }
    List<LedgerEntry> entries = new ArrayList<>();
    for (String each : transact(() -> LedgerTables.schemas(session))) {
      try {
        entries.addAll(ledger(each));
      } catch (StoreException failure) {
        // A ledger that the user cannot read is another sink's.
        if (failure.isTransient()) {
          throw failure;
        }
      }
    }
    return entries;
  }

  @Override
  public MirrorState recorded(TableId mirror) throws StoreException {
    return transact(() -> read(mirror, false));
  }

  @Override
  public MirrorState state(TableId mirror) throws StoreException {
    return transact(() -> read(mirror, true));
  }

  @Override
  public void checkWritable() throws StoreException {
    List<String> problems = transact(session.dialect()::serverProblems);
    if (!problems.isEmpty()) {
      throw new StoreException(StoreException.Reason.OUTAGE, String.join(" ", problems));
    }
  }

  @Override
  public MirrorState open(TableId mirror) throws StoreException {
    writers.remove(mirror);
    return transact(
        () -> {
          new LedgerTables(mirror.schema()).ensure(session, currentLedgers);
          MirrorState state = read(mirror, true);
          writer(mirror).dropUnusedRefresh(state);
          return state;
        });
  }

  @Override
  public boolean exists(TableId mirror) throws StoreException {
    return transact(() -> session.exists(mirror));
  }

  @Override
  public boolean hasRow(TableId mirror, RowPredicate filter) throws StoreException {
    return transact(() -> RowFilters.hasRow(session, mirror, shard, filter));
  }

  @Override
  public Outcome alter(MirrorState expected, LedgerEntry holder, AlterationPlan plan)
      throws StoreException {
    return transact(
        () -> new PlanRunner(session, writer(expected.id()), plan).run(expected, holder));
  }

  @Override
  public Outcome commit(MirrorState expected, Writes writes) throws StoreException {
    return transact(() -> writer(expected.id()).commit(expected, writes));
  }

  @Override
  public Outcome rewrite(MirrorState recorded, List<CellRewrite> cells, List<LedgerEntry> entries)
      throws StoreException {
    return transact(
        () -> {
          new LedgerTables(recorded.id().schema()).ensure(session, currentLedgers);
          CellUpdates.apply(session, recorded.id(), shard, cells);
          return writer(recorded.id()).commit(recorded, Writes.of(entries));
        });
  }

  @Override
  public MirrorRows read(TargetTable table, MirrorSchema schema, boolean empty) {
    return new JdbcMirrorRows(session, table, schema, settings, empty);
  }

  @Override
  public void check(TargetTable table, MirrorSchema schema, boolean isNew) throws StoreException {
    transact(
        () -> {
          TableChecks.check(session, table, schema, isNew);
          return true;
        });
  }

  @Override
  public Optional<List<String>> captureObjects(TableId table, SourceInfo origin)
      throws StoreException {
    return transact(
        () ->
            session.catalog().mayBeSource(origin.engine(), origin.database())
                ? Optional.of(session.catalog().captureObjects(table))
                : Optional.empty());
  }

  @Override
  public void close() {
    watchdog.ifPresent(ConnectionWatchdog::close);
    try {
      session.close();
    } catch (SQLException failure) {
      log.debug("The connection did not close cleanly: {}", session.database().describe(failure));
    }
  }

  /** In this order, whatever changes in between fails the next compare-and-set. */
  private MirrorState read(TableId mirror, boolean withTable) throws SQLException {
    LedgerStatements ledger = new LedgerStatements(session, mirror, shard);
    boolean hasLedger = session.exists(new LedgerTables(mirror.schema()).entries());
    List<LedgerEntry> entries = hasLedger ? ledger.read() : List.of();
    String fingerprint = session.fingerprint(mirror);
    TargetTable table = withTable ? session.catalog().inspect(mirror).orElse(null) : null;
    MirrorState state =
        new MirrorState(
            mirror,
            table,
            fingerprint,
            table == null
                || !session.hasRow(mirror, shard.filter(it -> it.isColumnOf(table, names()))),
            entries,
            entries.isEmpty() ? Map.of() : new SchemaVersions(session, mirror, shard).read(),
            shard);
    // The rows may be another partition's, written just now.
    return hasLedger && state.isForeign() && !ledger.read().equals(entries)
        ? read(mirror, withTable)
        : state;
  }

  @Override
  public Optional<Fault> overdue() {
    return watchdog.flatMap(ConnectionWatchdog::overdue);
  }

  private MirrorTransactions writer(TableId mirror) {
    return writers.computeIfAbsent(
        mirror, unused -> new MirrorTransactions(session, mirror, shard, settings));
  }

  /** Rolls back whatever the work has not committed. The first failure is the one to report. */
  <T> T transact(Work<T> work) throws StoreException {
    watchdog.ifPresent(ConnectionWatchdog::beginCall);
    try {
      T result = work.run();
      if (!(result instanceof Outcome.Committed)) {
        session.connection().rollback();
      }
      return result;
    } catch (SQLException failure) {
      abandon();
      throw watchdog
          .flatMap(ConnectionWatchdog::silence)
          .map(silence -> new StoreException(StoreException.Reason.OUTAGE, silence))
          .orElseGet(() -> translate(session.database(), failure));
    } catch (RuntimeException failure) {
      abandon();
      throw failure;
    } finally {
      watchdog.ifPresent(ConnectionWatchdog::endCall);
    }
  }

  /** A connection that cannot roll back is closed, so that nothing commits its work later. */
  private void abandon() {
    try {
      session.connection().rollback();
    } catch (SQLException failure) {
      close();
    }
  }
}
