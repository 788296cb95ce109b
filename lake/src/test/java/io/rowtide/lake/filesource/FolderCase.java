package io.rowtide.lake.filesource;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Row;
import io.rowtide.core.settings.AllowedFolders;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.type.CellText;
import io.rowtide.lake.FileSourceConnector;
import io.rowtide.source.SourceInspector;
import io.rowtide.source.inspect.InspectedTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;

/** A folder of files, read as the table {@code a.t}. */
abstract class FolderCase {
  @TempDir Path folder;
  final Map<String, String> config =
      new HashMap<>(
          Map.of("topic.prefix", "p", "tables", "a.t", "source.path", "*", "file.settle.ms", "0"));

  void write(String name, String text) throws IOException {
    write(name, text.getBytes(UTF_8));
  }

  void write(String name, byte[] bytes) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.write(folder.resolve(name), bytes);
  }

  /** The columns with their kinds, and then each row; or else why the table is held. */
  String read() {
    AllowedFolders.lift();
    config.put("connection.url", folder.toString());
    try (SourceInspector source =
        new SourceInspector(new FileSourceConnector(), config, table -> Map.of())) {
      source.prepareReading(table -> true);
      Problems problems = new Problems();
      List<InspectedTable> tables = source.tables(problems);
      return problems.isEmpty() ? print(tables.get(0)) : problems.toString();
    }
  }

  private static String print(InspectedTable table) {
    List<Column> columns = table.shape().columns();
    List<String> lines = new ArrayList<>();
    lines.add(
        columns.stream()
            .map(column -> column.name() + ":" + column.type().kind())
            .collect(joining(" ")));
    table.readWhile(
        page -> {
          for (Row row : page.rows()) {
            lines.add(
                IntStream.range(0, columns.size())
                    .mapToObj(
                        at ->
                            row.cell(at) == null
                                ? "NULL"
                                : CellText.of(row.cell(at), columns.get(at).type()))
                    .collect(joining("|")));
          }
          return true;
        });
    return String.join("\n", lines);
  }
}
