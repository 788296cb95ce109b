package io.rowtide.cluster.preview;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.envelope.EnvelopeWriter;
import io.rowtide.core.envelope.RecordReader;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.rule.TransformType;
import io.rowtide.smt.CastColumns;
import io.rowtide.smt.ChangeColumns;
import io.rowtide.smt.ComputeColumns;
import io.rowtide.smt.FilterRows;
import io.rowtide.smt.Mask;
import io.rowtide.smt.RenameColumns;
import io.rowtide.smt.SelectColumns;
import io.rowtide.source.inspect.InspectedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.transforms.Transformation;

/** Takes one table's rows through a pair's transforms, to be what its sink would be given. */
public final class LocalTransforms {
  private final InspectedTable table;
  private final Shape from;
  private final EnvelopeWriter writer;
  private final RecordReader reader = new RecordReader();
  private final List<Transformation<SourceRecord>> chain = new ArrayList<>();
  private boolean lacksSecret;

  /** A mask whose secret is not known here gets a random one. */
  public LocalTransforms(ConnectorPair pair, InspectedTable table, Shape from) {
    this.table = table;
    this.from = from;
    writer = new EnvelopeWriter(table.origin(), from, table.topic());
    for (ConnectorConfig config : pair.both()) {
      for (TransformConfig transform : config.transforms()) {
        chain.add(create(config, transform));
      }
    }
  }

  /** Whether hashes come out other than the mirror's. */
  public boolean lacksSecret() {
    return lacksSecret;
  }

  /** A truncate shows the columns with no row. Its key is in their order, which is put right. */
  public Shape shape() {
    Shape shape = pass(Change.of(from, Op.TRUNCATE, null, null, 0)).shape();
    List<Integer> sorted = from.key().stream().sorted().toList();
    return new Shape(
        shape.table(),
        shape.columns(),
        from.key().stream().map(column -> shape.key().get(sorted.indexOf(column))).toList());
  }

  /** Those that no filter removes. */
  public List<Row> rows(List<Row> rows) {
    return chain.isEmpty()
        ? rows
        : rows.stream()
            .map(row -> pass(Change.of(from, Op.SNAPSHOT, null, row, 0)).after())
            .filter(Objects::nonNull)
            .toList();
  }

  /** An event with a link is never dropped: a filter makes a delete of it. */
  private Change pass(Change change) {
    Change linked = change.linked(new Link(Position.START, Position.START, 0, 0, Scope.SWEEP));
    Struct key = writer.key(linked);
    SourceRecord record =
        new SourceRecord(
            null,
            null,
            table.topic(),
            key == null ? null : writer.keySchema(),
            key,
            writer.valueSchema(),
            writer.value(linked, 0));
    for (Transformation<SourceRecord> transform : chain) {
      record = Objects.requireNonNull(transform.apply(record));
    }
    return reader.read(record);
  }

  private Transformation<SourceRecord> create(ConnectorConfig config, TransformConfig transform) {
    Map<String, String> own = new HashMap<>();
    String prefix = transform.key("");
    config.settings().keySet().stream()
        .filter(key -> key.startsWith(prefix))
        .forEach(key -> own.put(key.substring(prefix.length()), config.settings().get(key)));
    if (SecretReferences.isReference(transform.get(TransformType.SECRET))) {
      lacksSecret = true;
      own.put(TransformType.SECRET, UUID.randomUUID().toString());
    }
    Transformation<SourceRecord> created = of(transform.type()).orElse(null);
    if (created == null || !transform.get("predicate").isEmpty()) {
      throw new UserException(
          "Cannot tell what %s makes of %s: its transform %s has a predicate, or is not one of Rowtide's."
              .formatted(config.name(), table.id(), transform.alias()));
    }
    created.configure(own);
    return created;
  }

  /** A new instance; empty for a transform that is not Rowtide's. */
  public static Optional<Transformation<SourceRecord>> of(TransformType type) {
    return Optional.ofNullable(
        switch (type) {
          case CAST -> new CastColumns<>();
          case FLATTEN -> new ChangeColumns<>();
          case COMPUTE -> new ComputeColumns<>();
          case FILTER -> new FilterRows<>();
          case MASK -> new Mask<>();
          case RENAME -> new RenameColumns<>();
          case SELECT -> new SelectColumns<>();
          case UNKNOWN -> null;
        });
  }
}
