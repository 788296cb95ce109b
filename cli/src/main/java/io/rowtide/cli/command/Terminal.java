package io.rowtide.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What a command has of the process around it. */
public record Terminal(
    Map<String, String> environment, BufferedReader in, PrintWriter out, PrintWriter err) {
  private static final ObjectMapper JSON = new ObjectMapper();

  public static Terminal system() {
    return new Terminal(
        System.getenv(),
        new BufferedReader(new InputStreamReader(System.in, UTF_8)),
        new PrintWriter(System.out, true, UTF_8),
        new PrintWriter(System.err, true, UTF_8));
  }

  void printJson(Object value) {
    out.println(JSON.valueToTree(value).toPrettyString());
  }

  /** Prints rows with their columns lined up. */
  void printTable(List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size()];
    rows.forEach(row -> Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).length())));
    for (List<String> row : rows) {
      out.println(
          IntStream.range(0, widths.length)
              .mapToObj(i -> row.get(i) + " ".repeat(widths[i] - row.get(i).length()))
              .collect(joining("  "))
              .stripTrailing());
    }
  }

  @Override
  public String toString() {
    return "Terminal";
  }
}
