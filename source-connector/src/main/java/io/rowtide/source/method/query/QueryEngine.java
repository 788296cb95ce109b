package io.rowtide.source.method.query;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.SourceConnections;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.capture.index.IndexFile;
import io.rowtide.source.capture.masking.RuleValidator;
import io.rowtide.source.method.query.plan.PollingPlan;
import io.rowtide.source.method.query.plan.PollingPlans;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableFaultException;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;

/** Query capture on any engine: how it connects, and what validation checks. */
public record QueryEngine(
    Settings settings, Database database, SourceConnections.Opening<QuerySource> opening)
    implements SourceEngine<QuerySource> {
  @Override
  public void validate(Problems problems) throws SQLException {
    IndexFile.checkFolder(settings, problems);
    try (QuerySource source = connect()) {
      List<PollingPlan> plans = new PollingPlans(settings, source).find(problems, true);
      for (PollingPlan plan : plans) {
        tryFilter(plan, problems);
        plan.checkIndex(database, problems);
      }
      if (problems.isEmpty()) {
        RuleValidator.of(settings, plans.stream().map(PollingPlan::allColumns).toList())
            .checkHiding(problems);
      }
    }
  }

  private void tryFilter(PollingPlan plan, Problems problems) throws SQLException {
    try {
      if (!plan.get(QuerySettings.WHERE).isEmpty()) {
        plan.rows().first(Select.inOrder(List.of(), null, List.of(), 0));
      }
    } catch (SQLException failure) {
      PollingPlans.refuseSql(settings, QuerySettings.WHERE, plan.id(), database, failure, problems);
    } catch (TableFaultException unreadable) {
      SQLException failure = unreadable.sqlFailure().orElseThrow(() -> unreadable);
      PollingPlans.refuseSql(settings, QuerySettings.WHERE, plan.id(), database, failure, problems);
    } catch (TableUnavailable unavailable) {
      problems.add(
          settings.keyOf(QuerySettings.WHERE, plan.id()),
          "Cannot try the filter, because %s is being altered. Post the config again."
              .formatted(plan.id()));
    }
  }

  @Override
  public QuerySource connect() throws SQLException {
    return opening.open();
  }
}
