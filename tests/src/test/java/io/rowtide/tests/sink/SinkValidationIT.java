package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SinkValidationIT {
  @AutoClose private final SinkRig rig = new SinkRig();

  @Test
  void eachBadSettingIsReportedOnItsKey() {
    assertThat(rig.sink.validate()).isEmpty();
    rig.sink.set("upsert.stratgy", "merge").set("target.table", "{tabel}");
    rig.sink
        .set("table.public.t.drift.policy", "shrug")
        .set("value.converter.schemas.enable", false);

    Map<String, List<String>> problems = rig.sink.validate();

    assertThat(problems.get("upsert.stratgy").get(0)).contains("'upsert.strategy'");
    assertThat(problems.get("target.table").get(0)).contains("{table}");
    assertThat(problems.get("table.public.t.drift.policy").get(0)).contains("auto_add");
    assertThat(problems.get("value.converter.schemas.enable").get(0)).contains("Set it to true");
  }

  @Test
  void aRefusedLoginLeaksNoPassword() {
    String marker = "marker-passw0rd";
    rig.sink.set("connection.url", rig.target.login().url() + "?password=" + marker);

    Map<String, List<String>> problems = rig.sink.validate();

    assertThat(problems).containsOnlyKeys("connection.password");
    assertThat(problems + rig.workerLog()).doesNotContain(marker);
  }

  @Test
  void theGrantsThatValidationNamesAreEnough() {
    String user = rig.pipeline.prefix() + "_writer";
    rig.target.execute(
        "CREATE ROLE " + user + " LOGIN PASSWORD 'writer-passw0rd'",
        "REVOKE CREATE ON SCHEMA public FROM PUBLIC",
        "REVOKE TEMPORARY ON DATABASE " + rig.target.name() + " FROM PUBLIC");
    rig.sink.set("connection.user", user).set("connection.password", "writer-passw0rd");
    rig.sink.set("table.public.far.target.table", "elsewhere.far");

    List<String> problems = rig.sink.validate().values().stream().flatMap(List::stream).toList();
    assertThat(problems).hasSize(3);
    problems.forEach(
        problem -> rig.target.execute(problem.substring(problem.indexOf("Run: ") + 5)));

    rig.table("near").snapshot(row(1, "a"));
    rig.table("far").snapshot(row(1, "a"));
    rig.start();
    rig.awaitNotes("near", "1 a");
    rig.awaitNotes("elsewhere.far", "1 a");
  }

  @Test
  void aNewerLedgerIsRefused() {
    Script notes = rig.table("notes").snapshot(row(1, "a"));
    rig.start();
    rig.awaitNotes("notes", "1 a");

    rig.target.execute("UPDATE _rowtide_ledger SET format = format + 1");
    notes.insert(2, "b");

    assertThat(rig.sink.awaitFailure()).contains("has format 2", "Upgrade the plugin");
    assertThat(rig.sink.validate().get("connection.url").get(0)).contains("has format 2");
    assertThat(rig.rows("SELECT id FROM notes")).containsExactly("1");
  }
}
