package io.rowtide.tests.sqlserver.standin;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.engine.sqlserver.SqlServerSourceDialect;
import io.rowtide.tests.sqlserver.TSql;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.h2.api.Trigger;

/**
 * Stands in for a SQL Server database: H2, with the catalog views and change tables that Microsoft
 * documents. The connectors' own statements run on it, and each must parse as T-SQL. It shows that
 * the logic is right for a server that behaves as documented, and not that any server does.
 */
public final class StandIn implements AutoCloseable {
  /** Notes each row that the application changes. */
  public static final class Notes implements Trigger {
    private int table;

    @Override
    public void init(
        Connection connection,
        String schema,
        String trigger,
        String name,
        boolean before,
        int type) {
      // An ALTER copies the table and its trigger under passing names.
      table = Integer.parseInt(trigger.replaceFirst("(?s).*notes_", ""));
    }

    @Override
    public void fire(Connection connection, Object[] before, Object[] after) {
      StandIn server = Functions.SERVER.get();
      SysObjects.Thing thing = server.objects.byId(table);
      server.writes.add(
          new Jobs.Write(
              thing, byColumn(thing, before), byColumn(thing, after), server.writes.size()));
    }

    private static Map<Integer, Object> byColumn(SysObjects.Thing table, Object[] cells) {
      if (cells == null) {
        return null;
      }
      Map<Integer, Object> row = new HashMap<>();
      IntStream.range(0, cells.length).forEach(i -> row.put(table.columns().get(i).id(), cells[i]));
      return row;
    }
  }

  private static final Set<String> PARSED = ConcurrentHashMap.newKeySet();

  final String name;
  final Set<String> denied = new HashSet<>();
  final Map<String, Object> locks = new HashMap<>();
  String version = "16.0.4000.1";
  String edition = "3";
  String serviceDatabase;
  Object session;
  Integer describeError;
  long lastVersion = 2000;
  long activeVersion = Long.MAX_VALUE;

  private final String url =
      "jdbc:h2:mem:%s;MODE=MSSQLServer;DATABASE_TO_UPPER=FALSE;CASE_INSENSITIVE_IDENTIFIERS=TRUE;TIME ZONE=UTC"
          .formatted(UUID.randomUUID());
  private final Connection own = connectToH2();
  private final SysObjects objects;
  private final Jobs job;
  private final Procedures procedures;
  private final Set<String> statements = new LinkedHashSet<>();
  private final List<Jobs.Write> writes = new ArrayList<>();
  private Consumer<String> watcher = sql -> {};
  private String locked;
  private int lastColumnId = 500;

  public StandIn(String name) {
    this.name = name;
    objects = new SysObjects(this);
    Stream.of(Functions.class.getDeclaredMethods())
        .filter(method -> Modifier.isPublic(method.getModifiers()))
        .map(Method::getName)
        .distinct()
        .forEach(
            function ->
                direct(
                    "CREATE ALIAS %s%s FOR '%s.%s'"
                        .formatted(
                            function.startsWith("fnCdc") ? "sys." : "",
                            function.replaceAll("([A-Z])", "_$1").toUpperCase(Locale.ROOT),
                            Functions.class.getName(),
                            function)));
    job = new Jobs(this);
    procedures = new Procedures(this);
  }

  /** For a connector, in place of the driver. */
  public SqlServerSourceDialect server(Settings settings) {
    return new SqlServerSourceDialect(
        settings,
        new SqlServerDatabase(Login.of(settings)),
        () -> new Sessions(this).open(connectToH2()));
  }

  public Jobs job() {
    return job;
  }

  /**
   * Each column is a name, a bar, a type, and any of KEY, DESC, NOT NULL, IDENTITY, COMPUTED,
   * MASKED and COLLATE.
   */
  public void createTable(String schema, String table, String... columns) {
    SysObjects.Thing thing =
        objects.createTable(
            schema,
            table,
            IntStream.range(0, columns.length)
                .mapToObj(i -> SysObjects.Column.parse(i + 1, columns[i]))
                .toList());
    direct(
        "CREATE TRIGGER notes_%s AFTER INSERT, UPDATE, DELETE ON %s FOR EACH ROW CALL '%s'"
            .formatted(thing.id(), thing.quoted(), Notes.class.getName()));
  }

  /** Of all of a table's columns. */
  public void createView(String view, String table) {
    SysObjects.Thing base = objects.named(table);
    SysObjects.Thing thing = objects.register(base.schema(), view, "V");
    base.columns().forEach(column -> objects.describe(thing, column));
    direct("CREATE VIEW %s AS SELECT * FROM %s".formatted(thing.quoted(), base.quoted()));
  }

  public void addColumn(String table, String definition) {
    SysObjects.Column column = SysObjects.Column.parse(++lastColumnId, definition);
    direct("ALTER TABLE %s ADD %s".formatted(objects.named(table).quoted(), column.ddl()));
    objects.describe(objects.named(table), column);
  }

  public void dropColumn(String table, String column) {
    direct(
        "ALTER TABLE %s DROP COLUMN %s"
            .formatted(objects.named(table).quoted(), Translation.quote(column)));
    objects.forget(objects.named(table), column);
  }

  public void enableCapture(String table, String instance) {
    procedures.run("EXEC sys.sp_cdc_enable_db");
    job.enable(objects.named(table), instance);
  }

  /** Runs the application's statements as one transaction. */
  public void commit(String... transaction) {
    List<Jobs.Write> all = new ArrayList<>();
    for (String statement : transaction) {
      unlogged(statement);
      all.addAll(writes);
      if (!writes.isEmpty()) {
        procedures.fire(List.copyOf(writes));
      }
    }
    job.commit(all);
  }

  /**
   * An update of unique values: all deletes and then all inserts, each pair with one sequence
   * value.
   */
  public void commitDeferred(String update) {
    unlogged(update);
    job.commit(
        Stream.concat(
                writes.stream()
                    .map(
                        write ->
                            new Jobs.Write(write.table(), write.before(), null, write.sequence())),
                writes.stream()
                    .map(
                        write ->
                            new Jobs.Write(write.table(), null, write.after(), write.sequence())))
            .toList());
  }

  /** A change that neither a trigger nor the capture job sees; also one to a catalog view. */
  public void unlogged(String statement) {
    writes.clear();
    direct(Translation.of(statement));
  }

  /** Takes the next rowversion for a transaction that stays open, and returns what ends it. */
  public Runnable holdVersion(Function<String, String> statementWithVersion) {
    activeVersion = ++lastVersion;
    return () -> {
      commit(statementWithVersion.apply("0x%016x".formatted(activeVersion)));
      activeVersion = Long.MAX_VALUE;
    };
  }

  /** Runs what a DBA was asked to. */
  public void administer(String statement) {
    receive(statement);
    assertThat(procedures.run(statement) || statement.startsWith("GRANT")).as(statement).isTrue();
  }

  /** Each is a class of securable and a permission, such as OBJECT ALTER. */
  public void deny(String... rights) {
    denied.clear();
    denied.addAll(List.of(rights));
  }

  /** The engine's edition, and the database that a managed service keeps for itself, or null. */
  public void setHost(int edition, String serviceDatabase) {
    this.edition = Integer.toString(edition);
    this.serviceDatabase = serviceDatabase;
  }

  public void setVersion(String version) {
    this.version = version;
  }

  /** Makes reads of a table give up at its second row; with null, of none. */
  public void lockRowOf(String table) {
    locked = table;
  }

  /** Makes each description of a query give this error's row; with null, none. */
  public void failDescriptions(Integer error) {
    describeError = error;
  }

  /** Is told of each statement before it runs. */
  public void watch(Consumer<String> watcher) {
    this.watcher = watcher;
  }

  public Set<String> statements() {
    return statements;
  }

  /** As H2 has them. */
  public List<List<Object>> rows(String select) {
    try {
      return Sql.list(
          own,
          Translation.of(select),
          row -> {
            List<Object> cells = new ArrayList<>();
            for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
              cells.add(row.getObject(i));
            }
            return cells;
          });
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  SysObjects objects() {
    return objects;
  }

  Procedures procedures() {
    return procedures;
  }

  void receive(String sql) {
    statements.add(sql);
    if (PARSED.add(sql.replaceAll("\\d[\\d, ]*", "0"))) {
      TSql.assertParses(sql);
    }
    watcher.accept(sql);
    if (sql.contains("dm_cdc_log_scan_sessions s WHERE s.session_id > 0")) {
      job.looked();
    }
  }

  boolean isLocked(String sql) {
    return locked != null && sql.contains("[" + locked + "] t");
  }

  /** It can describe only a query of all of one table's columns. */
  int described(String select) {
    return objects.named(select.replaceFirst("(?s).*\\.\\[?(\\w+).*", "$1")).id();
  }

  void direct(String sql, Object... values) {
    Functions.SERVER.set(this);
    try {
      if (values.length == 0) {
        Sql.execute(own, sql);
      } else {
        Sql.update(own, sql, values);
      }
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private Connection connectToH2() {
    try {
      return DriverManager.getConnection(url);
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  @Override
  public void close() {
    direct("SHUTDOWN");
  }
}
