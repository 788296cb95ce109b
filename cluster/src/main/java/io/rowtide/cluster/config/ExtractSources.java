package io.rowtide.cluster.config;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** What a source of files or an API needs in place of a database's login and table names. */
public final class ExtractSources {
  private ExtractSources() {}

  /** Takes a lake's settings, and gives those that read its files. Empty for Iceberg. */
  public static Optional<Map<String, String>> reading(Map<String, String> lake) {
    Map<String, String> settings = new LinkedHashMap<>(lake);
    String url = settings.remove(LakeConnection.FILES_URL);
    if (url == null) {
      return Optional.empty();
    }
    settings.put(ConnectorConfig.CLASS, SourceConnectorType.FILE.className());
    settings.put(ConnectorConfig.URL, url);
    return Optional.of(settings);
  }

  /** A table's name as it was typed, with a schema if it has none. */
  public static String qualified(SourceConnectorType type, String name) {
    return name.contains(".")
        ? name
        : (type == SourceConnectorType.HTTP ? "api." : "files.") + name;
  }

  /** The table that is named after a path: {@code orders/*.csv} gives {@code files.orders}. */
  public static String namedAfter(String path) {
    String words =
        path.toLowerCase(Locale.ROOT)
            .replaceFirst(
                "(\\.(csv|tsv|psv|txt|jsonl?|ndjson|parquet|gz|gzip|zst|zstd|snappy|zip))+$", "")
            .replaceAll("[^\\p{L}\\p{N}]+", "_");
    return "files." + StringUtils.defaultIfEmpty(StringUtils.strip(words, "_"), "data");
  }
}
