package io.rowtide.sink.store.jdbc.engine.postgres;

import static io.rowtide.sink.settings.DriftPolicy.AUTO_ADD;
import static io.rowtide.sink.settings.DriftPolicy.BLOCK_AND_ALERT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.sink.apply.drift.DriftContext;
import io.rowtide.sink.apply.drift.DriftPlanner;
import io.rowtide.sink.settings.DriftPolicy;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.store.jdbc.AlterStatements;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Plans for a mirror of (id integer, note text), in PostgreSQL's words. */
class DriftTest {
  private static final TableId ID = new TableId("s", "t");
  private static final TypeRules TYPES = new PostgresTypeRules(18);
  private static final SqlStatements SQL =
      new SqlStatements(new PostgresDatabase(new Login("", "", ""), ""), PostgresSyntax.of(18));

  @Test
  void anAddedColumnFollowsThePolicy() {
    String add = "ALTER TABLE \"s\".\"t\" ADD COLUMN \"n\" bigint";

    assertThat(plan(AUTO_ADD, "id integer", "note text", "n bigint")).containsExactly(add);
    assertThatThrownBy(() -> plan(BLOCK_AND_ALERT, "id integer", "note text", "n bigint"))
        .hasMessageContainingAll("column n is new", add);
  }

  @Test
  void aNarrowerSourceStillFits() {
    assertThat(plan(BLOCK_AND_ALERT, "id smallint", "note character varying(3)")).isEmpty();
  }

  @Test
  void aRenameIsOfferedOnlyForTheSameTypeInTheSamePlace() {
    assertThatThrownBy(() -> plan(AUTO_ADD, "id integer", "memo text"))
        .hasMessageContainingAll("RENAME COLUMN \"note\" TO \"memo\"", "DROP COLUMN \"note\"");
    assertThatThrownBy(() -> plan(AUTO_ADD, "id integer", "memo date"))
        .hasMessageContaining("DROP COLUMN \"note\"")
        .hasMessageNotContaining("RENAME");
  }

  @Test
  void aKeyThatOldRowsMayNotTakeComesWithAWayOut() {
    assertThatThrownBy(() -> plan(AUTO_ADD, "note text", "id integer"))
        .hasMessageContainingAll("ADD PRIMARY KEY (\"note\")", "fails on old rows", "DELETE FROM");
  }

  @Test
  void columnsThatWouldShareANameAreRefused() {
    assertThatThrownBy(() -> schema("id integer", "_seq text", "_source_seq text"))
        .hasMessageContaining("would both be named _source_seq");
  }

  private static List<String> plan(DriftPolicy policy, String... columns) {
    MirrorSchema last = schema("id integer", "note text");
    Map<String, TargetTable.Column> existing = new LinkedHashMap<>();
    for (MirrorColumn column : last.columns()) {
      existing.put(column.name(), new TargetTable.Column(column.declaration(), "", false));
    }
    TargetTable mirror =
        new TargetTable(ID, existing, List.of(new TargetTable.Key("t_pkey", Set.of("id"), true)));
    Settings settings = new Settings(SinkSettings.ALL, Map.of("drift.policy", policy.name()));
    MirrorState state =
        new MirrorState(
            ID, mirror, "", false, List.of(), Map.of(1, last.version()), Optional.empty());
    Function<AlterationPlan, List<String>> statements = plan -> AlterStatements.of(plan, SQL);
    return statements.apply(
        new DriftPlanner(
                PostgresSyntax.NAMES,
                TYPES,
                statements,
                state,
                DriftContext.at(1),
                schema(columns).shape(),
                settings)
            .plan(DriftContext.at(1).transforms()));
  }

  private static MirrorSchema schema(String... definitions) {
    List<Column> columns = Arrays.stream(definitions).map(DriftTest::column).toList();
    return MirrorSchema.of(
        new Shape(ID, columns, List.of(0)),
        WriteMode.MIRROR,
        Map.of(),
        PostgresSyntax.NAMES,
        TYPES,
        Optional.empty());
  }

  private static Column column(String definition) {
    String[] parts = definition.split(" ", 2);
    return new Column(
        parts[0], ColumnType.of(Kind.STRING).declaredAs(new SourceType("postgresql", parts[1])));
  }
}
