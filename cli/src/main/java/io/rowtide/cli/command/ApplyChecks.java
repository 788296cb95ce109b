package io.rowtide.cli.command;

import io.rowtide.cli.replication.FileSources;
import io.rowtide.cluster.Parallel;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.status.DeployedConnector;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What the workers say of a file's connectors. One of several sources that they refuse is left as
 * it is, and holds up no other.
 *
 * @param ofFile the problems for which nothing may be applied
 * @param ofSources those of the refused sources
 * @param passed the names of the sources that were checked, and found sound
 */
record ApplyChecks(
    List<String> ofFile, List<String> ofSources, Set<String> refused, Set<String> passed) {
  static ApplyChecks of(
      ConnectCluster cluster, List<ConnectorConfig> wanted, List<DeployedConnector> present) {
    // A source that stays as it is may well be offline just now.
    List<ConnectorConfig> checked =
        wanted.stream()
            .filter(
                config ->
                    FileSources.nameOf(config).isEmpty()
                        || present.stream().noneMatch(old -> old.config().equals(config)))
            .toList();
    List<List<String>> answers = Parallel.map(checked, each -> cluster.problems(List.of(each)));
    List<String> ofFile = new ArrayList<>();
    List<String> ofSources = new ArrayList<>();
    Set<String> refused = new HashSet<>();
    Set<String> passed = new HashSet<>();
    for (int i = 0; i < checked.size(); i++) {
      String source = FileSources.nameOf(checked.get(i));
      (source.isEmpty() ? ofFile : ofSources).addAll(answers.get(i));
      if (!checked.get(i).isSink()) {
        (answers.get(i).isEmpty() || source.isEmpty() ? passed : refused).add(source);
      }
    }
    passed.removeAll(refused);
    if (wanted.stream()
        .allMatch(each -> each.isSink() || refused.contains(FileSources.nameOf(each)))) {
      ofFile.addAll(ofSources);
    }
    return new ApplyChecks(
        List.copyOf(ofFile), List.copyOf(ofSources), Set.copyOf(refused), Set.copyOf(passed));
  }

  boolean refuses(ConnectorConfig config) {
    return refused.contains(FileSources.nameOf(config));
  }
}
