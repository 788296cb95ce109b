package io.rowtide.cli.status;

import io.rowtide.cli.replication.FileSources;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.wording.FileWording;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.status.MirroredTables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What {@code status} has to say of a file's connectors, beyond what its tables show. */
public final class ConnectorNotes {
  /** The settings that decide what the mirrors hold. */
  private static final Pattern OF_CONTENTS =
      Pattern.compile(
          "tables(\\.exclude)?|transforms.*|(table\\..+\\.)?(columns\\.exclude|where|query)");

  private ConnectorNotes() {}

  /** A connector that is missing, or has no offset yet, may stand for tables that no line shows. */
  public static List<String> of(FileWording wording, MirroredTables reading) {
    List<DeployedConnector> connectors = reading.connectors();
    List<String> notes = unapplied(wording.file().configs(), connectors);
    List<MirroredTable> mirrors = reading.all();
    for (DeployedConnector connector : connectors) {
      boolean hasNoTable =
          mirrors.stream().flatMap(MirroredTable::connectors).noneMatch(connector::equals);
      reading
          .unshownTrouble(connector, wording)
          .or(() -> Optional.of("It has reported no table yet.").filter(unused -> hasNoTable))
          .ifPresent(why -> notes.add(connector.name() + ": " + why));
    }
    return notes;
  }

  /** Where the cluster lacks some chosen sources of a file that has several, or is behind it. */
  public static List<String> unapplied(
      ReplicationFile file, Predicate<String> chosen, List<DeployedConnector> connectors) {
    return unapplied(
        file.configs().stream()
            .filter(
                each ->
                    !FileSources.nameOf(each).isEmpty() && chosen.test(FileSources.nameOf(each)))
            .toList(),
        connectors);
  }

  private static List<String> unapplied(
      List<ConnectorConfig> written, List<DeployedConnector> connectors) {
    List<String> notes = new ArrayList<>();
    for (ConnectorConfig config : written) {
      Optional<ConnectorConfig> applied = DeployedConnector.configOf(config.name(), connectors);
      if (applied.isEmpty()) {
        notes.add("The cluster lacks the connector %s. Run apply.".formatted(config.name()));
      } else if (!mirrorsAlike(config, applied.get())) {
        notes.add(
            "The file gives %s other tables, columns or transforms than it has. Run apply."
                .formatted(config.name()));
      }
    }
    return notes;
  }

  /** A secret is left out, since either may hold a reference to it. */
  public static boolean mirrorsAlike(ConnectorConfig written, ConnectorConfig applied) {
    return Stream.concat(written.settings().keySet().stream(), applied.settings().keySet().stream())
        .filter(OF_CONTENTS.asMatchPredicate())
        .allMatch(
            key ->
                SecretReferences.isReference(written.get(key))
                    || written.get(key).equals(applied.get(key)));
  }
}
