package io.rowtide.source.capture.masking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.OffsetCipher;
import io.rowtide.source.capture.offset.OffsetFormat;
import io.rowtide.source.capture.offset.SnapshotProgress;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.catalog.TableColumns;
import io.rowtide.source.partition.StoredPartitions;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each step is a new task, which knows only the offset that the one before stored. */
class HiddenColumnGuardTest {
  private static final String USERS = "users id:int email:text notes:text";

  private final Map<String, String> config =
      new HashMap<>(
          Map.of(
              "tables",
              "s.*",
              "topic.prefix",
              "p",
              "columns.future",
              "email",
              "transforms",
              "m",
              "transforms.m.type",
              "Mask",
              "transforms.m.secret",
              "one",
              "transforms.m.rules",
              "*.email:hash"));
  private Checkpoint stored = new Checkpoint(1, new LogOffset("", 0, 0), "1", List.of());
  private HiddenColumnGuard guard;
  private Set<TableId> refused = Set.of();

  @ParameterizedTest
  @CsvSource({
    "contact, users id:int contact:text notes:text",
    "contact, users id:int notes:text contact:blob",
    "contact, users id:int contact:text notes:text email:text",
    "contact, users id:int contact:text email:text notes:text",
    "notes, users id:int notes:text email:text",
    "notes, users id:int notes:text",
    "contact, people id:int contact:text notes:text"
  })
  void holdsAColumnThatMayHaveTheHiddenValuesUntilARuleNamesIt(String column, String after) {
    start(USERS);

    config.put("transforms.m.rules", "*.email:hash, *.*:keep");
    assertThat(faults(after)).contains("s.users.email was hidden", column, "columns.keep");
    assertThat(faults(after)).as("for the next task").contains("email was hidden", column);
    config.put("transforms.m.rules", "*.email:hash, *.notes:keep, *.%s:null".formatted(column));
    start(after);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "users id:int email:text notes:text more:text",
        "users id:int email:text",
        "users id:int email:text remarks:text",
        "users id:int email:blob notes:text",
        "users id:int email:blob notes:text age:int",
        "other a:int b:text"
      })
  void letsOtherMigrationsPass(String after) {
    start(USERS);
    start(after);
    assertThat(stored.tables()).hasSize(1);
  }

  @Test
  void plainRenameOrRetypeCastsNoDoubtOnNeighboursOfTheSameType() {
    start("users id:int name:text email:text notes:text");
    start("users id:int name:text email:longer notes:text");
    start("users id:int name:text email:text notes:text");
    config.put("transforms.m.rules", "*.contact:hash");
    start("users id:int name:text contact:text notes:text");
    assertThat(stored.rules().hidden().get(0).columns().get(2).name()).isEqualTo("contact");
  }

  @Test
  void holdsTheCopiesOfATableInDoubtEvenOnceThatIsGone() {
    String renamed = "users id:int contact:text notes:text";
    String copy = "copy id:int contact:text notes:text";
    String part = "part a:int b:int c:int contact:text";
    String other = "other a:int b:text";
    start(USERS);

    assertThat(held(part, copy, renamed, other)).containsExactlyInAnyOrder("users", "copy", "part");
    assertThat(held(copy, part, other)).containsExactlyInAnyOrder("copy", "part");
    assertThat(faults(part, other)).contains("contact may be").doesNotContain("and a may be");

    config.put("transforms.m.rules", "*.contact:hash");
    start(copy, part, other);
  }

  @Test
  void holdsWhatMayBeACopyOfATableWhoseColumnsAreUnknown() {
    start(USERS);
    refused = Set.of(new TableId("s", "users"));
    start("other a:int b:text");
    assertThat(held("copy id:int contact:text notes:text", "other a:int b:text"))
        .containsExactly("copy");
  }

  @Test
  void numberedColumnsTellADropFromARename() {
    start("users=7 id:1 email:2 notes:3");
    assertThat(faults("users=7 id:1 notes:2")).contains("was hidden");
    start("users=7 id:1 notes:3");
  }

  @Test
  void followsATableByItsIdThroughAbsence() {
    start("users=7 id:1 email:2", "other=8 a:1");
    start("other=8 a:1");
    assertThat(faults("people=7 n:1 contact:2", "other=8 a:1"))
        .contains("s.users.email was hidden");

    config.put("table.s.people.columns.keep", "N, Contact");
    start("people=7 n:1 contact:2", "other=8 a:1");
  }

  @Test
  void holdsATableThatJoinsWithAColumnWhichAnAllowListHides() {
    config.put("transforms.m.rules", "users.*:null, *.id:keep");
    start(USERS, "orders id:int notes:text");
    start(USERS, "orders id:int notes:text");

    for (int task = 0; task < 2; task++) {
      assertThat(faults(USERS, "copy id:int email:text"))
          .contains("s.copy", "email is hidden in s.users");
    }
    stored = new Checkpoint(2, stored.offset(), "2", stored.tablesAfresh(true), stored.rules(), "");
    assertThat(held(USERS, "copy id:int email:text"))
        .as("in a new lineage")
        .containsExactly("copy");
    config.put("table.s.copy.columns.keep", "*");
    start(USERS, "copy id:int email:text");
  }

  @Test
  void maskHidesOnlyInTheTablesThatItsPredicateIsSureToTake() {
    config.putAll(
        Map.of(
            "transforms.m.predicate",
            "p",
            "predicates.p.type",
            "org.apache.kafka.connect.transforms.predicates.TopicNameMatches",
            "predicates.p.pattern",
            ".*users"));
    assertThat(refusals(USERS)).isEmpty();
    assertThat(refusals("people id:int email:text")).contains("email", "predicate");
    config.put("transforms.m.negate", "true");
    assertThat(refusals(USERS)).contains("predicate");
    config.put("predicates.p.type", "org.example.Other");
    assertThat(refusals("people id:int email:text")).contains("predicate");
  }

  private String refusals(String text) {
    TableColumns table = table(text);
    Problems problems = new Problems();
    new TransformSequence(new Settings(SourceSettings.ALL, config))
        .trace(table.table(), table.names(), table.key())
        .refuseNamesakes(new Settings(SourceSettings.ALL, config), problems);
    return problems.toString();
  }

  @Test
  void aRuleThatMatchesNothingStopsATaskThatHasNoMemory() {
    config.remove("columns.future");
    assertThatThrownBy(() -> requireNoIdleRule(List.of(), List.of()))
        .hasMessageContainingAll("would hide nothing", "Correct or remove it");
  }

  @Test
  void aRuleForAHeldTableStopsNoOtherAndIsNeverToBeRemoved() throws SQLException {
    config.remove("columns.future");
    List<Fault> holds =
        List.of(Fault.of(FaultKind.NOT_CAPTURABLE, new TableId("s", "users"), "It is denied."));

    requireNoIdleRule(holds, List.of("id", "email"));

    assertThatThrownBy(() -> requireNoIdleRule(holds, List.of()))
        .hasMessageContainingAll("Keep it if it is for a held table", "It is denied.")
        .hasMessageNotContaining("remove");
  }

  @Test
  void aRuleIsTakenForATableThatCannotBeSeenUntilThatShowsOtherwise() throws SQLException {
    config.remove("columns.future");
    TableId users = new TableId("s", "users");
    List<TableColumns> others = List.of(table("orders id:int n:int"));
    guard = new HiddenColumnGuard(new Settings(SourceSettings.ALL, config), stored);

    guard.requireNoIdleRule(
        others,
        List.of(Fault.of(FaultKind.NOT_CAPTURABLE, users, "It is denied.")),
        id -> Optional.empty());
    assertThat(guard.check(others, Set.of(users, others.get(0).table()))).isEmpty();
    stored = new Checkpoint(1, stored.offset(), "1", List.of(), guard.state(), "");

    for (int task = 0; task < 2; task++) {
      assertThat(held("orders id:int n:int", "users id:int contact:text")).containsExactly("users");
    }
    start("orders id:int n:int", USERS);
  }

  private void requireNoIdleRule(List<Fault> holds, List<String> heldColumns) throws SQLException {
    new HiddenColumnGuard(new Settings(SourceSettings.ALL, config), stored)
        .requireNoIdleRule(
            List.of(table("orders id:int contact:text")), holds, id -> Optional.of(heldColumns));
  }

  @Test
  void refusesALoggedRowWhoseColumnsNoCheckSaw() {
    start(USERS);
    assertThat(Stream.of("id email notes", "id email").map(HiddenColumnGuardTest::logged))
        .allMatch(guard::allows);
    assertThat(
            Stream.of(
                    "id contact notes",
                    "id notes email",
                    "id email_old notes email",
                    "id email notes copy")
                .map(HiddenColumnGuardTest::logged))
        .noneMatch(guard::allows);

    config.put("transforms.m.rules", "*.contact:hash");
    start("users id:int contact:text notes:text");
    start("users id:int contact:text notes:text");
    assertThat(guard.allows(logged("id email notes"))).isFalse();
  }

  @Test
  void newTransformsTouchOnlyTheTablesWhoseRowsTheyChange() {
    assertThat(changed()).isEmpty();
    assertThat(changed("transforms.m.rules", " *.EMAIL : HASH, *.id:keep")).isEmpty();
    assertThat(changed("transforms.m.secret", "two")).containsExactly("users");
    assertThat(changed("transforms.m.rules", "*.email:hash, orders.total:null"))
        .containsExactly("orders");
    assertThat(
            changed(
                "transforms",
                "m,f",
                "transforms.f.type",
                "FilterRows",
                "transforms.f.rules",
                "orders: id > 1"))
        .containsExactly("orders");
    assertThat(changed("transforms.m.predicate", "p", "predicates.p.pattern", "a"))
        .containsExactlyInAnyOrder("users", "orders");
    assertThat(changed("transforms", "m,f,x", "transforms.x.type", "org.example.Other"))
        .containsExactlyInAnyOrder("users", "orders");
    assertThat(changed()).isEmpty();
  }

  private List<String> changed(String... settings) {
    for (int i = 0; i < settings.length; i += 2) {
      config.put(settings[i], settings[i + 1]);
    }
    List<TableState> before = stored.tables();
    start(USERS, "orders id:int total:int");
    return before.stream()
        .filter(guard::transformsChanged)
        .map(table -> table.table().name())
        .toList();
  }

  /** A table is its name, with any id after an equals sign, then each column with its trait. */
  private List<Fault> check(String... tables) {
    List<TableColumns> catalog = Stream.of(tables).map(HiddenColumnGuardTest::table).toList();
    guard = new HiddenColumnGuard(new Settings(SourceSettings.ALL, config), stored);
    Set<TableId> listed = new HashSet<>(refused);
    catalog.forEach(table -> listed.add(table.table()));
    List<Fault> faults = guard.check(catalog, listed);
    List<TableState> states =
        listed.stream()
            .map(
                table ->
                    !guard.hasPassed(table)
                        ? held(table)
                        : new TableState(
                            table,
                            Position.START,
                            1,
                            0,
                            "1",
                            "",
                            null,
                            Position.START,
                            0,
                            new TableState.Digests("", guard.transformsOf(table)),
                            TableState.Compared.NEVER,
                            null,
                            StoredPartitions.NONE,
                            SnapshotProgress.NONE))
            .toList();
    stored =
        OffsetFormat.read(
            OffsetFormat.write(
                new Checkpoint(1, stored.offset(), "1", states, guard.state(), ""),
                OffsetCipher.NONE),
            OffsetCipher.NONE);
    return faults;
  }

  private TableState held(TableId table) {
    long seq =
        stored.tables().stream()
            .filter(old -> old.table().equals(table))
            .mapToLong(TableState::seq)
            .sum();
    return new TableState(table, Position.START, seq, 0, "", "", List.of());
  }

  /** Starts a task that must hold no table. */
  private void start(String... tables) {
    assertThat(check(tables)).isEmpty();
  }

  private String faults(String... tables) {
    return check(tables).stream().map(Fault::message).collect(Collectors.joining("\n"));
  }

  private List<String> held(String... tables) {
    return check(tables).stream().map(fault -> fault.table().name()).distinct().toList();
  }

  private static TableColumns table(String text) {
    String[] words = text.split(" ", -1);
    String[] name = words[0].split("=", -1);
    return new TableColumns(
        new TableId("s", name[0]),
        name.length > 1 ? name[1] : "",
        Stream.of(words)
            .skip(1)
            .map(column -> column.split(":", -1))
            .map(parts -> new TableColumns.Entry(parts[0], parts[1]))
            .toList(),
        List.of("id"));
  }

  private static Shape logged(String names) {
    return Shape.keyedBy(
        new TableId("s", "users"),
        Stream.of(names.split(" ", -1))
            .map(name -> new Column(name, ColumnType.of(Kind.STRING)))
            .toList(),
        List.of("id"));
  }
}
