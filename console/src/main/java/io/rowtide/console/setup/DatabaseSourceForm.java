package io.rowtide.console.setup;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.NamedSources;
import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.source.settings.SourceSettings;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The tables of one database, or the same tables of several.
 *
 * @param tables names or wildcards, as a config has them
 * @param excluded the same, with commas between
 * @param keys the columns that identify a row, for tables that have no key of their own
 */
record DatabaseSourceForm(
    List<Member> databases, List<String> tables, String excluded, Map<String, String> keys)
    implements SourceForm {

  /**
   * One of the databases.
   *
   * @param shard what its rows are called among the others'; unused if it is the only one
   */
  record Member(String connection, String shard) {}

  @Override
  public SourceConnectorType connector(CaptureStrategy strategy) {
    return strategy.capture;
  }

  @Override
  public Map<String, Map<String, String>> logins(
      ConnectionRegistry connections, LoginHolder holder) {
    if (databases.isEmpty()) {
      throw new UserException("Choose a source.");
    } else if (databases.size() > 1) {
      requireDistinct();
    }
    Map<String, Map<String, String>> logins = new LinkedHashMap<>();
    for (Member member : databases) {
      logins.put(
          databases.size() == 1 ? NamedSources.SOLE : member.shard(),
          holder.loginTo(connections.get(member.connection())));
    }
    return logins;
  }

  private void requireDistinct() {
    Set<String> chosen = new HashSet<>();
    Set<String> shards = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Member member : databases) {
      if (!chosen.add(member.connection())) {
        throw new UserException("%s is chosen twice. Remove one.".formatted(member.connection()));
      } else if (!NamedSources.isName(member.shard())) {
        throw new UserException(
            "Give the shard of %s %s.".formatted(member.connection(), NamedSources.NAME_RULE));
      } else if (!shards.add(member.shard())) {
        throw new UserException(
            "Two shards are named %s. Give each a name of its own.".formatted(member.shard()));
      }
    }
  }

  @Override
  public Map<String, String> tableSettings() {
    if (tables.isEmpty()) {
      throw new UserException("Tick at least one table.");
    }
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put(ConnectorConfig.TABLES, String.join(", ", tables));
    settings.put(ConnectorConfig.EXCLUDE, excluded);
    keys.forEach(
        (table, columns) ->
            settings.put(
                ConnectorConfig.overrideKey(
                    SourceSettings.KEY_COLUMNS.key(), TypedNames.table(table)),
                columns));
    return settings;
  }

  @Override
  public List<CaptureStrategy> strategies() {
    return List.of(CaptureStrategy.values());
  }
}
