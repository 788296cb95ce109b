package io.rowtide.source.engine.sqlserver.trigger;

import static io.rowtide.core.jdbc.sqlserver.SqlServerDatabase.literal;
import static java.util.stream.Collectors.joining;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.source.engine.JdbcTriggers.Definition;
import io.rowtide.source.engine.sqlserver.SqlServerColumn;
import io.rowtide.source.engine.sqlserver.SqlServerTable;
import io.rowtide.source.engine.sqlserver.types.SqlServerKeyText;
import io.rowtide.source.method.trigger.ShadowTable;
import io.rowtide.source.method.trigger.TriggerNames;
import java.util.List;

/**
 * The SQL of the shadow table, and of each table's trigger.
 *
 * @param user the connector's
 */
record SqlServerTriggerSql(Database database, TriggerNames names, String schema, String user) {

  private static final String EXACT = " COLLATE Latin1_General_BIN2";

  /**
   * Nothing here may fail a write, for T-SQL cannot catch an error in a trigger and go on. A key
   * column that is gone is found in "absent", as NULL. Grouping ignores trailing spaces, which the
   * length makes up for. A session's ROWCOUNT would cut the insert short, and forbid the sequence.
   */
  private static final String BODY =
      """
      ON %1$s WITH EXECUTE AS %2$s AFTER INSERT, UPDATE, DELETE AS
      BEGIN
        SET NOCOUNT ON;
        SET ROWCOUNT 0;
        IF OBJECT_ID(%3$s, 'U') IS NULL RETURN;
        INSERT INTO %4$s (tbl, op, row_key)
        SELECT '%5$s', CASE WHEN k.row_key IS NULL THEN 'T' WHEN MIN(k.op) = MAX(k.op) THEN MIN(k.op) ELSE 'U' END, ISNULL(k.row_key, N'')
        FROM (SELECT %6$s) absent
        CROSS APPLY (SELECT 'D' AS op, %7$s AS row_key FROM deleted UNION ALL SELECT 'I', %7$s FROM inserted) k
        GROUP BY k.row_key, DATALENGTH(k.row_key);
      END""";

  TableId shadowName() {
    return new TableId(schema, names.shadow());
  }

  String shadow() {
    return database.quote(shadowName());
  }

  String sequenceName() {
    return names.stem() + "ids";
  }

  /**
   * The user as whom triggers run, so that the application needs no new right. It has no login: a
   * user who has lost one, as after a restore on another server, would fail every write.
   */
  String writer() {
    return names.stem() + "writer";
  }

  /**
   * Its ids come from a sequence, since an IDENTITY would change the application's @@IDENTITY. Only
   * rows are ever locked, so the connector's work never holds up a trigger.
   */
  List<String> createShadow() {
    String sequence = database.quote(new TableId(schema, sequenceName()));
    return List.of(
        "IF OBJECT_ID(%s) IS NULL CREATE SEQUENCE %s AS bigint START WITH 1"
            .formatted(literal(sequence), sequence),
        "IF DATABASE_PRINCIPAL_ID(%s) IS NULL EXEC (%s)"
            .formatted(
                literal(writer()),
                literal("CREATE USER %s WITHOUT LOGIN".formatted(database.quote(writer())))),
        "IF OBJECT_ID(%s) IS NULL BEGIN CREATE TABLE %s (id bigint NOT NULL DEFAULT (NEXT VALUE FOR %s), taken bigint NOT NULL DEFAULT 0, tbl nvarchar(12) NOT NULL, op char(1) NOT NULL, row_key nvarchar(max) NOT NULL, PRIMARY KEY CLUSTERED (taken, id) WITH (ALLOW_PAGE_LOCKS = OFF)); ALTER TABLE %2$s SET (LOCK_ESCALATION = DISABLE); END; GRANT INSERT ON %2$s TO %4$s"
            .formatted(literal(shadow()), shadow(), sequence, database.quote(writer())));
  }

  /** Rows that are not yet committed are passed over, and not waited for. */
  ShadowTable.Statements statements() {
    String committed = shadow() + " WITH (READPAST, READCOMMITTEDLOCK)";
    return new ShadowTable.Statements(
        shadow(),
        committed,
        "UPDATE " + committed,
        "DELETE FROM " + committed,
        "OFFSET 0 ROWS FETCH NEXT %s ROWS ONLY");
  }

  Definition trigger(SqlServerTable table) {
    TableId id = table.shape().table();
    List<SqlServerColumn> key = table.keyColumns();
    String rest =
        BODY.formatted(
            database.quote(id),
            literal(writer()),
            literal(shadow()),
            shadow(),
            TriggerNames.tag(table.shape()),
            key.isEmpty() ? "0 AS no_key" : key.stream().map(this::absent).collect(joining(", ")),
            key.isEmpty() ? "N''" : key.stream().map(this::text).collect(joining(" + N',' + ")));
    TableId name =
        new TableId(
            id.schema(),
            names.stem() + Digest.hex(12, rest, key.stream().anyMatch(SqlServerColumn::masked)));
    // A trigger must be alone in its batch.
    return new Definition(
        name,
        "EXEC (%s)"
            .formatted(literal("CREATE TRIGGER %s %s".formatted(database.quote(name), rest))));
  }

  private String absent(SqlServerColumn column) {
    return "CAST(NULL AS %s) AS %s".formatted(column.type(), database.quote(column.name()));
  }

  private String text(SqlServerColumn column) {
    String text = SqlServerKeyText.expression(database.quote(column.name()), column.type()) + EXACT;
    return column.type().collation().isEmpty() ? text : ShadowTable.escaped(text);
  }
}
