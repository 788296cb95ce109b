package io.rowtide.smt;

import static io.rowtide.smt.Events.INT;
import static io.rowtide.smt.Events.LINK;
import static io.rowtide.smt.Events.TEXT;
import static io.rowtide.smt.Events.assertStops;
import static io.rowtide.smt.Events.cells;
import static io.rowtide.smt.Events.configured;
import static io.rowtide.smt.Events.raw;
import static io.rowtide.smt.Events.read;
import static io.rowtide.smt.Events.tombstoneOf;
import static io.rowtide.smt.Events.wire;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MaskTest {
  /** The second test case of RFC 4231. */
  private static final String KNOWN = "what do ya want for nothing?";

  private static final String KNOWN_HASH =
      "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843";

  private final Events users = new Events("users", 1, "email", TEXT, "bio", TEXT, "qty", INT);

  private static Mask<SourceRecord> mask(String rules) {
    // HMAC pads its key with zeros.
    return configured(new Mask<>(), "rules", rules, "secret", "Jefe" + "\0".repeat(12));
  }

  @Test
  void hashesTheKeyAndBothRows() {
    SourceRecord masked =
        mask("*.email:hash, users.bio:null")
            .apply(users.update(new Row(KNOWN, "MARKER", 1), new Row(KNOWN, "MARKER", 2)));

    assertThat(((Struct) masked.key()).get("email")).isEqualTo(KNOWN_HASH);
    assertThat(cells(read(masked).before())).containsExactly(KNOWN_HASH, null, 1);
    assertThat(cells(masked)).containsExactly(KNOWN_HASH, null, 2);
    assertThat(read(masked).link()).isEqualTo(LINK);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "fixed(a, b: c) | MARKER | a, b: c",
        "LAST( 4 ) | 4111 1111 1234 | ****1234",
        "last(4) | 1234 | ****",
        "last(2) | 'a😀😀   ' | ****😀😀",
        "fixed(x) | | ",
        "hash | | "
      })
  void masks(String action, String value, String expected) {
    assertThat(cells(mask("users.bio:" + action).apply(users.insert("k", value, 1))))
        .containsExactly("k", expected, 1);
  }

  @Test
  void givesAMaskedColumnATypeThatHoldsItsMask() {
    ColumnType narrow = TEXT.declaredAs(new SourceType("postgresql", "character(3)"));
    Events events = new Events("t", 0, "a", narrow, "b", narrow, "c", INT, "d", narrow);

    SourceRecord masked =
        mask("t.a:hash, t.b:fixed(longer), t.c:last(1), t.d:null")
            .apply(events.insert("a", "b", 42, "d"));

    assertThat(read(masked).shape().columns())
        .extracting(Column::type)
        .containsExactly(
            TEXT.declaredAs(new SourceType("postgresql", "character varying(64)")),
            TEXT,
            TEXT,
            narrow);
  }

  @Test
  void hashesEqualNumbersAlikeWhateverTheirWidth() {
    Events events = new Events("t", 0, "a", INT, "b", ColumnType.of(Kind.INT64), "c", TEXT);

    assertThat(Set.copyOf(cells(mask("t.*:hash").apply(events.insert(7, 7L, "7"))))).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void masksLiteralsAndLeavesUnchangedCellsUnchanged(boolean flat) {
    ColumnType date = ColumnType.of(Kind.DATE);
    Events events = new Events("t", 1, "id", date, "born", date, "bio", TEXT, "seen", date);
    Row row = new Row(new Literal(KNOWN), new Literal("MARKER"), Unchanged.CELL, new Literal("0"));

    SourceRecord masked =
        mask("t.id:hash, t.born:null, t.bio:hash")
            .apply((flat ? events.flat() : events).update(row, row));

    assertThat(cells(masked)).containsExactly(KNOWN_HASH, null, Unchanged.CELL, new Literal("0"));
    assertThat(wire(masked)).doesNotContain("MARKER", "nothing");
  }

  @Test
  void givesATombstoneTheKeyOfItsDeleteEvenIfThatIsALiteral() {
    Mask<SourceRecord> mask = mask("t.id:hash");
    SourceRecord delete =
        new Events("t", 1, "id", ColumnType.of(Kind.DATE)).delete(new Literal("infinity"));

    Object key = mask.apply(delete).key();

    assertThat(mask.apply(tombstoneOf(delete)).key()).isEqualTo(key);
  }

  @Test
  void masksATombstoneThatComesFirstEvenAfterARouter() {
    SourceRecord delete = users.delete("MARKER", null, null);
    Object key = mask("users.email:hash, users.bio:null").apply(delete).key();

    assertThat(mask("users.email:hash, users.bio:null").apply(tombstoneOf(delete)).key())
        .isEqualTo(key);
    assertThat(wire(mask("users.email:hash").apply(raw("all", (Struct) delete.key(), null))))
        .doesNotContain("MARKER");
  }

  @Test
  void dropsALoneTombstoneWhoseTableCannotBeTold() {
    Struct key = (Struct) new Events("my_users", 1, "email", TEXT).delete("MARKER").key();

    assertThat(mask("\"my users\".email:hash").apply(raw("shop.public.my_users", key, null)))
        .isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "fixed(x)", "last(4)"})
  void refusesAMaskThatWouldMakeKeysAlike(String action) {
    assertStops(
        () -> mask("*.email:" + action).apply(users.insert("MARKER", "", 1)),
        "public.users.email:hash");
  }

  @Test
  void stopsWhenANamedTableLacksTheColumn() {
    SourceRecord record = users.insert("MARKER", "", 1);

    assertStops(() -> mask("users.mail:hash").apply(record), "users.mail", "[email, bio, qty]");
    assertStops(() -> mask("public.users.ssn_*:null").apply(record), "no such column");
    assertThat(mask("*.mail:hash, orders.mail:hash").apply(record)).isSameAs(record);
  }

  @Test
  void allowListMasksWhateverItDoesNotNameInAnyOrder() {
    SourceRecord record = users.insert("k", "MARKER", 1);

    for (String rules :
        List.of(
            "*.*:null, *.email:keep, users.qty:keep",
            "users.qty:keep, *.email:keep, *.*:null",
            "users.*:keep, *.bio:null",
            "*.b*:keep, *.*o:null")) {
      assertThat(cells(mask(rules).apply(record))).as(rules).containsExactly("k", null, 1);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "USERS.E-Mail:HASH",
        "\uFEFFusers.e-mail : hash ,\r\n",
        "x.y:null\r\n  Public.users.\"e-mail\":hash"
      })
  void takesRulesAsPeopleTypeThem(String rules) {
    assertThat(cells(mask(rules).apply(new Events("Users", 0, "e-mail", TEXT).insert(KNOWN))))
        .containsExactly(KNOWN_HASH);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        ",",
        "email:hash",
        "users.email",
        "users.email:hsah",
        "`users`.email:hash",
        "'users.email:hash'",
        "users.(a|b):hash",
        "users.a:hash users.b:hash",
        "users.a:hash; users.b:hash",
        "users.a:last(0)"
      })
  void reportsRulesThatItCannotReadWhenTheConfigIsValidated(String rules) {
    assertThat(problems(Map.of("rules", rules, "secret", Events.SECRET))).containsExactly("rules");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "  ", "hunter2", "hunter2             ", "${env:MASK_SECRET}"})
  void refusesASecretThatIsNone(String secret) {
    assertThat(problems(Map.of("rules", "*.a:hash", "secret", secret))).containsExactly("secret");
  }

  @Test
  void refusesASettingThatItDoesNotKnow() {
    assertThatThrownBy(
            () ->
                configured(
                    new Mask<>(), "rules", "*.a:null", "secret", Events.SECRET, "rule", "*.b:null"))
        .hasMessageContaining("Did you mean 'rules'?");
  }

  @Test
  void hashesARowIdWheneverARuleCoversItsTable() {
    SourceRecord record = new Events("log", 1, "_row_id", TEXT, "ip", TEXT).insert(KNOWN, "x");

    assertThat(cells(mask("log.ip:null, log._row_id:keep").apply(record)))
        .containsExactly(KNOWN_HASH, null);
    assertThat(mask("users.ip:null").apply(record)).isSameAs(record);
  }

  @Test
  void masksDebeziumsEventsWithTheirHeadersAndKeepsItsPlaceholder() {
    SourceRecord masked =
        mask("users.email:hash, users.bio:hash")
            .apply(Debezium.event("u", "MARKER", Debezium.PLACEHOLDER));

    assertThat(wire(masked)).doesNotContain("MARKER");
    assertThat(cells(masked).subList(1, 3)).containsExactly(Unchanged.CELL, null);
  }

  @Test
  void masksPlainRows() {
    SourceRecord masked =
        mask("users.email:hash, users.bio:null").apply(Debezium.unwrapped(KNOWN, "MARKER"));

    assertThat(cells(masked)).containsExactly(KNOWN_HASH, null, null);
    assertThat(wire(masked)).doesNotContain("MARKER", "nothing");
  }

  @Test
  void stopsAtRecordsThatCouldHideAColumn() {
    SourceRecord event = users.insert("MARKER", "", 1);
    Struct value = (Struct) event.value();
    Struct hoisted =
        new Struct(SchemaBuilder.struct().field("event", value.schema()).build())
            .put("event", value);
    Schema flattened =
        SchemaBuilder.struct()
            .field("after_email", Schema.STRING_SCHEMA)
            .field("source_table", Schema.STRING_SCHEMA)
            .field("op", Schema.STRING_SCHEMA)
            .build();
    Struct flat = new Struct(flattened).put("after_email", "MARKER").put("source_table", "users");
    String topic = users.topic;

    for (SourceRecord record :
        List.of(
            raw(topic, null, hoisted),
            raw(topic, null, flat.put("op", "c")),
            event.newRecord(topic, 0, null, null, null, Map.of("email", "MARKER"), 0L),
            event.newRecord(topic, 0, null, null, Schema.STRING_SCHEMA, "MARKER", 0L),
            event.newRecord(topic, 0, null, Map.of("email", "MARKER"), null, null, 0L),
            event.newRecord(topic, 0, Schema.STRING_SCHEMA, "MARKER", value.schema(), value, 0L))) {
      assertStops(() -> mask("*.email:hash").apply(record), topic);
    }
  }

  private static List<String> problems(Map<String, String> config) {
    return new Mask<>()
        .config().validate(config).stream()
            .filter(value -> !value.errorMessages().isEmpty())
            .map(ConfigValue::name)
            .toList();
  }
}
