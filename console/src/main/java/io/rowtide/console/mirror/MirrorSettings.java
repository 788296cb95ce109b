package io.rowtide.console.mirror;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.LakeConnection;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Setting;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A mirror's settings, as its form has them. One that the mirror cannot have is empty.
 *
 * @param schedule interval, manual or a cron expression
 * @param intervalMs zero for the source's usual interval
 * @param futureColumns the source's, for all of its tables, as are the kept columns
 */
record MirrorSettings(
    String writeMode,
    String mirrorName,
    String driftPolicy,
    String schedule,
    String intervalMs,
    List<MaskRules.Row> masks,
    String futureColumns,
    String keptColumns) {

  static MirrorSettings of(MirroredTable mirror) {
    TableId table = mirror.table();
    DeployedConnector sink = mirror.sink();
    DeployedConnector source = mirror.source();
    // Files are always appended to, and follow their table's columns.
    boolean hasTable = sink != null && sink.config().get(LakeConnection.FILES_URL).isEmpty();
    boolean isOwn = hasTable && MirrorShard.valueOf(mirror).isEmpty();
    boolean polls = source != null && source.config().isPolled();
    return new MirrorSettings(
        isOwn ? choice(config(sink), SinkSettings.WRITE_MODE, table) : "",
        isOwn ? value(config(sink), SinkSettings.TARGET_TABLE, table) : "",
        hasTable ? choice(config(sink), SinkSettings.DRIFT_POLICY, table) : "",
        polls ? value(config(source), QuerySettings.SCHEDULE, table) : "",
        polls ? value(config(source), QuerySettings.POLL_INTERVAL, table) : "",
        new MaskRules(mirror).rows(),
        source == null ? "" : source.config().get(SourceSettings.COLUMNS_FUTURE.key()),
        source == null ? "" : source.config().get(SourceSettings.COLUMNS_KEEP.key()));
  }

  private static ConnectorConfig config(@Nullable DeployedConnector connector) {
    return Objects.requireNonNull(connector).config();
  }

  private static String value(ConnectorConfig config, Setting<?> setting, TableId table) {
    String typed = config.get(setting.key(), table);
    return typed.isEmpty() ? Objects.requireNonNull(setting.fallback()) : typed;
  }

  private static String choice(ConnectorConfig config, Setting<?> setting, TableId table) {
    String value = value(config, setting, table);
    return value.matches("[\\w-]+") ? value.toLowerCase(Locale.ROOT).replace('-', '_') : value;
  }
}
