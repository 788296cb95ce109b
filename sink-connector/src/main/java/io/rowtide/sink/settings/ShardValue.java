package io.rowtide.sink.settings;

import io.rowtide.core.change.TableId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The template of a shard's value. It is filled in from the table and its topic alone, so that the
 * sink knows a quiet table's shard with no event.
 */
public record ShardValue(String template) {
  /** What the ledger's column {@code stream} holds. */
  public static final int LONGEST = 128;

  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(prefix|source|schema|table)}");
  private static final Pattern SCHEMA_AND_TABLE = Pattern.compile("\\.[^.]*\\.[^.]*$");

  static ShardValue parse(String text) {
    String rest = PLACEHOLDER.matcher(text).replaceAll("");
    if (!rest.matches("[^{}\\p{Cntrl}]{0," + LONGEST + "}")) {
      throw new IllegalArgumentException(
          "Write up to %s characters, such as north or {prefix}_{schema}. The placeholders are {prefix}, {source}, {schema} and {table}."
              .formatted(LONGEST));
    }
    return new ShardValue(text);
  }

  /** Takes the topic as it is in Kafka, before the sink's transforms. */
  public String resolve(TableId source, String topic) {
    String prefix = SCHEMA_AND_TABLE.matcher(topic).replaceFirst("");
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    switch (found.group(1)) {
                      case "table" -> source.name();
                      case "schema" -> source.schema();
                      case "source" -> prefix.substring(prefix.lastIndexOf('.') + 1);
                      default -> prefix;
                    }));
  }
}
