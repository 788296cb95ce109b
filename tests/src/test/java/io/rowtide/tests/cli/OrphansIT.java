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

  @Test
  void neitherAnEarlyReleaseNorADroppedMirrorOfARemovedTableStopsTheOthers() throws IOException {
    for (String table : new String[] {"stays", "removed", "dropped"}) {
      source.execute(
          "CREATE TABLE %1$s (id int PRIMARY KEY); INSERT INTO %1$s VALUES (1)".formatted(table));
    }
    write("streams: {public.*: {mode: change-capture}}");
    rowtide(0, "apply", "--inline-secrets");
    awaitStatus(0, "public.removed");

    write("streams: {public.*: {mode: change-capture}, public.removed: {disabled: true}}");
    assertThat(rowtide(1, "status")).contains("Run apply");
    rowtide(0, "apply", "--inline-secrets");
    target.execute("DROP TABLE removed");

    rowtide(0, "pause");
    source.execute("INSERT INTO dropped VALUES (2)");
    String topic =
        databases.topics().names().stream()
            .filter(name -> name.startsWith(databases.prefix()) && name.endsWith(".dropped"))
            .findAny()
            .orElseThrow();
    databases.await("the insert", () -> databases.topics().size(topic) == 2);
    source.execute("DROP TABLE dropped", "INSERT INTO stays VALUES (2)");
    rowtide(0, "release", "--yes");
    rowtide(0, "resume");

    databases.awaitMirrored("stays");
    databases.await(
        "the sink to pass the last events",
        () ->
            target.number("SELECT kafka_offset FROM _rowtide_ledger WHERE mirror = 'dropped'")
                == 1);
    awaitStatus(0, "public.stays");
    assertThat(target.column("SELECT mirror FROM _rowtide_ledger WHERE state = 'released'"))
        .containsExactlyInAnyOrder("removed", "dropped");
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
