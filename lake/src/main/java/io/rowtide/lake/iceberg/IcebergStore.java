package io.rowtide.lake.iceberg;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.iceberg.catalog.LakeCatalog;
import io.rowtide.lake.iceberg.catalog.NamespaceLedger;
import io.rowtide.lake.iceberg.catalog.StreamRecord;
import io.rowtide.lake.iceberg.catalog.TableVersion;
import io.rowtide.lake.iceberg.ddl.ScriptRunner;
import io.rowtide.lake.iceberg.ddl.TableAlteration;
import io.rowtide.lake.iceberg.ddl.TableChange;
import io.rowtide.lake.iceberg.ddl.TableChanges;
import io.rowtide.lake.iceberg.ddl.TableLayout;
import io.rowtide.lake.iceberg.settings.IcebergSettings;
import io.rowtide.lake.iceberg.upkeep.SnapshotExpiry;
import io.rowtide.lake.storage.LakeFailures;
import io.rowtide.lake.type.LakeColumns;
import io.rowtide.lake.type.LakeTypeRules;
import io.rowtide.lake.verify.ScannedRows;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.store.Alteration;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.CellRewrite;
import io.rowtide.sink.store.ColumnMappings;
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
import io.rowtide.sink.store.UpkeepReport;
import io.rowtide.sink.store.Writes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Mirrors as the tables of an Iceberg catalog. */
final class IcebergStore implements InspectableStore {
  private static final Logger log = LoggerFactory.getLogger(IcebergStore.class);
  private static final NamingRules NAMES =
      new NamingRules(255, Set.of(NamingRules.Rule.CASELESS_COLUMNS), LakeColumns.RESERVED);
  private static final TypeRules TYPES = new LakeTypeRules();
  static final String DEFAULT_NAMESPACE = "mirror";

  /** What the stores of a connection's shards have in common. */
  private record Shared(
      LakeCatalog catalog,
      Settings settings,
      LakeFailures failures,
      TableUpkeep upkeep,
      Map<List<Object>, MirrorFiles> files,
      List<ScannedRows> readers) {}

  private final Shared shared;
  private final LakeCatalog catalog;
  private final Optional<Shard> shard;

  IcebergStore(LakeCatalog catalog, Settings settings, LakeFailures failures) {
    this(
        new Shared(
            catalog,
            settings,
            failures,
            new TableUpkeep(catalog, settings, failures),
            new HashMap<>(),
            new ArrayList<>()),
        Optional.empty());
  }

  private IcebergStore(Shared shared, Optional<Shard> shard) {
    this.shared = shared;
    this.shard = shard;
    catalog = shared.catalog;
  }

  /** An entry that only records a fault has no table. */
  static @Nullable TableVersion load(LakeCatalog catalog, TableId mirror) {
    return NAMES.isReserved(mirror.name()) ? null : catalog.load(mirror);
  }

  @Override
  public NamingRules names() {
    return NAMES;
  }

  @Override
  public TypeRules types() {
    return TYPES;
  }

  @Override
  public InspectableStore forShard(Optional<Shard> other) {
    return other.equals(shard) ? this : new IcebergStore(shared, other);
  }

  @Override
  public List<String> statements(TargetRemedy remedy) {
    return remedy instanceof AlterationPlan plan && plan.has(Alteration.Action.CREATE_TABLE)
        ? TableLayout.ofNew(plan.schema(), shared.settings).statements(plan.table().id())
        : TableChanges.of(remedy, stream()).stream().map(TableChange::sql).toList();
  }

  @Override
  public List<String> ledgerStatements(String schema) throws StoreException {
    return call(() -> new NamespaceLedger(catalog, schema).exists())
        ? List.of()
        : List.of(
            "CREATE NAMESPACE IF NOT EXISTS " + TableChange.quote(schema),
            "CREATE TABLE %s (`unused` string) USING iceberg"
                .formatted(quote(new TableId(schema, NamingRules.LEDGER))));
  }

  @Override
  public void run(List<String> statements) throws StoreException {
    call(() -> new ScriptRunner(catalog).run(statements));
  }

  @Override
  public String quote(TableId table) {
    return TableChange.quote(table);
  }

  @Override
  public Optional<String> currentSchema() {
    return Optional.of(DEFAULT_NAMESPACE);
  }

  @Override
  public List<LedgerEntry> ledger(@Nullable String schema) throws StoreException {
    return call(() -> new LedgerReader(catalog, shared.failures).read(schema));
  }

  @Override
  public void checkWritable() throws StoreException {
    call(
        () -> {
          catalog.ping();
          return true;
        });
  }

  @Override
  public MirrorState state(TableId mirror) throws StoreException {
    return call(() -> read(mirror, true, false));
  }

  @Override
  public MirrorState recorded(TableId mirror) throws StoreException {
    return call(() -> read(mirror, false, false));
  }

  @Override
  public MirrorState open(TableId mirror) throws StoreException {
    return call(() -> read(mirror, true, true));
  }

  @Override
  public boolean exists(TableId mirror) throws StoreException {
    return call(() -> load(catalog, mirror) != null);
  }

  @Override
  public boolean hasRow(TableId mirror, RowPredicate filter) throws StoreException {
    return call(() -> hasRow(load(catalog, mirror), filter));
  }

  @Override
  public Outcome alter(MirrorState expected, LedgerEntry holder, AlterationPlan plan)
      throws StoreException {
    return call(() -> new AlterationCommit(catalog, shared.settings).run(expected, holder, plan))
        ? new Outcome.Committed(expected)
        : new Outcome.Conflict();
  }

  @Override
  public Outcome commit(MirrorState expected, Writes writes) throws StoreException {
    if (expected.isOwned() || writes.rows() != null) {
      shared.upkeep.written(expected.id(), shard, filesOf(expected.id()), writes.rows() != null);
    }
    return call(
        new MirrorCommit(
                catalog, shared.settings, filesOf(expected.id()), expected, writes, List.of())
            ::run);
  }

  @Override
  public Outcome rewrite(MirrorState recorded, List<CellRewrite> cells, List<LedgerEntry> entries)
      throws StoreException {
    return call(
        () -> {
          Outcome outcome =
              new MirrorCommit(
                      catalog,
                      shared.settings,
                      filesOf(recorded.id()),
                      recorded,
                      Writes.of(entries),
                      cells)
                  .run();
          if (outcome.isCommitted() && !SnapshotExpiry.purge(catalog, recorded.id())) {
            throw new ConnectException(SnapshotExpiry.unpurged(recorded.id()));
          }
          return outcome;
        });
  }

  @Override
  public MirrorRows read(TargetTable table, MirrorSchema schema, boolean empty) {
    Supplier<TableVersion> version =
        () ->
            Optional.ofNullable(load(catalog, table.id()))
                .orElseThrow(
                    () ->
                        new ConnectException(
                            "The mirror %s has been dropped.".formatted(table.id())));
    ScannedRows rows =
        new ScannedRows(
            table.id(),
            version.get().schema(),
            ColumnMappings.of(schema, shared.settings),
            () -> List.copyOf(filesOf(table.id()).list(version.get())),
            shared.failures);
    shared.readers.add(rows);
    return rows;
  }

  @Override
  public void maintain(boolean behind) {
    shared.upkeep.run(behind);
  }

  @Override
  public Optional<UpkeepReport> watchUpkeep(TableId mirror) {
    return shared.upkeep.watch(mirror, shard, filesOf(mirror));
  }

  @Override
  public void close() {
    shared.readers.forEach(ScannedRows::close);
    try {
      catalog.close();
    } catch (IOException | RuntimeException failure) {
      log.debug(
          "The catalog did not close cleanly: {}", shared.failures.translate(failure).getMessage());
    }
  }

  private MirrorState read(TableId mirror, boolean withTable, boolean opens) {
    TableVersion version = load(catalog, mirror);
    if (opens && version != null && TableAlteration.takeKeyOrder(catalog, version)) {
      version = load(catalog, mirror);
    }
    NamespaceLedger ledger = new NamespaceLedger(catalog, mirror.schema());
    Map<String, StreamRecord> records = ledger.read(mirror, version, shard);
    if (opens && version != null) {
      ledger.keepCopies(mirror, records);
    }
    return new MirrorState(
        mirror,
        version == null || !withTable ? null : describe(mirror, version.schema()),
        version == null ? "" : version.fingerprint(),
        !withTable || !hasRow(version, RowPredicate.ANY),
        LedgerReader.entriesOf(records),
        records.getOrDefault(stream(), StreamRecord.EMPTY).ledger().shapes(),
        shard);
  }

  private boolean hasRow(@Nullable TableVersion version, RowPredicate filter) {
    return version != null
        && filesOf(version.id())
            .hasRow(version.schema(), filesOf(version.id()).list(version), filter);
  }

  private static TargetTable describe(TableId id, Schema schema) {
    Map<String, TargetTable.Column> columns = new LinkedHashMap<>();
    for (Types.NestedField field : schema.columns()) {
      columns.put(
          LakeColumns.known(field.name()),
          new TargetTable.Column(field.type().toString(), "", field.isRequired()));
    }
    Set<String> key = schema.identifierFieldNames();
    return new TargetTable(
        id, columns, key.isEmpty() ? List.of() : List.of(new TargetTable.Key("", key, true)));
  }

  private String stream() {
    return shard.map(Shard::value).orElse(StreamPartition.SOLE);
  }

  private MirrorFiles filesOf(TableId mirror) {
    return shared.files.computeIfAbsent(
        List.of(mirror, shard),
        unused ->
            new MirrorFiles(
                shard,
                IcebergSettings.indexFolder(shared.settings)
                    .resolve(
                        "iceberg-"
                            + Digest.hex(
                                16,
                                catalog.config().identity(),
                                mirror.schema(),
                                mirror.name(),
                                stream()))));
  }

  private <T> T call(Supplier<T> work) throws StoreException {
    try {
      return work.get();
    } catch (ConnectException worded) {
      throw worded;
    } catch (RuntimeException failure) {
      log.debug("Iceberg has failed, at {}", List.of(failure.getStackTrace()));
      throw shared.failures.translate(failure);
    }
  }
}
