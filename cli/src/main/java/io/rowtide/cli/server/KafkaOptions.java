package io.rowtide.cli.server;

import io.rowtide.cli.Installation;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;

/** A caller's choices for a broker or a worker. Of two values for one option, the later wins. */
public final class KafkaOptions {
  private final List<String> jvmOptions = new ArrayList<>();
  private final Map<String, String> properties = new HashMap<>();
  private final Map<String, String> environment = new HashMap<>();
  private final List<Path> addedDrivers = new ArrayList<>();
  private String heap = "1g";
  private boolean extraDrivers = true;
  private boolean lake;

  /** Takes a size as {@code -Xmx} does, such as {@code 256m}. */
  public KafkaOptions heap(String size) {
    heap = size;
    return this;
  }

  public KafkaOptions jvm(String... options) {
    jvmOptions.addAll(List.of(options));
    return this;
  }

  /** Gives up peak speed for a start that takes about half the CPU time. */
  public KafkaOptions quickStart() {
    return jvm("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
  }

  /** Sets a broker or worker property. */
  public KafkaOptions set(String key, Object value) {
    properties.put(key, value.toString());
    return this;
  }

  /** Gives a worker the first zip alone: neither MySQL's driver nor DuckDB's. */
  public KafkaOptions withoutExtraDrivers() {
    extraDrivers = false;
    return this;
  }

  /** Adds the jars of these drivers, which this process must have, to a worker's plugin. */
  public KafkaOptions withDrivers(String... classNames) {
    Stream.of(classNames).forEach(name -> addedDrivers.add(Installation.jarOf(name).orElseThrow()));
    return this;
  }

  /** Gives a worker the lake's zip as well. */
  public KafkaOptions withLake() {
    lake = true;
    return this;
  }

  public KafkaOptions environment(String name, String value) {
    environment.put(name, value);
    return this;
  }

  ProcessSpec launch(Path temporaryFolder, String... mainClassAndArguments) {
    return new ProcessSpec(
        command(temporaryFolder, mainClassAndArguments), "TERM", "KILL", environment);
  }

  List<Path> drivers() {
    return Stream.concat(
            extraDrivers ? Installation.extraDrivers().stream() : Stream.empty(),
            addedDrivers.stream())
        .toList();
  }

  List<Path> zips() {
    return lake
        ? List.of(Installation.bundle(), Installation.lakeBundle())
        : List.of(Installation.bundle());
  }

  void writeProperties(Path file, Map<String, String> defaults) throws IOException {
    Properties all = new Properties();
    all.putAll(defaults);
    all.putAll(properties);
    // It may hold a password.
    Files.setPosixFilePermissions(
        Objects.requireNonNull(file.getParent()), PosixFilePermissions.fromString("rwx------"));
    try (OutputStream out = Files.newOutputStream(file)) {
      all.store(out, null);
    }
  }

  List<String> command(Path temporaryFolder, String... mainClassAndArguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-Xmx" + heap);
    command.add("-Djava.io.tmpdir=" + temporaryFolder);
    command.add("-Dorg.slf4j.simpleLogger.showDateTime=true");
    command.add("-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS");
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", Installation.kafkaClasspath()));
    command.addAll(List.of(mainClassAndArguments));
    return command;
  }
}
