package io.rowtide.sink.task;

import static io.rowtide.sink.settings.SinkSettings.TARGET_TABLE;
import static java.util.stream.Collectors.groupingBy;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.FaultEntries;
import io.rowtide.sink.apply.MirrorOwnership;
import io.rowtide.sink.apply.StreamApplier;
import io.rowtide.sink.apply.StreamBuffer;
import io.rowtide.sink.apply.admit.GapCause;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.settings.TargetName;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.task.PartitionCursor.Origin;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.TopicPartition;

/** Brings a task's partitions into line with the ledger, and has their quiet mirrors looked at. */
final class LedgerCheck {
  /** A task that has read a partition for so long would have met again whatever blocked it. */
  private static final long BLOCK_OUTLIVED_MS = 5_000;

  private final Settings settings;
  private final FaultEntries faults;
  private boolean doubtsBlock;
  private final IndexBuilder indexes;
  private final UpkeepWarnings upkeep;
  private final MirrorProbe probe;

  LedgerCheck(Settings settings, IndexBuilder indexes) {
    this.indexes = indexes;
    this.settings = settings;
    faults = new FaultEntries(settings);
    upkeep = new UpkeepWarnings(settings);
    probe = new MirrorProbe(settings);
  }

  /** Whether the ledger has a block that the task has not met, and may have to clear. */
  boolean doubtsBlock() {
    return doubtsBlock;
  }

  /** Whether some mirrors have yet to have their turn. */
  boolean hasMore() {
    return probe.hasMore();
  }

  /** Takes the offsets at which partitions start, where Kafka has given them. */
  void run(
      MirrorStore store, Collection<PartitionBuffer> partitions, Map<TopicPartition, Long> starts)
      throws StoreException {
    Map<TopicPartition, List<LedgerEntry>> ledger =
        readLedgers(store, settings).stream()
            .collect(groupingBy(entry -> entry.stream().topicPartition()));
    Optional<String> currentSchema = store.currentSchema();
    Map<LedgerEntry, StreamApplier> watched = new LinkedHashMap<>();
    doubtsBlock = false;
    for (PartitionBuffer partition : partitions) {
      List<LedgerEntry> all = ledger.getOrDefault(partition.id(), List.of());
      List<LedgerEntry> ours =
          all.stream()
              .filter(entry -> isOurs(entry, partition, store.names(), currentSchema))
              .toList();
      long start = starts.getOrDefault(partition.id(), -1L);
      boolean first = !partition.isAudited();
      rewindToLedger(partition, ours, start);
      forgetReleased(partition, ours);
      partition.audited(System.currentTimeMillis());
      boolean upkeepFails = false;
      for (LedgerEntry entry : ours) {
        follow(partition, entry, first, start).ifPresent(applier -> watched.put(entry, applier));
        if (partition.faults().stream().noneMatch(it -> FaultEntries.locksMirror(it.fault()))) {
          indexes.follow(store, entry, all);
        }
        upkeepFails |= upkeep.follow(store, entry, all);
      }
      partition.metrics().upkeepFails(upkeepFails);
      for (LedgerEntry entry : all) {
        if (faults.isBlock(entry) && (faults.isOnlyFault(entry) || ours.contains(entry))) {
          clearIfOver(store, partition, entry);
        }
      }
    }
    probe.next(store, watched);
  }

  /** Clears a block that was put right while no task ran, or by a change of the config. */
  private void clearIfOver(MirrorStore store, PartitionBuffer partition, LedgerEntry entry)
      throws StoreException {
    if (partition.faults().stream().noneMatch(fault -> fault.stream().equals(entry.stream()))) {
      doubtsBlock = true;
      try {
        if (System.currentTimeMillis() - partition.auditedAtMs() >= BLOCK_OUTLIVED_MS) {
          faults.clear(store, entry);
        }
      } catch (StoreException | TableBlockedException failure) {
        // If only the mirror is at fault, the probe finds that out.
        store.checkWritable();
      }
    }
  }

  /** Ends the trouble of a quiet mirror that the user has let go. */
  private static void forgetReleased(PartitionBuffer partition, List<LedgerEntry> entries) {
    Set<StreamPartition> released = new HashSet<>();
    entries.stream()
        .filter(entry -> entry.status().is(LedgerStatus.RELEASED))
        .forEach(entry -> released.add(entry.stream()));
    if (partition.appliers().stream()
        .map(StreamApplier::buffer)
        .filter(buffer -> released.contains(buffer.stream()) && buffer.oldest() == null)
        .anyMatch(buffer -> buffer.isBlocked() || buffer.gaps().isOpen())) {
      partition.rewind(partition.cursor().readTo());
    }
  }

  /** Reads every ledger that the sink's config can lead to. */
  static Set<LedgerEntry> readLedgers(MirrorStore store, Settings settings) throws StoreException {
    Set<TargetName> names = new HashSet<>(List.of(settings.get(TARGET_TABLE)));
    for (String table : settings.overriddenTables().values()) {
      String[] parts = table.split("\\.", 2);
      names.add(settings.get(TARGET_TABLE, new TableId(parts[0], parts[1])));
    }
    Set<String> schemas = new TreeSet<>();
    for (TargetName name : names) {
      if (name.hasFixedSchema()) {
        MirrorOwnership.schemaOf(store, name.schema()).ifPresent(schemas::add);
      }
    }
    Set<LedgerEntry> entries = new LinkedHashSet<>();
    for (String schema : schemas) {
      entries.addAll(store.ledger(schema));
    }
    if (!names.stream().allMatch(TargetName::hasFixedSchema)) {
      store.ledger(null).stream()
          .filter(entry -> !schemas.contains(entry.mirror().schema()))
          .forEach(entries::add);
    }
    return entries;
  }

  /** Another sink may mirror the same topic into the same schema, under another name. */
  private boolean isOurs(
      LedgerEntry entry,
      PartitionBuffer partition,
      NamingRules names,
      Optional<String> currentSchema) {
    TableId table = entry.stream().table();
    TableId named =
        settings.get(TARGET_TABLE, table).resolve(table, partition.streams().routedTopicOf(table));
    Optional<String> schema =
        named.schema().isEmpty() ? currentSchema : Optional.of(names.fit(named.schema()));
    return names.isOf(entry, named.name())
        && Shard.named(settings, entry.stream()).equals(entry.stream())
        && schema
            .map(names::tableIdentity)
            .equals(Optional.of(names.tableIdentity(entry.mirror().schema())));
  }

  /** Goes back for what the target has lost, as by a failover or a restore. */
  private static void rewindToLedger(
      PartitionBuffer partition, List<LedgerEntry> entries, long start) {
    PartitionCursor cursor = partition.cursor();
    long from = Long.MAX_VALUE;
    if (partition.isAudited()) {
      Map<TableId, Long> stands = new HashMap<>();
      entries.forEach(entry -> stands.put(entry.stream().table(), entry.nextOffset()));
      for (StreamApplier applier : partition.appliers()) {
        long next = stands.getOrDefault(applier.buffer().stream().table(), 0L);
        from = next < applier.buffer().recorded() ? Math.min(from, next) : from;
      }
    } else if (entries.isEmpty() && cursor.origin() == Origin.SINK && cursor.began() > 0) {
      from = 0;
    } else {
      for (LedgerEntry entry : entries) {
        boolean behind =
            entry.nextOffset() < cursor.began() && !entry.status().is(LedgerStatus.RELEASED);
        from =
            behind && mustCatchUp(entry, cursor, start) ? Math.min(from, entry.nextOffset()) : from;
      }
    }
    if (from != Long.MAX_VALUE) {
      partition.rewind(from);
    }
  }

  /** Whether to go back to an entry that is below the offset at which the task began. */
  private static boolean mustCatchUp(LedgerEntry entry, PartitionCursor cursor, long start) {
    if (cursor.origin() == Origin.SINK) {
      return true;
    } else if (!entry.hasReadOffset()) {
      // An earlier release recorded only events, so what follows the last may be tombstones.
      return entry.progress().offset() >= 0 && start >= 0 && start <= entry.nextOffset();
    }
    return cursor.origin() == Origin.NONE && !entry.progress().isNone();
  }

  /** Gives an entry a buffer, and returns its applier if the mirror is one to watch. */
  private static Optional<StreamApplier> follow(
      PartitionBuffer partition, LedgerEntry entry, boolean first, long start) {
    if (entry.status().is(LedgerStatus.RELEASED) || entry.progress().isNone()) {
      partition.metrics().found(entry);
      return Optional.empty();
    }
    StreamApplier applier = partition.streams().applierOf(entry.stream().table());
    StreamBuffer buffer = applier.buffer();
    if (buffer.isBlocked()) {
      return Optional.empty();
    }
    partition.metrics().found(entry);
    buffer.standAt(entry);
    PartitionCursor cursor = partition.cursor();
    if (!entry.hasReadOffset()) {
      applier.recheck();
      if (cursor.origin() != Origin.SINK && start == cursor.readTo() + 1) {
        // Nor did that release's offsets pass a last transaction's marker.
        cursor.startAt(start);
      }
    } else if (first
        && cursor.origin() == Origin.OTHER
        && entry.nextOffset() < cursor.began()
        && entry.progress().mark() != null) {
      buffer.suspect(cursor.began(), GapCause.OFFSET_MOVED);
    } else if ((entry.progress().isLost() && !buffer.gaps().isOpen())
        || !applier.hasRulesOf(entry)) {
      applier.recheck();
    }
    return buffer.hasWork() || buffer.gaps().isOpen() ? Optional.empty() : Optional.of(applier);
  }
}
