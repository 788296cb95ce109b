package io.rowtide.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Properties;

/** Finds what the build left in the checkout that the {@code rowtide.home} property names. */
public final class Installation {
  private Installation() {}

  public static Path home() {
    return Path.of(System.getProperty("rowtide.home", "")).toAbsolutePath().normalize();
  }

  public static String version() {
    try (InputStream in = Installation.class.getResourceAsStream("build.properties")) {
      Properties build = new Properties();
      build.load(in);
      return Objects.requireNonNull(build.getProperty("version"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The plugin zip. */
  public static Path bundle() {
    return built("bundle/target/rowtide-connect-" + version() + ".zip");
  }

  /** DuckDB's driver, as a zip that unpacks into the plugin's folder. */
  public static Path duckDbBundle() {
    return built("bundle/target/rowtide-connect-duckdb-" + version() + ".zip");
  }

  /** The jar that Maven fetched. Its licence keeps it out of the zips. */
  public static Path mySqlDriver() {
    return built("cli/target/drivers/mysql-connector-j.jar");
  }

  /** Kafka's jars and a logger, and nothing else. */
  public static String kafkaClasspath() {
    try {
      return Files.readString(built("cli/kafka/target/classpath")).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path built(String file) {
    Path path = home().resolve(file);
    if (!Files.exists(path)) {
      throw new IllegalStateException(path + " is missing. Build it with 'mvn package'.");
    }
    return path;
  }
}
