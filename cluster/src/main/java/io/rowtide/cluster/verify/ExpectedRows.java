package io.rowtide.cluster.verify;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.preview.LocalTransforms;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.source.inspect.InspectedTable;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The rows that a mirror should have: the source's, after the transforms. */
final class ExpectedRows {
  /** Some of them, and the place in the source after which they begin. */
  record Page(List<String> after, List<Row> rows) {}

  private final InspectedTable table;
  private final LocalTransforms transforms;
  private final Shape shape;

  /** With no secret for a mask, the cells that come out otherwise under another are its hashes. */
  private final @Nullable LocalTransforms otherSecret;

  private final Set<Integer> hashed = ConcurrentHashMap.newKeySet();

  ExpectedRows(ConnectorPair pair, InspectedTable table) {
    this.table = table;
    transforms = new LocalTransforms(pair, table, table.shape());
    otherSecret = transforms.lacksSecret() ? new LocalTransforms(pair, table, table.shape()) : null;
    shape = transforms.shape();
  }

  InspectedTable table() {
    return table;
  }

  Shape shape() {
    return shape;
  }

  /** The cells that cannot be judged, as far as has been read. */
  Set<Integer> skipped() {
    return Set.copyOf(hashed);
  }

  void read(Consumer<Page> consumer) {
    readWhile(
        page -> {
          consumer.accept(page);
          return true;
        });
  }

  /** The consumer runs on another thread, one page behind the reading, until it returns false. */
  void readWhile(Predicate<Page> consumer) {
    ExecutorService beside = Executors.newSingleThreadExecutor();
    AtomicReference<CompletableFuture<Boolean>> last =
        new AtomicReference<>(CompletableFuture.completedFuture(true));
    try {
      table.readWhile(
          read -> {
            Page page = new Page(read.after(), transform(read.rows()));
            boolean wanted = Objects.requireNonNull(last.get()).join();
            if (wanted) {
              last.set(CompletableFuture.supplyAsync(() -> consumer.test(page), beside));
            }
            return wanted;
          });
      Objects.requireNonNull(last.get()).join();
    } catch (CompletionException failed) {
      throw failed.getCause() instanceof RuntimeException cause ? cause : failed;
    } finally {
      beside.shutdown();
    }
  }

  List<Row> readAgain(List<String> after) {
    return transform(table.readAgain(after));
  }

  private List<Row> transform(List<Row> read) {
    List<Row> rows = transforms.rows(read);
    List<Row> others = otherSecret == null ? List.of() : otherSecret.rows(read);
    for (int i = 0; i < others.size(); i++) {
      for (int cell = 0; cell < shape.columns().size(); cell++) {
        if (rows.get(i).cell(cell) instanceof String text
            && !text.equals(others.get(i).cell(cell))) {
          hashed.add(cell);
        }
      }
    }
    if (!hashed.isEmpty()
        && (shape.key().isEmpty() || shape.key().stream().anyMatch(hashed::contains))) {
      throw new UserException(
          "Cannot verify %s without its mask's secret: its rows are told apart by hashes. Give the secret in the environment."
              .formatted(table.id()));
    }
    return rows;
  }
}
