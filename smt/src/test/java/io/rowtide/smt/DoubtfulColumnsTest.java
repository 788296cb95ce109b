package io.rowtide.smt;

import static io.rowtide.smt.Events.INT;
import static io.rowtide.smt.Events.TEXT;
import static io.rowtide.smt.Events.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where no Rowtide source has checked the rules, as on a sink, a likely slip stops the task. */
class DoubtfulColumnsTest {
  private final Events users = new Events("users", 1, "id", INT, "email", TEXT, "job", TEXT);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "usres.email:null",
        "pubic.*.email:hash",
        "staff.e*:null",
        "*.emial:hash",
        "*.emails:hash"
      })
  void maskStopsForAColumnThatARuleMayBeMeantFor(String rules) {
    assertStops(
        () -> mask(rules).apply(onASink()), "public.users.email", "public.users.email:keep");
    assertThat(mask(rules + ", public.users.email:keep").apply(onASink())).isNotNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"staff.*:null", "*.ssn:hash", "*.dob:null", "*.email:hash, *.emial:hash"})
  void maskGoesOnWhereNoRuleComesNear(String rules) {
    assertThat(mask(rules).apply(onASink())).isNotNull();
  }

  @Test
  void selectColumnsStopsUntilTheTableIsListed() {
    SelectColumns<SinkRecord> select = new SelectColumns<>();
    select.configure(Map.of("columns.exclude", "usres.email"));
    assertStops(
        () -> select.apply(onASink()), "public.users.email", "add public.users.* to columns");

    SelectColumns<SinkRecord> listing = new SelectColumns<>();
    listing.configure(Map.of("columns.exclude", "usres.email", "columns", "public.users.*"));
    assertThat(listing.apply(onASink())).isNotNull();
  }

  private static Mask<SinkRecord> mask(String rules) {
    Mask<SinkRecord> mask = new Mask<>();
    mask.configure(Map.of("rules", rules, "secret", Events.SECRET));
    return mask;
  }

  private SinkRecord onASink() {
    SourceRecord sent = users.insert(1, "MARKER", "MARKER");
    return new SinkRecord(
        sent.topic(), 0, sent.keySchema(), sent.key(), sent.valueSchema(), sent.value(), 0);
  }
}
