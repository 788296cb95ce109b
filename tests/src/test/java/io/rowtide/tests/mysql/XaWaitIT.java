package io.rowtide.tests.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.fault.Fault;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.StoredOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** DDL waits for a forgotten XA transaction, and a snapshot waits behind that DDL. */
class XaWaitIT {
  static List<Flavor> flavors() {
    return Matrix.of(List.of(Flavor.values()), flavor -> flavor == Flavor.MYSQL);
  }

  @ParameterizedTest
  @MethodSource("flavors")
  void theWaitNamesTheTransactionAndWhatEndsIt(Flavor flavor) {

    try (Pipeline pipeline = new Pipeline(flavor.shared(), Servers.postgres());
        Session forgetful = pipeline.source().open();
        Session migration = pipeline.source().open()) {
      pipeline
          .source()
          .execute(
              "CREATE TABLE t (id int PRIMARY KEY, n int)",
              IntStream.rangeClosed(1, 1000)
                  .mapToObj(id -> "(" + id + ", 0)")
                  .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", "")));
      pipeline.sourceConnector().set("snapshot.max.rows.per.second", 10);
      pipeline.start().awaitRecords("t", 1);
      String xid = "'%s',X'612762',7".formatted(pipeline.prefix());
      forgetful.execute(
          "XA START " + xid,
          "UPDATE t SET n = 424242 WHERE id = 1",
          "XA END " + xid,
          "XA PREPARE " + xid);
      CompletableFuture<Void> ddl =
          CompletableFuture.runAsync(() -> migration.execute("ALTER TABLE t COMMENT 'migrated'"));
      try {
        pipeline.awaitAsserted(
            () ->
                assertThat(StoredOffset.faults(pipeline))
                    .singleElement()
                    .extracting(Fault::message)
                    .asString()
                    .contains(
                        ".t waits", "the prepared XA transaction " + xid, "XA ROLLBACK " + xid)
                    .doesNotContain("424242"));
      } finally {
        forgetful.execute("XA ROLLBACK " + xid);
        ddl.join();
      }
      pipeline.await("the wait's end", () -> StoredOffset.faults(pipeline).isEmpty());
    }
  }
}
