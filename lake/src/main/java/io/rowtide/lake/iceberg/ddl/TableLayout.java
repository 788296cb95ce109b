package io.rowtide.lake.iceberg.ddl;

import static io.rowtide.lake.iceberg.settings.IcebergSettings.FORMAT_VERSION;
import static io.rowtide.lake.iceberg.settings.IcebergSettings.PARTITION_BY;
import static io.rowtide.lake.iceberg.settings.IcebergSettings.SORT_BY;
import static io.rowtide.lake.iceberg.settings.IcebergSettings.TABLE;
import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.iceberg.catalog.LakeCatalog;
import io.rowtide.lake.iceberg.catalog.TableVersion;
import io.rowtide.lake.iceberg.settings.PartitionTerm;
import io.rowtide.lake.iceberg.settings.SortTerm;
import io.rowtide.lake.type.LakeColumns;
import io.rowtide.lake.type.LakeTypeRules;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ReplaceSortOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * A mirror's definition as the settings ask for it. Two properties keep the partitioning and the
 * order that were last asked for, so that a change of the settings is followed, and one that a
 * person makes to the table stays.
 */
public final class TableLayout {
  static final String SORTED = "rowtide.sort-by";
  private static final String PARTITIONED = "rowtide.partition-by";

  /**
   * Small enough to be written and merged within a worker's heap, and to be rewritten in seconds.
   */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, Integer.toString(128 << 20),
          TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, Integer.toString(16 << 20),
          TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT, "10",
          TableProperties.MANIFEST_MIN_MERGE_COUNT, "8",
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true",
          TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "20");

  private final MirrorSchema mirror;
  private final Schema schema;
  private final Settings settings;
  private final List<PartitionTerm> partitioning = new ArrayList<>();
  private final List<SortTerm> order = new ArrayList<>();

  /** Blocks if the settings name a column that the schema lacks, or that cannot serve. */
  public TableLayout(MirrorSchema mirror, Schema schema, Settings settings) {
    this.mirror = mirror;
    this.schema = schema;
    this.settings = settings;
    TableId source = mirror.shape().table();
    // Each shard then has files of its own.
    mirror
        .shard()
        .ifPresent(
            shard ->
                partitioning.add(
                    new PartitionTerm("", 0, LakeColumns.field(schema, shard.column()).name())));
    for (PartitionTerm term : settings.get(PARTITION_BY, source)) {
      find(PARTITION_BY, term)
          .map(term::of)
          .filter(it -> !partitioning.contains(it))
          .ifPresent(partitioning::add);
    }
    for (SortTerm term : settings.get(SORT_BY, source)) {
      find(SORT_BY, new PartitionTerm("", 0, term.column()))
          .ifPresent(name -> order.add(new SortTerm(name, term.descending())));
    }
  }

  /** That of a mirror which is yet to be made. */
  public static TableLayout ofNew(MirrorSchema mirror, Settings settings) {
    List<MirrorColumn> columns =
        mirror.columns().stream()
            .sorted(Comparator.comparing(column -> !mirror.isShardColumn(column.name())))
            .toList();
    List<Types.NestedField> fields = new ArrayList<>();
    Set<Integer> key = new HashSet<>();
    for (MirrorColumn column : columns) {
      int id = fields.size() + 1;
      Type type = LakeTypeRules.parse(column.declaration(), columns.size() + id);
      Types.NestedField field =
          Types.NestedField.optional(id, LakeColumns.stored(column.name()), type);
      boolean inKey = mirror.tableKey().contains(column.name()) && key.add(id);
      fields.add(inKey ? field.asRequired() : field);
    }
    return new TableLayout(mirror, new Schema(fields, key), settings);
  }

  /** Makes the table, whose first commit of rows does the rest. False if it is there already. */
  public boolean create(LakeCatalog catalog, TableId id) {
    Map<String, String> properties = new HashMap<>(DEFAULTS);
    // A wide table has statistics only for its first columns, unless they are asked for.
    Stream.concat(
            mirror.key().stream(),
            mirror.columns().stream().map(MirrorColumn::name).filter(mirror::isOwn))
        .filter(name -> !name.equals(MetadataColumns.RESCUED))
        .forEach(
            name ->
                properties.put(
                    TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + LakeColumns.stored(name),
                    mirror.isOwn(name) ? "full" : "truncate(16)"));
    properties.putAll(settings.withPrefix(TABLE));
    properties.put(TableProperties.FORMAT_VERSION, Long.toString(formatVersion()));
    return catalog.create(id, schema, properties);
  }

  /** What {@link #create} and the first commit come to, in Spark SQL. */
  public List<String> statements(TableId id) {
    String table = TableChange.quote(id);
    List<String> statements = new ArrayList<>();
    statements.add(
        "CREATE TABLE %s (%s) USING iceberg%s TBLPROPERTIES ('format-version' = '%s')"
            .formatted(
                table,
                schema.columns().stream()
                    .map(
                        field ->
                            TableChange.quote(field.name())
                                + " "
                                + TableChange.sparkType(field.type().toString())
                                + (field.isRequired() ? " NOT NULL" : ""))
                    .collect(joining(", ")),
                partitioning.isEmpty()
                    ? ""
                    : partitioning.stream()
                        .map(term -> term.of(TableChange.quote(term.column())).text())
                        .collect(joining(", ", " PARTITIONED BY (", ")")),
                formatVersion()));
    if (!mirror.tableKey().isEmpty()) {
      statements.add(new TableChange(id, TableChange.Verb.SET_KEY, mirror.tableKey(), "").sql());
    }
    if (!order.isEmpty()) {
      statements.add(
          order.stream()
              .map(term -> new SortTerm(TableChange.quote(term.column()), term.descending()).text())
              .collect(joining(", ", "ALTER TABLE " + table + " WRITE LOCALLY ORDERED BY ", "")));
    }
    return statements;
  }

  /** The transaction that a table needs, to be as the settings ask; empty if it is so. */
  public Optional<Transaction> changesTo(TableVersion version) {
    Map<String, String> stored = version.metadata().properties();
    Map<String, String> wanted = new HashMap<>(settings.withPrefix(TABLE));
    wanted.keySet().removeAll(TableProperties.RESERVED_PROPERTIES);
    wanted.put(PARTITIONED, partitioning.stream().map(PartitionTerm::text).collect(joining(", ")));
    wanted.put(SORTED, order.stream().map(SortTerm::text).collect(joining(", ")));
    wanted
        .entrySet()
        .removeIf(
            property -> property.getValue().equals(stored.getOrDefault(property.getKey(), "")));
    if (formatVersion() > version.metadata().formatVersion()) {
      wanted.put(TableProperties.FORMAT_VERSION, Long.toString(formatVersion()));
    }
    if (wanted.isEmpty()) {
      return Optional.empty();
    }
    Transaction transaction = version.begin();
    if (wanted.containsKey(PARTITIONED)) {
      UpdatePartitionSpec spec = transaction.updateSpec();
      version.metadata().spec().fields().forEach(field -> spec.removeField(field.name()));
      partitioning.forEach(term -> spec.addField(term.toTerm()));
      spec.commit();
    }
    if (wanted.containsKey(SORTED)) {
      ReplaceSortOrder sort = transaction.replaceSortOrder();
      for (SortTerm term : order) {
        if (term.descending()) {
          sort.desc(term.column());
        } else {
          sort.asc(term.column());
        }
      }
      sort.commit();
    }
    UpdateProperties update = transaction.updateProperties();
    wanted.forEach(update::set);
    update.commit();
    return Optional.of(transaction);
  }

  private long formatVersion() {
    return settings.get(FORMAT_VERSION, mirror.shape().table());
  }

  /** A term's column, as the table spells it. An entry for all tables may be meant for another. */
  private Optional<String> find(Setting<?> setting, PartitionTerm term) {
    TableId source = mirror.shape().table();
    String key = settings.keyOf(setting, source);
    int at = LakeColumns.position(schema, term.column());
    if (at < 0 && key.equals(setting.key())) {
      return Optional.empty();
    }
    Types.NestedField field = at < 0 ? null : schema.columns().get(at);
    if (field == null || !term.takes(field.type())) {
      throw new TableBlockedException(
          FaultKind.UNUSABLE_MIRROR,
          source,
          "Cannot mirror %s: %s has %s, and %s."
              .formatted(
                  source,
                  key,
                  term.text(),
                  field == null
                      ? "the mirror has no such column"
                      : "Iceberg cannot apply that to the type " + field.type()),
          Remedy.of(RemedyStep.sinkSetting(setting, "<other columns>")));
    }
    return Optional.of(field.name());
  }
}
