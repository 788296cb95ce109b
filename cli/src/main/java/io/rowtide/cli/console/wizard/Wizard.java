package io.rowtide.cli.console.wizard;

import io.rowtide.cli.Refusal;
import io.rowtide.cli.cluster.Cluster;
import io.rowtide.cli.connect.ConnectRestException;
import io.rowtide.cli.console.connection.Connections;
import io.rowtide.cli.console.connection.Registered;
import io.rowtide.cli.pipeline.Config;
import io.rowtide.cli.pipeline.Outlook;
import io.rowtide.cli.pipeline.Pair;
import io.rowtide.cli.pipeline.Secrets;
import io.rowtide.cli.pipeline.SelfMirroring;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.TablePattern;
import io.rowtide.source.SourceInspector;
import io.rowtide.source.read.CursorType;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Answers each step from the live databases, by the connectors' own checks. */
public final class Wizard {
  /**
   * A table to pick.
   *
   * @param name as a config has it
   * @param cursors the columns that could be its cursor, the likeliest first
   */
  public record Suggestion(String name, String label, List<String> columns, List<String> cursors) {}

  /** A strategy, which can be chosen if nothing is missing. */
  public record Offer(Strategy strategy, List<String> missing) {}

  /** A mirror's DDL. */
  public record Definition(String table, String mirror, List<String> ddl) {}

  /** What creating it would do. */
  public record Preview(
      List<Definition> mirrors, List<String> problems, List<String> advice, boolean sendsSecrets) {}

  private final Cluster cluster;
  private final Connections connections;

  public Wizard(Cluster cluster, Connections connections) {
    this.cluster = cluster;
    this.connections = connections;
  }

  public List<Suggestion> tables(String source) {
    Config all =
        new Config("", connections.get(source).forConsole())
            .with(Config.PREFIX, "console")
            .with(Config.TABLES, "*.*");
    try (SourceInspector inspector = new SourceInspector(all.settings(), false)) {
      return inspector.tables(new Problems()).stream()
          .map(table -> suggest(table.shape()))
          .sorted(Comparator.comparing(Suggestion::label))
          .toList();
    }
  }

  public List<Offer> strategies(Draft draft) {
    Map<String, String> login = connections.get(draft.source()).forConsole();
    return Stream.of(Strategy.values())
        .map(
            strategy ->
                new Offer(
                    strategy,
                    strategy == Strategy.INCREMENTAL && draft.cursor().isBlank()
                        ? List.of(
                            "It needs a cursor column that all of these tables have. Name one below.")
                        : Outlook.validating(draft.capturing(strategy).source().with(login))
                            .problems()))
        .toList();
  }

  public Preview preview(Draft draft) {
    Pair reached = connected(draft, Registered::forConsole);
    List<String> ownMirrors = SelfMirroring.problems(List.of(reached));
    if (!ownMirrors.isEmpty()) {
      return new Preview(List.of(), ownMirrors, List.of(), false);
    }
    Outlook outlook = Outlook.of(reached);
    boolean sendsSecrets =
        connected(draft, Registered::forWorkers).both().stream()
            .flatMap(
                config ->
                    Stream.of(config.get(Config.PASSWORD), config.get("transforms.mask.secret")))
            .anyMatch(secret -> !secret.isEmpty() && !Secrets.isReference(secret));
    return new Preview(
        outlook.tables().stream()
            .map(
                table ->
                    new Definition(
                        table.source().toString(), table.mirror().toString(), table.ddl()))
            .toList(),
        outlook.allProblems(),
        outlook.advice(),
        sendsSecrets);
  }

  /** The sink comes first: by itself it holds nothing in any database. */
  public void create(Draft draft) {
    Pair pair = connected(draft, Registered::forWorkers);
    List<String> problems = preview(draft).problems();
    if (!problems.isEmpty()) {
      throw new Refusal(String.join("\n", problems));
    }
    String prefix = pair.source().get(Config.PREFIX);
    if (cluster.connectors(name -> true).stream()
        .anyMatch(
            old ->
                old.name().equals(pair.sink().name())
                    || old.config().get(Config.PREFIX).equals(prefix))) {
      throw new Refusal(
          "The cluster already has a mirror named %s. Choose another name in the first step."
              .formatted(draft.name()));
    }
    cluster.validate(pair.both());
    cluster.client().create(pair.sink().name(), pair.sink().settings());
    try {
      cluster.client().create(pair.source().name(), pair.source().settings());
    } catch (ConnectRestException refused) {
      cluster.client().delete(pair.sink().name());
      throw refused;
    }
  }

  private Pair connected(Draft draft, Function<Registered, Map<String, String>> login) {
    Pair pair = draft.pair();
    return new Pair(
        pair.source().with(login.apply(connections.get(draft.source()))),
        pair.sink().with(login.apply(connections.get(draft.destination()))));
  }

  /** A cursor that misses updates is not suggested, though it may be typed. */
  private static Suggestion suggest(Shape shape) {
    return new Suggestion(
        TablePattern.naming(shape.table()),
        shape.table().toString(),
        shape.columns().stream().map(Column::name).toList(),
        shape.columns().stream()
            .filter(
                column ->
                    CursorType.of(column.type()).isPresent()
                        && column.name().matches("(?i).*(updat|modif|chang|version).*"))
            .map(Column::name)
            .toList());
  }
}
