package io.rowtide.sink;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.PartitionCursor.Origin;
import io.rowtide.sink.apply.Applier;
import io.rowtide.sink.apply.Lane;
import io.rowtide.sink.apply.admit.Misfit;
import io.rowtide.sink.intake.Source;
import io.rowtide.sink.ledger.Entry;
import io.rowtide.sink.ledger.LedgerScan;
import io.rowtide.sink.ledger.LedgerScan.Found;
import io.rowtide.sink.ledger.Status;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.jdbc.dialect.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/** Brings a task's partitions into line with the ledger, and has their quiet mirrors looked at. */
final class LedgerCheck {
  private final Settings settings;
  private final MirrorProbe probe = new MirrorProbe();

  LedgerCheck(Settings settings) {
    this.settings = settings;
  }

  /** Whether some mirrors have yet to have their turn. */
  boolean hasMore() {
    return probe.hasMore();
  }

  /** Takes the offsets at which partitions start, where Kafka has given them. */
  void run(Session session, Collection<Feed> feeds, Map<TopicPartition, Long> starts)
      throws SQLException {
    Map<TopicPartition, List<Found>> ledger = LedgerScan.byPartition(session, settings);
    Optional<String> currentSchema = session.dialect().catalog().currentSchema();
    Map<Found, Applier> watched = new LinkedHashMap<>();
    for (Feed feed : feeds) {
      List<Found> ours = new ArrayList<>();
      for (Found found : ledger.getOrDefault(feed.partition(), List.of())) {
        if (isOurs(found, feed, session.dialect().names(), currentSchema)) {
          ours.add(found);
        }
      }
      List<Entry> entries = ours.stream().map(Found::entry).toList();
      boolean first = !feed.isAudited();
      rewindToLedger(feed, entries, starts.getOrDefault(feed.partition(), -1L));
      feed.audited();
      for (Found found : ours) {
        follow(feed, found.entry(), first, starts.getOrDefault(feed.partition(), -1L))
            .ifPresent(applier -> watched.put(found, applier));
      }
    }
    probe.next(session, watched);
  }

  /** Another sink may mirror the same topic into the same schema, under another name. */
  private boolean isOurs(
      Found found, Feed feed, NamingRules names, Optional<String> currentSchema) {
    Entry entry = found.entry();
    Source source = feed.sourceOf(entry.source());
    TableId named =
        settings
            .get(SinkSettings.TARGET_TABLE, entry.source())
            .resolve(entry.source(), source.routedTopic());
    if (!names.tableIdentity(names.fit(named.name())).equals(found.mirror().name())) {
      return false;
    }
    Optional<String> schema =
        named.schema().isEmpty() ? currentSchema : Optional.of(names.fit(named.schema()));
    return schema
        .map(names::tableIdentity)
        .equals(Optional.of(names.tableIdentity(found.mirror().schema())));
  }

  /** Goes back for what the target has lost, as by a failover or a restore. */
  private static void rewindToLedger(Feed feed, List<Entry> entries, long start) {
    PartitionCursor cursor = feed.cursor();
    long from = Long.MAX_VALUE;
    if (feed.isAudited()) {
      Map<TableId, Long> stands = new HashMap<>();
      entries.forEach(entry -> stands.put(entry.source(), entry.nextOffset()));
      for (Applier applier : feed.appliers()) {
        long next = stands.getOrDefault(applier.lane().source().table(), 0L);
        from = next < applier.lane().recorded() ? Math.min(from, next) : from;
      }
    } else if (entries.isEmpty() && cursor.origin() == Origin.SINK && cursor.began() > 0) {
      from = 0;
    } else {
      for (Entry entry : entries) {
        boolean behind = entry.nextOffset() < cursor.began() && !entry.status().is(Status.RELEASED);
        from =
            behind && mustCatchUp(entry, cursor, start) ? Math.min(from, entry.nextOffset()) : from;
      }
    }
    if (from != Long.MAX_VALUE) {
      feed.rewind(from);
    }
  }

  /** Whether to go back to an entry that is below the offset at which the task began. */
  private static boolean mustCatchUp(Entry entry, PartitionCursor cursor, long start) {
    if (cursor.origin() == Origin.SINK) {
      return true;
    } else if (!entry.hasReadOffset()) {
      // An earlier release recorded only events, so what follows the last may be tombstones.
      return entry.progress().offset() >= 0 && start >= 0 && start <= entry.nextOffset();
    }
    return cursor.origin() == Origin.NONE && !entry.progress().isNone();
  }

  /** Gives an entry a lane, and returns its applier if the mirror is one to watch. */
  private static Optional<Applier> follow(Feed feed, Entry entry, boolean first, long start) {
    if (entry.status().is(Status.RELEASED) || entry.progress().isNone()) {
      feed.meter().found(entry.status());
      return Optional.empty();
    }
    Applier applier = feed.applierOf(entry.source());
    Lane lane = applier.lane();
    if (lane.isStopped()) {
      return Optional.empty();
    }
    feed.meter().found(entry.status());
    lane.standAt(entry.nextOffset());
    PartitionCursor cursor = feed.cursor();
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
      lane.suspect(cursor.began(), Misfit.OFFSET_MOVED);
    } else if ((entry.progress().isLost() && !lane.hasGap()) || !applier.hasRulesOf(entry)) {
      applier.recheck();
    }
    return lane.hasWork() || lane.hasGap() ? Optional.empty() : Optional.of(applier);
  }
}
