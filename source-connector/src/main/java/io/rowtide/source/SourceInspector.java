package io.rowtide.source;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.Kind;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.inspect.InspectedTable;
import io.rowtide.source.method.extract.spool.Extract;
import io.rowtide.source.method.query.PolledSource;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.plan.PollingCatalog;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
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

  private final PolledSource source;
  private final PollingCatalog catalog;

  /**
   * Takes a config whose secrets are resolved.
   *
   * @param sentKinds gives the name of the {@link Kind} with which each column of a table has been
   *     sent, if it has. Files and APIs can seem to have narrower types than that.
   */
  public SourceInspector(
      CaptureConnector connector,
      Map<String, String> config,
      Function<TableId, Map<String, String>> sentKinds) {
    CaptureMethod<? extends PolledSource> method =
        connector instanceof ExtractSourceConnector extracting
            ? CaptureMethod.extracting(extracting.type())
            : CaptureMethod.QUERY;
    Map<String, String> reading = new HashMap<>(config);
    if (connector instanceof LogSourceConnector || connector instanceof TriggerSourceConnector) {
      reading.keySet().removeIf(key -> !OF_ROWS.matcher(key).matches());
      reading.put(QuerySettings.MODE.key(), QuerySettings.Mode.FULL_REFRESH.name());
    }
    Settings settings = new Settings(method.settings(), reading);
    SourceEngine<? extends PolledSource> engine = method.requireEngine(settings);
    try {
      source = engine.connect();
    } catch (SQLException failure) {
      throw InspectedTable.failed(engine.database().describe(failure));
    }
    catalog = source.catalog(settings, table -> Extract.hints(sentKinds.apply(table)));
  }

  /** Comes before {@link #tables}, if the rows of some are to be read. */
  public void prepareReading(Predicate<TableId> chosen) {
    catalog.prepareReading(chosen);
  }

  /** The tables that can be read. The problems name the others. */
  public List<InspectedTable> tables(Problems problems) {
    try {
      return catalog.find(problems, false).stream()
          .map(plan -> new InspectedTable(plan, source))
          .toList();
    } catch (SQLException failure) {
      throw InspectedTable.failed(source.describe(failure));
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
