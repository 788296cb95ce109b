package io.rowtide.core.foreign;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;

/** Debezium's sparse vectors, as pgvector's text. */
final class SparseVectors {
  private SparseVectors() {}

  static ForeignType of(ForeignField field) {
    return Geometries.fromStruct(field, ColumnType.of(Kind.STRING), SparseVectors::text);
  }

  private static String text(Struct value) {
    Map<Number, Double> elements = value.getMap("vector");
    return elements.entrySet().stream()
        .sorted(comparingInt(element -> element.getKey().intValue()))
        .map(element -> element.getKey() + ":" + Geometries.digits(element.getValue()))
        .collect(joining(",", "{", "}/" + value.get("dimensions")));
  }
}
