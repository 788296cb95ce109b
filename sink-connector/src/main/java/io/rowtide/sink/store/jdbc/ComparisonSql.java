package io.rowtide.sink.store.jdbc;

import static io.rowtide.sink.store.MetadataColumns.SEQ;
import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.jdbc.dialect.SqlFragment;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The expressions that compare staged rows, {@code s}, with a mirror's, {@code m}. */
record ComparisonSql(
    SqlStatements sql, TableId mirror, MirrorSchema schema, List<Compared> columns) {
  record Compared(int cell, String column, String type) {}

  /** Some engines' sum of integers overflows. */
  static final String SUM_OF_SEQS = "sum(CAST(m.%s AS decimal(38, 0)))".formatted(SEQ);

  List<Compared> compared(Set<Integer> skipped) {
    return columns.stream().filter(column -> !skipped.contains(column.cell())).toList();
  }

  String identical(Compared column) {
    return sql.identical(column.column(), column.type());
  }

  String same(Set<Integer> skipped) {
    String same =
        compared(skipped).stream().map(this::identical).collect(joining(" AND ", "(", ")"));
    // A partial row lacks the cells that the log left out.
    return schema.mode() == WriteMode.APPEND
        ? same + " OR " + sql.is("m." + MetadataColumns.PARTIAL, true)
        : same;
  }

  /** The rows that stand for the source's. */
  SqlFragment live() {
    SqlFragment truncates = sql.within(schema.shard(), new SqlFragment("_op = 'T'", List.of()));
    String live =
        switch (schema.mode()) {
          case MIRROR -> SqlStatements.ALWAYS;
          case SOFT_DELETE -> sql.is("m." + MetadataColumns.DELETED, false);
          case HISTORY -> "m." + MetadataColumns.CURRENT + " = " + sql.flag(true);
          case APPEND ->
              schema.key().isEmpty()
                  ? "m._op NOT IN ('D', 'T') AND m._seq >= (SELECT coalesce(max(_seq), 0) FROM %s WHERE %s)"
                      .formatted(sql.quote(mirror), truncates)
                  : "m._op <> 'D' AND NOT EXISTS (SELECT 1 FROM %s AS later WHERE %s AND later._seq > m._seq)"
                      .formatted(sql.quote(mirror), sql.match("m", "later", schema.key()));
        };
    boolean marked = schema.mode() == WriteMode.APPEND && schema.key().isEmpty();
    return sql.within(
        schema.shard(), "m.", new SqlFragment(live, marked ? truncates.values() : List.of()));
  }

  String name(String alias, Set<Integer> skipped) {
    Stream<Compared> naming =
        schema.key().isEmpty()
            ? compared(skipped).stream()
            : schema.sourceKey().stream()
                .flatMap(key -> columns.stream().filter(column -> column.column().equals(key)));
    return naming
        .map(column -> sql.text(alias + "." + sql.quote(column.column()), column.type()))
        .collect(joining(", "));
  }
}
