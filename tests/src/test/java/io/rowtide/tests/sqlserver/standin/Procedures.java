package io.rowtide.tests.sqlserver.standin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The statements that H2 has no counterpart of: system procedures, and the DDL of trigger capture.
 */
final class Procedures {
  private static final String NAME = "(\\[(?:[^]]++|]])*+])";
  private static final String TEXT = "(N?'(?:[^']++|'')*+')";
  private static final String OBJECT = NAME + "\\." + NAME;

  private final StandIn server;
  private final Map<Pattern, Consumer<List<String>>> known = new LinkedHashMap<>();

  /** The statement in each trigger's body, by the trigger. */
  private final Map<SysObjects.Thing, Map.Entry<Integer, String>> triggers = new HashMap<>();

  Procedures(StandIn server) {
    this.server = server;
    SysObjects objects = server.objects();
    on(
        "EXEC sys.sp_getapplock @Resource = " + TEXT + ".*",
        words -> server.locks.putIfAbsent(words.get(0), server.session));
    on("USE " + NAME + ";?", words -> assertThat(words).containsExactly(server.name));
    on(
        "EXEC sys.sp_cdc_enable_db;?",
        words -> server.direct("UPDATE sys.databases SET is_cdc_enabled = 1"));
    on(
        "EXEC sys.sp_cdc_enable_table @source_schema = %1$s, @source_name = %1$s, @role_name = NULL, @capture_instance = %1$s.*"
            .formatted(TEXT),
        words -> server.job().enable(objects.named(words.get(1)), words.get(2)));
    on(
        "EXEC sys.sp_cdc_disable_table .*@capture_instance = " + TEXT + ";?",
        words -> server.job().disable(words.get(0)));
    on(
        "IF OBJECT_ID.* CREATE SEQUENCE " + OBJECT + ".*",
        words ->
            server.direct(
                "CREATE SEQUENCE " + objects.register(words.get(0), words.get(1), "SO").quoted()));
    on(
        "IF OBJECT_ID.* BEGIN CREATE TABLE " + OBJECT + "( .*\\(taken, id\\)) WITH.*",
        words ->
            server.direct(
                "CREATE TABLE "
                    + objects.register(words.get(0), words.get(1), "U").quoted()
                    + Translation.of(words.get(2) + ")")
                        .replace("CLUSTERED", "")
                        .replace("(max)", "")));
    on(
        "IF DATABASE_PRINCIPAL_ID.*'CREATE USER " + NAME + " WITHOUT LOGIN'\\)",
        words -> server.direct("MERGE INTO sys.database_principals VALUES (?)", words.get(0)));
    on(
        "DROP USER IF EXISTS " + NAME,
        words -> {
          assertThat(triggers).as("triggers that run as the user").isEmpty();
          server.direct("DELETE FROM sys.database_principals WHERE name = ?", words.get(0));
        });
    on(
        "DROP \\w+ IF EXISTS " + OBJECT + ";?",
        words -> objects.find(words.get(1)).ifPresent(this::drop));
    on("EXEC \\(" + TEXT + "\\);?", words -> assertThat(run(words.get(0))).isTrue());
    on(
        "CREATE TRIGGER %1$s ON %1$s .*(INSERT INTO .*);\\s*END".formatted(OBJECT),
        words -> {
          SysObjects.Thing trigger = objects.register(words.get(0), words.get(1), "TR");
          int table = objects.named(words.get(3)).id();
          server.direct("INSERT INTO sys.triggers VALUES (?, ?, 0)", trigger.id(), table);
          triggers.put(trigger, Map.entry(table, Translation.of(words.get(4))));
        });
  }

  private void on(String pattern, Consumer<List<String>> action) {
    known.put(Pattern.compile("(?s)(?:SET LOCK_TIMEOUT \\d+; )?" + pattern), action);
  }

  /** Returns false if the statement is none of these. */
  boolean run(String sql) {
    for (Map.Entry<Pattern, Consumer<List<String>>> procedure : known.entrySet()) {
      Matcher call = procedure.getKey().matcher(sql);
      if (call.matches()) {
        procedure
            .getValue()
            .accept(
                IntStream.rangeClosed(1, call.groupCount())
                    .mapToObj(call::group)
                    .map(word -> word.matches("(?s)(N?'|\\[).*") ? Translation.unquote(word) : word)
                    .toList());
        return true;
      }
    }
    return false;
  }

  private void drop(SysObjects.Thing thing) {
    triggers.remove(thing);
    server.objects().drop(thing);
  }

  /** Runs the triggers of one statement's table. */
  void fire(List<Jobs.Write> writes) {
    SysObjects.Thing table = writes.get(0).table();
    for (Map.Entry<Integer, String> trigger : triggers.values()) {
      if (trigger.getKey() == table.id()) {
        fill("deleted", table, writes.stream().map(Jobs.Write::before));
        fill("inserted", table, writes.stream().map(Jobs.Write::after));
        server.direct(trigger.getValue());
      }
    }
  }

  private void fill(String name, SysObjects.Thing table, Stream<Map<Integer, Object>> rows) {
    server.direct(
        "DROP TABLE IF EXISTS %1$s; CREATE TABLE %1$s AS SELECT * FROM %2$s WITH NO DATA"
            .formatted(name, table.quoted()));
    String insert =
        "INSERT INTO %s VALUES (%s)"
            .formatted(name, String.join(", ", Collections.nCopies(table.columns().size(), "?")));
    rows.filter(Objects::nonNull)
        .forEach(
            row ->
                server.direct(
                    insert,
                    table.columns().stream().map(column -> row.get(column.id())).toArray()));
  }
}
