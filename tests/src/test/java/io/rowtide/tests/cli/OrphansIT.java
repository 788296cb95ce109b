package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A mirror whose table has left a wildcard is shown as such, until the user lets it go. */
class OrphansIT extends FileCase {
  @Test
  void areShownUntilTheyAreReleased() throws IOException {
    for (String table : new String[] {"stays", "renamed", "dropped"}) {
      source.execute(
          "CREATE TABLE %1$s (id int PRIMARY KEY); INSERT INTO %1$s VALUES (1)".formatted(table));
    }
    write("streams: {public.*: {mode: change-capture}}");
    rowtide(0, "apply", "--inline-secrets");
    awaitStatus(0, "public.dropped");
    assertThat(rowtide(0, "release")).contains("No mirror is orphaned");

    source.execute("ALTER TABLE renamed RENAME TO anew", "DROP TABLE dropped");
    databases.await(
        "the ledger to know",
        () ->
            target
                .value("SELECT count(*) FROM _rowtide_ledger WHERE state = 'orphaned'")
                .equals("2"));
    // This is how the ledger stands for a table that went under a release which sent no notice.
    target.execute(
        "UPDATE _rowtide_ledger SET state = 'streaming', reason = NULL WHERE mirror = 'dropped'");
    awaitStatus(
        1,
        "public.renamed was dropped or renamed",
        "public.dropped was dropped or renamed",
        "orphaned");
    databases.awaitMirrored("anew");
    assertThat(rowtide(3, "verify", "--wait=0")).contains("public.dropped was dropped or renamed");

    assertThat(rowtide(2, "release", "--yes", "--streams=stays")).contains("no orphaned mirror");
    assertThat(rowtide(0, "release", "--yes", "--streams=renamed"))
        .isEqualTo("Released public.renamed.\n");
    assertThat(rowtide(1, "status")).contains("public.dropped").doesNotContain("public.renamed");
    rowtide(0, "release", "--yes");
    awaitStatus(0, "public.anew");
    rowtide(0, "verify", "--wait=0");
    assertThat(target.column("SELECT id FROM dropped")).containsExactly("1");
  }

  @Tag("long")
  @Test
  void failARunUntilTheyAreReleased() throws IOException {
    source.execute(
        "CREATE TABLE stays (id int PRIMARY KEY)", "CREATE TABLE dropped (id int PRIMARY KEY)");
    write("streams: {public.*: {mode: compare}}");
    rowtide(0, "run", "--once");

    source.execute("DROP TABLE dropped");
    assertThat(rowtide(1, "run", "--once")).contains("public.dropped was dropped or renamed");
    rowtide(0, "release", "--yes");
    rowtide(0, "run", "--once");
  }
}
