package io.rowtide.console.mirror;

import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.core.fault.RemedyStep;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What else an action on a mirror touches, since Connect acts on whole connectors.
 *
 * @param paused the tables that pause and resume with it
 * @param deleted the other sinks that lose the table with it
 * @param isLast whether deleting it removes its source connector
 * @param isWhole whether a snapshot of it must be one of every table of its source
 */
record ActionImpact(List<String> paused, List<String> deleted, boolean isLast, boolean isWhole) {
  /** A source that has lost its place in the log can only start afresh. */
  static boolean needsWholeSnapshot(MirroredTable mirror) {
    return mirror.sourceFaults().stream()
        .filter(fault -> fault.table() == null)
        .flatMap(fault -> fault.remedies().stream())
        .anyMatch(remedy -> remedy.steps().contains(RemedyStep.RESNAPSHOT));
  }

  static ActionImpact of(MirroredTable mirror, List<MirroredTable> others) {
    Set<String> touched =
        mirror
            .connectors()
            .filter(each -> ConnectCluster.pausesWithItsSink(each) || !each.isRunning())
            .map(DeployedConnector::name)
            .collect(Collectors.toSet());

    // Before its first offset, a wildcard may have tables that nothing has shown yet.
    boolean knowsAll =
        mirror.source() != null
            && (mirror.offset() != null
                || !mirror.source().config().get(ConnectorConfig.TABLES).matches("(?s).*[*?$].*"));
    return new ActionImpact(
        names(
            others.stream()
                .filter(other -> other.connectors().anyMatch(each -> touched.contains(each.name())))
                .toList(),
            mirror),
        others.stream()
            .filter(other -> other.topic().equals(mirror.topic()))
            .map(MirroredTable::sinkName)
            .toList(),
        knowsAll
            && others.stream()
                .noneMatch(
                    other ->
                        other.sourceName().equals(mirror.sourceName())
                            && !other.topic().equals(mirror.topic())),
        needsWholeSnapshot(mirror));
  }

  /**
   * One for each topic. Tables of one name are told apart by their shards, or else their topics.
   */
  private static List<String> names(List<MirroredTable> tables, MirroredTable beside) {
    Map<String, String> byTopic = new LinkedHashMap<>();
    tables.forEach(table -> byTopic.put(table.topic(), MirrorShard.nameOf(table)));
    Map<String, Set<String>> topics = new HashMap<>();
    topics.put(MirrorShard.nameOf(beside), new HashSet<>(Set.of(beside.topic())));
    byTopic.forEach(
        (topic, name) -> topics.computeIfAbsent(name, unused -> new HashSet<>()).add(topic));
    byTopic.replaceAll(
        (topic, name) -> topics.getOrDefault(name, Set.of()).size() > 1 ? topic : name);
    return List.copyOf(byTopic.values());
  }
}
