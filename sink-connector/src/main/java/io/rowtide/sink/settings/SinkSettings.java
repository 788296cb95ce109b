package io.rowtide.sink.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.fault.BlockAction;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.retry.Retry;
import io.rowtide.core.settings.Setting;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.type.MappedType;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The sink's settings. */
public final class SinkSettings {
  public static final Setting<TargetName> TARGET_TABLE =
      Setting.parsed("target.table", TargetName::parse)
          .orElse("{table}")
          .perTable()
          .doc(
              "The mirror's name, in which {table}, {schema} and {topic} stand for the source's. Write schema.name to put it elsewhere than in the connection's current schema.");
  public static final Setting<String> SHARD_COLUMN =
      Setting.parsed("shard.column", SinkSettings::shardColumn)
          .orElse("")
          .perTable()
          .doc(
              "Lets several tables share a mirror, in which a column of this name tells their rows apart and leads the key. If it is empty, each table needs a mirror of its own.");
  public static final Setting<ShardValue> SHARD_VALUE =
      Setting.parsed("shard.value", ShardValue::parse)
          .orElse("{prefix}")
          .perTable()
          .doc(
              "What a table's rows have in shard.column. It is text, in which {prefix}, {schema} and {table} stand for the source's, and {source} for what follows the prefix's last dot.");
  public static final Setting<WriteMode> WRITE_MODE =
      Setting.choice("write.mode", WriteMode.class)
          .orElse("mirror")
          .perTable()
          .doc(
              "What the mirror keeps: mirror (the rows as they are now), soft_delete (deleted rows too, flagged), history (every version of each row) or append (every event).");

  public static final Setting<UpsertStrategy> UPSERT_STRATEGY =
      Setting.choice("upsert.strategy", UpsertStrategy.class)
          .orElse("auto")
          .perTable()
          .doc(
              "How a row replaces its earlier version: auto (the engine's own upsert), merge (a join on the key), or delete_insert, which resets columns that only the mirror has. A mirror that keeps a dropped column takes auto in place of delete_insert.");
  public static final Setting<DriftPolicy> DRIFT_POLICY =
      Setting.choice("drift.policy", DriftPolicy.class)
          .orElse("auto_add")
          .perTable()
          .doc(
              "What a change to a source table's columns does. With evolve, the sink adds, widens and renames the mirror's columns, and keeps a dropped one. The others follow only an added column: auto_add adds it, block_and_alert holds the table until you have, and rescue keeps it as JSON in _rescued. A removed or retyped column holds the table under those three.");
  public static final Setting<Boolean> GAPS_ALLOWED =
      Setting.flag("gaps.allowed")
          .orElse(false)
          .perTable()
          .doc(
              "Set to true for a topic that is compacted, or filtered on purpose. The sink then cannot tell when events are lost.");
  public static final Setting<Duration> GAP_WAIT =
      Setting.millis("gap.wait.ms", 0)
          .orElse(30_000)
          .doc(
              "How long after reaching a topic's end the sink waits for a replay or snapshot to close a gap, before the table is blocked.");
  public static final Setting<Map<String, MappedType>> COLUMN_TYPES =
      Setting.parsed("column.types", MappedType::parse)
          .orElse("")
          .perTable()
          .doc(
              "Other types for columns whose values the target cannot hold, such as born:text, price:decimal(38,25). The types are text, bytes, boolean, decimal(p,s) and microseconds, and the names are the source's. as_is exempts a column from the settings that map many. *:microseconds cuts all of SQL Server's finest times to the target's own types.");

  public static final Setting<Boolean> TINYINT1_AS_BOOLEAN =
      Setting.flag("tinyint1.as.boolean")
          .orElse(false)
          .perTable()
          .doc(
              "Set to true to mirror the tinyint(1) columns of MySQL and MariaDB as booleans. A value other than 0 or 1 then holds its table.");

  public static final Setting<Boolean> ZERO_DATES_AS_NULL =
      Setting.flag("zero.dates.as.null")
          .orElse(false)
          .perTable()
          .doc(
              "Set to true to write NULL for the 0000-00-00 of MySQL and MariaDB, in dates and timestamps outside the key.");

  public static final Setting<Boolean> INVALID_DATES_AS_NULL =
      Setting.flag("invalid.dates.as.null")
          .orElse(false)
          .perTable()
          .doc(
              "Set to true to write NULL for every date of MySQL and MariaDB that no calendar has, such as 2023-00-09, 2023-02-30 and 0000-00-00, outside the key.");

  public static final Setting<String> NUL_REPLACEMENT =
      Setting.parsed("nul.replacement", SinkSettings::withoutNul)
          .orElse("")
          .perTable()
          .doc(
              "Text to write in place of each NUL character (U+0000) outside the key, where the target cannot store one. If it is empty, such a value is an error.");
  public static final Setting<List<IndexColumns>> INDEXES =
      Setting.parsed("indexes", IndexColumns::parse)
          .orElse("")
          .perTable()
          .doc(
              "The indexes that the mirror is to have, such as customer_id, (status, created_at). They are built once its first snapshot has ended, and dropped when they leave this list. An entry for all tables is for those that have its columns.");

  public static final Setting<SqlHook> BEFORE_MERGE =
      hook("sql.before.merge")
          .doc(
              "SQL to run before each batch is written, in its transaction. {mirror} stands for the mirror, and {mirror_name} for its name as a string.");

  public static final Setting<SqlHook> AFTER_MERGE =
      hook("sql.after.merge").doc("SQL to run after each batch is written, in its transaction.");

  public static final Setting<SqlHook> AFTER_SNAPSHOT =
      hook("sql.after.snapshot")
          .doc("SQL to run in the transaction that completes a snapshot or a full refresh.");

  public static final List<Setting<SqlHook>> HOOKS =
      List.of(BEFORE_MERGE, AFTER_MERGE, AFTER_SNAPSHOT);

  public static final Setting<Long> BUFFER_BYTES =
      Setting.number("buffer.bytes", 1 << 10, 1 << 30)
          .orElse(32 << 20)
          .doc(
              "The most heap that a task fills with changes before it must write them. It has less when many tasks share a worker.");

  public static final List<Setting<?>> ALL =
      List.of(
          Login.URL,
          Login.USER,
          Login.PASSWORD,
          TARGET_TABLE,
          SHARD_COLUMN,
          SHARD_VALUE,
          WRITE_MODE,
          UPSERT_STRATEGY,
          DRIFT_POLICY,
          BlockAction.SETTING,
          GAPS_ALLOWED,
          GAP_WAIT,
          COLUMN_TYPES,
          TINYINT1_AS_BOOLEAN,
          ZERO_DATES_AS_NULL,
          INVALID_DATES_AS_NULL,
          NUL_REPLACEMENT,
          INDEXES,
          BEFORE_MERGE,
          AFTER_MERGE,
          AFTER_SNAPSHOT,
          BUFFER_BYTES,
          Retry.TIMEOUT);

  /** PostgreSQL's limit, which is the lowest. */
  private static final int LONGEST_COLUMN = 63;

  private SinkSettings() {}

  private static Setting<SqlHook> hook(String key) {
    return Setting.parsed(key, SqlHook::parse).orElse("").perTable();
  }

  private static String shardColumn(String name) {
    if (!name.matches("[^\"`{},\\p{Cntrl}]*") || name.getBytes(UTF_8).length > LONGEST_COLUMN) {
      throw new IllegalArgumentException(
          "Write one column's name, such as store, with no quotes and up to %s bytes."
              .formatted(LONGEST_COLUMN));
    } else if (MetadataColumns.isAny(name)) {
      throw new IllegalArgumentException("The sink has a column of that name. Choose another.");
    }
    return name;
  }

  private static String withoutNul(String text) {
    if (text.indexOf('\0') >= 0) {
      throw new IllegalArgumentException("Write text that has no NUL character itself.");
    }
    return text;
  }
}
