package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.preview.PairPreview;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.ConnectWording;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.IcebergEngine;
import io.rowtide.tests.fixture.LakeTarget;
import io.rowtide.tests.fixture.Pipeline;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Spark runs the statements of a plan and of the remedies, and changes mirrors under the sink. */
@Tag("long")
@ParameterizedClass
@EnumSource(names = {"ICEBERG_3_IN_A_FOLDER", "ICEBERG_2_ON_S3"})
class IcebergRemediesIT {
  @AutoClose private final SinkRig rig;
  private final IcebergEngine lake;

  IcebergRemediesIT(LakeTarget target) {
    rig = new SinkRig(target);
    lake = (IcebergEngine) rig.target.engine();
    rig.sink.expectHeldTables();
  }

  @Test
  void theTablesOfAPlanAreThoseThatTheSinkWouldMake() {
    Pipeline pipeline = rig.pipeline;
    List<String> modes = List.of("mirror", "soft_delete", "history", "append");
    for (String mode : modes) {
      pipeline
          .source()
          .execute(
              "CREATE TABLE %s (id int PRIMARY KEY, \"a `b\" text, n bigint, price numeric(8,2), day date, seen timestamp, paid timestamptz, raw bytea, tags text[], ok boolean, f real, d float8)"
                  .formatted(mode),
              "INSERT INTO %s VALUES (1, 'a', 2, 1.5, now(), now(), now(), 'b', '{c}', true, 0.1, 0.2)"
                  .formatted(mode));
      rig.sink.set("table.public.%s.write.mode".formatted(mode), mode);
    }
    rig.sink.set("partition.by", "day(paid), bucket(4, id), ok").set("sort.by", "n desc, day");
    List<String> planned = plan();
    assertThat(planned).filteredOn(sql -> sql.startsWith("CREATE TABLE")).hasSize(modes.size());

    lake.runRemedy(rig.target, planned);
    assertThat(plan()).isEmpty();
    pipeline.start().awaitMirrored(modes.toArray(String[]::new));
    pipeline.source().execute("UPDATE mirror SET paid = '2020-01-01', ok = NULL");
    pipeline.awaitMirrored("mirror");
    lake.requireReadersAgree(rig.target, modes);
  }

  @Test
  void aTableWithRowsIsHandedOverAndThenGivenToAnotherTopic() {
    lake.inSpark("CREATE TABLE mirror.notes (id int NOT NULL, note string) USING iceberg");
    lake.inSpark("ALTER TABLE mirror.notes SET IDENTIFIER FIELDS id");
    lake.inSpark("INSERT INTO mirror.notes VALUES (1, 'old'), (9, 'gone')");
    Script notes = rig.table("notes").snapshot(row(1, "a"), row(2, "b"));
    rig.start();
    followReason("notes", "the ledger does not know it");
    rig.awaitNotes("notes", "1 a", "2 b");

    String topic = rig.pipeline.topic("moved.notes");
    rig.table(new TableId("moved", "notes"), topic, 1).snapshot(row(3, "c"));
    String trace = rig.sink.awaitHeldTables();
    assertThat(trace).contains("which mirrors public.notes of topic " + notes.topic());
    rig.sink.stop();
    rig.runSqlOf(trace);
    rig.sink.unset("topics.regex").set("topics", topic).start();
    rig.awaitNotes("notes", "3 c");
  }

  @Test
  void aShardsValuesAreMovedToTheirNewColumn() {
    rig.sink.set("shard.column", "store").set("shard.value", "{schema}");
    Script north = shard("north").snapshot(row(1, "a"));
    shard("south").snapshot(row(1, "b"));
    rig.start();
    rig.awaitRows("SELECT note FROM notes ORDER BY store", "a", "b");

    north.columns("id integer", "memo text").insert(2, "c");
    followReason("notes", "UPDATE");
    rig.awaitRows(
        "SELECT store, id, note, memo FROM notes ORDER BY store, id",
        "north 1 null a",
        "north 2 null c",
        "south 1 b null");
  }

  @Test
  void whatSparkDoesToAMirrorUnderARunningTaskIsNoticed() {
    Script widened = rig.table("widened").snapshot(row(1, "a"));
    Script emptied = rig.table("emptied").snapshot(row(1, "a"));
    Script cut = rig.table("cut").snapshot(row(1, "a"));
    rig.start();
    List.of("widened", "emptied", "cut").forEach(mirror -> rig.awaitNotes(mirror, "1 a"));

    lake.inSpark("ALTER TABLE mirror.widened ADD COLUMN mine int");
    lake.inSpark("UPDATE mirror.widened SET mine = 7");
    lake.inSpark("ALTER TABLE mirror.cut DROP COLUMN note");
    lake.inSpark("TRUNCATE TABLE mirror.emptied");
    widened.update(1, "b").insert(2, "c");
    cut.insert(2, "b");
    emptied.insert(2, "b");

    assertThat(rig.awaitBlocked(1).get("cut")).contains("note is gone from the mirror");
    rig.awaitLedger("emptied", "state", "gap");
    rig.awaitRows("SELECT note, mine FROM widened ORDER BY id", "b 7", "c null");
  }

  private Script shard(String schema) {
    return rig.table(new TableId(schema, "notes"), rig.pipeline.topic(schema + ".notes"), 1);
  }

  private void followReason(String mirror, String words) {
    Map<String, String> reasons = rig.awaitBlocked(1);
    assertThat(reasons.get(mirror)).contains(words);
    rig.runSqlOf(reasons.get(mirror));
    rig.start();
  }

  /** The statements that {@code rowtide plan} prints. */
  private List<String> plan() {
    List<PairPreview.Table> tables =
        PairPreview.tables(
            new ConnectorPair(configOf(rig.pipeline.sourceConnector()), configOf(rig.sink)),
            table -> true,
            new ConnectWording());
    assertThat(tables).map(PairPreview.Table::problem).containsOnlyNulls();
    return tables.stream().flatMap(table -> table.ddl().stream()).toList();
  }

  private static ConnectorConfig configOf(Connector connector) {
    return new ConnectorConfig(connector.name(), connector.config());
  }
}
