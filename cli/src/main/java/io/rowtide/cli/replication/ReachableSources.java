package io.rowtide.cli.replication;

import io.rowtide.cluster.Parallel;
import io.rowtide.cluster.UserException;
import io.rowtide.core.jdbc.Database;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A file without those of its named sources that do not answer, so that they hold up no other.
 *
 * @param unreachable a sentence for each of those, by its name
 */
public record ReachableSources(ReplicationFile file, Map<String, String> unreachable) {
  /** Tries the chosen sources, and skips the others. Refuses the file if none answers. */
  public static ReachableSources of(ReplicationFile file, Predicate<String> chosen) {
    if (!file.sources().areNamed()) {
      return new ReachableSources(file, Map.of());
    }
    List<String> names = file.sources().names().stream().filter(chosen).toList();
    List<Optional<String>> causes = Parallel.map(names, name -> whyUnreachable(file, name));
    Map<String, String> unreachable = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      causes.get(i).ifPresent(cause -> unreachable.put(name, cause));
    }
    if (unreachable.size() == names.size()) {
      UserException.throwIfAny(new ArrayList<>(unreachable.values()));
    }
    return new ReachableSources(
        file.skipping(chosen.negate().or(unreachable::containsKey)), unreachable);
  }

  private static Optional<String> whyUnreachable(ReplicationFile file, String name) {
    if (!file.sources().type().hasDatabase()) {
      return Optional.empty();
    }
    Database database;
    try {
      database =
          file.resolve(file.skipping(other -> !other.equals(name)).pairs().get(0).source())
              .database();
    } catch (UserException unknownSecret) {
      return Optional.of(String.valueOf(unknownSecret.getMessage()));
    }
    try {
      database.connect().close();
      return Optional.empty();
    } catch (SQLException failure) {
      return Optional.of(
          "Cannot reach the source %s: %s".formatted(name, database.describe(failure)));
    }
  }
}
