package io.rowtide.tests.interop;

import io.rowtide.cli.Installation;
import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.cli.server.LocalServer;
import io.rowtide.core.Version;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Engine.Login;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.PostgresEngine;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.SideProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.compress.archivers.examples.Expander;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** Debezium's connectors, in place of one end of a pipeline. */
final class Debezium {
  static final String KEEP_NULLS = "value.converter.replace.null.with.default";

  private Debezium() {}

  /** A worker with both zips and Debezium's plugins, which are fetched only for this. */
  static ConnectWorker startWorker(Path emptyFolder) throws IOException {
    Path project = SideProject.build("tests/debezium", "package");
    for (Path bundle : List.of(Installation.bundle(), Installation.lakeBundle())) {
      try (ZipFile zip = ZipFile.builder().setPath(bundle).get()) {
        new Expander().expand(zip, emptyFolder);
      }
    }
    Path lib = emptyFolder.resolve("rowtide-connect-" + Version.CURRENT).resolve("lib");
    for (Path driver : Installation.extraDrivers()) {
      if (driver.getFileName().toString().startsWith("mysql")) {
        Files.copy(driver, lib.resolve("mysql-connector-j.jar"));
      }
    }
    return Servers.privateWorker(
        options ->
            options.set("plugin.path", emptyFolder + "," + project.resolve("target/plugins")));
  }

  /** With only the settings that it requires. */
  static Connector asSource(Pipeline pipeline) {
    Login login = pipeline.source().login();
    Connector source =
        pipeline
            .sourceConnector()
            .clear()
            .set("database.hostname", LocalServer.HOST)
            .set("database.port", pipeline.source().engine().server().port())
            .set("database.user", login.user())
            .set("database.password", login.password())
            .set("topic.prefix", pipeline.prefix());
    if (pipeline.source().engine() instanceof PostgresEngine) {
      return source
          .set("connector.class", "io.debezium.connector.postgresql.PostgresConnector")
          .set("plugin.name", "pgoutput")
          .set("database.dbname", pipeline.source().name())
          .set("slot.name", pipeline.source().name());
    }
    return source
        .set("connector.class", "io.debezium.connector.mysql.MySqlConnector")
        .set("database.server.id", 4711)
        .set("database.include.list", pipeline.source().name())
        .set("schema.history.internal.kafka.topic", "history-" + pipeline.prefix())
        .set(
            "schema.history.internal.kafka.bootstrap.servers",
            pipeline.worker().broker().bootstrapServers());
  }

  static Connector asSink(Pipeline pipeline) {
    Login login = pipeline.target().login();
    return pipeline
        .sinkConnector()
        .clear()
        .set("connector.class", "io.debezium.connector.jdbc.JdbcSinkConnector")
        .set("connection.url", login.url())
        .set("connection.username", login.user())
        .set("connection.password", login.password())
        .set("topics.regex", pipeline.prefix() + "\\..*")
        .set("collection.name.format", "${source.table}")
        .set("quote.identifiers", true)
        .set("insert.mode", "upsert")
        .set("delete.enabled", true)
        .set("truncate.enabled", true)
        .set("primary.key.mode", "record_key")
        .set("schema.evolution", "basic");
  }
}
