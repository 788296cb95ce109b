package io.rowtide.cli.command;

import io.rowtide.cli.status.TableStatus;
import io.rowtide.cli.wording.CommandWording;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.remedy.FaultReader;
import io.rowtide.cluster.remedy.RecordedFault;
import io.rowtide.cluster.remedy.RecoveryWait;
import io.rowtide.cluster.remedy.RemedyRunner;
import io.rowtide.cluster.rest.ConnectRestException;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One use of {@code resolve}: the user's choices, and what has come of them. */
final class Resolution {
  private record Choice(RecordedFault fault, Remedy remedy) {
    boolean needsRunningSink() {
      return fault.runnableSteps(remedy).contains(RemedyStep.REWRITE);
    }
  }

  private final RemedyChooser chooser;
  private final List<ConnectorConfig> written;
  private final CommandWording wording;
  private final PrintWriter out;
  private final List<Choice> chosen = new ArrayList<>();
  private final List<RecordedFault> awaited = new ArrayList<>();
  private final Set<String> unresolved = new LinkedHashSet<>();
  private final Set<String> errors = new LinkedHashSet<>();

  /** {@code written} has the configs whose masks' secrets a rewrite tries too. */
  Resolution(RemedyChooser chooser, List<ConnectorConfig> written) {
    this.chooser = chooser;
    this.written = written;
    wording = chooser.wording();
    out = chooser.terminal().out();
  }

  /** Shows each fault of these mirrors, and takes the user's choices. It changes nothing. */
  void choose(List<MirroredTable> mirrors) {
    List<RecordedFault> faults = RecordedFault.of(mirrors);
    if (chooser.number().isPresent() && faults.size() > 1) {
      throw new UserException(
          "--remedy is for one fault, and there are those of %s. Pick a table with --streams, or leave --remedy out."
              .formatted(
                  TableStatus.abridged(faults.stream().map(RecordedFault::subject).toList())));
    }
    for (RecordedFault fault : faults) {
      chooser
          .choose(fault)
          .ifPresentOrElse(
              remedy -> chosen.add(new Choice(fault, remedy)),
              () -> unresolved.add(fault.subject()));
    }
    mirrors.stream()
        .filter(mirror -> mirror.ledgerProblem() != null && !mirror.isHeld())
        .forEach(
            mirror ->
                errors.add(
                    "Cannot tell what %s holds. %s"
                        .formatted(mirror.sinkName(), mirror.ledgerProblem())));
  }

  /** Notes trouble that is no fault with remedies, such as a task that has failed. */
  void note(DeployedConnector connector, String trouble) {
    out.printf("%s: %s%n%n", connector.name(), trouble);
    unresolved.add(connector.name());
  }

  /** Notes the tables that a run has left with a fault, which may be new. It has told of each. */
  void noteTroubled(List<String> tables) {
    unresolved.addAll(tables);
  }

  /** Carries out what was chosen. With connectors that are stopped, a rewrite is left for later. */
  void carryOut(FaultReader reader, boolean isRunning) {
    RemedyRunner runner = new RemedyRunner(reader, written, wording, out);
    List<Choice> due =
        chosen.stream().filter(choice -> isRunning || !choice.needsRunningSink()).toList();
    chosen.removeAll(due);
    List<Runnable> rests = new ArrayList<>();
    for (Choice choice : due) {
      attempt(
          choice,
          () ->
              runner
                  .begin(choice.fault(), choice.remedy())
                  .ifPresentOrElse(
                      rest -> rests.add(() -> attempt(choice, () -> finish(choice, rest))),
                      () -> passOver(choice.fault())));
    }
    rests.forEach(Runnable::run);
  }

  private void attempt(Choice choice, Runnable steps) {
    try {
      steps.run();
    } catch (UserException | ConnectRestException failure) {
      errors.add(choice.fault().subject() + ": " + failure.getMessage());
    }
  }

  private void passOver(RecordedFault fault) {
    out.printf(
        "The fault of %s is no longer the one that was shown, so nothing was done.%n",
        fault.subject());
    awaited.add(fault);
  }

  private void finish(Choice choice, Runnable rest) {
    rest.run();
    RecordedFault fault = choice.fault();
    List<RemedyStep> steps = choice.remedy().steps();
    List<RemedyStep> left =
        steps.subList(fault.runnableSteps(choice.remedy()).size(), steps.size());
    if (left.isEmpty()) {
      if (!steps.contains(RemedyStep.RELEASE)) {
        awaited.add(fault);
      }
    } else {
      out.printf(
          "The rest is for you to do. %s%n",
          wording.remedy(new Remedy("", left), fault.fault().table(), false));
      unresolved.add(fault.subject());
    }
  }

  /** Whether anything is left that needs the connectors at work. A release does not. */
  boolean needsPipeline() {
    return !chosen.isEmpty() || !awaited.isEmpty();
  }

  void await(FaultReader reader, Duration limit) {
    for (RecordedFault fault : awaited) {
      Optional<String> obstacle = new RecoveryWait(reader, fault, wording, limit).await();
      if (obstacle.isPresent()) {
        out.printf("%s: it has not gone on. %s%n", fault.subject(), obstacle.get());
        unresolved.add(fault.subject());
      } else {
        out.printf("%s: it has gone on.%n", fault.subject());
      }
    }
  }

  /** Prints the conclusion, and returns whether all is well. It throws what went wrong. */
  boolean conclude() {
    UserException.throwIfAny(List.copyOf(errors));
    if (!unresolved.isEmpty()) {
      out.printf("Not resolved: %s.%n", String.join(", ", unresolved));
    } else if (awaited.isEmpty()) {
      out.println("No table is held.");
    }
    return unresolved.isEmpty();
  }
}
