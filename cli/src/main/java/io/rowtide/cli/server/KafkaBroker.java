package io.rowtide.cli.server;

import static java.util.Map.entry;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A Kafka cluster of one node, which is both broker and KRaft controller. */
public final class KafkaBroker extends LocalServer {
  private static final String CLUSTER_ID = "cm93dGlkZS1sb2NhbC0wMQ";

  private final KafkaOptions options;
  private final Path config = folder.resolve("server.properties");

  public KafkaBroker(Workspace workspace, String name, KafkaOptions options) {
    super(workspace, name);
    this.options = options;
  }

  public String bootstrapServers() {
    return HOST + ":" + port();
  }

  /** All that a client needs to reach it. */
  public Map<String, Object> clientSettings() {
    Map<String, Object> settings = new HashMap<>(Map.of("bootstrap.servers", bootstrapServers()));
    if (options.password().isPresent()) {
      settings.put("security.protocol", "SASL_PLAINTEXT");
      settings.put("sasl.mechanism", "PLAIN");
      settings.put("sasl.jaas.config", login(options.password().get()) + ";");
    }
    return settings;
  }

  @Override
  protected void initialize() throws IOException {
    String controller = HOST + ":" + FreePorts.free();
    Map<String, String> settings =
        new HashMap<>(
            Map.ofEntries(
                entry("process.roles", "broker,controller"),
                entry("node.id", "1"),
                entry(
                    "listeners",
                    "PLAINTEXT://" + bootstrapServers() + ",CONTROLLER://" + controller),
                entry("controller.listener.names", "CONTROLLER"),
                entry("controller.quorum.voters", "1@" + controller),
                entry("log.dirs", folder.resolve("data").toString()),
                entry("group.initial.rebalance.delay.ms", "0"),
                entry("offsets.topic.num.partitions", "1"),
                entry("offsets.topic.replication.factor", "1"),
                entry("transaction.state.log.num.partitions", "1"),
                entry("transaction.state.log.replication.factor", "1"),
                entry("transaction.state.log.min.isr", "1")));
    options.password().ifPresent(password -> askForLogin(password, settings));
    options.writeProperties(config, settings);
    if (options
        .property("log.dirs")
        .filter(kept -> Files.exists(Path.of(kept, "meta.properties")))
        .isPresent()) {
      return;
    }
    run(
        options.command(
            folder,
            "kafka.tools.StorageTool",
            "format",
            "--cluster-id=" + CLUSTER_ID,
            "--config=" + config));
  }

  @Override
  protected ProcessSpec launch() {
    return options.launch(folder, "kafka.Kafka", config.toString());
  }

  private static void askForLogin(String password, Map<String, String> settings) {
    settings.put(
        "listener.security.protocol.map", "PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT");
    settings.put("inter.broker.listener.name", "PLAINTEXT");
    settings.put("sasl.enabled.mechanisms", "PLAIN");
    settings.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
    settings.put("sasl.mechanism.controller.protocol", "PLAIN");
    for (String listener : List.of("plaintext", "controller")) {
      settings.put(
          "listener.name.%s.plain.sasl.jaas.config".formatted(listener),
          "%s user_%s=\"%s\";".formatted(login(password), KafkaOptions.USER, password));
    }
  }

  private static String login(String password) {
    return "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"%s\" password=\"%s\""
        .formatted(KafkaOptions.USER, password);
  }

  @Override
  protected Pattern bindNotice() {
    return Pattern.compile(
        Pattern.quote("Awaiting socket connections on " + bootstrapServers() + "."));
  }

  /** The broker opens its port only when it has recovered its logs. */
  @Override
  protected boolean isReady() {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port())) {
      return socket.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }
}
