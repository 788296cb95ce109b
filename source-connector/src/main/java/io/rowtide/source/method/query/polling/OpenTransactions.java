package io.rowtide.source.method.query.polling;

import io.rowtide.source.method.query.PolledSource;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The source's open transactions. One listing serves all the tables that poll at about that time.
 */
final class OpenTransactions {
  /**
   * What one listing found.
   *
   * @param micros a time just before it
   */
  record Listing(long micros, Set<String> open) {}

  /** InnoDB renews its list only when nobody has read it for a tenth of a second. */
  private static final long FRESH_MICROS = 200_000;

  private static final long BRIEF_MICROS = 1_000_000;

  private final PolledSource source;
  private final Map<String, Long> firstSeen = new HashMap<>();
  private Listing last = new Listing(0, Set.of());

  OpenTransactions(PolledSource source) {
    this.source = source;
  }

  Listing list() throws SQLException {
    long now = source.clockMicros();
    if (now - last.micros() >= FRESH_MICROS) {
      last = new Listing(now, source.openTransactions());
      firstSeen.keySet().retainAll(last.open());
      last.open().forEach(transaction -> firstSeen.putIfAbsent(transaction, now));
    }
    return last;
  }

  /** Those of an earlier listing that are still open; nothing while any may be about to end. */
  Optional<Set<String>> lasting(Listing earlier) throws SQLException {
    Set<String> left = new HashSet<>(list().open());
    left.retainAll(earlier.open());
    boolean young =
        left.stream()
            .anyMatch(
                transaction ->
                    last.micros() - firstSeen.getOrDefault(transaction, 0L) < BRIEF_MICROS);
    return young ? Optional.empty() : Optional.of(left);
  }
}
