package io.rowtide.sink;

import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.FaultEntries;
import io.rowtide.sink.apply.MirrorOwnership;
import io.rowtide.sink.apply.MirrorPreview;
import io.rowtide.sink.apply.ShardRemoval;
import io.rowtide.sink.apply.index.DeclaredIndexes;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.masking.MirrorRewrite;
import io.rowtide.sink.masking.SinkRules;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.settings.TargetName;
import io.rowtide.sink.store.InspectableStore;
import io.rowtide.sink.store.InspectableStoreFactory;
import io.rowtide.sink.store.MirrorRows;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.Outcome;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * Reads the target of a sink's config, from outside any worker. Only a release and the steps of a
 * rewrite change it.
 */
public final class SinkInspector implements AutoCloseable {
  private interface Call<T> {
    T run() throws StoreException;
  }

  private final Settings settings;
  private final InspectableStore store;

  /** The config's secrets must be resolved. */
  public SinkInspector(Map<String, String> config) {
    this(config, Duration.ofMinutes(1));
  }

  /** It waits so long for its turn at a target that one process at a time can use. */
  public SinkInspector(Map<String, String> config, Duration patience) {
    SinkType type = SinkTypes.of(config);
    settings = new Settings(type.settings(), config);
    store = connect(type.stores(settings), patience);
  }

  private static InspectableStore connect(InspectableStoreFactory stores, Duration patience) {
    long began = System.nanoTime();
    while (true) {
      try {
        return stores.connect();
      } catch (StoreException failure) {
        if (!failure.isInUse() || System.nanoTime() - began >= patience.toNanos()) {
          throw failure.unchecked();
        }
      }
    }
  }

  /** Whether a JDBC URL, in any letter case, is of an engine that the sink knows. */
  public static boolean hasEngineFor(String url) {
    return TargetEngines.hasScheme(url.toLowerCase(Locale.ROOT));
  }

  /** Any database of an engine that the sink knows. */
  public static Database database(Login login) {
    return TargetEngines.of(login).database();
  }

  public TableId mirrorOf(TableId table, String topic) {
    return read(() -> MirrorOwnership.mirrorOf(store, settings, table, topic));
  }

  /** A table's value in a shared mirror; empty if its mirror is its own. */
  public String shardOf(TableId table, String topic) {
    return Shard.of(settings, table, topic).map(Shard::value).orElse(StreamPartition.SOLE);
  }

  public boolean exists(TableId table) {
    return read(() -> store.exists(table));
  }

  /** A table's name, as the target's SQL has it. */
  public String quote(TableId table) {
    return store.quote(table);
  }

  /**
   * The DDL that the sink would run for events of this shape; none if the mirror fits.
   *
   * @throws TableBlockedException with what a person must do first
   */
  public List<String> ddl(Shape shape, String topic) {
    return read(() -> new MirrorPreview(store, settings, shape, topic).ddl());
  }

  /** The DDL that the sink would run for the ledger, before it writes to a mirror in a schema. */
  public List<String> ledgerDdl(String schema) {
    return read(() -> store.ledgerStatements(schema));
  }

  /** Throws {@link TableBlockedException} if the mirror's name is taken by a user's own table. */
  public void refuseForeignTable(Shape shape, String topic) {
    read(() -> new MirrorPreview(store, settings, shape, topic)).refuseForeignTable();
  }

  /** See {@link InspectableStore#run}. */
  public void run(List<String> statements) {
    try {
      store.run(statements);
    } catch (StoreException failure) {
      throw new ConnectException("The statements have failed: " + failure.getMessage());
    }
  }

  /** The entries of every ledger that holds a mirror of these tables, or of any by default. */
  public List<LedgerSummary> ledger(Collection<TableId> tables) {
    Set<String> schemas = new TreeSet<>();
    TargetName usual = settings.get(SinkSettings.TARGET_TABLE);
    if (usual.hasFixedSchema()) {
      schemas.add(usual.schema());
    }
    tables.forEach(table -> schemas.add(named(table, "").schema()));
    return read(
        () -> {
          Set<String> actual = new TreeSet<>();
          for (String schema : schemas) {
            MirrorOwnership.schemaOf(store, schema).ifPresent(actual::add);
          }
          List<LedgerEntry> entries = new ArrayList<>();
          for (String schema : actual) {
            entries.addAll(store.ledger(schema));
          }
          FaultEntries faults = new FaultEntries(settings);
          return LedgerSummary.of(
              entries.stream().filter(this::isOurs).toList(),
              entries.stream()
                  .filter(entry -> faults.isOnlyFault(entry) || faults.isWarning(entry))
                  .toList());
        });
  }

  /**
   * Gives a mirror the indexes that the config asks for, or waits for the session that is doing so.
   * The inspector is then fit only for more of the same.
   */
  public void buildIndexes(LedgerSummary entry) {
    try {
      DeclaredIndexes.build(storeOf(entry), settings, entry.source(), entry.mirror());
    } catch (StoreException failure) {
      throw new ConnectException(
          "Cannot build the indexes of %s: %s".formatted(entry.mirror(), failure.getMessage()));
    }
  }

  /** The {@code _seq} of the last event that a table's mirror has had of it; zero if none. */
  public long lastSeq(TableId mirror, TableId table, String topic) {
    return read(() -> store.forShard(Shard.of(settings, table, topic)).recorded(mirror))
        .entries()
        .stream()
        .mapToLong(entry -> entry.progress().seq())
        .max()
        .orElse(0);
  }

  /**
   * Lets an orphaned mirror go: its table and rows stay, and {@link #ledger} no longer lists it.
   * The caller knows that its table is gone, which the ledger may not have heard. Returns false,
   * and changes nothing, if the mirror has had an event since its entry was read.
   */
  public boolean release(LedgerSummary entry) {
    MirrorState state = recorded(entry);
    boolean quiet = state.entries().stream().anyMatch(each -> each.progress().seq() == entry.seq());
    if (quiet) {
      // The entries stay, so that a replay of the topic is still known for one.
      replaceEntries(entry, state, LedgerEntry::released);
    }
    return quiet;
  }

  /**
   * Has the sink stop looking at the mirror of a table that its source no longer chooses. The
   * mirror may then be dropped, and is the sink's again if the table comes back.
   */
  public void stopWatching(LedgerSummary entry) {
    replaceEntries(
        entry, recorded(entry), each -> each.next().status(LedgerStatus.released()).build());
  }

  /** The values of the released shards that still have rows in an entry's mirror. */
  public List<String> releasedShards(LedgerSummary entry) {
    Shard own = Shard.of(settings, entry.source(), entry.topic()).orElse(null);
    return own == null
        ? List.of()
        : read(() -> ShardRemoval.releasedBeside(store, entry.mirror(), own));
  }

  /** Deletes a shard's rows, and releases it. No sink may be reading its topic any more. */
  public void deleteShard(LedgerSummary entry) {
    Shard shard = Shard.of(settings, entry.source(), entry.topic()).orElseThrow();
    write(() -> ShardRemoval.delete(store, entry.mirror(), shard));
  }

  /** What a mirror needs, to have no row from other transforms than the present ones. */
  public MirrorRewrite.Step rewriteStep(LedgerSummary entry, boolean canSnapshot) {
    return rewriteOf(entry).next(canSnapshot);
  }

  /** Whether the sink has started with its present transforms, and judged this mirror by them. */
  public boolean knowsTransforms(LedgerSummary entry) {
    String present = new SinkRules(settings).describe(entry.source(), entry.topic());
    return recorded(entry).entries().stream()
        .allMatch(each -> each.progress().isNone() || present.equals(each.transforms().rules()));
  }

  /** Lets the sink retype or drop a mirror's hidden columns. It must be stopped. */
  public void approveRewrite(LedgerSummary entry) {
    write(rewriteOf(entry)::approve);
  }

  /** Lets a mirror keep old rows that another's transform never saw. The sink must be stopped. */
  public void keepVersions(LedgerSummary entry) {
    write(rewriteOf(entry)::keepVersions);
  }

  /** Masks or erases a mirror's older values, and names their columns. The sink must be stopped. */
  public List<String> rewrite(LedgerSummary entry, MirrorRewrite.Masks masks) {
    MirrorRewrite rewrite = rewriteOf(entry);
    write(() -> rewrite.rewrite(masks));
    return rewrite.columns();
  }

  /** A mirror's shapes, from the first on. */
  public List<List<SchemaColumn>> versions(LedgerSummary entry) {
    return IntStream.rangeClosed(1, entry.schemaVersion())
        .mapToObj(recorded(entry)::shape)
        .toList();
  }

  /**
   * A mirror, to compare with rows of this shape.
   *
   * @throws TableBlockedException if it is missing, or lacks a column
   */
  public MirrorRows rows(Shape shape, String topic) {
    return read(() -> new MirrorPreview(store, settings, shape, topic).rows());
  }

  /** Another sink may mirror the same topic into the same schema, under another name. */
  private boolean isOurs(LedgerEntry entry) {
    TableId named = named(entry.stream().table(), entry.stream().topic());
    boolean mayBeRouted = !named.equals(named(entry.stream().table(), ""));
    return !store.names().isReserved(entry.mirror().name())
        && Shard.named(settings, entry.stream()).equals(entry.stream())
        && (mayBeRouted || store.names().isOf(entry, named.name()));
  }

  private TableId named(TableId table, String topic) {
    return settings.get(SinkSettings.TARGET_TABLE, table).resolve(table, topic);
  }

  private InspectableStore storeOf(LedgerSummary entry) {
    return store.forShard(Shard.of(settings, entry.source(), entry.topic()));
  }

  private MirrorState recorded(LedgerSummary entry) {
    return read(() -> storeOf(entry).recorded(entry.mirror()));
  }

  private MirrorRewrite rewriteOf(LedgerSummary entry) {
    return read(() -> new MirrorRewrite(storeOf(entry), entry.mirror()));
  }

  private void replaceEntries(
      LedgerSummary entry, MirrorState state, UnaryOperator<LedgerEntry> next) {
    write(
        () ->
            storeOf(entry).rewrite(state, List.of(), state.entries().stream().map(next).toList()));
  }

  private static void write(Call<Outcome> call) {
    if (!read(call).isCommitted()) {
      throw new ConnectException(
          "A sink has just written to that mirror, so nothing was changed. Try again.");
    }
  }

  private static <T> T read(Call<T> call) {
    try {
      return call.run();
    } catch (StoreException failure) {
      throw failure.unchecked();
    }
  }

  @Override
  public void close() {
    store.close();
  }
}
