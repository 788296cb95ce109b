package io.rowtide.lake.iceberg.catalog;

import static io.rowtide.lake.iceberg.settings.IcebergSettings.CATALOG;
import static io.rowtide.lake.iceberg.settings.IcebergSettings.NAME;
import static io.rowtide.lake.iceberg.settings.IcebergSettings.TYPE;
import static io.rowtide.lake.iceberg.settings.IcebergSettings.URI;
import static io.rowtide.lake.iceberg.settings.IcebergSettings.WAREHOUSE;

import io.rowtide.core.Digest;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.iceberg.settings.IcebergSettings.CatalogType;
import io.rowtide.lake.storage.LocalFileIO;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.FileIO;

/**
 * Iceberg's catalog properties: those of a sink's settings, over our defaults.
 *
 * @param sqliteFile set if the catalog is the one that a local folder has by default
 */
public record CatalogConfig(
    String name, Map<String, String> properties, Optional<Path> sqliteFile) {
  public static CatalogConfig of(Settings settings) {
    Map<String, String> properties = new HashMap<>(settings.withPrefix(CATALOG));
    properties.values().removeIf(String::isEmpty);
    properties.remove("name");
    properties.replace("jdbc.password", settings.untrimmed(CATALOG + "jdbc.password"));
    CatalogType type = settings.get(TYPE);
    properties.put("type", type.name().toLowerCase(Locale.ROOT));
    if (properties.containsKey(CatalogProperties.CATALOG_IMPL)) {
      properties.remove("type");
    }
    String warehouse = settings.get(WAREHOUSE);
    boolean local = LocalFileIO.takes(warehouse);
    Optional<Path> sqlite = Optional.empty();
    if (local) {
      Path folder = LocalFileIO.pathOf(warehouse).normalize();
      properties.put(CatalogProperties.WAREHOUSE_LOCATION, "file://" + folder);
      sqlite =
          Optional.of(folder.resolve("catalog.db"))
              .filter(unused -> type == CatalogType.JDBC && settings.get(URI).isEmpty());
    }
    sqlite.ifPresent(
        file -> {
          properties.put(CatalogProperties.URI, "jdbc:sqlite:" + file.toUri());
          properties.putIfAbsent("jdbc.schema-version", "V1");
        });
    if (properties.getOrDefault(CatalogProperties.URI, "").startsWith("jdbc:sqlite:")) {
      properties.putIfAbsent("jdbc.busy_timeout", "20000");
    }
    properties.putIfAbsent(
        CatalogProperties.FILE_IO_IMPL, (local ? LocalFileIO.class : S3FileIO.class).getName());
    if (properties.containsKey("s3.endpoint")) {
      // Few other servers than Amazon's have a host name for each bucket, or mind the region.
      properties.putIfAbsent("s3.path-style-access", "true");
      properties.putIfAbsent("client.region", "us-east-1");
    }
    return new CatalogConfig(settings.get(NAME), Map.copyOf(properties), sqlite);
  }

  /** Adds what is wrong with the settings, without connecting. */
  public static void check(Settings settings, Problems problems) {
    String warehouse = settings.get(WAREHOUSE);
    String uri = settings.get(URI);
    CatalogType type = settings.get(TYPE);
    boolean local = LocalFileIO.takes(warehouse) && LocalFileIO.pathOf(warehouse).isAbsolute();
    boolean ownIo = !settings.connectSetting(CATALOG + CatalogProperties.FILE_IO_IMPL).isEmpty();
    if (type == CatalogType.REST) {
      if (!uri.matches("(?i)https?://.+")) {
        problems.add(
            URI,
            "A REST catalog needs its URL in %s, such as https://catalog.example.com/api."
                .formatted(URI.key()));
      }
    } else if (!local
        && !warehouse.matches("s3[an]?://[^/].*")
        && (warehouse.isEmpty() || !ownIo)) {
      problems.add(
          WAREHOUSE,
          "Set %s to a folder's whole path, such as /data/lake, or to s3://bucket/prefix."
              .formatted(WAREHOUSE.key()));
    } else if (local && warehouse.matches("(?s).*[#?%].*")) {
      problems.add(
          WAREHOUSE,
          "Readers take a table's folder for a URL, in which # ? and % have a meaning. Choose a folder without them.");
    } else if (type == CatalogType.JDBC && !uri.startsWith("jdbc:") && !(local && uri.isEmpty())) {
      problems.add(
          URI,
          "A JDBC catalog needs its database in %s, such as jdbc:postgresql://host:5432/catalog. For another kind of catalog, set %s to rest or glue."
              .formatted(URI.key(), TYPE.key()));
    }
  }

  /** Empty unless the catalog leaves it to us where a table lies. */
  Optional<String> ownWarehouse() {
    return Optional.ofNullable(properties.get(CatalogProperties.WAREHOUSE_LOCATION))
        .filter(unused -> "jdbc".equals(properties.get("type")))
        .map(warehouse -> warehouse.replaceFirst("/+$", ""));
  }

  /** The warehouse's files, with our own keys and without the catalog. */
  public FileIO openFiles() {
    return CatalogUtil.loadFileIO(properties.get(CatalogProperties.FILE_IO_IMPL), properties, null);
  }

  /** Tells it from other catalogs. */
  public String identity() {
    return Digest.hex(
        16,
        name,
        properties.getOrDefault(CatalogProperties.URI, ""),
        properties.getOrDefault(CatalogProperties.WAREHOUSE_LOCATION, ""));
  }

  @Override
  public String toString() {
    return "Catalog " + name;
  }
}
