package io.rowtide.cluster.config;

import io.rowtide.lake.storage.LakeFailures;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The settings that say where a lake is and who signs in, as those of a database's login do. */
public final class LakeConnection {
  public static final String CATALOG = "iceberg.catalog.";
  public static final String WAREHOUSE = CATALOG + "warehouse";
  public static final String URI = CATALOG + "uri";
  public static final String FILES_URL = "target.url";
  public static final String S3 = "s3.";

  private LakeConnection() {}

  public static boolean has(String key) {
    return key.startsWith(CATALOG) || key.startsWith(S3) || key.equals(FILES_URL);
  }

  /** Any header of a REST catalog may be the one that signs in. */
  public static boolean isSecret(String key, String value) {
    return LakeFailures.isSecret(key)
        || key.toLowerCase(Locale.ROOT).startsWith(CATALOG + "header.")
        || SecretReferences.hasSecretOption(value)
        || hasLogin(value);
  }

  /** Whether a URL has a user or a password before its host. */
  public static boolean hasLogin(String url) {
    return url.matches("(?s)[^/]*//[^/?;]*@.*");
  }

  /** Those of a config, in which each secret is left empty. */
  public static Map<String, String> shown(Map<String, String> settings) {
    Map<String, String> shown = new TreeMap<>(settings);
    shown.keySet().removeIf(key -> !has(key));
    shown.replaceAll((key, value) -> isSecret(key, value) ? "" : value);
    return shown;
  }

  /** A warehouse that is no folder is only a name, which another catalog may have too. */
  static String place(ConnectorConfig sink) {
    if (!sink.get(FILES_URL).isEmpty()) {
      return bare(sink.get(FILES_URL)).replaceFirst("^(file:)?/+", "file:///");
    }
    String warehouse = bare(sink.get(WAREHOUSE)).replaceFirst("^file:/+", "/");
    String catalog = warehouse.contains("/") ? "" : bare(sink.get(URI));
    return "iceberg:" + (catalog + " " + warehouse).strip();
  }

  private static String bare(String url) {
    return url.replaceFirst("//[^/]*@", "//").replaceFirst("(?s)[?;].*", "").replaceAll("/+$", "");
  }
}
