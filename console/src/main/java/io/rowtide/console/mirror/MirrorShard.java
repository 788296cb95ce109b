package io.rowtide.console.mirror;

import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.console.watch.ClusterWatcher;
import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.Shard;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;

/**
 * A table's part in a shared mirror.
 *
 * @param mirrorId the same for every shard of that mirror, whichever sink writes it
 */
record MirrorShard(String mirrorId, String mirror, String value) {
  /** A mirror as a sink's config names it. */
  private record Named(String sink, String mirror) {}

  /**
   * Finds the shards in a reading. One that has no ledger entry yet, as while its store is offline,
   * is counted with those for which its sink's config has the same mirror.
   */
  static Function<MirroredTable, Optional<MirrorShard>> among(ClusterWatcher.View view) {
    Map<Named, String> recorded = new HashMap<>();
    for (ClusterWatcher.WatchedMirror watched : view.mirrors().values()) {
      MirroredTable table = watched.mirror();
      if (table.shard().isPresent()) {
        named(table).ifPresent(named -> recorded.put(named, table.mirrorName()));
      }
    }
    return table ->
        valueOf(table)
            .flatMap(
                value ->
                    Optional.of(table.mirrorName())
                        .filter(name -> !name.isEmpty())
                        .or(() -> named(table).map(it -> recorded.getOrDefault(it, it.mirror())))
                        .map(mirror -> new MirrorShard(idOf(table, mirror), mirror, value)));
  }

  /** Empty if the table has its mirror to itself. */
  static Optional<String> valueOf(MirroredTable table) {
    return table.mirrorName().isEmpty()
        ? configured(table, sink -> Shard.of(sink, table.table(), table.topic()).map(Shard::value))
        : table.shard();
  }

  /** A table's name, with its shard if it is one. */
  static String nameOf(MirroredTable table) {
    return table.table() + valueOf(table).map(" (shard %s)"::formatted).orElse("");
  }

  private static Optional<Named> named(MirroredTable table) {
    return configured(
        table,
        sink -> {
          TableId id =
              sink.get(SinkSettings.TARGET_TABLE, table.table())
                  .resolve(table.table(), table.topic());
          return Optional.of(
              new Named(table.sinkName(), id.schema().isEmpty() ? id.name() : id.toString()));
        });
  }

  private static <T> Optional<T> configured(
      MirroredTable table, Function<Settings, Optional<T>> question) {
    List<Setting<?>> asked =
        List.of(SinkSettings.SHARD_COLUMN, SinkSettings.SHARD_VALUE, SinkSettings.TARGET_TABLE);
    try {
      return Optional.ofNullable(table.sink())
          .flatMap(sink -> question.apply(new Settings(asked, sink.config().settings())));
    } catch (KafkaException | IllegalArgumentException onlyAWorkerCanTell) {
      return Optional.empty();
    }
  }

  private static String idOf(MirroredTable table, String mirror) {
    return Digest.hex(16, Objects.requireNonNull(table.sink()).config().place(), mirror);
  }
}
