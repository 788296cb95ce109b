package io.rowtide.sink.store;

import static io.rowtide.sink.settings.SinkSettings.SHARD_COLUMN;
import static io.rowtide.sink.settings.SinkSettings.SHARD_VALUE;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.settings.ShardValue;
import java.util.Optional;

/**
 * One stream's part of a mirror that several share: the rows that have its value in the shard
 * column. The value is also the stream's name in the ledger, whose key so refuses a second stream
 * with that value.
 */
public record Shard(String column, String value) {
  private static final ColumnType TYPE =
      ColumnType.of(Kind.STRING)
          .declaredAs(new SourceType("", "varchar(%s)".formatted(ShardValue.LONGEST)));

  /** Empty if the settings give the table a mirror of its own. */
  public static Optional<Shard> of(Settings settings, TableId table, String topic) {
    String column = settings.get(SHARD_COLUMN, table);
    return column.isEmpty()
        ? Optional.empty()
        : Optional.of(new Shard(column, settings.get(SHARD_VALUE, table).resolve(table, topic)));
  }

  public static Optional<Shard> of(Settings settings, StreamPartition stream) {
    return of(settings, stream.table(), stream.topic());
  }

  /** A stream under the name that the settings give it. */
  public static StreamPartition named(Settings settings, StreamPartition stream) {
    String name = of(settings, stream).map(Shard::value).orElse(StreamPartition.SOLE);
    return new StreamPartition(name, stream.table(), stream.topic(), stream.partition());
  }

  public boolean isColumnOf(TargetTable table, NamingRules names) {
    return table.columns().keySet().stream()
        .map(names::columnIdentity)
        .anyMatch(names.columnIdentity(column)::equals);
  }

  Column asColumn() {
    return new Column(column, TYPE);
  }
}
