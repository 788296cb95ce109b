package io.rowtide.cli.server;

import static java.util.Map.entry;

import io.rowtide.cluster.rest.ConnectClient;
import io.rowtide.core.Version;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.examples.Expander;
import org.apache.commons.compress.archivers.zip.ZipFile;

/**
 * A stock distributed worker, which knows Rowtide only as the zip unpacked into its plugin path. It
 * is a cluster of its own, named as the worker is, unless it joins another.
 */
public final class ConnectWorker extends LocalServer {
  private static final String JSON_CONVERTER = "org.apache.kafka.connect.json.JsonConverter";

  private final KafkaBroker broker;
  private final KafkaOptions options;
  private final String cluster;
  private final Path config = folder.resolve("worker.properties");
  private final ConnectClient client;

  public ConnectWorker(Workspace workspace, String name, KafkaBroker broker, KafkaOptions options) {
    this(workspace, name, broker, options, name);
  }

  private ConnectWorker(
      Workspace workspace, String name, KafkaBroker broker, KafkaOptions options, String cluster) {
    super(workspace, name);
    this.broker = broker;
    this.options = options;
    this.cluster = cluster;
    client = new ConnectClient(url(), Optional.empty());
  }

  /** Another worker of this one's cluster, with the same options; not yet started. */
  public ConnectWorker peer(String name) {
    return new ConnectWorker(workspace, name, broker, options, cluster);
  }

  public KafkaBroker broker() {
    return broker;
  }

  public URI url() {
    return URI.create("http://" + HOST + ":" + port());
  }

  public ConnectClient client() {
    return client;
  }

  @Override
  protected void initialize() throws IOException {
    Path plugins = folder.resolve("plugins");
    installPlugin(plugins);
    Map<String, String> settings =
        new HashMap<>(
            Map.ofEntries(
                entry("bootstrap.servers", broker.bootstrapServers()),
                entry("listeners", url().toString()),
                entry("plugin.path", plugins.toString()),
                entry("plugin.discovery", "service_load"),
                entry("key.converter", JSON_CONVERTER),
                entry("value.converter", JSON_CONVERTER),
                entry("group.id", cluster),
                entry("config.storage.topic", cluster + "-configs"),
                entry("config.storage.replication.factor", "1"),
                entry("offset.storage.topic", cluster + "-offsets"),
                entry("offset.storage.replication.factor", "1"),
                entry("offset.storage.partitions", "1"),
                entry("status.storage.topic", cluster + "-status"),
                entry("status.storage.replication.factor", "1"),
                entry("status.storage.partitions", "1"),
                entry("scheduled.rebalance.max.delay.ms", "0")));
    options.writeProperties(config, settings);
  }

  /** Unpacks the zips as a user would, and adds the drivers that they lack. */
  private void installPlugin(Path plugins) throws IOException {
    for (Path archive : options.zips()) {
      try (ZipFile zip = ZipFile.builder().setPath(archive).get()) {
        new Expander().expand(zip, plugins);
      }
    }
    Path lib = plugins.resolve("rowtide-connect-" + Version.CURRENT).resolve("lib");
    for (Path driver : options.drivers()) {
      Files.createSymbolicLink(lib.resolve(driver.getFileName()), driver);
    }
  }

  @Override
  protected ProcessSpec launch() {
    return options.launch(
        folder, "org.apache.kafka.connect.cli.ConnectDistributed", config.toString());
  }

  @Override
  protected Pattern bindNotice() {
    return Pattern.compile(Pattern.quote("REST server listening at " + url() + "/"));
  }

  @Override
  protected boolean isReady() {
    return client.isHealthy();
  }
}
