package io.rowtide.tests.smt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.Installation;
import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.cli.server.KafkaBroker;
import io.rowtide.cli.server.KafkaOptions;
import io.rowtide.cli.server.Workspace;
import io.rowtide.tests.fixture.Topics;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A broker that denies whatever no ACL allows. Each user's password is its name. */
final class SecuredKafka implements AutoCloseable {
  private static final String ADMIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"admin\" password=\"admin\" user_admin=\"admin\";";
  private static final String SCRAM =
      "org.apache.kafka.common.security.scram.ScramLoginModule required";

  private final Workspace workspace =
      new Workspace(Installation.home().resolve("tests/target/server-logs/gateway"));
  private final KafkaBroker broker =
      new KafkaBroker(
          workspace,
          "broker",
          new KafkaOptions()
              .quickStart()
              .set(
                  "listener.security.protocol.map", "PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT")
              .set("inter.broker.listener.name", "PLAINTEXT")
              .set("sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-512")
              .set("sasl.mechanism.inter.broker.protocol", "PLAIN")
              .set("listener.name.plaintext.plain.sasl.jaas.config", ADMIN)
              .set("listener.name.plaintext.scram-sha-512.sasl.jaas.config", SCRAM + ";")
              .set(
                  "authorizer.class.name",
                  "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
              // Only the controller's listener has anonymous clients.
              .set("super.users", "User:admin;User:ANONYMOUS"));

  void start(List<String> users) {
    broker.start();
    ScramCredentialInfo scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
    try (Admin admin = Admin.create(client("PLAIN", ADMIN))) {
      for (String user : users) {
        Topics.join(
            admin
                .alterUserScramCredentials(
                    List.of(new UserScramCredentialUpsertion(user, scram, user)))
                .all());
      }
    }
  }

  /** Runs a script as the administrator, with Kafka's own tool as its {@code kafka-acls.sh}. */
  void run(Path script) throws IOException, InterruptedException {
    String tools =
        Stream.of(System.getProperty("java.class.path").split(":", -1))
            .filter(jar -> jar.matches(".*/kafka-tools-\\d.*"))
            .findAny()
            .orElseThrow();
    Path bin = Files.createDirectories(workspace.resolve("bin"));
    Path tool =
        Files.writeString(
            bin.resolve("kafka-acls.sh"),
            "#!/bin/sh\nexec '%s/bin/java' -XX:TieredStopAtLevel=1 -cp '%s:%s' %s.AclCommand \"$@\"\n"
                .formatted(
                    System.getProperty("java.home"),
                    Installation.kafkaClasspath(),
                    tools,
                    tools.contains("kafka-tools-3.") ? "kafka.admin" : "org.apache.kafka.tools"));
    assertThat(tool.toFile().setExecutable(true)).isTrue();
    Path login = bin.resolve("admin.properties");
    try (OutputStream out = Files.newOutputStream(login)) {
      client("PLAIN", ADMIN).store(out, null);
    }
    ProcessBuilder builder =
        new ProcessBuilder(
            script.toString(),
            "--bootstrap-server",
            broker.bootstrapServers(),
            "--command-config",
            login.toString());
    builder.environment().put("PATH", bin + ":" + System.getenv("PATH"));
    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }

  /** The test's broker has no certificate, so logins go without TLS. */
  ConnectWorker worker(String settings) throws IOException {
    Properties properties = new Properties();
    properties.load(new StringReader(settings.replace("SASL_SSL", "SASL_PLAINTEXT")));
    KafkaOptions options = new KafkaOptions().quickStart();
    properties.forEach((key, value) -> options.set((String) key, value));
    ConnectWorker worker = new ConnectWorker(workspace, "worker", broker, options);
    worker.start();
    return worker;
  }

  /** Returns whether a record came, or throws what Kafka answers to a user who may not read. */
  boolean read(String user, String topic) {
    Properties login =
        client("SCRAM-SHA-512", SCRAM + " username=\"%1$s\" password=\"%1$s\";".formatted(user));
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(login, new StringDeserializer(), new StringDeserializer())) {
      TopicPartition partition = new TopicPartition(topic, 0);
      consumer.assign(List.of(partition));
      consumer.seek(partition, 0);
      return !consumer.poll(Duration.ofSeconds(30)).isEmpty();
    }
  }

  private Properties client(String mechanism, String login) {
    Properties client = new Properties();
    client.put("bootstrap.servers", broker.bootstrapServers());
    client.put("security.protocol", "SASL_PLAINTEXT");
    client.put("sasl.mechanism", mechanism);
    client.put("sasl.jaas.config", login);
    return client;
  }

  @Override
  public void close() {
    workspace.close();
  }
}
