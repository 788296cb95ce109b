package io.rowtide.sink.settings;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.RemedyStep;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The template of a mirror's name. Only a dot in the template divides schema from name, never one
 * in what a placeholder stands for.
 *
 * @param schema empty for the connection's current schema
 */
public record TargetName(String schema, String name) {
  /** The problem of a name that has no schema, on a connection that has none either. */
  public static final String NO_SCHEMA =
      "The connection has no current schema to put mirrors in. Create the schema that it asks for and let the user use it, or write target.table as schema.name.";

  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(table|schema|topic)}");
  private static final String PART = "((?:[^.{}\"`\\x00]|\\{(?:table|schema|topic)})++)";
  private static final Pattern TEMPLATE = Pattern.compile("(?:" + PART + "\\.)?" + PART);

  static TargetName parse(String text) {
    Matcher parts = TEMPLATE.matcher(text);
    if (!parts.matches() || text.contains("${")) {
      throw new IllegalArgumentException(
          "Write name or schema.name, without quotes, such as mirror.{schema}_{table}. The placeholders are {table}, {schema} and {topic}.");
    }
    return new TargetName(parts.group(1) == null ? "" : parts.group(1), parts.group(2));
  }

  /** The remedy for a name that a mirror cannot have. */
  public static RemedyStep another() {
    return RemedyStep.sinkSetting(SinkSettings.TARGET_TABLE, "<another name>");
  }

  /** Whether the schema is the same for every table. */
  public boolean hasFixedSchema() {
    return !PLACEHOLDER.matcher(schema).find();
  }

  public TableId resolve(TableId source, String topic) {
    return new TableId(fill(schema, source, topic), fill(name, source, topic));
  }

  private static String fill(String template, TableId source, String topic) {
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    switch (found.group(1)) {
                      case "table" -> source.name();
                      case "schema" -> source.schema();
                      default -> topic;
                    }));
  }
}
