package io.rowtide.tests.contract;

import static java.util.stream.Collectors.joining;

import io.rowtide.tests.fixture.Sql;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * A column for each line of {@link TypeSamples}. Row n has the nth values, and the last has none.
 */
final class SampleTable {
  private final String name;
  private final List<List<String>> lines;

  SampleTable(String name, String samples) {
    this.name = name;
    lines = samples.lines().map(line -> List.of(line.split(" \\| ", -1))).toList();
  }

  String name() {
    return name;
  }

  void create(Sql source) {
    source.execute(
        IntStream.range(0, lines.size())
            .mapToObj(index -> ", %s %s".formatted(column(index), lines.get(index).get(0)))
            .collect(joining("", "CREATE TABLE " + name + " (id int PRIMARY KEY, n int", ")")));
  }

  void insert(Sql source, int firstId) {
    int rows = lines.stream().mapToInt(List::size).max().orElseThrow();
    for (int row = 1; row <= rows; row++) {
      StringBuilder values = new StringBuilder().append(firstId + row - 1).append(", 0");
      for (List<String> line : lines) {
        values.append(", ").append(row < line.size() ? line.get(row) : "NULL");
      }
      source.execute("INSERT INTO %s VALUES (%s)".formatted(name, values));
    }
  }

  /** Named for its type, so that a failure can be read. */
  private String column(int index) {
    String type = lines.get(index).get(0).replace("[]", "s").replaceAll("\\W+", "_");
    return "c%d_%s"
        .formatted(index, type.substring(0, Math.min(type.length(), 24)))
        .toLowerCase(Locale.ROOT);
  }
}
