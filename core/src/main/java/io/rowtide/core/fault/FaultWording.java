package io.rowtide.core.fault;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Puts a fault into the words of one kind of reader. */
public interface FaultWording {
  /**
   * A step that is neither SQL nor manual, as an order in lower case with no full stop.
   *
   * @param table null if the step is for every table
   */
  String order(RemedyStep step, @Nullable TableId table);

  /** Whether a step's order ends in a command to paste, which a full stop would spoil. */
  default boolean endsInCommand(RemedyStep step) {
    return false;
  }

  /** The cause, and then each remedy on a line of its own. */
  default String message(Fault fault) {
    StringBuilder message = new StringBuilder(fault.cause());
    for (int i = 0; i < fault.remedies().size(); i++) {
      message.append('\n').append(remedy(fault.remedies().get(i), fault.table(), i > 0));
    }
    return message.toString();
  }

  /** A text from a connector, with these faults' messages in it put into this reader's words. */
  default String reword(String text, List<Fault> faults) {
    String worded = text;
    for (Fault fault : faults) {
      worded = worded.replace(fault.message(), message(fault));
    }
    return worded;
  }

  default String remedy(Remedy remedy, @Nullable TableId table, boolean isAlternative) {
    String condition = remedy.condition();
    String lead = !condition.isEmpty() ? condition + ", " : isAlternative ? "Or " : "";
    StringBuilder text = new StringBuilder();
    for (RemedyStep step : remedy.steps()) {
      String sentence = lead + sentence(step, table);
      text.append(sentence.substring(0, 1).toUpperCase(Locale.ROOT)).append(sentence.substring(1));
      lead = sentence.endsWith(".") ? " Then " : "\nThen ";
    }
    return text.toString();
  }

  private String sentence(RemedyStep step, @Nullable TableId table) {
    return switch (step.action()) {
      case SOURCE_SQL -> script("source", step.arguments());
      case TARGET_SQL -> script("target", step.arguments());
      case MANUAL -> String.join(" ", step.arguments()) + ".";
      default -> order(step, table) + (endsInCommand(step) ? "" : ".");
    };
  }

  private static String script(String side, List<String> statements) {
    return statements.stream()
        .collect(joining(";\n  ", "run this on the %s:\n  ".formatted(side), ";"));
  }
}
