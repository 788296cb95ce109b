package io.rowtide.tests.sink;

import static io.rowtide.core.change.Unchanged.CELL;
import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.jdbc.JdbcStoreFactory;
import io.rowtide.sink.store.jdbc.engine.h2.H2TargetEngine;
import io.rowtide.sink.task.InProcessSink;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the sink on H2, whose small package gives only what a new SQL target must. */
class NewSqlTargetTest {
  private final MockProducer<byte[], byte[]> topic =
      new MockProducer<>(true, null, new ByteArraySerializer(), new ByteArraySerializer());
  private final Script script = new Script(topic, "t", new TableId("public", "orders"));
  private final Map<String, String> config = new HashMap<>();

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "mirror,      TRUE,         1 a; 3 d",
    "soft_delete, NOT _deleted, 1 a; 3 d",
    "history,     _current,     1 a; 3 d",
    "append,      _op <> 'D',   1 a; 1 a; 2 b; 3 c; 3 d"
  })
  void eachModeFollowsTheSource(String mode, String live, String expected) throws SQLException {
    config.put("write.mode", mode);
    script.snapshot(row(1, "a"), row(2, "b"));
    run();
    script.insert(3, "c").update(1, CELL).update(3, "d").delete(2);
    run();

    assertThat(rows("id, note", live)).isEqualTo(expected);
  }

  @Test
  void aSnapshotSweepsAndARefreshSwaps() throws SQLException {
    script.snapshot(row(1, "a"), row(2, "b"));
    run();
    script.snapshot(row(2, "c"));
    run();
    assertThat(rows("id, note", "TRUE")).isEqualTo("2 c");

    script.reading(Scope.SWAP).snapshot(row(3, "d"));
    run();
    assertThat(rows("id, note", "TRUE")).isEqualTo("3 d");
  }

  @Test
  void aNewColumnIsAddedAndAWiderOneIsOffered() throws SQLException {
    script.snapshot(row(1, "a"));
    run();
    script.columns("id integer", "note text", "day date").insert(2, "b", 1);
    run();
    assertThat(rows("id, \"day\"", "TRUE")).isEqualTo("1 null; 2 1970-01-02");

    script.columns("id bigint", "note text", "day date").insert(3L, "c", 2);
    assertThatThrownBy(this::run).hasMessageContaining("\"id\" SET DATA TYPE bigint");
  }

  private void run() {
    config.put("connection.url", engine().login().url());
    Settings settings = new Settings(SinkSettings.ALL, config);
    try (InProcessSink task = new InProcessSink(new JdbcStoreFactory(engine(), settings), config)) {
      task.catchUp(topic.history());
    }
  }

  private String rows(String columns, String condition) throws SQLException {
    String query = "SELECT %s FROM orders WHERE %s ORDER BY 1, 2".formatted(columns, condition);
    try (Connection connection = engine().connect()) {
      return String.join(
          "; ", Sql.list(connection, query, row -> row.getString(1) + " " + row.getString(2)));
    }
  }

  private H2TargetEngine engine() {
    return new H2TargetEngine(new Login("jdbc:h2:" + folder.resolve("target"), "", ""));
  }
}
