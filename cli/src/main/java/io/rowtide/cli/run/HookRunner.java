package io.rowtide.cli.run;

import io.rowtide.cli.replication.DatabaseEndpoint;
import io.rowtide.cli.replication.FileSources;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.replication.RunHook;
import io.rowtide.cluster.UserException;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.ledger.ChangeCounts;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs a file's start, end, pre and post hooks. */
final class HookRunner {

  private final ReplicationFile file;
  private final PrintWriter out;
  private final Map<String, Object> results = new HashMap<>();
  private final Instant began = Instant.now().truncatedTo(ChronoUnit.SECONDS);

  HookRunner(ReplicationFile file, PrintWriter out) {
    this.file = file;
    this.out = out;
  }

  void around(List<RunHook> hooks, String status, ChangeCounts counts) {
    hooks.forEach(hook -> run(hook, variables(status, counts)));
  }

  /** The run's own failure is the one to end with. */
  void afterFailure(List<RunHook> hooks, ChangeCounts counts) {
    try {
      around(hooks, "error", counts);
    } catch (UserException second) {
      out.println(second.getMessage());
    }
  }

  void ofTable(List<RunHook> hooks, RunPlan.Table table, String status, ChangeCounts counts) {
    HookVariables variables =
        variables(status, counts)
            .with("stream", names("name", table.id().toString(), table.id()))
            .with("object", names("full_name", table.quotedMirror(), table.mirror()));
    String source = FileSources.nameOf(table.source());
    hooks.forEach(
        hook ->
            run(
                hook,
                source.isEmpty() ? variables : variables.with("source", Map.of("name", source))));
  }

  private static Map<String, String> names(String key, String fullName, TableId table) {
    return Map.of(key, fullName, "schema", table.schema(), "table", table.name());
  }

  private HookVariables variables(String status, ChangeCounts counts) {
    Map<String, Object> run =
        Map.ofEntries(
            Map.entry("status", status),
            Map.entry("total_rows", counts.inserted() + counts.updated() + counts.deleted()),
            Map.entry("inserted", counts.inserted()),
            Map.entry("updated", counts.updated()),
            Map.entry("deleted", counts.deleted()),
            Map.entry("start_time", began.toString()),
            Map.entry("duration", Duration.between(began, Instant.now()).toSeconds()));
    String date = began.toString().substring(0, "2000-01-01".length());
    Map<String, Object> timestamp =
        Map.of("rfc3339", began.toString(), "date", date, "unix", began.getEpochSecond());
    return new HookVariables(
        Map.ofEntries(
            Map.entry("run", run),
            Map.entry("timestamp", timestamp),
            Map.entry(
                "source",
                Map.of("name", file.soleSource().map(DatabaseEndpoint::name).orElse("sources"))),
            Map.entry("target", Map.of("name", file.target().name())),
            Map.entry("env", file.variables()),
            Map.entry("state", results)));
  }

  private void run(RunHook hook, HookVariables variables) {
    try {
      if (hook.condition().map(variables::holds).orElse(true)) {
        Object result = act(hook.action(), variables);
        results.put(hook.id(), Map.of("status", "success", "result", result));
      }
    } catch (UserException failure) {
      results.put(hook.id(), Map.of("status", "error"));
      String message = "%s: the hook failed: %s".formatted(hook.place(), failure.getMessage());
      switch (hook.onFailure()) {
        case ABORT -> throw new UserException(message);
        case WARN -> out.println("Warning: " + message);
        case QUIET -> {}
      }
    }
  }

  private Object act(RunHook.Action action, HookVariables variables) {
    if (action instanceof RunHook.Query query) {
      return QueryHook.run(query, file, variables);
    } else if (action instanceof RunHook.Http http) {
      return HttpHook.send(http, variables);
    }
    RunHook.Check check = (RunHook.Check) action;
    HookVariables local = variables;
    for (var variable : check.variables().entrySet()) {
      String text = variables.fill(variable.getValue());
      local =
          local.with(
              variable.getKey(),
              text.matches("-?\\d{1,15}(\\.\\d+)?") ? (Object) Double.valueOf(text) : text);
    }
    if (!local.holds(check.condition())) {
      throw new UserException(
          check.message().isEmpty()
              ? "'%s' does not hold.".formatted(check.condition())
              : local.fill(check.message()));
    }
    return true;
  }
}
