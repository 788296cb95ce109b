package io.rowtide.source.engine.sqlserver.log;

import static io.rowtide.core.jdbc.sqlserver.SqlServerDatabase.literal;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.engine.sqlserver.SqlServerColumn;
import io.rowtide.source.engine.sqlserver.SqlServerTable;
import io.rowtide.source.engine.sqlserver.SqlServerTableRequirements;
import io.rowtide.source.settings.SourceSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a table needs for its change tables to hold all of it, with the SQL that gives it. */
final class SqlServerInstanceRequirements {
  private static final int LONGEST_STEM = 90;

  private SqlServerInstanceRequirements() {}

  /**
   * A table whose instance lacks a column is both returned without it and reported, so that its
   * changes go on during the grace that a migration has.
   *
   * @param textLimit the warning of {@link SqlServerTextLimit}, or empty
   */
  static Optional<SqlServerTrackedTable> check(
      SqlServerTable table,
      List<SqlServerCaptureInstance> instances,
      String textLimit,
      Problems problems) {
    TableId id = table.entry().id();
    Problems found = new Problems();
    table.columns().forEach(column -> checkColumn(id, column, found));
    List<SqlServerColumn> stored =
        table.columns().stream().filter(column -> !column.computed()).toList();
    List<SqlServerCaptureInstance> keyed =
        instances.stream()
            .filter(instance -> lacking(instance, table.keyColumns()).isEmpty())
            .toList();
    SqlServerCaptureInstance current =
        keyed.stream()
            .reduce(
                (older, newer) ->
                    lacking(newer, stored).size() > lacking(older, stored).size() ? older : newer)
            .orElse(null);
    if (current == null) {
      TableRefusal.of(
              "it has no capture instance%s."
                  .formatted(instances.isEmpty() ? "" : " that holds its key"),
              enable(table, instances, null, textLimit))
          .addTo(found, SourceSettings.TABLES.key(), id);
    }
    problems.addAll(found);
    if (current == null || !found.isEmpty()) {
      return Optional.empty();
    }
    if (!textLimit.isEmpty() && SqlServerTextLimit.appliesTo(table)) {
      problems.advise(Login.URL, "%s has a column for large values. %s".formatted(id, textLimit));
    }
    List<String> lacking = lacking(current, stored);
    if (!lacking.isEmpty()) {
      TableRefusal.of(
              "its capture instance %s lacks the columns %s, since an instance keeps the columns that it began with. The connector moves to a new instance by itself."
                  .formatted(current.name(), lacking),
              enable(table, instances, current, textLimit),
              ColumnChoice.leavingOut(String.join(",", lacking)))
          .addTo(problems, SourceSettings.TABLES.key(), id);
    }
    return Optional.of(
        new SqlServerTrackedTable(
            SqlServerTable.of(
                table.entry(),
                stored.stream().filter(current::has).toList(),
                table.shape().keyNames()),
            current,
            keyed.get(0).equals(current) ? null : keyed.get(0)));
  }

  private static void checkColumn(TableId id, SqlServerColumn column, Problems problems) {
    if (column.computed()) {
      SqlServerTableRequirements.refuseColumn(
          problems,
          id,
          column,
          "is computed, and a change table holds NULL in its place.",
          Remedy.of(RemedyStep.manual("use query or trigger capture, which can read it")));
    } else if (column.type().hasCodePage() && column.foreignCodePage()) {
      SqlServerTableRequirements.refuseColumn(
          problems,
          id,
          column,
          "has another code page than the database, through which the capture job passes its text.",
          Remedy.of(RemedyStep.manual("make it an nvarchar")));
    }
  }

  private static List<String> lacking(
      SqlServerCaptureInstance instance, List<SqlServerColumn> columns) {
    return columns.stream()
        .filter(column -> !instance.has(column))
        .map(SqlServerColumn::name)
        .toList();
  }

  private static Remedy enable(
      SqlServerTable table,
      List<SqlServerCaptureInstance> instances,
      @Nullable SqlServerCaptureInstance inUse,
      String textLimit) {
    TableId id = table.entry().id();
    String names =
        "@source_schema = %s, @source_name = %s"
            .formatted(literal(id.schema()), literal(id.name()));
    List<String> statements = new ArrayList<>();
    if (instances.size() > 1) {
      SqlServerCaptureInstance spare = instances.get(instances.get(0).equals(inUse) ? 1 : 0);
      statements.add(
          "EXEC sys.sp_cdc_disable_table %s, @capture_instance = %s"
              .formatted(names, literal(spare.name())));
    }
    statements.add(
        "EXEC sys.sp_cdc_enable_table %s, @role_name = NULL, @capture_instance = %s, @supports_net_changes = 0%s"
            .formatted(
                names,
                literal(newName(table, instances)),
                table.entry().isPartitioned() && inUse != null && !inUse.allowsSwitch()
                    ? ", @allow_partition_switch = 0"
                    : ""));
    List<RemedyStep> steps = new ArrayList<>();
    if (instances.size() > 1) {
      steps.add(
          RemedyStep.manual(
              "check that nothing else reads the instance that is dropped below, since a table can have only two"));
    }
    if (!textLimit.isEmpty() && SqlServerTextLimit.appliesTo(table)) {
      steps.add(RemedyStep.manual("mind this: " + textLimit.replaceFirst("\\.$", "")));
    }
    steps.add(RemedyStep.sourceSql(statements));
    return new Remedy("As a db_owner", steps);
  }

  /** The server's own choice of name can be too long, or be taken. */
  private static String newName(SqlServerTable table, List<SqlServerCaptureInstance> instances) {
    TableId id = table.entry().id();
    String stem = (id.schema() + "_" + id.name()).replaceAll("\\W", "_");
    return stem.substring(0, Math.min(stem.length(), LONGEST_STEM))
        + "_"
        + Digest.hex(
            6, table.definition(), instances.stream().map(SqlServerCaptureInstance::tag).toList());
  }
}
