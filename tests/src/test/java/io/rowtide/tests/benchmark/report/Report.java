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
  private static final String BEGIN = "<!-- Written by ./rowtide benchmark report -->";
  private static final String END = "<!-- End of the report -->";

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
    if (!Files.exists(results.path) || runs < 1) {
      System.err.println("It takes at least one run, in " + results.path);
      return CommandLine.ExitCode.USAGE;
    }
    List<Standing> standings = Standing.of(results.read(), runs);
    String tables =
        "%s<details><summary>Ranges, processor time and memory</summary>\n\n%s</details>\n"
            .formatted(Tables.summary(standings), Tables.details(standings));
    if (page.isEmpty()) {
      System.out.print(tables);
    } else {
      write(page.get(), tables, Chart.of(standings));
    }
    return CommandLine.ExitCode.OK;
  }

  private static void write(Path page, String tables, String chart) throws IOException {
    String picture = page.getFileName().toString().replaceFirst("(\\.md)?$", ".svg");
    Files.writeString(page.resolveSibling(picture), chart);
    String report =
        "%s\n\n![Median times, as in the tables below](%s)\n\n%s\n%s"
            .formatted(BEGIN, picture, tables, END);
    String text = Files.exists(page) ? Files.readString(page) : "";
    int begin = text.indexOf(BEGIN);
    int end = text.indexOf(END, begin);
    Files.writeString(
        page,
        begin < 0 || end < 0
            ? text + "\n" + report + "\n"
            : text.substring(0, begin) + report + text.substring(end + END.length()));
  }
}
