package io.rowtide.source.method.query;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.index.IndexFile;
import io.rowtide.source.capture.task.Connections;
import io.rowtide.source.capture.task.Engine;
import io.rowtide.source.capture.transform.RuleValidator;
import io.rowtide.source.method.query.plan.Plan;
import io.rowtide.source.method.query.plan.Plans;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.Unavailable;
import java.sql.SQLException;
import java.util.List;

/** Query capture on any engine: how it connects, and what validation checks. */
public record QueryEngine(
    Settings settings, Database database, Connections.Opening<QuerySource> opening)
    implements Engine<QuerySource> {
  @Override
  public void validate(Problems problems) throws SQLException {
    IndexFile.checkFolder(settings, problems);
    try (QuerySource source = connect()) {
      List<Plan> plans = new Plans(settings, source).find(problems, true);
      for (Plan plan : plans) {
        tryFilter(plan, problems);
        plan.checkIndex(problems);
      }
      if (problems.isEmpty()) {
        RuleValidator.of(settings, plans.stream().map(plan -> plan.table().allColumns()).toList())
            .checkHiding(problems);
      }
    }
  }

  private void tryFilter(Plan plan, Problems problems) throws SQLException {
    try {
      if (!plan.get(QuerySettings.WHERE).isEmpty()) {
        plan.rows().first(Select.inOrder(List.of(), null, List.of(), 0));
      }
    } catch (SQLException failure) {
      Plans.refuseSql(settings, QuerySettings.WHERE, plan.id(), database, failure, problems);
    } catch (Unavailable unavailable) {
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
