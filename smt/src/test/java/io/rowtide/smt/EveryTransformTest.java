package io.rowtide.smt;

import static io.rowtide.smt.Events.INT;
import static io.rowtide.smt.Events.LINK;
import static io.rowtide.smt.Events.TEXT;
import static io.rowtide.smt.Events.cells;
import static io.rowtide.smt.Events.configured;
import static io.rowtide.smt.Events.names;
import static io.rowtide.smt.Events.raw;
import static io.rowtide.smt.Events.read;
import static io.rowtide.smt.Events.tombstoneOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.transforms.Transformation;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What is true of each transform, here with rules for a table {@code users}. */
@ParameterizedClass
@MethodSource("transforms")
class EveryTransformTest {
  @Parameter Supplier<Transformation<SourceRecord>> factory;

  static Stream<Named<Supplier<Transformation<SourceRecord>>>> transforms() {
    return Stream.of(
        of(Mask::new, "rules", "users.email:hash, users.bio:last(2)", "secret", Events.SECRET),
        of(SelectColumns::new, "columns.exclude", "users.bio"),
        of(RenameColumns::new, "rules", "users.email:login"),
        of(CastColumns::new, "rules", "users.email:uuid, users.qty:bigint"),
        of(ComputeColumns::new, "rules", "users.loud: bio.upper()"),
        of(FilterRows::new, "rules", "users: qty == null"));
  }

  private static final String KEY = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11";

  private static Named<Supplier<Transformation<SourceRecord>>> of(
      Supplier<Transformation<SourceRecord>> transform, String... settings) {
    return Named.of(
        transform.get().getClass().getSimpleName(), () -> configured(transform.get(), settings));
  }

  private static Events users() {
    return new Events("users", 1, "email", TEXT, "bio", TEXT, "qty", INT);
  }

  @Test
  void keepsANullWhoseColumnHasADefault() {
    SourceRecord record = factory.get().apply(Debezium.event("c", KEY, "bio"));

    assertThat(read(record).op()).isEqualTo(Op.INSERT);
    assertThat(cells(record).get(names(record).indexOf("qty"))).isNull();
  }

  @Test
  void givesATombstoneTheKeyOfItsRowWhateverCameBefore() {
    Transformation<SourceRecord> transform = factory.get();
    SourceRecord delete = users().delete(KEY, null, null);
    SourceRecord lone = transform.apply(tombstoneOf(delete));
    Object key = transform.apply(users().insert(KEY, "bio", null)).key();
    SourceRecord afterInsert = transform.apply(tombstoneOf(delete));

    assertThat(transform.apply(delete).key()).isEqualTo(key);
    assertThat(List.of(lone, afterInsert, transform.apply(tombstoneOf(delete))))
        .allSatisfy(tombstone -> assertThat(tombstone.value()).isNull())
        .allSatisfy(tombstone -> assertThat(tombstone.key()).isEqualTo(key));
  }

  @Test
  void givesATruncateTheShapeOfItsTablesRows() {
    Change truncate = read(factory.get().apply(users().ending(Scope.SWEEP).truncate()));

    assertThat(truncate.op()).isEqualTo(Op.TRUNCATE);
    assertThat(truncate.link()).isEqualTo(LINK);
    assertThat(truncate.endsSnapshot()).isTrue();
    assertThat(truncate.shape())
        .isEqualTo(read(factory.get().apply(users().insert(KEY, "", null))).shape());
  }

  @Test
  void passesHeartbeatsEmptyRecordsAndOtherTables() {
    Schema beat =
        SchemaBuilder.struct()
            .name("io.rowtide.Heartbeat")
            .field("ts_ms", Schema.INT64_SCHEMA)
            .build();

    for (SourceRecord record :
        List.of(
            raw("__rowtide-heartbeat.users", null, new Struct(beat).put("ts_ms", 1L)),
            raw(users().topic, null, null),
            new Events("links", 2, "a", INT, "b", INT).insert(1, 2))) {
      assertThat(factory.get().apply(record)).isSameAs(record);
    }
  }

  @Test
  void keepsItsSchemasButNotForEver() {
    Transformation<SourceRecord> transform = factory.get();
    Schema first = transform.apply(users().insert(KEY, "", null)).valueSchema();
    assertThat(transform.apply(users().insert(KEY, "", null)).valueSchema()).isSameAs(first);

    for (int i = 0; i < 20; i++) {
      Events altered = new Events("users", 1, "email", TEXT, "bio", TEXT, "qty", INT, "c" + i, INT);
      assertThat(names(transform.apply(altered.insert(KEY, "", null, 1)))).contains("c" + i);
    }

    assertThat(transform.apply(users().insert(KEY, "", null)).valueSchema())
        .isNotSameAs(first)
        .isEqualTo(first);
  }
}
