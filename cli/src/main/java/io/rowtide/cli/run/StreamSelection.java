package io.rowtide.cli.run;

import static java.util.stream.Collectors.joining;

import io.rowtide.cli.replication.FileSources;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.TablePattern;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The tables that {@code --streams} and {@code --sources} pick. A part that is empty picks all.
 *
 * @param topics for a command that knows just which tables of which sources it means
 */
public record StreamSelection(List<TablePattern> patterns, Set<String> sources, Set<String> topics)
    implements Predicate<MirroredTable> {
  /** A name with no schema is of any. */
  public static StreamSelection of(List<String> typed, List<String> sources) {
    try {
      return new StreamSelection(
          typed.stream()
              .map(name -> name.contains(".") ? name : "*." + name.strip())
              .flatMap(name -> TablePattern.parseList(name).stream())
              .toList(),
          sources.stream().map(String::strip).collect(Collectors.toSet()),
          Set.of());
    } catch (IllegalArgumentException malformed) {
      throw new UserException("--streams: " + malformed.getMessage());
    }
  }

  public static StreamSelection exactly(Map<String, TableId> byTopic) {
    List<String> names = byTopic.values().stream().distinct().map(TablePattern::naming).toList();
    return new StreamSelection(of(names, List.of()).patterns(), Set.of(), byTopic.keySet());
  }

  public boolean isAll() {
    return hasEveryTable() && sources.isEmpty();
  }

  /** Whether it picks all the tables of the sources that it picks. */
  public boolean hasEveryTable() {
    return patterns.isEmpty();
  }

  public boolean hasSource(String name) {
    return sources.isEmpty() || sources.contains(name);
  }

  @Override
  public boolean test(MirroredTable mirror) {
    return test(mirror.topic(), mirror.table());
  }

  public boolean test(String topic, TableId table) {
    return (hasEveryTable() || TablePattern.anyMatches(patterns, table))
        && hasSource(FileSources.nameOf(topic))
        && (topics.isEmpty() || topics.contains(topic));
  }

  /** Refuses a name that is none of a file's sources. */
  public StreamSelection within(ReplicationFile file) {
    for (String name : sources) {
      if (!file.sources().areNamed()) {
        throw new UserException("--sources: the file has one source. Leave that option out.");
      } else if (!file.sources().byName().containsKey(name)) {
        throw new UserException(
            "--sources: the file has no source %s. It has, for example: %s."
                .formatted(
                    name,
                    file.sources().byName().keySet().stream().limit(5).collect(joining(", "))));
      }
    }
    return this;
  }

  /** Refuses a pattern that picks none of the tables that there are. */
  public void requireAmong(Collection<TableId> tables) {
    for (TablePattern pattern : patterns) {
      if (tables.stream().noneMatch(pattern::matches)) {
        throw new UserException(
            "--streams: %s matches none of the file's tables. There are, for example: %s."
                .formatted(
                    pattern,
                    tables.stream()
                        .distinct()
                        .limit(5)
                        .map(TableId::toString)
                        .collect(joining(", "))));
      }
    }
  }

  /** Refuses a source that has none of the tables, such as one that was never applied. */
  public void requireEachSourceIn(Collection<MirroredTable> mirrors) {
    for (String name : sources) {
      if (mirrors.stream().noneMatch(mirror -> FileSources.nameOf(mirror.topic()).equals(name))) {
        throw new UserException(
            "--sources: %s has no table yet. Run rowtide status to see why.".formatted(name));
      }
    }
  }

  /** Such as "every table of shop", given the file's name. */
  public String words(String file) {
    String names = String.join(", ", sources);
    return hasEveryTable()
        ? "every table of " + (sources.isEmpty() ? file : names)
        : patterns + (sources.isEmpty() ? "" : " of " + names);
  }
}
