package io.rowtide.source.engine.mysql.trigger;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.source.engine.JdbcTriggers.Definition;
import io.rowtide.source.engine.mysql.MySqlKeyText;
import io.rowtide.source.engine.mysql.MySqlTable;
import io.rowtide.source.method.trigger.ShadowTable;
import io.rowtide.source.method.trigger.TriggerNames;
import java.util.List;
import java.util.Locale;

/** The SQL of the shadow table, and of each table's triggers. */
record MySqlTriggerSql(Database database, TriggerNames names, String schema) {

  /** With no shadow table (1049, 1146) or no key column (1054), the application's write goes on. */
  private static final String BODY =
      "BEGIN DECLARE old_key, new_key text CHARACTER SET utf8mb4; DECLARE EXIT HANDLER FOR 1049, 1146 BEGIN END; BEGIN DECLARE EXIT HANDLER FOR 1054 %s %s END; END";

  String shadow() {
    return database.quote(new TableId(schema, names.shadow()));
  }

  String createShadow() {
    return "CREATE TABLE IF NOT EXISTS %s (id bigint AUTO_INCREMENT PRIMARY KEY, taken bigint NOT NULL DEFAULT 0, tbl varchar(12) NOT NULL, op char(1) NOT NULL, row_key text NOT NULL, KEY by_taken (taken)) ENGINE = InnoDB CHARACTER SET utf8mb4"
        .formatted(shadow());
  }

  /** Any other index would lock gaps, in which the application's triggers would wait. */
  ShadowTable.Statements statements() {
    String byId = shadow() + " FORCE INDEX (PRIMARY)";
    return new ShadowTable.Statements(
        shadow(),
        shadow() + " FORCE INDEX (by_taken)",
        "UPDATE " + byId,
        "DELETE %s FROM %s".formatted(shadow(), byId),
        "LIMIT %s");
  }

  List<Definition> triggers(MySqlTable table) {
    String before = "SET old_key = %s;".formatted(key(table, "OLD"));
    String after = "SET new_key = %s;".formatted(key(table, "NEW"));
    String deleted = note(table, 'D', "old_key");
    String inserted = note(table, 'I', "new_key");
    return List.of(
        trigger(table, "INSERT", after + " " + inserted),
        trigger(
            table,
            "UPDATE",
            "%s %s IF CAST(old_key AS BINARY) = CAST(new_key AS BINARY) THEN %s ELSE %s %s END IF;"
                .formatted(before, after, note(table, 'U', "new_key"), deleted, inserted)),
        trigger(table, "DELETE", before + " " + deleted));
  }

  private Definition trigger(MySqlTable table, String event, String statements) {
    TableId id = table.shape().table();
    String rest =
        "AFTER %s ON %s FOR EACH ROW %s"
            .formatted(
                event,
                database.quote(id),
                BODY.formatted(note(table, ShadowTable.UNKNOWN, "''"), statements));
    TableId name =
        new TableId(
            id.schema(),
            names.stem() + event.toLowerCase(Locale.ROOT) + "_" + Digest.hex(12, rest));
    return new Definition(name, "CREATE TRIGGER %s %s".formatted(database.quote(name), rest));
  }

  private String note(MySqlTable table, char op, String key) {
    return "INSERT INTO %s (tbl, op, row_key) VALUES ('%s', '%s', %s);"
        .formatted(shadow(), TriggerNames.tag(table.shape()), op, key);
  }

  private String key(MySqlTable table, String row) {
    if (table.isKeyless()) {
      return "''";
    }
    MySqlKeyText texts = new MySqlKeyText(database, table);
    return table.shape().key().stream()
        .map(column -> ShadowTable.escaped(texts.expression(row, column)))
        .collect(joining(", ", "CONCAT_WS(',', ", ")"));
  }
}
