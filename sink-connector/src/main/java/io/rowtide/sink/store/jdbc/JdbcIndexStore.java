package io.rowtide.sink.store.jdbc;

import io.rowtide.sink.store.IndexPlan;
import io.rowtide.sink.store.IndexStore;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.jdbc.dialect.IndexDialect;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The indexes of a SQL database. */
record JdbcIndexStore(JdbcMirrorStore store, TargetSession session, IndexDialect dialect)
    implements IndexStore {
  private static final Logger log = LoggerFactory.getLogger(JdbcIndexStore.class);

  @Override
  public boolean canIndex(List<String> types) {
    return dialect.takes(types);
  }

  @Override
  public List<String> statements(IndexPlan plan) throws StoreException {
    return store.transact(() -> new IndexStatements(session, dialect, plan.mirror()).of(plan));
  }

  @Override
  public boolean isDone(IndexPlan plan) throws StoreException {
    return store.transact(
        () -> {
          IndexStatements statements = new IndexStatements(session, dialect, plan.mirror());
          return !statements.isBuilding() && statements.of(plan).isEmpty();
        });
  }

  @Override
  public boolean apply(IndexPlan plan, Duration lockWait) throws StoreException {
    return store.transact(
        () -> {
          session.connection().setAutoCommit(true);
          try {
            dialect.prepare(lockWait);
            return apply(plan);
          } finally {
            if (!session.connection().isClosed()) {
              session.connection().setAutoCommit(false);
            }
          }
        });
  }

  /** An index that cannot be built does not keep the others from being built. */
  private boolean apply(IndexPlan plan) throws SQLException {
    IndexStatements statements = new IndexStatements(session, dialect, plan.mirror());
    if (statements.isBuilding()) {
      return false;
    }
    SQLException refusal = null;
    for (String statement : statements.of(plan)) {
      try {
        run(statement);
      } catch (SQLException failure) {
        if (session.database().isTransient(failure)) {
          throw failure;
        }
        refusal = failure;
      }
    }
    if (refusal != null) {
      IndexStatements left = new IndexStatements(session, dialect, plan.mirror());
      for (String statement : left.droppingBroken()) {
        run(statement);
      }
      // Another session may have done the same work first.
      if (!new IndexStatements(session, dialect, plan.mirror()).of(plan).isEmpty()) {
        throw refusal;
      }
      return !left.isBuilding();
    }
    return true;
  }

  private void run(String statement) throws SQLException {
    log.info("Running {}", statement);
    dialect.run(statement);
  }
}
