package io.rowtide.source.http;

import io.rowtide.source.method.extract.spool.ExtractException;
import java.net.http.HttpHeaders;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** Spaces an API's requests by its rate, and holds them all back for as long as it has asked. */
final class RequestPacer {
  /** A larger number of seconds is a time since 1970, and not a delay. */
  private static final long LONGEST_DELAY_SECONDS = 1_000_000_000;

  private final Duration interval;
  private Instant notBefore = Instant.EPOCH;

  RequestPacer(long perSecond) {
    interval = perSecond == 0 ? Duration.ZERO : Duration.ofSeconds(1).dividedBy(perSecond);
  }

  /** Waits for this request's turn, unless that is too far off. */
  void await(Duration longest) throws ExtractException, InterruptedException {
    for (Duration wait = takeTurn(); !wait.isZero(); wait = takeTurn()) {
      if (wait.compareTo(longest) > 0) {
        throw ExtractException.outage(
            "the API's rate limit allows no request until %s."
                .formatted(Instant.now().plus(wait).truncatedTo(ChronoUnit.SECONDS)),
            ExtractException.set(HttpSettings.RATE, "<fewer requests in a second>"));
      }
      Thread.sleep(wait.toMillis() + 1);
    }
  }

  /** Returns how long to wait before asking again, or zero if the turn is the caller's. */
  private synchronized Duration takeTurn() {
    Instant now = Instant.now();
    if (now.isBefore(notBefore)) {
      return Duration.between(now, notBefore);
    }
    notBefore = now.plus(interval);
    return Duration.ZERO;
  }

  /** Takes a response's headers. Returns whether they ask for a pause. */
  synchronized boolean follow(HttpHeaders headers) {
    Optional<Instant> until =
        headers
            .firstValue("Retry-After")
            .or(() -> reset(headers, "X-RateLimit-"))
            .or(() -> reset(headers, "RateLimit-"))
            .flatMap(text -> time(text.strip()));
    until.filter(notBefore::isBefore).ifPresent(time -> notBefore = time);
    return until.isPresent();
  }

  private static Optional<String> reset(HttpHeaders headers, String prefix) {
    return headers
        .firstValue(prefix + "Remaining")
        .filter("0"::equals)
        .flatMap(none -> headers.firstValue(prefix + "Reset"));
  }

  /** Empty if it cannot be read, which leaves the usual delay between tries. */
  private static Optional<Instant> time(String text) {
    if (text.matches("\\d{13}")) {
      return Optional.of(Instant.ofEpochMilli(Long.parseLong(text)));
    } else if (text.matches("\\d{1,10}(\\.\\d{1,9})?")) {
      double seconds = Double.parseDouble(text);
      return Optional.of(
          (seconds > LONGEST_DELAY_SECONDS ? Instant.EPOCH : Instant.now())
              .plusMillis((long) (seconds * 1000)));
    }
    try {
      return Optional.of(DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from));
    } catch (DateTimeException other) {
      return Optional.empty();
    }
  }
}
