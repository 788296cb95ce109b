package io.rowtide.source;

import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.inspect.InspectedTable;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.QuerySource;
import io.rowtide.source.method.query.plan.PollingPlans;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Reads the tables of a source connector's config, from outside any worker. Whatever the method, it
 * needs only SELECT, and changes nothing.
 */
public final class SourceInspector implements AutoCloseable {
  /** The settings that decide what a log's or trigger's events hold. */
  private static final Pattern OF_ROWS =
      Pattern.compile(
          "connection\\..+|topic\\.prefix|tables(\\.exclude)?|columns\\.(future|guard)|transforms(\\..+)?|(table\\..+\\.)?(key\\.columns|columns\\.(exclude|keep))");

  private final Settings settings;
  private final QuerySource source;

  /** The config's secrets must be resolved. {@code polled} says that it is of query capture. */
  public SourceInspector(Map<String, String> config, boolean polled) {
    Map<String, String> reading = new HashMap<>(config);
    if (!polled) {
      reading.keySet().removeIf(key -> !OF_ROWS.matcher(key).matches());
      reading.put(QuerySettings.MODE.key(), QuerySettings.Mode.FULL_REFRESH.name());
    }
    settings = new Settings(CaptureMethod.QUERY.settings(), reading);
    SourceEngine<QuerySource> engine = CaptureMethod.QUERY.requireEngine(settings);
    try {
      source = engine.connect();
    } catch (SQLException failure) {
      throw InspectedTable.failed(engine.database(), failure);
    }
  }

  /** The tables that can be read. The problems name the others. */
  public List<InspectedTable> tables(Problems problems) {
    try {
      return new PollingPlans(settings, source)
          .find(problems, false).stream().map(plan -> new InspectedTable(plan, source)).toList();
    } catch (SQLException failure) {
      throw InspectedTable.failed(source.database(), failure);
    }
  }

  /** The clock of events and offsets. */
  public long clockMicros() {
    return source.clockMicros();
  }

  @Override
  public void close() {
    source.close();
  }
}
