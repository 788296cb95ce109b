package io.rowtide.cluster.status;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.config.SecretResolver;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.ledger.LedgerSummary;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.KafkaException;

/** Reads sinks' ledgers. */
public interface LedgerAccess {
  /**
   * The entries of the ledgers that hold these tables' mirrors.
   *
   * @throws UserException or Kafka's exception, if they cannot be read
   */
  List<LedgerSummary> read(ConnectorConfig sink, List<TableId> tables);

  /** Lets an orphaned mirror go. The sink's secrets must be resolved. */
  static void release(ConnectorConfig sink, LedgerSummary orphan) {
    try (SinkInspector target = new SinkInspector(sink.settings())) {
      if (!target.release(orphan)) {
        throw new UserException(
            "The sink has just written to %s. Look at its state again.".formatted(orphan.mirror()));
      }
    }
  }

  /**
   * For a pair that has just lost a table from its config. Returns what to tell the user, if the
   * target is out of reach.
   */
  static Optional<String> stopWatchingUnchosen(ConnectorPair pair, SecretResolver resolver) {
    try (SinkInspector target = new SinkInspector(resolver.resolve(pair.sink()).settings())) {
      pair.stopWatchingUnchosen(target);
      return Optional.empty();
    } catch (UserException | KafkaException unreachable) {
      return Optional.of(
          "Before you drop a mirror that is no longer wanted, run rowtide release. "
              + unreachable.getMessage());
    }
  }

  /** Connects for each reading. A file that is not there has no ledger, and is not made. */
  static LedgerAccess through(SecretResolver resolver) {
    return (sink, tables) -> {
      ConnectorConfig reached = resolver.resolve(sink);
      if (reached.file().filter(Files::notExists).isPresent()) {
        return List.of();
      }
      try (SinkInspector target = new SinkInspector(reached.settings(), Duration.ZERO)) {
        return target.ledger(tables);
      }
    };
  }
}
