package io.rowtide.console.setup;

import static io.rowtide.console.setup.LoginHolder.CONSOLE;
import static io.rowtide.console.setup.LoginHolder.WORKERS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.rowtide.cluster.Parallel;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.config.LakeConnection;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.preview.DbaScript;
import io.rowtide.cluster.preview.PairPreview;
import io.rowtide.cluster.preview.SelfMirroringCheck;
import io.rowtide.cluster.preview.SharedKeyCheck;
import io.rowtide.console.connection.ConnectionRegistry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What creating a form's mirror would do. It has no DDL if it has a problem.
 *
 * @param sourceDdl by each source's name, for those in which something is installed
 * @param sendsSecrets whether Connect would be given a secret in place of a reference
 */
record WizardPreview(
    List<String> problems,
    List<String> advice,
    Map<String, String> sourceDdl,
    String ledgerDdl,
    String mirrorDdl,
    boolean sendsSecrets) {

  private static final Set<String> SECRET_KEYS =
      Set.of(ConnectorConfig.PASSWORD, ApiSourceForm.TOKEN, MirrorForm.MASK_SECRET);

  /** One source's part. */
  private record Part(String source, ConnectorConfig config, PairPreview preview) {
    Stream<String> about(List<String> texts) {
      return Findings.of(texts).about(source).problems().stream();
    }
  }

  static WizardPreview of(WizardForm form, ConnectionRegistry connections) {
    ConnectorConfig sink = form.sink(connections, CONSOLE);
    List<Part> parts =
        Parallel.map(
            List.copyOf(form.sources(connections, CONSOLE).entrySet()),
            each -> new Part(each.getKey(), each.getValue(), preview(each.getValue(), sink)));
    List<PairPreview.Table> tables =
        parts.stream().flatMap(part -> part.preview().tables().stream()).toList();
    List<String> problems =
        Stream.concat(
                parts.stream().flatMap(part -> part.about(part.preview().allProblems())),
                SharedKeyCheck.problems(tables).stream())
            .toList();
    if (!problems.isEmpty()) {
      return new WizardPreview(problems, List.of(), Map.of(), "", "", false);
    }
    List<ConnectorConfig> posted = new ArrayList<>(form.sources(connections, WORKERS).values());
    posted.add(form.sink(connections, WORKERS));
    return new WizardPreview(
        problems,
        parts.stream().flatMap(part -> part.about(part.preview().advice())).toList(),
        sourceDdl(parts),
        script(
            parts.stream()
                .flatMap(part -> part.preview().ledgerDdl().stream())
                .distinct()
                .toList()),
        mirrorDdl(tables),
        posted.stream().anyMatch(WizardPreview::hasSecret));
  }

  private static PairPreview preview(ConnectorConfig source, ConnectorConfig sink) {
    ConnectorPair pair = new ConnectorPair(source, sink);
    List<String> ownMirrors = SelfMirroringCheck.problems(List.of(pair));
    return ownMirrors.isEmpty()
        ? PairPreview.of(pair, new WizardWording())
        : new PairPreview(ownMirrors, List.of(), List.of(), List.of());
  }

  private static Map<String, String> sourceDdl(List<Part> parts) {
    Map<String, String> scripts = new LinkedHashMap<>();
    for (Part part : parts) {
      ConnectorConfig source = part.config();
      scripts.put(
          part.source(),
          source.capture().orElseThrow().connector().installScript(source.settings()));
    }
    scripts.values().removeIf(String::isEmpty);
    return scripts;
  }

  private static String mirrorDdl(List<PairPreview.Table> tables) {
    return tables.stream()
        .collect(groupingBy(PairPreview.Table::location, LinkedHashMap::new, toList()))
        .values()
        .stream()
        .map(WizardPreview::ddlOfOneMirror)
        .collect(joining("\n\n"));
  }

  /** Of the shards that need the same statements, only the first runs them. */
  private static String ddlOfOneMirror(List<PairPreview.Table> shards) {
    PairPreview.Table first = shards.get(0);
    Map<List<String>, String> variants = new LinkedHashMap<>();
    shards.forEach(table -> variants.putIfAbsent(table.ddl(), table.shard()));
    variants.remove(List.of());
    List<String> lines = new ArrayList<>();
    lines.add(
        DbaScript.comment(
            "%s -> %s%s"
                .formatted(
                    shards.size() == 1 ? first.source() : shards.size() + " shards",
                    first.location(),
                    variants.isEmpty() ? ", which fits as it is" : "")));
    variants.forEach(
        (ddl, shard) -> {
          if (variants.size() > 1) {
            lines.add(
                DbaScript.comment(
                    "If %s comes first. Later shards add what the mirror then lacks."
                        .formatted(shard)));
          }
          lines.add(script(ddl));
        });
    return String.join("\n", lines);
  }

  private static String script(List<String> statements) {
    return statements.stream()
        .map(statement -> statement.startsWith("--") ? statement : statement + ";")
        .collect(joining("\n"));
  }

  private static boolean hasSecret(ConnectorConfig config) {
    return config.settings().keySet().stream()
        .filter(
            key ->
                SECRET_KEYS.contains(key)
                    || (LakeConnection.has(key) && LakeConnection.isSecret(key, config.get(key))))
        .anyMatch(key -> !SecretReferences.isReference(config.get(key)));
  }
}
