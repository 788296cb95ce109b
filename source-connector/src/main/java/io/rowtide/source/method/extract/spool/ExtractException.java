package io.rowtide.source.method.extract.spool;

import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Setting;
import io.rowtide.source.catalog.TableRefusal;

/**
 * Why a table's records cannot be read. The message completes "Cannot capture the table:", ends
 * with a full stop, and holds no secret and no value of a record.
 */
public final class ExtractException extends Exception {
  /** What can end it. */
  public enum Cause {
    /** Only a change of the data or the settings, so the table is held. */
    REFUSED,
    /** Time may, so the table is held only once it has lasted. */
    OUTAGE,
    /** The first record, for there is nothing to read yet. */
    NO_DATA
  }

  private static final long serialVersionUID = 1;

  private final Cause cause;
  private final transient TableRefusal refusal;

  public ExtractException(Cause cause, String reason, Remedy... remedies) {
    super(reason, null, false, false);
    this.cause = cause;
    refusal = TableRefusal.of(reason, remedies);
  }

  public static ExtractException refused(String reason, Remedy... remedies) {
    return new ExtractException(Cause.REFUSED, reason, remedies);
  }

  public static ExtractException outage(String reason, Remedy... remedies) {
    return new ExtractException(Cause.OUTAGE, reason, remedies);
  }

  /** The remedy of giving a setting a value, which may have a placeholder. */
  public static Remedy set(Setting<?> setting, String value) {
    return Remedy.of(RemedyStep.sourceSetting(setting, value));
  }

  public static Remedy manual(String order) {
    return Remedy.of(RemedyStep.manual(order));
  }

  public boolean is(Cause wanted) {
    return cause == wanted;
  }

  public TableRefusal refusal() {
    return refusal;
  }
}
