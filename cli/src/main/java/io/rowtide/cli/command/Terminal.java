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
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;

/**
 * What a command has of the process around it.
 *
 * @param isInteractive whether a person is there to answer, and not a pipe
 */
public record Terminal(
    Map<String, String> environment,
    BufferedReader in,
    PrintWriter out,
    PrintWriter err,
    boolean isInteractive) {

  public Terminal(
      Map<String, String> environment, BufferedReader in, PrintWriter out, PrintWriter err) {
    this(environment, in, out, err, true);
  }

  @SuppressWarnings("SystemConsoleNull") // Where there is always a console, a closed input says no.
  public static Terminal system() {
    return new Terminal(
        System.getenv(),
        new BufferedReader(new InputStreamReader(System.in, UTF_8)),
        new PrintWriter(System.out, true, UTF_8),
        new PrintWriter(System.err, true, UTF_8),
        System.console() != null);
  }

  /** The answer, which is empty at the end of the input. */
  String ask(String question) {
    err.print(question + " ");
    err.flush();
    return Objects.requireNonNullElse(Uncheck.get(in::readLine), "").strip();
  }

  boolean confirms(String consequence) {
    return ask(consequence + " Go on? [y/N]").matches("(?i)y(es)?");
  }

  void printJson(Object value) {
    out.println(new ObjectMapper().valueToTree(value).toPrettyString());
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
