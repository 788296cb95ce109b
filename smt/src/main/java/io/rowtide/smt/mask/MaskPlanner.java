package io.rowtide.smt.mask;

import io.rowtide.core.rule.TransformRules;
import io.rowtide.core.type.CellText;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.smt.event.FatalTransformError;
import io.rowtide.smt.event.InputColumn;
import io.rowtide.smt.event.InputTable;
import io.rowtide.smt.event.OutputColumn;
import io.rowtide.smt.event.TransformPlan;
import io.rowtide.smt.event.TransformPlanner;
import io.rowtide.smt.mask.MaskAction.Type;
import java.util.function.UnaryOperator;

/** Gives each column its mask. */
public final class MaskPlanner implements TransformPlanner {

  private static final ColumnType TEXT = ColumnType.of(Kind.STRING);
  private static final MaskAction KEEP = new MaskAction(Type.KEEP, "");
  private static final MaskAction HASH = new MaskAction(Type.HASH, "");

  private final TransformRules rules;
  private final KeyedHash hash;

  public MaskPlanner(TransformRules rules, String secret) {
    this.rules = rules;
    hash = new KeyedHash(secret);
  }

  @Override
  public TransformPlan plan(InputTable table) {
    return TransformPlan.mapping(table, column -> masked(column, actionFor(column)));
  }

  private MaskAction actionFor(InputColumn column) {
    if (column.isRowId() && rules.hashesRowId(column.table())) {
      return HASH;
    }
    return column.ruleIn(rules).map(rule -> MaskAction.parse(rule.action())).orElse(KEEP);
  }

  private OutputColumn masked(InputColumn column, MaskAction action) {
    if (column.inKey() && action.type() != Type.KEEP && action.type() != Type.HASH) {
      throw new FatalTransformError(
          "Mask would make the values of %s alike, and it is in the key, so rows would overwrite each other. Add the rule %s:hash, or %s:keep."
              .formatted(column, column, column));
    }
    String argument = action.argument();
    return switch (action.type()) {
      case KEEP -> OutputColumn.same(column);
      case NULL -> OutputColumn.nulled(column).labelled("null");
      case FIXED ->
          OutputColumn.mapped(column, TEXT, cell -> argument).labelled("fixed:" + argument);
      case HASH -> ofText(column, KeyedHash.TYPE, hash::of).labelled(hash.label());
      case LAST -> ofText(column, TEXT, TextMasks.last(argument)).labelled("last:" + argument);
    };
  }

  private static OutputColumn ofText(
      InputColumn column, ColumnType type, UnaryOperator<String> mask) {
    ColumnType from = column.type();
    return OutputColumn.mapped(column, type, cell -> mask.apply(CellText.of(cell, from)));
  }
}
