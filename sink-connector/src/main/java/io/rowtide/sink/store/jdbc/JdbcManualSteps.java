package io.rowtide.sink.store.jdbc;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.ManualSteps;
import io.rowtide.sink.store.jdbc.dialect.Session;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import io.rowtide.sink.store.jdbc.ledger.LedgerTables;
import java.util.List;

/** The SQL of the sink's remedies. The sink also runs that of the plans which need no consent. */
record JdbcManualSteps(Session session) implements ManualSteps {
  @Override
  public List<String> alter(AlterationPlan plan) {
    return AlterStatements.of(plan, session.dialect().statements());
  }

  @Override
  public String handOver(TableId mirror) {
    return update(mirror, "owned = " + session.dialect().statements().flag(true));
  }

  @Override
  public String reassign(TableId mirror, StreamPartition stream) {
    Statements sql = session.dialect().statements();
    return update(
        mirror,
        "topic = %s, source_schema = %s, source_table = %s, mark = NULL, kafka_offset = -1, needed_generation = 0, revision = revision + 1"
            .formatted(
                sql.literal(stream.topic()),
                sql.literal(stream.table().schema()),
                sql.literal(stream.table().name())));
  }

  private String update(TableId mirror, String assignments) {
    return "UPDATE %s SET %s WHERE mirror = %s"
        .formatted(
            session.quote(new LedgerTables(mirror.schema()).entries()),
            assignments,
            session.dialect().statements().literal(session.ledgerName(mirror)));
  }
}
