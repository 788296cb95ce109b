package io.rowtide.console.mirror;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.SourceRequest;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.preview.PairPreview;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.console.change.ClusterChanges;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.connection.ExtractLogin;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Setting;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.settings.SourceSettings;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Saves a mirror's form. Only what the user has changed is written, and for that table alone. */
record MirrorSettingsEditor(ClusterChanges changes, ConnectionRegistry connections) {
  /** What the form is drawn from. */
  record Form(MirrorSettings settings, boolean needsSecret, boolean hasSource) {
    static Form of(MirroredTable mirror) {
      return new Form(
          MirrorSettings.of(mirror), new MaskRules(mirror).needsSecret(), mirror.source() != null);
    }
  }

  /** The form as it was drawn, and as it is now. */
  record Edit(MirrorSettings before, MirrorSettings after, String maskSecret) {
    boolean changes(Function<MirrorSettings, ?> field) {
      return !field.apply(before).equals(field.apply(after));
    }

    @Override
    public String toString() {
      return after.toString();
    }
  }

  String save(MirroredTable mirror, Edit edit) {
    if (!MirrorSettings.of(mirror).equals(edit.before())) {
      throw new UserException(
          "Someone has changed this mirror's settings since this form was opened. Close it, and open it again.");
    }
    boolean isNew = edit.changes(MirrorSettings::mirrorName);
    if (edit.changes(MirrorSettings::writeMode) && !isNew && !mayChangeMode(mirror, edit)) {
      throw new UserException(
          "A mirror that has rows keeps its write mode. Give the mirror table a new name too, and it is filled anew beside the old one.");
    }
    Map<DeployedConnector, ConnectorConfig> changed = new LinkedHashMap<>();
    DeployedConnector sink = mirror.sink();
    DeployedConnector source = mirror.source();
    if (sink != null) {
      changed.put(sink, sink(masked(sink, mirror, edit), mirror.table(), edit));
    }
    if (source != null) {
      ConnectorConfig config = source(masked(source, mirror, edit), mirror.table(), edit);
      changed.put(
          source, isNew ? SourceRequest.SNAPSHOT.addTo(config, List.of(mirror.table())) : config);
    }
    if (source != null && sink != null && isNew) {
      requireFit(
          Objects.requireNonNull(changed.get(source)),
          Objects.requireNonNull(changed.get(sink)),
          mirror.table());
    }
    changes.put(changed);
    return "Saved."
        + (isNew ? " The new mirror table is being filled. The old one stays as it is." : "")
        + (edit.changes(MirrorSettings::masks)
            ? " If the mirror's old rows need a rewrite for the new masks, this page will offer it."
            : "");
  }

  /** Changes the login of a source of files or of an API. A value that is left empty stays. */
  String saveLogin(MirroredTable mirror, Map<String, String> typed) {
    DeployedConnector source = MirrorActions.source(mirror);
    Map<String, String> login = new HashMap<>(typed);
    login.keySet().retainAll(ExtractLogin.keys(source.config()));
    login.values().removeIf(String::isEmpty);
    if (login.isEmpty()) {
      throw new UserException("Type what has changed.");
    }
    changes.put(source, source.config().with(login));
    return "Changed the login of %s.".formatted(source.name());
  }

  /** A held table's remedy may ask for another mode, such as the one that its rows have. */
  private static boolean mayChangeMode(MirroredTable mirror, Edit edit) {
    RemedyStep change = RemedyStep.sinkSetting(SinkSettings.WRITE_MODE, edit.after().writeMode());
    return (mirror.ledgerFailure() == null && mirror.mirrorName().isEmpty())
        || mirror.faults().stream()
            .flatMap(fault -> fault.remedies().stream())
            .anyMatch(remedy -> remedy.steps().contains(change));
  }

  /** Refuses a new mirror that the sink would hold at once, if the console can read both sides. */
  private void requireFit(ConnectorConfig source, ConnectorConfig sink, TableId table) {
    if (connections.of(source).isPresent() && connections.of(sink).isPresent()) {
      ConnectorPair pair = new ConnectorPair(source, sink).map(connections::resolve);
      UserException.throwIfAny(
          PairPreview.tables(pair, table::equals, new ConsoleWording()).stream()
              .map(PairPreview.Table::problem)
              .filter(Objects::nonNull)
              .toList());
    }
  }

  private static ConnectorConfig masked(
      DeployedConnector connector, MirroredTable mirror, Edit edit) {
    return edit.changes(MirrorSettings::masks)
        ? new MaskRules(mirror).applyTo(connector.config(), edit.after().masks(), edit.maskSecret())
        : connector.config();
  }

  private static ConnectorConfig sink(ConnectorConfig sink, TableId table, Edit edit) {
    return with(
        sink,
        table,
        edit,
        Map.of(
            SinkSettings.WRITE_MODE, MirrorSettings::writeMode,
            SinkSettings.TARGET_TABLE, MirrorSettings::mirrorName,
            SinkSettings.DRIFT_POLICY, MirrorSettings::driftPolicy));
  }

  private static ConnectorConfig source(ConnectorConfig source, TableId table, Edit edit) {
    ConnectorConfig config =
        with(
            source,
            table,
            edit,
            Map.of(
                QuerySettings.SCHEDULE, MirrorSettings::schedule,
                QuerySettings.POLL_INTERVAL, MirrorSettings::intervalMs));
    if (edit.changes(MirrorSettings::futureColumns)) {
      config = config.with(SourceSettings.COLUMNS_FUTURE.key(), edit.after().futureColumns());
    }
    return edit.changes(MirrorSettings::keptColumns)
        ? config.with(SourceSettings.COLUMNS_KEEP.key(), edit.after().keptColumns())
        : config;
  }

  private static ConnectorConfig with(
      ConnectorConfig connector,
      TableId table,
      Edit edit,
      Map<Setting<?>, Function<MirrorSettings, String>> fields) {
    ConnectorConfig config = connector;
    for (var field : fields.entrySet()) {
      if (edit.changes(field.getValue())) {
        config =
            config.with(field.getKey().key(), table, field.getValue().apply(edit.after()).strip());
      }
    }
    return config;
  }
}
