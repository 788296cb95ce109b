package io.rowtide.cli.run;

import static java.util.stream.Collectors.joining;

import io.rowtide.cluster.UserException;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.TablePattern;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/** The tables that {@code --streams} picks. With no pattern, it is all. */
public record StreamSelection(List<TablePattern> patterns) implements Predicate<TableId> {
  /** A name with no schema is of any. */
  public static StreamSelection of(List<String> typed) {
    try {
      return new StreamSelection(
          typed.stream()
              .map(name -> name.contains(".") ? name : "*." + name.strip())
              .flatMap(name -> TablePattern.parseList(name).stream())
              .toList());
    } catch (IllegalArgumentException malformed) {
      throw new UserException("--streams: " + malformed.getMessage());
    }
  }

  public static StreamSelection exactly(Collection<TableId> tables) {
    return of(tables.stream().map(TablePattern::naming).toList());
  }

  public boolean isAll() {
    return patterns.isEmpty();
  }

  @Override
  public boolean test(TableId table) {
    return isAll() || TablePattern.anyMatches(patterns, table);
  }

  /** Refuses a pattern that picks none of the tables that there are. */
  public void requireAmong(Collection<TableId> tables) {
    for (TablePattern pattern : patterns) {
      if (tables.stream().noneMatch(pattern::matches)) {
        throw new UserException(
            "--streams: %s matches none of the file's tables. There are, for example: %s."
                .formatted(
                    pattern,
                    tables.stream().limit(5).map(TableId::toString).collect(joining(", "))));
      }
    }
  }
}
