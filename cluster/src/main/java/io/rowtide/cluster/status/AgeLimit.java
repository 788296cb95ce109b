package io.rowtide.cluster.status;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.time.DurationFormatUtils;

/**
 * How old a mirror may be, and still count as current.
 *
 * @param pastSchedule whether a polled table's age counts from when its next run was due, and a
 *     lake's from when its next commit was
 */
public record AgeLimit(Duration age, boolean pastSchedule) {
  /**
   * Connect holds an offset back for a minute by default, and the source's heartbeat adds to it.
   */
  public static final AgeLimit USUAL = new AgeLimit(Duration.ofMinutes(5), true);

  /** Why a mirror is not known to be current within this limit; empty if it is. */
  public List<String> whyNotCurrent(MirroredTable mirror, Instant now, StateExplainer explainer) {
    if (mirror.state().isTrouble()) {
      return explainer.reasons(mirror);
    } else if (mirror.ledgerProblem() != null) {
      return List.of("Its ledger cannot be read. " + mirror.ledgerProblem());
    } else if (isBetweenReads(mirror)) {
      return staleness(mirror, now).stream().toList();
    }
    return explainer.holdUp(mirror).or(() -> staleness(mirror, now)).stream().toList();
  }

  /**
   * A table with no key that is always written always has a read to come, so only its age counts.
   */
  private static boolean isBetweenReads(MirroredTable mirror) {
    MirroredTable.State state = mirror.state();
    return mirror.offset() != null
        && mirror.offset().isKeyless()
        && (state == MirroredTable.State.BEHIND || state == MirroredTable.State.SNAPSHOTTING);
  }

  private Optional<String> staleness(MirroredTable mirror, Instant now) {
    Instant asOf = mirror.currentAsOf().orElse(null);
    TableSchedule schedule = TableSchedule.of(mirror);
    if (asOf != null) {
      Instant due = Instant.ofEpochMilli(pastSchedule ? schedule.nextMs() : 0);
      // The last change that a commit takes can be nearly an interval old by then.
      Duration allowed = pastSchedule ? age.plus(mirror.commitInterval().multipliedBy(2)) : age;
      if (!(due.isAfter(asOf) ? due : asOf)
          .plus(mirror.awaitsSink() ? allowed : age)
          .isBefore(now)) {
        return Optional.empty();
      }
    }
    String known =
        asOf == null
            ? "It is not known to be current."
            : "It was last known to be current at %s, which is not within %s."
                .formatted(asOf.truncatedTo(ChronoUnit.SECONDS), words());
    if (isBetweenReads(mirror)) {
      return Optional.of(known + " " + StateExplainer.KEYLESS);
    } else if (mirror.awaitsSink()
        && mirror.commitInterval().compareTo(CommitWait.LONGEST_INTERVAL) > 0) {
      return Optional.of(
          "%s Its sink commits every %s, so its changes may only be waiting for that. Look again after the next commit."
              .formatted(known, words(mirror.commitInterval())));
    } else if (mirror.state() == MirroredTable.State.BEHIND) {
      return Optional.of(
          known
              + " Its sink has not applied all that its source has sent. If that lasts, the workers' logs say whether the sink can write to the target.");
    } else if (schedule.isManual()) {
      return Optional.of(known + " It is read only on request: run sync, or raise --max-age.");
    }
    return Optional.of(
        known
            + " Its source has reported nothing newer. If that lasts, the workers' logs say whether the source can read its database.");
  }

  public String words() {
    return words(age) + (pastSchedule ? " of its schedule" : "");
  }

  private static String words(Duration time) {
    return DurationFormatUtils.formatDurationWords(time.toMillis(), true, true);
  }
}
