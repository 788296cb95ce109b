package io.rowtide.source.engine.generic;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.source.catalog.CatalogColumn;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.read.TableFaultException;
import io.rowtide.source.settings.SourceSettings;
import java.util.ArrayList;
import java.util.List;

/** Words the refusal of columns that cannot be read exactly, with the casts that would do. */
record CastAdvice(DatabaseFlavor flavor, DescribedRelation described, ColumnChoice choice) {
  TableRefusal ofTypes(List<GenericColumn> unreadable) {
    String reason =
        unreadable.stream()
            .map(
                column ->
                    "its column %s has %s"
                        .formatted(
                            column.name(),
                            column.typeName().isEmpty()
                                ? "no declared type"
                                : "the type %s, which Rowtide cannot read exactly"
                                    .formatted(column.typeName())))
            .collect(joining("; ", "", "."));
    return TableRefusal.of(reason, remedies(unreadable, false));
  }

  TableFaultException ofValue(GenericColumn column, String readAs, boolean holdsBytes) {
    String value =
        holdsBytes
            ? "bytes that are not valid text"
            : "a value that is not exactly of the type " + readAs;
    TableRefusal refusal =
        new TableRefusal(
            FaultKind.UNREADABLE_CHANGE,
            "its column %s, declared as %s, holds %s."
                .formatted(column.name(), column.typeName(), value),
            List.of(remedies(List.of(column), holdsBytes)));
    return TableFaultException.of(
        described.id(), refusal.or(Remedy.of(RemedyStep.manual("correct the value"))));
  }

  private Remedy[] remedies(List<GenericColumn> unreadable, boolean holdsBytes) {
    List<RemedyStep> steps = new ArrayList<>();
    if (described.relation().origin() == Relation.Origin.QUERY) {
      String casts =
          unreadable.stream().map(column -> cast(column, holdsBytes)).collect(joining(", "));
      steps.add(RemedyStep.manual("cast it in the query, as in " + casts));
    } else {
      String columns =
          described.columns().stream()
              .map(
                  column ->
                      unreadable.contains(column)
                          ? cast(column, holdsBytes)
                          : flavor.database.quote(column.name()))
              .collect(joining(", "));
      steps.add(
          RemedyStep.sourceSetting(
              QuerySettings.QUERY,
              "SELECT %s FROM %s".formatted(columns, described.relation().from())));
      if (!choice.key().isEmpty()) {
        steps.add(
            RemedyStep.sourceSetting(SourceSettings.KEY_COLUMNS, String.join(",", choice.key())));
      }
    }
    return new Remedy[] {new Remedy("", steps), choice.leavingOut(CatalogColumn.names(unreadable))};
  }

  private String cast(GenericColumn column, boolean holdsBytes) {
    return "CAST(%1$s AS %2$s) AS %1$s"
        .formatted(flavor.database.quote(column.name()), flavor.castFor(column, holdsBytes));
  }
}
