package io.rowtide.tests.benchmark.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Turns the results file into tables and a chart. */
@Command(
    name = "report",
    description = "Prints the results file as Markdown, or writes it into a page, with a chart.",
    sortOptions = false)
public final class Report implements Callable<Integer> {
  @Mixin ResultsFile results = new ResultsFile();

  @Option(
      names = "--runs",
      description = "How many of each contender's latest runs count (${DEFAULT-VALUE}).")
  int runs = 3;

  @Option(
      names = "--page",
      paramLabel = "FILE",
      description = "Replace the report in this page, or add one, and draw the chart beside it.")
  Optional<Path> page = Optional.empty();

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Override
  public Integer call() throws IOException {
    List<Standing> standings =
        Files.exists(results.path) && runs >= 1 ? Standing.of(results.read(), runs) : List.of();
    if (standings.isEmpty()) {
      System.err.println("It takes at least one run, in " + results.path);
      return CommandLine.ExitCode.USAGE;
    }
    // The standings are sorted by route, and a page opens with the first route alone.
    List<Standing> first = Tables.byRoute(standings).get(standings.get(0).route());
    String opening = Tables.summary(first);
    String rest =
        "%s<details><summary>Ranges, processor time and memory</summary>\n\n%s</details>\n\n"
            .formatted(
                Tables.summary(standings.subList(first.size(), standings.size())),
                Tables.details(standings));
    if (page.isEmpty()) {
      System.out.print(opening + rest);
    } else {
      write(page.get(), Chart.of(first), opening, rest);
    }
    return CommandLine.ExitCode.OK;
  }

  private static void write(Path page, String chart, String opening, String rest)
      throws IOException {
    String picture = page.getFileName().toString().replaceFirst("(\\.md)?$", ".svg");
    Files.writeString(page.resolveSibling(picture), chart);
    String image = "![Median times, as in the table below](%s)\n\n".formatted(picture);
    String text = Files.exists(page) ? Files.readString(page) : "";
    text = withSection(text, "opening", image + opening);
    Files.writeString(page, withSection(text, "other results", rest));
  }

  /** Replaces the section of that name, or adds it at the end. */
  private static String withSection(String text, String name, String content) {
    String firstLine = "<!-- The %s, written by ./rowtide benchmark report -->".formatted(name);
    String lastLine = "<!-- End of the %s -->".formatted(name);
    String section = firstLine + "\n\n" + content + lastLine;
    int begin = text.indexOf(firstLine);
    int end = text.indexOf(lastLine, begin);
    return begin < 0 || end < 0
        ? text + "\n" + section + "\n"
        : text.substring(0, begin) + section + text.substring(end + lastLine.length());
  }
}
