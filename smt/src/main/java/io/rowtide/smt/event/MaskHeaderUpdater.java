package io.rowtide.smt.event;

import io.rowtide.core.Digest;
import io.rowtide.core.envelope.MaskHeader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.jspecify.annotations.Nullable;

/** Carries a record's {@link MaskHeader} through a plan, and adds what the plan hides. */
final class MaskHeaderUpdater {
  private final InputTable table;
  private final TransformPlan plan;
  private @Nullable String lastIn;
  private String lastOut = "";

  MaskHeaderUpdater(InputTable table, TransformPlan plan) {
    this.table = table;
    this.plan = plan;
  }

  /** Takes a record whose headers are its own to change. */
  void relabel(ConnectRecord<?> record) {
    String in = MaskHeader.textOf(record);
    String out = relabel(in);
    if (!out.equals(in)) {
      MaskHeader.remove(record);
      MaskHeader.add(record, out);
    }
  }

  /** The same for the header's text. */
  String relabel(String in) {
    if (!in.equals(lastIn)) {
      lastOut = MaskHeader.format(after(MaskHeader.parse(in)));
      lastIn = in;
    }
    return lastOut;
  }

  private Map<String, String> after(Map<String, String> before) {
    Map<String, String> labels = new HashMap<>(before);
    labels.values().removeIf(label -> !label.equals(MaskHeader.EXCLUDED));
    for (InputColumn column : table.columns()) {
      if (plan.columns().stream().noneMatch(output -> column.equals(output.from()))) {
        labels.put(column.name(), MaskHeader.EXCLUDED);
      }
    }
    for (OutputColumn column : plan.columns()) {
      labels.remove(column.name());
      labelOf(column, before).ifPresent(label -> labels.put(column.name(), label));
    }
    return labels;
  }

  private Optional<String> labelOf(OutputColumn column, Map<String, String> before) {
    InputColumn from = column.from();
    OutputColumn.Formula formula = column.formula();
    if (column.maskLabel() != null) {
      return Optional.of(column.maskLabel());
    } else if (formula == null) {
      return Optional.ofNullable(from).map(input -> before.get(input.name()));
    }
    List<String> read =
        (formula.inputs().isEmpty() ? Stream.ofNullable(from) : formula.inputs().stream())
            .map(input -> before.get(input.name()))
            .filter(Objects::nonNull)
            .toList();
    return read.isEmpty()
        ? Optional.empty()
        : Optional.of(MaskHeader.DERIVED + Digest.hex(8, read));
  }
}
