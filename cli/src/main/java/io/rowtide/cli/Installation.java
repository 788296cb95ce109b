package io.rowtide.cli;

import io.rowtide.core.Version;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/**
 * Finds Rowtide's own files under the {@code rowtide.home} property, which is either the unpacked
 * archive or a checkout that has been built.
 */
public final class Installation {
  private Installation() {}

  public static Path home() {
    return Path.of(System.getProperty("rowtide.home", "")).toAbsolutePath().normalize();
  }

  /** The plugin zip. */
  public static Path bundle() {
    return existing(
        (isCheckout() ? "bundle/target" : "plugin")
            + "/rowtide-connect-"
            + Version.CURRENT
            + ".zip");
  }

  /** The zip that adds the lake's connectors to the plugin. Only a checkout has it. */
  public static Path lakeBundle() {
    return existing("bundle/target/rowtide-connect-lake-" + Version.CURRENT + ".zip");
  }

  /** The drivers that the plugin zip lacks, as far as this command has them itself. */
  public static List<Path> extraDrivers() {
    return Stream.of("org.duckdb.DuckDBDriver", "com.mysql.cj.jdbc.Driver")
        .flatMap(driver -> jarOf(driver).stream())
        .toList();
  }

  /** Kafka's jars and a logger, and nothing else. */
  public static String kafkaClasspath() {
    if (!isCheckout()) {
      return existing("kafka") + "/*";
    }
    return Uncheck.get(() -> Files.readString(existing("cli/kafka/target/classpath"))).strip();
  }

  /** A folder for files that are only worth a look afterwards. */
  public static Path scratch() {
    return isCheckout() ? home().resolve("cli/target") : Path.of(".rowtide").toAbsolutePath();
  }

  private static boolean isCheckout() {
    return Files.exists(home().resolve("pom.xml"));
  }

  /** Where this command has a class, if it has it. */
  public static Optional<Path> jarOf(String className) {
    try {
      Class<?> found = Class.forName(className, false, Installation.class.getClassLoader());
      return Optional.of(
          Path.of(
              URI.create(found.getProtectionDomain().getCodeSource().getLocation().toString())));
    } catch (ClassNotFoundException absent) {
      return Optional.empty();
    }
  }

  private static Path existing(String file) {
    Path path = home().resolve(file);
    if (!Files.exists(path)) {
      throw new IllegalStateException(
          path + " is missing. Unpack the archive again, or in a checkout run 'mvn package'.");
    }
    return path;
  }
}
