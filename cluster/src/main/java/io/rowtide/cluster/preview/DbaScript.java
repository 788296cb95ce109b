package io.rowtide.cluster.preview;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultWording;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigValue;

/**
 * A validation's problems, with the SQL that mends them gathered into one script. SQL that is only
 * one choice among others stays in its message.
 *
 * @param script has each part's reason as a comment; empty if there is nothing to run
 */
public record DbaScript(List<String> problems, String script) {
  private static final String POINTER = "un the script below";

  /**
   * The settings whose problems are a server's or a login's. Any other's text can begin with a
   * table's name, which must never be taken for SQL.
   */
  private static final Pattern OF_SERVER =
      Pattern.compile("connection\\.\\w+|publication\\.name|shadow\\.schema|triggers");

  private static final String STATEMENT = "[A-Z]{3}(?:\"[^\"]*+\"|`[^`]*+`|'[^']*+'|[^;\"`']++)*+;";

  private static final Pattern ORDER =
      Pattern.compile(
          "(?s)(.*?(?:^|\\. )(?:R|As [\\w ]+, r))un: (%1$s(?: %1$s)*)(.*)".formatted(STATEMENT));

  private static final Pattern OF_TRIGGERS = Pattern.compile("(?s)([^\n]*have a DBA r)un:\n(.*)()");

  /** The same statements, for a client that would end one inside a trigger's body. */
  private static final Pattern CLIENT_FORM =
      Pattern.compile("(?s)run it in this form:\n(.*)\nThat is all");

  /** One problem, and its part of the script if it has one. */
  private record Part(String problem, String reason, String sql) {}

  public static DbaScript of(LocalValidation validation, FaultWording wording) {
    List<String> problems = new ArrayList<>();
    Map<String, String> reasonsBySql = new LinkedHashMap<>();
    for (ConfigValue value : validation.values()) {
      for (String message : value.errorMessages()) {
        Part part =
            validation.faults().stream()
                .filter(fault -> fault.message().equals(message))
                .findAny()
                .map(fault -> ofFault(fault, wording))
                .orElseGet(() -> ofText(value.name(), message));
        problems.add(wording.reword(part.problem(), validation.faults()));
        if (!part.sql().isEmpty()) {
          reasonsBySql.putIfAbsent(part.sql(), wording.reword(part.reason(), List.of()));
        }
      }
    }
    return new DbaScript(
        problems.stream().distinct().toList(),
        reasonsBySql.entrySet().stream()
            .map(part -> comment(part.getValue()) + "\n" + part.getKey())
            .collect(joining("\n\n")));
  }

  /** Any text as a comment of SQL's, whatever line breaks a name has brought into it. */
  public static String comment(String text) {
    return text.lines().map("-- "::concat).collect(joining("\n"));
  }

  private static Part ofFault(Fault fault, FaultWording wording) {
    List<Remedy> remedies = new ArrayList<>(fault.remedies());
    if (remedies.isEmpty() || !isPlainSql(remedies.get(0))) {
      return new Part(wording.message(fault), "", "");
    }
    String plain = String.join(";\n", remedies.remove(0).steps().get(0).arguments()) + ";";
    Optional<String> forClient = remedies.stream().flatMap(it -> clientForm(it).stream()).findAny();
    remedies.removeIf(remedy -> clientForm(remedy).isPresent());
    remedies.add(0, Remedy.of(RemedyStep.manual("r" + POINTER)));
    return new Part(
        wording.message(new Fault(fault.kind(), fault.table(), fault.cause(), remedies)),
        fault.cause(),
        forClient.orElse(plain));
  }

  private static boolean isPlainSql(Remedy remedy) {
    return remedy.condition().matches("|As .*")
        && remedy.steps().size() == 1
        && remedy.steps().get(0).action() == RemedyStep.Action.SOURCE_SQL;
  }

  private static Optional<String> clientForm(Remedy remedy) {
    return remedy.steps().stream()
        .filter(step -> step.action() == RemedyStep.Action.MANUAL)
        .map(step -> CLIENT_FORM.matcher(step.arguments().get(0)))
        .filter(Matcher::matches)
        .map(form -> form.group(1))
        .findAny();
  }

  private static Part ofText(String key, String message) {
    Matcher ofTriggers = OF_TRIGGERS.matcher(message);
    Matcher order = ofTriggers.matches() ? ofTriggers : ORDER.matcher(message);
    if (!OF_SERVER.matcher(key).matches() || !order.matches()) {
      return new Part(message, "", "");
    }
    String rest = order.group(3).strip();
    String ending = rest.matches("(?s)[a-z].*") ? ", " + rest : (". " + rest).strip();
    return new Part(
        order.group(1) + POINTER + ending,
        order.group(1) + "un this" + ending,
        order.group(2).strip());
  }
}
