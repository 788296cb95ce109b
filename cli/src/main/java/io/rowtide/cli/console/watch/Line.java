package io.rowtide.cli.console.watch;

import io.rowtide.cli.cluster.Mirror;
import io.rowtide.cli.console.connection.Connections;
import io.rowtide.cli.console.connection.Registered;
import io.rowtide.cli.pipeline.Config;
import io.rowtide.sink.ledger.Counts;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A mirror in the list. It holds nothing of a config but where its databases are.
 *
 * @param currentAsOfMs zero if it is not known
 * @param last the last run's counts, if the console has seen one
 */
public record Line(
    String id,
    String table,
    String source,
    String destination,
    String mirror,
    String strategy,
    String state,
    boolean trouble,
    long currentAsOfMs,
    Counts totals,
    @Nullable Counts last) {

  /** {@code place} names a connector's database. */
  public static Line of(Watcher.Watched watched, Function<Config, String> place) {
    Mirror mirror = watched.mirror();
    return new Line(
        watched.id(),
        mirror.table().toString(),
        mirror.source() == null ? mirror.topic() : place.apply(mirror.source().config()),
        mirror.sink() == null ? "" : place.apply(mirror.sink().config()),
        mirror.ledger() == null ? "" : mirror.ledger().mirror().toString(),
        mirror.strategy(),
        mirror.state().word(),
        mirror.state().isTrouble(),
        mirror.currentAsOf().map(Instant::toEpochMilli).orElse(0L),
        mirror.counts(),
        watched.history().lastRun().map(History.Run::counts).orElse(null));
  }

  /** Names each database as its connection is named, and asks once for each connector. */
  public static Function<Config, String> places(Connections connections) {
    Map<String, String> known = new HashMap<>();
    return config ->
        known.computeIfAbsent(
            config.name(),
            unused -> connections.of(config).map(Registered::name).orElseGet(config::place));
  }
}
