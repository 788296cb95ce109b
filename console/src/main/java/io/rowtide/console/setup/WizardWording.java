package io.rowtide.console.setup;

import io.rowtide.console.mirror.ConsoleWording;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.ConnectWording;
import io.rowtide.core.fault.FaultWording;
import io.rowtide.core.fault.RemedyStep;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Words remedies with the fields of the wizard, for a mirror that is yet to be made. */
final class WizardWording implements FaultWording {
  private static final Map<String, String> FIELDS =
      Map.ofEntries(
          Map.entry("columns.future", "Columns yet to come"),
          Map.entry("columns.keep", "Columns that are no secret"),
          Map.entry("cursor.column", "Cursor column"),
          Map.entry("target.table", "Name of each mirror table"),
          Map.entry("write.mode", "Write mode"));

  @Override
  public String order(RemedyStep step, @Nullable TableId table) {
    return switch (step.action()) {
      case EXCLUDE_TABLE ->
          "take %s out of Tables, in the first step"
              .formatted(Objects.toString(table, "the table"));
      case SOURCE_SETTING, SINK_SETTING -> setting(step, table);
      default -> "create the mirror, and " + new ConsoleWording().order(step, table);
    };
  }

  private static String setting(RemedyStep step, @Nullable TableId table) {
    String field = FIELDS.get(step.setting());
    if (field != null) {
      return "give \"%s\" the value %s".formatted(field, step.value());
    }
    return switch (step.setting()) {
      case "mode" -> "choose the strategy " + step.value().replace('_', ' ');
      case "keyless" -> "tick the box that appends the rows of tables with no key";
      default ->
          "make the connectors from JSON, since no field here can "
              + new ConnectWording().order(step, table);
    };
  }
}
