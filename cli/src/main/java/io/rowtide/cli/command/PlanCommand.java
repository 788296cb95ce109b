package io.rowtide.cli.command;

import io.rowtide.cli.replication.FileSources;
import io.rowtide.cli.replication.ReachableSources;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.wording.FileWording;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.preview.LocalValidation;
import io.rowtide.cluster.preview.PairPreview;
import io.rowtide.cluster.preview.SelfMirroringCheck;
import io.rowtide.core.change.TableId;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Shows what a file would do. */
@Command(
    name = "plan",
    description =
        "Checks a file against its databases, and prints its connectors and each mirror's DDL. It changes nothing.")
public final class PlanCommand extends FileCommand {
  @Option(
      names = "--json",
      description = "Print only the connectors, as a list of bodies for POST /connectors.")
  private boolean json;

  @Override
  int run(ReplicationFile whole) {
    ReachableSources reached = ReachableSources.of(whole, name -> true);
    ReplicationFile file = reached.file();
    FileWording wording = new FileWording(file, path, "", FileWording.Stage.CHECK);
    SelfMirroringCheck.refuse(file.resolvedPairs());
    List<String> problems = new ArrayList<>();
    Set<ConnectorConfig> shown = new HashSet<>();
    Set<List<String>> printed = new HashSet<>();
    Map<String, TableId> owners = new HashMap<>();
    for (ConnectorPair pair : file.pairs()) {
      PairPreview preview = PairPreview.of(pair.map(file::resolve), wording);
      String source = FileSources.nameOf(pair.source());
      preview
          .allProblems()
          .forEach(problem -> problems.add(source.isEmpty() ? problem : source + ": " + problem));
      if (!json) {
        pair.both().stream()
            .filter(shown::add)
            .forEach(config -> terminal().printJson(body(config)));
        print(preview, printed, out());
      }
      Map<String, TableId> own = new HashMap<>();
      for (PairPreview.Table table : preview.tables()) {
        own.put(table.place(), table.source());
        if (owners.containsKey(table.place())) {
          problems.add(
              "%s and %s would both be mirrored into %s. Give one another object."
                  .formatted(owners.get(table.place()), table.source(), table.place()));
        }
      }
      owners.putAll(own);
    }
    file.requireValid(problems, source -> LocalValidation.of(file.resolve(source)).problemsByKey());
    if (json) {
      terminal().printJson(whole.configs().stream().map(PlanCommand::body).toList());
    }
    reached.unreachable().values().forEach(terminal().err()::println);
    return reached.unreachable().isEmpty() ? OK : NOT_EQUAL;
  }

  private static void print(PairPreview preview, Set<List<String>> printed, PrintWriter out) {
    for (PairPreview.Table table : preview.tables()) {
      boolean fits = table.ddl().isEmpty() && table.problem() == null;
      out.printf(
          "%n-- %s -> %s%s%n", table.source(), table.place(), fits ? ", which fits as it is" : "");
      // Of the shards that need the same statements, only the first runs them.
      if (printed.add(table.ddl())) {
        table
            .ddl()
            .forEach(
                statement -> out.println(statement.startsWith("--") ? statement : statement + ";"));
      }
    }
    preview.advice().forEach(advice -> out.printf("%nAdvice: %s%n", advice));
    out.println();
  }

  private static Map<String, Object> body(ConnectorConfig config) {
    Map<String, Object> body = new LinkedHashMap<>(Map.of("name", config.name()));
    Map<String, String> settings = new LinkedHashMap<>(config.settings());
    settings.remove("name");
    body.put("config", settings);
    return body;
  }
}
