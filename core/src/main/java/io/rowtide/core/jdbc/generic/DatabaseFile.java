package io.rowtide.core.jdbc.generic;

import io.rowtide.core.settings.AllowedFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Optional;
import java.util.regex.Matcher;

/**
 * The file of an embedded database. Its driver would make a missing one, which would then be
 * mirrored as an empty database.
 *
 * @param typed its path in the URL
 * @param suffix what the driver adds to that
 * @param logSuffix ends the name of the file beside it that has the latest commits
 */
record DatabaseFile(String scheme, String typed, String suffix, String logSuffix) {
  /** Some file systems keep times in whole seconds, or in twos. The others go by ticks. */
  private static final Duration COARSE_TICK = Duration.ofSeconds(2);

  private static final Duration FINE_TICK = Duration.ofMillis(20);

  /** The path with no links in it, once it is known that the file is there and may be read. */
  Path require() throws SQLException {
    if (!isPath()) {
      throw notAPath();
    }
    Path file = Path.of(absolute() + suffix);
    if (!AllowedFolders.contain(file)) {
      throw new ExplainedException(
          "%s is outside the folders that Rowtide may read. %s"
              .formatted(file, AllowedFolders.REMEDY));
    }
    try {
      Path real = file.toRealPath();
      if (real.toString().matches("(?s).*[;?].*") || !real.toString().endsWith(suffix)) {
        throw notAPath();
      } else if (Files.isRegularFile(real) && Files.isReadable(real)) {
        return real;
      }
      throw new ExplainedException(
          "%s is not a file that this user may read. Correct the path, or the file's permissions"
              .formatted(file));
    } catch (IOException absent) {
      throw new ExplainedException("there is no file %s. Correct the path".formatted(file));
    }
  }

  /** Only a drive's letter may come before a colon. Any other word there picks a protocol. */
  boolean isPath() {
    return typed.matches("([A-Za-z]:)?[^:;?\\x00]+");
  }

  /** The path as typed, made so that it means the same in any working folder. */
  Path absolute() {
    String home = Matcher.quoteReplacement(System.getProperty("user.home"));
    return Path.of(typed.replaceFirst("^~(?=/)", home)).toAbsolutePath();
  }

  /** Differs after any later write. Empty if the last is so recent that the next might not show. */
  Optional<String> stamp() throws SQLException {
    Path file = require();
    return stamp(file).flatMap(own -> stamp(Path.of(file + logSuffix)).map(own::concat));
  }

  static Optional<String> stamp(Path file) {
    try {
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      Instant written = now.lastModifiedTime().toInstant();
      Duration tick = written.get(ChronoField.NANO_OF_SECOND) == 0 ? COARSE_TICK : FINE_TICK;
      return Duration.between(written, Instant.now()).abs().compareTo(tick) < 0
          ? Optional.empty()
          : Optional.of("%s %s %s;".formatted(now.fileKey(), written, now.size()));
    } catch (IOException absent) {
      return Optional.of("none;");
    }
  }

  private ExplainedException notAPath() {
    return new ExplainedException(
        "the URL must name a file, with no options, as in %s/data/shop".formatted(scheme));
  }
}
