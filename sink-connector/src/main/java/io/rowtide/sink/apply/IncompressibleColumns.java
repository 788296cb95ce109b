package io.rowtide.sink.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.change.Change;
import io.rowtide.sink.apply.admit.AdmittedBatch;
import io.rowtide.sink.store.Alteration;
import io.rowtide.sink.store.AlterationPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;

/**
 * Finds the columns of a new mirror that hold long text which cannot be compressed, such as base64.
 * Trying to would take most of the target's time for each value.
 */
final class IncompressibleColumns {
  private static final int SAMPLE_LENGTH = 16 << 10;
  private static final int MOST_SAMPLES = 16;

  /** Random base64 shrinks to three quarters. Prose, markup and JSON shrink to half or less. */
  private static final int LEAST_PERCENT = 70;

  private IncompressibleColumns() {}

  /** Returns a plan as it is, unless it creates a mirror whose first changes have such columns. */
  static AlterationPlan addTo(AlterationPlan plan, AdmittedBatch batch) {
    if (!plan.has(Alteration.Action.CREATE_TABLE)) {
      return plan;
    }
    List<Alteration> alterations = new ArrayList<>(plan.alterations());
    for (int cell = 0; cell < plan.schema().shape().columns().size(); cell++) {
      List<String> samples = samples(batch.events().changes().changes(), cell);
      String name = plan.schema().cells().get(cell).name();
      if (!samples.isEmpty()
          && !plan.schema().rescued().contains(name)
          && samples.stream().noneMatch(IncompressibleColumns::shrinks)) {
        alterations.add(new Alteration(Alteration.Action.STORE_UNCOMPRESSED, name));
      }
    }
    return new AlterationPlan(plan.table(), plan.schema(), alterations);
  }

  private static List<String> samples(List<Change> changes, int cell) {
    List<String> samples = new ArrayList<>();
    for (Change change : changes.subList(0, Math.min(MOST_SAMPLES, changes.size()))) {
      if (change.after() != null
          && change.after().cell(cell) instanceof String text
          && text.length() >= SAMPLE_LENGTH) {
        samples.add(text.substring(0, SAMPLE_LENGTH));
      }
    }
    return samples;
  }

  private static boolean shrinks(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try {
      deflater.setInput(bytes);
      deflater.finish();
      deflater.deflate(new byte[bytes.length * LEAST_PERCENT / 100]);
      return deflater.finished();
    } finally {
      deflater.end();
    }
  }
}
