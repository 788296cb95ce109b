package io.rowtide.cli.server;

import static java.util.Map.entry;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.HashMap;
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
    return new HashMap<>(Map.of("bootstrap.servers", bootstrapServers()));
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
    options.writeProperties(config, settings);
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
