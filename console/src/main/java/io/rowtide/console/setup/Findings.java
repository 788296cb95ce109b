package io.rowtide.console.setup;

import static java.util.stream.Collectors.joining;

import io.rowtide.cluster.Parallel;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.NamedSources;
import io.rowtide.cluster.preview.DbaScript;
import io.rowtide.cluster.preview.LocalValidation;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * What stands in the way of a step, in the form's words.
 *
 * @param script all that a DBA must run about it; else empty
 */
record Findings(List<String> problems, String script) {
  static Findings of(List<String> problems) {
    return new Findings(problems.stream().map(WizardWording::plain).distinct().toList(), "");
  }

  /** What a connector's own validation finds, from here. */
  static Findings validating(ConnectorConfig config) {
    DbaScript found = DbaScript.of(LocalValidation.of(config), new WizardWording());
    return new Findings(found.problems(), found.script());
  }

  /** Asks about each source at once. The findings say whose they are, if there are several. */
  static Findings ofEach(
      Map<String, ConnectorConfig> sources, Function<ConnectorConfig, Findings> check) {
    List<Findings> all =
        Parallel.map(
            List.copyOf(sources.entrySet()),
            source -> check.apply(source.getValue()).about(source.getKey()));
    return new Findings(
        all.stream().flatMap(each -> each.problems.stream()).toList(),
        all.stream().map(Findings::script).filter(sql -> !sql.isEmpty()).collect(joining("\n\n")));
  }

  Findings about(String source) {
    return source.equals(NamedSources.SOLE)
        ? this
        : new Findings(
            problems.stream().map(problem -> source + ": " + problem).toList(),
            script.isEmpty() ? "" : DbaScript.comment("In " + source + ":") + "\n" + script);
  }

  boolean passed() {
    return problems.isEmpty();
  }
}
