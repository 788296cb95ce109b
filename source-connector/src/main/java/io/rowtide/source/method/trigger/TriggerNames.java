package io.rowtide.source.method.trigger;

import io.rowtide.core.Digest;
import io.rowtide.core.change.Shape;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;
import java.util.Locale;

/**
 * The names of what a connector installs. All begin with its stem, which no other prefix has.
 *
 * @param stem only small letters, digits and underscores
 */
public record TriggerNames(String stem) {
  private static final int READABLE = 20;

  public static TriggerNames of(Settings settings) {
    String prefix = settings.get(SourceSettings.TOPIC_PREFIX);
    String plain = prefix.toLowerCase(Locale.ROOT).replaceAll("\\W", "_");
    return new TriggerNames(
        "_rowtide_%s_%s_"
            .formatted(
                plain.substring(0, Math.min(READABLE, plain.length())), Digest.hex(6, prefix)));
  }

  public String shadow() {
    return stem + "changes";
  }

  /** Stands for a table under one key. Changes that were noted under another key are void. */
  public static String tag(Shape shape) {
    List<String> key =
        shape.key().stream()
            .map(shape.columns()::get)
            .map(column -> column.name() + " " + column.type().kind() + " " + column.type().scale())
            .toList();
    return Digest.hex(12, shape.table().schema(), shape.table().name(), key);
  }
}
