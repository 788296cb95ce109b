package io.rowtide.sink.store.jdbc;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.store.Alteration.Action;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.Outcome;
import io.rowtide.sink.store.jdbc.dialect.Dialect;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Carries out a plan, unless one of the user's own objects is in its way. */
record PlanRunner(TargetSession session, MirrorTransactions transactions, AlterationPlan plan) {

  Outcome run(MirrorState expected, LedgerEntry holder) throws SQLException {
    List<String> statements = AlterStatements.of(plan, session.sql());
    if (plan.has(Action.CREATE_TABLE)) {
      return define(expected, holder, statements);
    }
    Dialect dialect = session.dialect();
    List<String> obstacles = dialect.obstacles(plan);
    if (!obstacles.isEmpty()) {
      throw inTheWay(obstacles, statements);
    }
    // DuckDB takes an index for gone only once that is committed.
    List<String> drops = IndexStatements.clearingWayFor(plan, session);
    if (!drops.isEmpty() && !define(expected, holder, drops).isCommitted()) {
      return new Outcome.Conflict();
    }
    List<String> whole = dialect.preserving(plan, statements);
    try {
      return define(expected, holder, whole);
    } catch (SQLException failure) {
      if (session.database().isTransient(failure) || !plan.altersInPlace()) {
        throw failure;
      }
      session.connection().rollback();
      if (!session.fingerprint(expected.id()).equals(expected.fingerprint())) {
        return new Outcome.Conflict();
      }
      throw refused(failure, statements);
    }
  }

  private Outcome define(MirrorState expected, LedgerEntry holder, List<String> statements)
      throws SQLException {
    return transactions.alter(expected, holder, statements)
        ? new Outcome.Committed(expected)
        : new Outcome.Conflict();
  }

  private TableBlockedException refused(SQLException failure, List<String> statements)
      throws SQLException {
    List<String> dependents = session.catalog().dependents(plan);
    if (!dependents.isEmpty()) {
      return inTheWay(dependents, statements);
    }
    return fault(
        session.database().describe(failure),
        List.of(Remedy.of(RemedyStep.manual("put that right"), RemedyStep.targetSql(statements))));
  }

  private TableBlockedException inTheWay(List<String> objects, List<String> statements) {
    String names = String.join(" and ", objects);
    String them = objects.size() == 1 ? "it" : "them";
    List<Remedy> remedies = new ArrayList<>();
    remedies.add(
        Remedy.of(
            RemedyStep.manual(
                "drop %s, and make %s again once the sink has altered the mirror"
                    .formatted(names, them))));
    remedies.add(
        Remedy.when(
            "To choose the moment yourself",
            RemedyStep.manual("drop " + names),
            RemedyStep.targetSql(statements),
            RemedyStep.manual("make %s again".formatted(them))));
    return fault(
        "%s %s in the way.".formatted(names, objects.size() == 1 ? "is" : "are"), remedies);
  }

  private TableBlockedException fault(String reason, List<Remedy> remedies) {
    String changes =
        plan.alterations().stream()
            .map(
                each ->
                    switch (each.action()) {
                      case RENAME_COLUMN ->
                          "rename %s to %s".formatted(each.column(), each.argument());
                      case WIDEN_COLUMN ->
                          "widen %s to %s".formatted(each.column(), each.argument());
                      case ADD_COLUMN -> "add " + each.column();
                      default ->
                          each.column().isEmpty() ? "alter the key" : "alter " + each.column();
                    })
            .distinct()
            .collect(Collectors.joining(" and "));
    return new TableBlockedException(
        new Fault(
            FaultKind.DRIFT,
            plan.schema().shape().table(),
            "Cannot %s in the mirror %s of %s: %s"
                .formatted(changes, plan.table().id(), plan.schema().shape().table(), reason),
            remedies));
  }
}
