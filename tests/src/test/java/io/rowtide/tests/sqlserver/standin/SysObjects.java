package io.rowtide.tests.sqlserver.standin;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The stand-in's tables, and the catalog views that describe them. */
final class SysObjects {
  static final String COLLATION = "SQL_Latin1_General_CP1_CI_AS";
  static final Map<String, Integer> TYPES =
      Stream.of(
              "image 34,text 35,uniqueidentifier 36,date 40,time 41,datetime2 42,datetimeoffset 43,tinyint 48,smallint 52,int 56,smalldatetime 58,real 59,money 60,datetime 61,float 62,sql_variant 98,ntext 99,bit 104,decimal 106,numeric 108,smallmoney 122,bigint 127,hierarchyid 128,varbinary 165,varchar 167,binary 173,char 175,timestamp 189,nvarchar 231,nchar 239,xml 241"
                  .split(",", -1))
          .map(type -> type.split(" ", -1))
          .collect(Collectors.toMap(type -> type[0], type -> Integer.valueOf(type[1])));

  private static final String VIEWS =
      """
      CREATE SCHEMA sys; CREATE SCHEMA cdc; CREATE SCHEMA dbo;
      CREATE TABLE sys.databases (name varchar, snapshot_isolation_state int, is_cdc_enabled int);
      CREATE TABLE sys.database_recovery_status (database_id int, family_guid uuid, recovery_fork_guid uuid);
      CREATE TABLE sys.database_principals (name varchar PRIMARY KEY);
      CREATE TABLE sys.schemas (schema_id int, name varchar);
      CREATE TABLE sys.objects (object_id int PRIMARY KEY, schema_id int, name varchar, type varchar(2), modify_date timestamp(3), is_ms_shipped int);
      CREATE TABLE sys.columns (object_id int, column_id int, name varchar, system_type_id int, user_type_id int, max_length int, precision int, scale int,
        collation_name varchar, is_nullable int, is_computed int, is_column_set int, is_masked int, encryption_type int, is_identity int);
      CREATE TABLE sys.indexes (object_id int, index_id int, type int, is_unique int, is_primary_key int, is_disabled int, is_hypothetical int, has_filter int);
      CREATE TABLE sys.index_columns (object_id int, index_id int, column_id int, key_ordinal int, is_descending_key int);
      CREATE TABLE sys.partitions (object_id int, index_id int, partition_number int, hobt_id bigint, rows bigint);
      CREATE TABLE sys.triggers (object_id int, parent_id int, is_disabled int);
      CREATE TABLE sys.security_policies (object_id int, is_enabled int);
      CREATE TABLE sys.security_predicates (object_id int, target_object_id int, predicate_type int);
      CREATE TABLE sys.dm_tran_database_transactions (transaction_id bigint, database_id int, database_transaction_type int);
      CREATE TABLE sys.dm_tran_session_transactions (transaction_id bigint, session_id int);
      CREATE TABLE sys.dm_exec_sessions (session_id int, login_name varchar);
      CREATE TABLE sys.dm_tran_locks (resource_type varchar, resource_database_id int, resource_associated_entity_id bigint,
        request_mode varchar, request_status varchar, request_session_id int, request_owner_id bigint);
      CREATE TABLE sys.configurations (name varchar, value_in_use int);
      INSERT INTO sys.configurations VALUES ('max text repl size (B)', 65536);
      INSERT INTO sys.schemas VALUES (1, 'dbo'), (2, 'cdc');
      INSERT INTO sys.database_recovery_status VALUES (5, RANDOM_UUID(), RANDOM_UUID())""";

  /**
   * A name, a bar, a type, and any of KEY, DESC, NOT NULL, IDENTITY, COMPUTED, MASKED and COLLATE.
   */
  private static final Pattern DEFINITION =
      Pattern.compile("(?s)(.*) \\| (\\w+)(?:\\(([\\w,]+)\\))?(.*)");

  record Column(int id, String name, String type, String size, String traits) {
    static Column parse(int id, String definition) {
      Matcher parts = DEFINITION.matcher(definition);
      assertThat(parts.matches()).as(definition).isTrue();
      return new Column(id, parts.group(1), parts.group(2), parts.group(3), parts.group(4));
    }

    boolean is(String trait) {
      return traits.contains(trait);
    }

    String ddl() {
      return Translation.quote(name) + " " + Translation.type(type, size);
    }
  }

  /** A table, a view, a trigger or a sequence. */
  record Thing(int id, String schema, String name, List<Column> columns) {
    String quoted() {
      return Translation.quote(schema) + "." + Translation.quote(name);
    }
  }

  private final StandIn server;
  private final List<String> schemas = new ArrayList<>(List.of("dbo", "cdc"));
  private final Map<Integer, Thing> things = new LinkedHashMap<>();
  private int lastId = 1000;
  private LocalDateTime lastModified = LocalDateTime.of(2020, 1, 1, 0, 0);

  SysObjects(StandIn server) {
    this.server = server;
    server.direct(VIEWS);
    server.direct("INSERT INTO sys.databases VALUES (?, 0, 0)", server.name);
  }

  String schemaName(int id) {
    return schemas.get(id - 1);
  }

  Thing byId(int id) {
    return things.get(id);
  }

  Optional<Thing> find(String name) {
    return things.values().stream().filter(thing -> thing.name().equals(name)).findAny();
  }

  Thing named(String name) {
    return find(name).orElseThrow();
  }

  Thing register(String schema, String name, String type) {
    if (!schemas.contains(schema)) {
      schemas.add(schema);
      server.direct("CREATE SCHEMA " + Translation.quote(schema));
      server.direct("INSERT INTO sys.schemas VALUES (?, ?)", schemas.size(), schema);
    }
    Thing thing = new Thing(++lastId, schema, name, new ArrayList<>());
    things.put(thing.id(), thing);
    server.direct(
        "INSERT INTO sys.objects VALUES (?, ?, ?, ?, NULL, ?)",
        thing.id(),
        schemas.indexOf(schema) + 1,
        name,
        type,
        schema.equals("cdc") ? 1 : 0);
    touch(thing);
    return thing;
  }

  Thing createTable(String schema, String name, List<Column> columns) {
    Thing table = register(schema, name, "U");
    server.direct(
        "CREATE TABLE %s (%s)"
            .formatted(table.quoted(), columns.stream().map(Column::ddl).collect(joining(", "))));
    columns.forEach(column -> describe(table, column));
    server.direct("INSERT INTO sys.partitions VALUES (?, 1, 1, ?, 0)", table.id(), table.id());
    List<Column> key = columns.stream().filter(column -> column.is("KEY")).toList();
    if (!key.isEmpty()) {
      server.direct("INSERT INTO sys.indexes VALUES (?, 1, 1, 1, 1, 0, 0, 0)", table.id());
      key.forEach(
          column ->
              server.direct(
                  "INSERT INTO sys.index_columns VALUES (?, 1, ?, ?, ?)",
                  table.id(),
                  column.id(),
                  key.indexOf(column) + 1,
                  column.is("DESC") ? 1 : 0));
    }
    return table;
  }

  void describe(Thing table, Column column) {
    table.columns().add(column);
    String type = column.type();
    String[] size =
        Objects.requireNonNullElse(column.size(), "0").replace("max", "-1").split(",", -1);
    int first = Integer.parseInt(size[0]);
    boolean text = type.matches(".*(char|text)");
    server.direct(
        "INSERT INTO sys.columns VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?, NULL, ?)",
        table.id(),
        column.id(),
        column.name(),
        type.equals("hierarchyid") ? 240 : TYPES.get(type),
        TYPES.get(type),
        type.equals("xml")
            ? -1
            : type.matches("n?text|image")
                ? 16
                : type.matches("n.*char") && first > 0 ? 2 * first : first,
        size.length > 1 ? first : 0,
        size.length > 1 ? Integer.parseInt(size[1]) : type.contains("time") ? first : 0,
        !text
            ? null
            : column.is("COLLATE")
                ? column.traits().replaceFirst(".*COLLATE (\\w+).*", "$1")
                : COLLATION,
        column.is("KEY") || column.is("NOT NULL") ? 0 : 1,
        column.is("COMPUTED") ? 1 : 0,
        column.is("MASKED") ? 1 : 0,
        column.is("IDENTITY") ? 1 : 0);
    touch(table);
  }

  void forget(Thing table, String column) {
    table.columns().removeIf(found -> found.name().equals(column));
    server.direct("DELETE FROM sys.columns WHERE object_id = ? AND name = ?", table.id(), column);
    touch(table);
  }

  void drop(Thing thing) {
    things.remove(thing.id());
    server.direct("DROP TABLE IF EXISTS " + thing.quoted());
    server.direct("DELETE FROM sys.objects WHERE object_id = ?", thing.id());
  }

  void touch(Thing thing) {
    lastModified = lastModified.plusSeconds(1);
    server.direct(
        "UPDATE sys.objects SET modify_date = ? WHERE object_id = ?", lastModified, thing.id());
  }
}
