package io.rowtide.smt;

import static io.rowtide.smt.Events.INT;
import static io.rowtide.smt.Events.TEXT;
import static io.rowtide.smt.Events.assertStops;
import static io.rowtide.smt.Events.configured;
import static io.rowtide.smt.Events.names;
import static io.rowtide.smt.Events.read;
import static io.rowtide.smt.Events.wire;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import java.util.List;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FilterRowsTest {
  private static final String OPEN = "orders: status == 'open'";

  private final Events orders = new Events("orders", 1, "id", INT, "status", TEXT, "note", TEXT);
  private final Row open = new Row(1, "open", "hello");
  private final Row draft = new Row(1, "MARKER", new Literal("MARKER"));

  private static SourceRecord filter(String rules, SourceRecord record) {
    return configured(new FilterRows<>(), "rules", rules).apply(record);
  }

  @Test
  void passesARowThatMeetsEveryCondition() {
    SourceRecord update = orders.update(open, open);

    assertThat(read(filter(OPEN + "; *: id > 0; users: x", update))).isEqualTo(read(update));
    assertThat(read(filter(OPEN + "; *: id > 1", update)).op()).isEqualTo(Op.DELETE);
    assertThat(read(filter(OPEN, orders.record(Op.DELETE, open, null))).before()).isEqualTo(open);
  }

  @ParameterizedTest
  @EnumSource(names = {"SNAPSHOT", "INSERT", "UPDATE", "DELETE"})
  void leavesOfAnyOtherRowItsKeyAndItsPlaceInTheChain(Op op) {
    orders.ending(Scope.SWAP);
    for (boolean flat : List.of(false, true)) {
      Events events = flat ? orders.flat() : orders;
      SourceRecord record =
          op == Op.DELETE
              ? events.record(op, draft, null)
              : events.record(op, op == Op.UPDATE ? open : null, draft);

      SourceRecord filtered = filter(OPEN, record);

      assertThat(read(filtered))
          .isEqualTo(
              new Change(
                  orders.shape,
                  Op.DELETE,
                  new Row(1, null, null),
                  null,
                  1,
                  read(record).link(),
                  true));
      assertThat(filtered.key()).isEqualTo(record.key());
      assertThat(wire(filtered)).doesNotContain("MARKER");
    }
  }

  @Test
  void withholdsWhatARowWasBeforeItMatched() {
    SourceRecord filtered = filter(OPEN, orders.update(draft, open));

    assertThat(read(filtered).after()).isEqualTo(open);
    assertThat(wire(filtered)).doesNotContain("MARKER");
  }

  @Test
  void takesNullForNoMatch() {
    assertThat(read(filter("*: size(status) > 0", orders.insert(1, null, ""))).op())
        .isEqualTo(Op.DELETE);
  }

  @Test
  void stopsRatherThanLoseARowThatBeginsToMatchWithAValueLeftOut() {
    SourceRecord partial = orders.update(null, new Row(1, "open", Unchanged.CELL));

    assertStops(() -> filter(OPEN, partial), "begun to match", "REPLICA IDENTITY FULL");
    assertStops(() -> filter("*: note != ''", partial), "reads note", "REPLICA IDENTITY FULL");
    assertThat(read(filter("*: id == 1", partial))).isEqualTo(read(partial));
    assertThat(read(filter("*: status == 'x'", partial)).op()).isEqualTo(Op.DELETE);
  }

  @Test
  void withholdsEvenTheKeyWhereItCan() {
    SourceRecord keyless = new Events("log", 0, "ip", TEXT).insert("MARKER");
    SourceRecord hashed =
        new Events("log", 1, "_row_id", ColumnType.of(Kind.UUID), "ip", TEXT).insert("MARKER", "x");

    assertThat(wire(filter("log: ip == ''", keyless))).doesNotContain("MARKER");
    assertThat(wire(filter("log: ip == ''", hashed))).doesNotContain("MARKER");
    assertThat(filter(OPEN, orders.unchained().insert(1, "draft", ""))).isNull();
  }

  @Test
  void makesATombstoneOfAPlainRowThatDoesNotMatch() {
    SourceRecord filtered = filter("users: bio == ''", Debezium.unwrapped("k", "MARKER"));

    assertThat(filtered.value()).isNull();
    assertThat(((Struct) filtered.key()).get("email")).isEqualTo("k");
  }

  @Test
  void refusesAnExpressionThatIsNoCondition() {
    assertStops(() -> filter("orders: status", orders.insert(1, "", "")), "true or false");
  }
}
