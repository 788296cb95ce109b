package io.rowtide.source.engine.mysql.statement;

import io.rowtide.source.catalog.ColumnEdit;
import java.util.List;

/**
 * Finds the columns that a clause of ALTER TABLE adds, renames or drops. Its findings are taken for
 * proof, so it leaves out a clause that may have done nothing, such as one with IF EXISTS.
 */
final class MySqlColumnEdits {
  /** What can follow ADD or DROP, besides a column. */
  private static final String[] OTHER_OBJECTS = {
    "PRIMARY", "PARTITION", "SYSTEM", "PERIOD", "VECTOR"
  };

  private MySqlColumnEdits() {}

  static List<ColumnEdit> of(MySqlTokenCursor clause) {
    clause.rewind();
    MySqlToken verb = clause.next();
    boolean saysColumn = clause.accept("COLUMN");
    MySqlToken first = clause.next();
    boolean isOther = first.is(MySqlAlterClauses.NOT_COLUMNS) || first.is(OTHER_OBJECTS);
    if (verb.is("ADD") && first.is("(")) {
      return clause.clauses().stream()
          .map(MySqlTokenCursor::next)
          .filter(name -> name.isName() && !name.is(MySqlAlterClauses.NOT_COLUMNS))
          .filter(name -> !name.is(OTHER_OBJECTS))
          .map(name -> new ColumnEdit("", name.text()))
          .toList();
    } else if (!first.isName() || first.is("IF") || clause.peek().is(".")) {
      return List.of();
    } else if (verb.is("ADD", "DROP") && (saysColumn || !isOther)) {
      return List.of(
          verb.is("ADD") ? new ColumnEdit("", first.text()) : new ColumnEdit(first.text(), ""));
    } else if (verb.is("CHANGE") || (verb.is("RENAME") && saysColumn && clause.accept("TO"))) {
      String name = clause.next().text();
      return name.equals(first.text()) ? List.of() : List.of(new ColumnEdit(first.text(), name));
    }
    return List.of();
  }
}
