package io.rowtide.cli.command;

import io.rowtide.cli.wording.CommandWording;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.remedy.RecordedFault;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Shows a fault with its remedies, and finds out which of them the user wants carried out.
 *
 * @param number the remedy that an option has named, counted from 1
 * @param confirmed whether to do without asking whatever takes no decision
 */
record RemedyChooser(
    Terminal terminal, CommandWording wording, Optional<Integer> number, boolean confirmed) {
  /** Empty if nothing is to be done, which it has then explained. */
  Optional<Remedy> choose(RecordedFault recorded) {
    show(recorded);
    List<Remedy> remedies = recorded.fault().remedies();
    if (number.isEmpty()
        && remedies.stream().allMatch(each -> recorded.runnableSteps(each).isEmpty())) {
      return decline(
          "Nothing here can be done for you. It goes on by itself once the cause is gone.");
    }
    Optional<Remedy> chosen =
        number.map(given -> numbered(recorded, given)).or(recorded::obviousRemedy);
    if (chosen.isEmpty() && !confirmed && terminal.isInteractive()) {
      chosen = remedies.size() == 1 ? Optional.of(remedies.get(0)) : ask(recorded);
    }
    String again = wording.about(recorded.topic()).command("resolve", recorded.fault().table());
    if (chosen.isEmpty()) {
      return decline(
          "Nothing was changed, since this takes a decision. Put a remedy's number in %s --yes --remedy N"
              .formatted(again));
    }
    int place = remedies.indexOf(chosen.get()) + 1;
    List<RemedyStep> runnable = recorded.runnableSteps(chosen.get());
    if (runnable.isEmpty()) {
      return decline(
          "Remedy %s begins with a step that is yours to take, so nothing was changed."
              .formatted(place));
    }
    boolean isPart = runnable.size() < chosen.get().steps().size();
    String consequence =
        "This carries out remedy %s%s.%s"
            .formatted(
                place, isPart ? ", up to the step that is yours to take" : "", warning(runnable));
    if (confirmed || (terminal.isInteractive() && terminal.confirms(consequence))) {
      terminal.out().printf("Taking remedy %s.%n%n", place);
      return chosen;
    }
    return decline(
        "Nothing was changed. To carry it out, run %s --yes --remedy %s".formatted(again, place));
  }

  /** SQL speaks for itself. */
  private static String warning(List<RemedyStep> steps) {
    if (steps.contains(RemedyStep.REWRITE)) {
      return " It masks the older values of hidden columns for good, and drops excluded columns.";
    }
    return steps.contains(RemedyStep.RESNAPSHOT)
        ? " The snapshot overwrites or removes each mirror row that differs."
        : "";
  }

  private void show(RecordedFault recorded) {
    Fault fault = recorded.fault();
    terminal.out().printf("%s: %s%n", recorded.subject(), fault.cause());
    for (int i = 0; i < fault.remedies().size(); i++) {
      String text = wording.remedy(fault.remedies().get(i), fault.table(), false);
      // Not indented, since that would change a name or a text with a line break in it.
      terminal.out().printf("%s. %s%n", i + 1, text.replaceAll("[\\p{Cc}&&[^\\n\\t]]", "?"));
    }
  }

  private Optional<Remedy> ask(RecordedFault recorded) {
    List<Remedy> remedies = recorded.fault().remedies();
    String answer =
        terminal.ask("Which remedy? [1-%s, or Enter for none]".formatted(remedies.size()));
    return IntStream.range(0, remedies.size())
        .filter(i -> answer.equals(Integer.toString(i + 1)))
        .mapToObj(remedies::get)
        .findAny();
  }

  private static Remedy numbered(RecordedFault recorded, int number) {
    List<Remedy> remedies = recorded.fault().remedies();
    if (number < 1 || number > remedies.size()) {
      throw new UserException(
          "There is no remedy %s. Give --remedy one of the numbers above.".formatted(number));
    }
    return remedies.get(number - 1);
  }

  private Optional<Remedy> decline(String why) {
    terminal.out().printf("%s%n%n", why);
    return Optional.empty();
  }
}
