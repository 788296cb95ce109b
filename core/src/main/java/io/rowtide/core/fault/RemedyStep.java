package io.rowtide.core.fault;

import io.rowtide.core.settings.Setting;
import java.util.List;

/** One thing to do about a fault. Each action's factory says what its arguments are. */
public record RemedyStep(Action action, List<String> arguments) {
  /** The names are stored in ledgers and offsets. */
  public enum Action {
    SOURCE_SQL,
    TARGET_SQL,
    SOURCE_SETTING,
    SINK_SETTING,
    RESNAPSHOT,
    EXCLUDE_TABLE,
    REWRITE,
    RELEASE,
    MANUAL
  }

  /** Snapshots the fault's table again, or every table if it names none. */
  public static final RemedyStep RESNAPSHOT = new RemedyStep(Action.RESNAPSHOT, List.of());

  /** Stops capturing the fault's table. */
  public static final RemedyStep EXCLUDE_TABLE = new RemedyStep(Action.EXCLUDE_TABLE, List.of());

  /** Applies the present masks to the mirror's old rows. */
  public static final RemedyStep REWRITE = new RemedyStep(Action.REWRITE, List.of());

  /** Lets the mirror go, and keeps its rows. */
  public static final RemedyStep RELEASE = new RemedyStep(Action.RELEASE, List.of());

  /** Takes statements that can run as they are: no placeholder, and no closing semicolon. */
  public static RemedyStep sourceSql(List<String> statements) {
    return new RemedyStep(Action.SOURCE_SQL, statements);
  }

  /** Takes statements that can run as they are: no placeholder, and no closing semicolon. */
  public static RemedyStep targetSql(List<String> statements) {
    return new RemedyStep(Action.TARGET_SQL, statements);
  }

  /** Gives a setting a value, for the fault's table alone if the setting can be set per table. */
  public static RemedyStep sourceSetting(Setting<?> setting, String value) {
    return new RemedyStep(Action.SOURCE_SETTING, arguments(setting, value));
  }

  /** Gives a setting a value, for the fault's table alone if the setting can be set per table. */
  public static RemedyStep sinkSetting(Setting<?> setting, String value) {
    return new RemedyStep(Action.SINK_SETTING, arguments(setting, value));
  }

  /** Takes an order that only a person can follow, in lower case and with no full stop. */
  public static RemedyStep manual(String order) {
    return new RemedyStep(Action.MANUAL, List.of(order));
  }

  /** The key of the setting that the step changes. */
  public String setting() {
    return arguments.get(0);
  }

  /** The setting's new value. It may have a placeholder in angle brackets. */
  public String value() {
    return arguments.get(1);
  }

  public boolean isPerTable() {
    return Boolean.parseBoolean(arguments.get(2));
  }

  private static List<String> arguments(Setting<?> setting, String value) {
    return List.of(setting.key(), value, String.valueOf(setting.isPerTable()));
  }
}
