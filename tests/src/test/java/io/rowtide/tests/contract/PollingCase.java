package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.MirrorTarget;
import io.rowtide.tests.fixture.SourceCase;
import io.rowtide.tests.fixture.Target;
import java.util.List;
import java.util.stream.IntStream;

/** A test of query or trigger capture that holds on every source. */
abstract class PollingCase extends SourceCase {
  final Source kind;
  final boolean postgres;

  PollingCase(Source kind, Method method) {
    this(kind, method, Target.POSTGRES);
  }

  PollingCase(Source kind, Method method, MirrorTarget into) {
    super(kind.shared(), into);
    this.kind = kind;
    postgres = kind == Source.POSTGRES;
    method.configure(pipeline);
  }

  /** Makes the connector log in as a new user, who may read the tables that there are now. */
  String readAsNewUser() {
    String user = pipeline.prefix() + "_reader";
    source.execute(
        (postgres
                ? "CREATE USER %s PASSWORD 'reader-secret'"
                : "CREATE USER %s IDENTIFIED BY 'reader-secret'")
            .formatted(user),
        "GRANT SELECT ON %s TO %s"
            .formatted(postgres ? "ALL TABLES IN SCHEMA public" : source.name() + ".*", user));
    capture.set("connection.user", user).set("connection.password", "reader-secret");
    return user;
  }

  String of(String table, String setting) {
    return "table.%s.%s.%s".formatted(source.schema(), table, setting);
  }

  List<String> ops(String table) {
    return events(table).stream().map(event -> event.path("op").asText()).toList();
  }

  List<String> mirroredIds(String table) {
    return target.column("SELECT id FROM %s ORDER BY id".formatted(table));
  }

  void awaitIds(String table, int... ids) {
    pipeline.awaitAsserted(
        () ->
            assertThat(mirroredIds(table))
                .isEqualTo(IntStream.of(ids).mapToObj(Integer::toString).toList()));
  }

  /** Waits for so many heartbeats, between which the connector has gone on polling. */
  void awaitHeartbeats(int count) {
    String topic = "__rowtide-heartbeat." + pipeline.prefix();
    int goal = pipeline.topics().read(topic).size() + count;
    pipeline.await(count + " heartbeats", () -> pipeline.topics().read(topic).size() >= goal);
  }

  @Override
  protected void awaitSettled() {
    awaitHeartbeats(2);
    pipeline.await(
        "whole tables in the offset",
        () -> !capture.offsets().isEmpty() && !capture.offsets().toString().contains(" reading"));
  }
}
