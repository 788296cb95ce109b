package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A mask that is added to a replication file whose mirror keeps history. */
class RewriteIT extends FileCase {
  private static final String MARKER = "m4rker";
  private static final String PLAIN =
      "streams: {public.users: {target_options: {write_mode: history}}}";
  private static final String MASKED = PLAIN + "\ndefaults: {masks: {email: hash}}";

  @BeforeEach
  void createTable() throws IOException {
    source.execute(
        "CREATE TABLE users (id int PRIMARY KEY, email text)",
        "INSERT INTO users VALUES (1, '%s')".formatted(MARKER));
    write(PLAIN);
  }

  @Test
  void statusSaysThatARewriteIsDueUntilItIsDone() throws IOException {
    rowtide(0, "apply", "--inline-secrets");
    awaitStatus(0, "current");

    write(MASKED);
    rowtide(0, "apply", "--inline-secrets", "--yes");
    awaitStatus(1, "rewrite_due", "Run rowtide rewrite");
    assertThat(rowtide(1, "verify", "--wait=0")).contains("Run rowtide rewrite");
    assertThat(rowtide(2, "rewrite")).contains("Nothing was changed");

    rowtide(0, "rewrite", "--yes");
    assertThat(target.rows("SELECT * FROM users").toString()).doesNotContain(MARKER);
    awaitStatus(0, "current");
  }

  @Tag("long")
  @Test
  void itAlsoWorksWithNoCluster() throws IOException {
    Path state = folder.resolve("state");
    rowtide(0, "run", "--once", "--state=" + state);
    write(MASKED);
    assertThat(rowtide(1, "run", "--once", "--state=" + state)).contains("Run rowtide rewrite");

    rowtide(0, "rewrite", "--yes", "--state=" + state);

    assertThat(target.rows("SELECT * FROM users").toString()).doesNotContain(MARKER);
    rowtide(0, "teardown", "--yes", "--state=" + state);
  }
}
