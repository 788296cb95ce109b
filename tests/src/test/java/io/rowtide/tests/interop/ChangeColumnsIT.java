package io.rowtide.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Table;
import io.rowtide.tests.fixture.TopicRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ChangeColumnsIT {
  private static final String MARKER = "fl4tmarker";
  private static final String FILL =
      """
      INSERT INTO users
      SELECT n, '@' || n, '{{@},{b}}', 'NaN', repeat('x', 9000), NULL FROM generate_series(%s, %s) n"""
          .replace("@", MARKER);

  @AutoClose private final Pipeline pipeline = new Pipeline();
  private final Database source = pipeline.source();

  @Test
  void flattenedAndThenMaskedAtTheSourceTheMirrorIsEqualButForTheMasks() {
    transform(pipeline.sourceConnector(), "flat,mask");
    mirror();

    assertThat(pipeline.records("users").get(0).value().path("action").asText()).isEqualTo("S");
    assertThat(pipeline.records("users"))
        .map(TopicRecord::toString)
        .noneMatch(all -> all.contains(MARKER));
  }

  @Tag("long")
  @Test
  void maskedAndThenFlattenedAtTheSinkTheMirrorIsEqualButForTheMasks() {
    transform(pipeline.sinkConnector(), "mask,flat");
    mirror();
  }

  private static void transform(Connector connector, String order) {
    connector
        .set("transforms", order)
        .set("transforms.flat.type", "io.rowtide.smt.ChangeColumns")
        .set("transforms.flat.op.column", "action")
        .set("transforms.mask.type", "io.rowtide.smt.Mask")
        .set("transforms.mask.rules", "users.email:hash, users.tags:null")
        .set("transforms.mask.secret", "a long secret of the tests");
  }

  private void mirror() {
    source.execute(
        """
        CREATE TABLE users (
          id int PRIMARY KEY, email text, tags text[], "last score" float8, bio text, qty int DEFAULT 9)""",
        "ALTER TABLE users ALTER bio SET STORAGE EXTERNAL",
        FILL.formatted(1, 3));
    Table users = Table.named("users").without("email", "tags");
    pipeline.start().awaitMirrored(users);
    source.execute("TRUNCATE users", FILL.formatted(4, 9));
    pipeline.awaitMirrored(users);
    source.execute(
        "UPDATE users SET qty = 1 WHERE id = 4",
        "UPDATE users SET id = 50 WHERE id = 5",
        "DELETE FROM users WHERE id = 6");
    pipeline.awaitMirrored(users);

    Database target = pipeline.target();
    assertThat(target.value("SELECT count(DISTINCT email) || ' ' || count(tags) FROM users"))
        .isEqualTo("5 0");
    assertThat(target.rows("SELECT * FROM users").toString()).doesNotContain(MARKER);
    assertThat(target.value("SELECT mark FROM _rowtide_ledger")).isNotNull();

    // Only a snapshot's sweep removes a row that no event deletes.
    target.execute("INSERT INTO users (id, _op, _seq, _synced_at) VALUES (99, 'I', 1, now())");
    pipeline.sourceConnector().set("snapshot.version", 2).start();
    pipeline.awaitMirrored(users);
  }
}
