package io.rowtide.lake.iceberg.settings;

import io.rowtide.core.Digest;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.LakeSettings;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.settings.TargetName;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The Iceberg sink's settings. */
public final class IcebergSettings {
  /** What follows it is one of Iceberg's catalog properties. */
  public static final String CATALOG = "iceberg.catalog.";

  /** What follows it is one of Iceberg's table properties. */
  public static final String TABLE = "iceberg.table.";

  /** The catalogs whose libraries are in the zip. */
  public enum CatalogType {
    JDBC,
    REST,
    GLUE
  }

  public static final Setting<String> WAREHOUSE =
      Setting.text(CATALOG + "warehouse")
          .orElse("")
          .doc(
              "Where the tables lie: a folder such as /data/lake, or s3://bucket/prefix. For a REST catalog, its name for the warehouse.");
  public static final Setting<CatalogType> TYPE =
      Setting.choice(CATALOG + "type", CatalogType.class)
          .orElse("jdbc")
          .doc("The kind of catalog: jdbc, rest or glue.");
  public static final Setting<String> URI =
      Setting.text(CATALOG + "uri")
          .orElse("")
          .doc(
              "The URL of a REST catalog, or of a JDBC catalog's database. A local folder needs none, and then has a SQLite catalog in its file catalog.db.");
  public static final Setting<String> NAME =
      Setting.text(CATALOG + "name")
          .orElse("rowtide")
          .doc("The catalog's name. The readers of a JDBC catalog must use the same one.");
  public static final Setting<TargetName> TARGET_TABLE =
      SinkSettings.TARGET_TABLE.doc(
          "The mirror's name, in which {table}, {schema} and {topic} stand for the source's. Write namespace.name to put it elsewhere than in the namespace mirror.");
  public static final Setting<Long> FORMAT_VERSION =
      Setting.number("format.version", 2, 3)
          .orElse(2)
          .perTable()
          .doc(
              "Iceberg's format: 2, which has position deletes, or 3, which has deletion vectors. Raising it upgrades a mirror, and that cannot be undone.");
  public static final Setting<List<PartitionTerm>> PARTITION_BY =
      Setting.parsed("partition.by", PartitionTerm::parse)
          .orElse("")
          .perTable()
          .doc(
              "How the mirror is partitioned, such as region, day(created_at), bucket(16, id). The transforms are year, month, day, hour, bucket and truncate. An entry for all tables is for those that have its column.");
  public static final Setting<List<SortTerm>> SORT_BY =
      Setting.parsed("sort.by", SortTerm::parse)
          .orElse("")
          .perTable()
          .doc(
              "The order of the rows in each file, such as customer_id, created_at desc. An entry for all tables is for those that have its column.");
  public static final Setting<Duration> SNAPSHOT_RETENTION =
      Setting.millis("snapshot.retention.ms", 0)
          .orElse(3_600_000)
          .doc(
              "How long an Iceberg snapshot can still be read once another has followed it. It must outlast your longest query.");
  public static final Setting<String> INDEX_DIR =
      Setting.text("index.dir")
          .orElse("")
          .doc(
              "The worker's folder for the map from each key to its row's position, which takes about 32 bytes a row. By default, one under its temporary folder. A lost map is made again from the table.");

  private static final List<Setting<String>> SECRETS =
      List.of(
          secret(
              "s3.secret-access-key", "The secret of the key in iceberg.catalog.s3.access-key-id."),
          secret("s3.session-token", "The token of a temporary S3 key."),
          secret("jdbc.password", "The password of the user in iceberg.catalog.jdbc.user."),
          secret("credential", "A REST catalog's OAuth 2 login, as id:secret."),
          secret("token", "A REST catalog's bearer token."));

  public static final List<Setting<?>> ALL =
      Stream.<List<? extends Setting<?>>>of(
              List.of(WAREHOUSE, TYPE, URI, NAME),
              SECRETS,
              List.of(
                  Setting.text(CATALOG + "*")
                      .orElse("")
                      .doc(
                          "Any other of Iceberg's catalog properties, such as iceberg.catalog.s3.endpoint."),
                  Setting.text(TABLE + "*")
                      .orElse("")
                      .doc(
                          "One of Iceberg's table properties, for every mirror, such as iceberg.table.write.target-file-size-bytes."),
                  TARGET_TABLE,
                  FORMAT_VERSION,
                  PARTITION_BY,
                  SORT_BY,
                  SNAPSHOT_RETENTION,
                  INDEX_DIR,
                  SinkSettings.WRITE_MODE,
                  SinkSettings.DRIFT_POLICY),
              LakeSettings.ALL)
          .<Setting<?>>flatMap(List::stream)
          .toList();

  private IcebergSettings() {}

  public static Path indexFolder(Settings settings) {
    String chosen = settings.get(INDEX_DIR);
    return chosen.isEmpty()
        ? Path.of(
            System.getProperty("java.io.tmpdir"),
            "rowtide-lake-" + Digest.hex(8, System.getProperty("user.name")))
        : Path.of(chosen).toAbsolutePath();
  }

  private static Setting<String> secret(String property, String doc) {
    return Setting.secret(CATALOG + property)
        .orElse("")
        .doc(doc + " Give it through a config provider.");
  }
}
