package io.rowtide.sink.store;

import io.rowtide.core.change.Literal;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceTypeQuirk;
import io.rowtide.sink.settings.SinkSettings;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which of a table's dates that no calendar has are to be written as NULL. */
record NulledDates(boolean zero, boolean invalid) {
  static final NulledDates NONE = new NulledDates(false, false);

  private static final Set<Kind> DATES = Set.of(Kind.DATE, Kind.TIMESTAMP, Kind.ZONED_TIMESTAMP);
  private static final Pattern ZERO = Pattern.compile("0000-00-00( 00:00:00(\\.0+)?)?");

  static NulledDates of(Settings settings, TableId table) {
    return new NulledDates(
        settings.get(SinkSettings.ZERO_DATES_AS_NULL, table),
        settings.get(SinkSettings.INVALID_DATES_AS_NULL, table));
  }

  /** Whether a column can have such dates, and may be NULL. */
  static boolean concern(MirrorColumn column) {
    return !column.inKey()
        && DATES.contains(column.type().kind())
        && column.type().has(SourceTypeQuirk.ZERO_DATES);
  }

  /** Takes a cell of such a column. */
  boolean include(@Nullable Object cell) {
    return cell instanceof Literal date
        && (invalid || (zero && ZERO.matcher(date.text()).matches()));
  }

  /** The settings that would make more of them NULL. */
  List<Remedy> remedies() {
    Remedy all =
        Remedy.when(
            "To write NULL for every date that no calendar has",
            RemedyStep.sinkSetting(SinkSettings.INVALID_DATES_AS_NULL, "true"));
    Remedy zeros =
        Remedy.when(
            "To write NULL for 0000-00-00",
            RemedyStep.sinkSetting(SinkSettings.ZERO_DATES_AS_NULL, "true"));
    return zero ? List.of(all) : List.of(zeros, all);
  }
}
