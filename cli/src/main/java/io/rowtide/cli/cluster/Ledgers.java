package io.rowtide.cli.cluster;

import io.rowtide.cli.Refusal;
import io.rowtide.cli.pipeline.Config;
import io.rowtide.cli.pipeline.Logins;
import io.rowtide.cli.pipeline.Pair;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.ledger.Summary;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.KafkaException;

/** Reads sinks' ledgers. */
public interface Ledgers {
  /**
   * The entries of the ledgers that hold these tables' mirrors.
   *
   * @throws Refusal or Kafka's exception, if they cannot be read
   */
  List<Summary> read(Config sink, List<TableId> tables);

  /** Lets an orphaned mirror go. The sink's secrets must be resolved. */
  static void release(Config sink, Summary orphan) {
    try (SinkInspector target = new SinkInspector(sink.settings())) {
      if (!target.release(orphan)) {
        throw new Refusal(
            "The sink has just written to %s. Look at its state again.".formatted(orphan.mirror()));
      }
    }
  }

  /**
   * For a pair that has just lost a table from its config. Returns what to tell the user, if the
   * target is out of reach.
   */
  static Optional<String> stopWatchingUnchosen(Pair pair, Logins logins) {
    try (SinkInspector target = new SinkInspector(logins.resolve(pair.sink()).settings())) {
      pair.stopWatchingUnchosen(target);
      return Optional.empty();
    } catch (Refusal | KafkaException unreachable) {
      return Optional.of(
          "Before you drop a mirror that is no longer wanted, run rowtide release. "
              + unreachable.getMessage());
    }
  }

  /** Connects for each reading. A file that is not there has no ledger, and is not made. */
  static Ledgers through(Logins logins) {
    return (sink, tables) -> {
      Config reached = logins.resolve(sink);
      if (reached.file().filter(Files::notExists).isPresent()) {
        return List.of();
      }
      try (SinkInspector target = new SinkInspector(reached.settings(), Duration.ZERO)) {
        return target.ledger(tables);
      }
    };
  }
}
