package io.rowtide.sink.apply.collapse;

import io.rowtide.core.change.Op;
import io.rowtide.core.change.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Works out the versions that a run of changes makes. Apply its lists in this order: {@link
 * #readings}, the partial ones of {@link #opened}, {@link #closings}, the whole ones.
 */
public final class Versions {
  /** A row's values for a time. */
  public static final class Version {
    private final Edit opening;
    private @Nullable Stamp end;
    private long seenSeq;

    public Version(Edit opening) {
      this.opening = opening;
      seenSeq = opening.stamp().seq();
    }

    public Edit opening() {
      return opening;
    }

    /** Null while it is current. */
    public @Nullable Stamp end() {
      return end;
    }

    /** The last event that found the row so. */
    public long seenSeq() {
      return seenSeq;
    }
  }

  /** One key's state within the run. */
  private static final class Line {
    /** Null after a delete. */
    @Nullable Version last;

    /** Whether the version that the mirror has, or that a reading gives it, is to be closed. */
    boolean closes;
  }

  private final Shape shape;
  private final Map<Object, Line> byKey = new HashMap<>();
  private final List<Version> readings = new ArrayList<>();
  private final List<Edit> closings = new ArrayList<>();
  private final List<Version> opened = new ArrayList<>();

  public Versions(Shape shape) {
    this.shape = shape;
  }

  /** Takes a change, or returns false if it must be compared with a version not yet written. */
  public boolean add(Edit edit) {
    Line line = byKey.computeIfAbsent(edit.row().key(shape), unused -> new Line());
    Version last = line.last;
    boolean deletes = edit.op() == Op.DELETE;
    boolean partial = edit.row().isPartial();
    if (edit.mayRepeat() && !deletes && !partial) {
      if (last == null && !line.closes) {
        line.last = new Version(edit);
        readings.add(line.last);
        return true;
      } else if (last != null && last.opening.row().isPartial()) {
        return false;
      } else if (last != null && last.opening.row().equals(edit.row())) {
        last.seenSeq = edit.stamp().seq();
        return true;
      }
    }
    if (!line.closes) {
      line.closes = true;
      closings.add(edit);
    } else if (last != null) {
      last.end = edit.stamp();
    } else if (partial) {
      // Its missing cells are not those of the row that was deleted.
      return true;
    }
    line.last = null;
    if (!deletes) {
      line.last = new Version(last == null ? edit : edit.with(edit.row().over(last.opening.row())));
      opened.add(line.last);
    }
    return true;
  }

  /** Each opens only if it differs from the mirror's current version. */
  public List<Version> readings() {
    return readings;
  }

  /** For each key, the change that ends the mirror's current version. */
  public List<Edit> closings() {
    return closings;
  }

  /** Their unchanged cells are those of the version that is to be closed. */
  public List<Version> opened() {
    return opened;
  }
}
