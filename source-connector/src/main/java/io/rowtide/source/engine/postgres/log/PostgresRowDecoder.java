package io.rowtide.source.engine.postgres.log;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.source.engine.postgres.PostgresTable;
import io.rowtide.source.engine.postgres.PostgresTuple;
import io.rowtide.source.engine.postgres.types.PostgresCodec;
import io.rowtide.source.engine.postgres.types.PostgresTypeResolver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * A captured table under the columns that the log last gave for it, which may be older than the
 * catalog's.
 *
 * @param shape it has no key if the log lacks a column of the table's key
 * @param width how many columns the log's tuples have
 * @param kept the places in the log's tuples of the shape's columns
 * @param identifiesRows whether updates and deletes give the old row's key
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and read for every row.
record PostgresRowDecoder(
    PostgresTable table,
    Shape shape,
    int width,
    int[] kept,
    List<PostgresCodec.Decoder> decoders,
    boolean identifiesRows) {

  static PostgresRowDecoder of(
      PostgresTable table, PostgresLogMessage.Relation relation, PostgresTypeResolver types)
      throws SQLException {
    List<Column> columns = new ArrayList<>();
    List<PostgresCodec.Decoder> decoders = new ArrayList<>();
    List<String> identity = new ArrayList<>();
    // Where some are excluded, a column that the catalog lacks may be one of them under its old
    // name.
    List<String> wanted = table.shape().columns().stream().map(Column::name).toList();
    int[] kept =
        IntStream.range(0, relation.columns().size())
            .filter(
                place ->
                    !table.hasExclusions() || wanted.contains(relation.columns().get(place).name()))
            .toArray();
    for (int place : kept) {
      PostgresLogMessage.Attribute column = relation.columns().get(place);
      PostgresCodec codec = types.resolve(column.type(), column.modifier()).codec();
      columns.add(new Column(column.name(), codec.type()));
      decoders.add(codec.decoder());
      if (column.inIdentity()) {
        identity.add(column.name());
      }
    }
    List<String> key = table.shape().keyNames();
    boolean hasKey = columns.stream().map(Column::name).toList().containsAll(key);
    Shape shape = Shape.keyedBy(table.shape().table(), columns, hasKey ? key : List.of());
    return new PostgresRowDecoder(
        table,
        shape.equals(table.shape()) ? table.shape() : shape,
        relation.columns().size(),
        kept,
        decoders,
        identity.containsAll(key));
  }

  Row decode(PostgresTuple logged) {
    if (logged.size() != width) {
      throw new ConnectException(
          "The log gives a row of %s with %s columns, having described %s. Restart the task. If it fails again, reset the connector's offsets."
              .formatted(shape.table(), logged.size(), width));
    }
    return logged.keeping(kept).decode(decoders, shape);
  }

  /** Whether the catalog's columns are anything other than these, with more after them. */
  boolean hasMovedColumn() {
    List<String> now = table.shape().columns().stream().map(Column::name).toList();
    List<String> then = shape.columns().stream().map(Column::name).toList();
    return now.size() < then.size() || !now.subList(0, then.size()).equals(then);
  }

  boolean isCurrent() {
    return identifiesRows && shape.equals(table.shape());
  }
}
