package io.rowtide.sink.apply.index;

import static io.rowtide.sink.settings.SinkSettings.INDEXES;
import static java.util.stream.Collectors.toMap;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.settings.IndexColumns;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.IndexPlan;
import io.rowtide.sink.store.IndexStore;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** The indexes that a table's settings ask for, held against the columns of its mirror. */
public final class DeclaredIndexes {
  private static final Duration LONGEST_LOCK_WAIT = Duration.ofHours(1);
  private static final Duration POLL = Duration.ofMillis(500);

  /** An index that cannot be built, and why. */
  private record Obstacle(IndexColumns index, String cause) {}

  private final TableId source;
  private final List<IndexColumns> declared;
  private final boolean forAllTables;
  private final boolean shared;
  private final IndexPlan plan;
  private final List<Obstacle> obstacles = new ArrayList<>();

  private DeclaredIndexes(
      MirrorStore store, Settings settings, TableId source, IndexedColumns columns) {
    this.source = source;
    declared = settings.get(INDEXES, source);
    forAllTables = settings.keyOf(INDEXES, source).equals(INDEXES.key());
    shared = !settings.get(SinkSettings.SHARD_COLUMN, source).isEmpty();
    Map<String, Map<String, String>> indexes = new LinkedHashMap<>();
    declared.forEach(index -> indexes.put(index.id(), resolve(index, store, columns)));
    plan = new IndexPlan(columns.mirror(), indexes);
  }

  /** For a mirror as it will be once it fits a schema. */
  public static DeclaredIndexes of(
      MirrorStore store, Settings settings, MirrorState state, MirrorSchema schema) {
    IndexedColumns columns = IndexedColumns.fitting(state, schema, store);
    return new DeclaredIndexes(store, settings, schema.shape().table(), columns);
  }

  /** For a mirror as it is now. */
  public static DeclaredIndexes of(
      MirrorStore store, Settings settings, TableId source, TableId mirror) throws StoreException {
    IndexedColumns columns = IndexedColumns.present(store.state(mirror), store.names());
    return new DeclaredIndexes(store, settings, source, columns);
  }

  /** The plan that builds nothing, and drops the indexes that are no longer wanted. */
  public static IndexPlan onlyDrops(Settings settings, TableId source, TableId mirror) {
    return new IndexPlan(
        mirror,
        settings.get(INDEXES, source).stream().collect(toMap(IndexColumns::id, index -> Map.of())));
  }

  /**
   * Builds them on the caller's thread, or waits for the session that is doing so.
   *
   * @throws TableBlockedException once the others are there, if one cannot be built
   */
  public static void build(MirrorStore store, Settings settings, TableId source, TableId mirror)
      throws StoreException {
    DeclaredIndexes declared = of(store, settings, source, mirror);
    Optional<IndexStore> indexes = store.indexes();
    while (indexes.isPresent() && !indexes.get().apply(declared.plan, LONGEST_LOCK_WAIT)) {
      LockSupport.parkNanos(POLL.toNanos());
    }
    declared.require();
  }

  /** It leaves out the indexes that cannot be built. */
  public IndexPlan plan() {
    return plan;
  }

  /** Why the plan leaves one out, if it does. */
  public Optional<Fault> obstacle() {
    return obstacles.stream().findFirst().map(this::fault);
  }

  /**
   * The plan.
   *
   * @throws TableBlockedException if it leaves out an index that cannot be built
   */
  public IndexPlan require() {
    if (!obstacles.isEmpty()) {
      throw new TableBlockedException(fault(obstacles.get(0)));
    }
    return plan;
  }

  /** The columns with their types; none if the index is not to be built. */
  private Map<String, String> resolve(
      IndexColumns index, MirrorStore store, IndexedColumns columns) {
    Map<String, String> types = new LinkedHashMap<>();
    for (String name : index.names()) {
      Optional<String> found = columns.find(name);
      if (found.isEmpty()) {
        if (!forAllTables && !columns.onceHad(name)) {
          String cause = "it has no column %s. Its columns are %s.";
          obstacles.add(new Obstacle(index, cause.formatted(name, columns.listed())));
        }
        return Map.of();
      }
      types.put(found.get(), columns.typeOf(found.get()));
    }
    if (!shared && types.size() == 1 && columns.key().equals(types.keySet())) {
      return Map.of();
    } else if (store.indexes().filter(its -> its.canIndex(List.copyOf(types.values()))).isEmpty()) {
      String cause = "the target has no index for " + String.join(" with ", types.values()) + ".";
      obstacles.add(new Obstacle(index, cause));
      return Map.of();
    }
    return types;
  }

  private Fault fault(Obstacle obstacle) {
    List<IndexColumns> rest =
        declared.stream().filter(index -> !index.equals(obstacle.index())).toList();
    return Fault.of(
        FaultKind.UNUSABLE_MIRROR,
        source,
        "Cannot index the mirror of %s on %s: %s"
            .formatted(source, obstacle.index(), obstacle.cause()),
        Remedy.of(RemedyStep.manual("correct that index in the config")),
        Remedy.when(
            "To do without it", RemedyStep.sinkSetting(INDEXES, IndexColumns.format(rest))));
  }
}
